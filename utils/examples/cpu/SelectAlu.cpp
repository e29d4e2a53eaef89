// The ALU ops of the target `tiny`, which are all that `backend` leaves. The op table says which
// operands are floats, so the casts are made once.
#include "Backend.h"
#include "Select.h"

using namespace spirnir;

namespace cpu {
namespace {

using Value = LLVMValueRef;
using enum AluOp;

// clang-format off
const std::map<AluOp, LLVMOpcode> kInstructions = {
    {fadd, LLVMFAdd}, {fmul, LLVMFMul}, {fdiv, LLVMFDiv}, {iadd, LLVMAdd}, {isub, LLVMSub},
    {imul, LLVMMul}, {iand, LLVMAnd}, {ior, LLVMOr}, {ixor, LLVMXor}};
const std::map<AluOp, LLVMOpcode> kShifts = {{ishl, LLVMShl}, {ishr, LLVMAShr}, {ushr, LLVMLShr}};
const std::map<AluOp, LLVMIntPredicate> kIntegerComparisons = {
    {ieq, LLVMIntEQ}, {ine, LLVMIntNE}, {ilt, LLVMIntSLT}, {ige, LLVMIntSGE}, {ult, LLVMIntULT},
    {uge, LLVMIntUGE}};
const std::map<AluOp, LLVMRealPredicate> kFloatComparisons = {
    {feq, LLVMRealOEQ}, {fneu, LLVMRealUNE}, {flt, LLVMRealOLT}, {fge, LLVMRealOGE}};
const std::map<AluOp, const char *> kIntrinsics = {
    {fabs, "fabs"}, {ffma, "fma"}, {fsqrt, "sqrt"}, {fmin, "minnum"}, {fmax, "maxnum"},
    {ffloor, "floor"}, {ftrunc, "trunc"}, {fround_even, "rint"}, {fexp2, "exp2"}, {flog2, "log2"},
    {fsin, "sin"}, {fcos, "cos"}};
// clang-format on

LLVMTypeRef typeOf(LLVMContextRef context, Operand operand, unsigned bits) {
  if (operand.kind != Operand::Kind::Float)
    return LLVMIntTypeInContext(context, bits);
  return bits == 16   ? LLVMHalfTypeInContext(context)
         : bits == 32 ? LLVMFloatTypeInContext(context)
                      : LLVMDoubleTypeInContext(context);
}

Value intrinsic(LLVMBuilderRef builder, const std::string &shortName, std::vector<Value> arguments,
                std::vector<LLVMTypeRef> overloads) {
  std::string name = "llvm." + shortName;
  Value function = LLVMGetIntrinsicDeclaration(
      LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder))),
      LLVMLookupIntrinsicID(name.data(), name.size()), overloads.data(), overloads.size());
  return LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, arguments.data(),
                        arguments.size(), "");
}

/// The sources and the result have the types that the op reads and gives.
Value selectTyped(LLVMBuilderRef b, AluOp op, LLVMTypeRef type, const std::vector<Value> &srcs) {
  Value x = srcs.front(), y = srcs.back();
  LLVMContextRef context = LLVMGetTypeContext(type);
  auto wide = [&](Value word) {
    return LLVMBuildZExt(b, word, LLVMInt64TypeInContext(context), "");
  };
  auto upperHalf = [&](Value pair) {
    return LLVMBuildTrunc(b, LLVMBuildLShr(b, pair, LLVMConstInt(LLVMTypeOf(pair), 32, false), ""),
                          type, "");
  };
  if (kInstructions.contains(op))
    return LLVMBuildBinOp(b, kInstructions.at(op), x, y, "");
  // The IR takes a count modulo the size, where LLVM would give poison.
  if (kShifts.contains(op))
    return LLVMBuildBinOp(b, kShifts.at(op), x,
                          LLVMBuildAnd(b, y, LLVMConstInt(type, 31, false), ""), "");
  if (kIntegerComparisons.contains(op))
    return LLVMBuildICmp(b, kIntegerComparisons.at(op), x, y, "");
  if (kFloatComparisons.contains(op))
    return LLVMBuildFCmp(b, kFloatComparisons.at(op), x, y, "");
  if (kIntrinsics.contains(op))
    return intrinsic(b, kIntrinsics.at(op), srcs, {type});
  switch (op) {
  case bcsel: return LLVMBuildSelect(b, x, srcs[1], y, "");
  case inot: return LLVMBuildNot(b, x, "");
  case fneg: return LLVMBuildFNeg(b, x, "");
  case umul_high: return upperHalf(LLVMBuildMul(b, wide(x), wide(y), ""));
  case ufind_msb: {
    Value zeros = intrinsic(b, "ctlz", {x, LLVMConstNull(LLVMInt1TypeInContext(context))}, {type});
    return LLVMBuildSub(b, LLVMConstInt(type, 31, false), zeros, "");
  }
  case u2u8:
  case u2u16:
  case u2u32:
  case i2i32:
  case unpack_64_2x32_split_x: return LLVMBuildIntCast2(b, x, type, op == i2i32, "");
  case unpack_64_2x32_split_y: return upperHalf(x);
  case pack_64_2x32_split:
    return LLVMBuildOr(b, wide(x), LLVMBuildShl(b, wide(y), LLVMConstInt(type, 32, false), ""), "");
  case f2i32:
  case f2u32:
    return intrinsic(b, op == f2i32 ? "fptosi.sat" : "fptoui.sat", {x}, {type, LLVMTypeOf(x)});
  case i2f32:
  case i2f64: return LLVMBuildSIToFP(b, x, type, "");
  case u2f32:
  case u2f64: return LLVMBuildUIToFP(b, x, type, "");
  case f2f16_rtne:
  case f2f32:
  case f2f64: return LLVMBuildFPCast(b, x, type, "");
  default: throw Error(std::string(name(op)) + " is not an op of the target");
  }
}

} // namespace

Value selectAlu(LLVMBuilderRef builder, AluOp op, unsigned bitSize, std::span<const Value> srcs) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(srcs[0]));
  std::vector<Value> typed;
  for (Value src : srcs) {
    unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(src));
    typed.push_back(
        LLVMBuildBitCast(builder, src, typeOf(context, info(op).srcs[typed.size()], bits), ""));
  }
  Value result = selectTyped(builder, op, typeOf(context, info(op).result, bitSize), typed);
  return LLVMBuildBitCast(builder, result, LLVMIntTypeInContext(context, bitSize), "");
}

} // namespace cpu
