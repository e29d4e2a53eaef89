// The scalar ALU ops. The op table says which operands are floats, so the casts are made once.
#include "Backend.h"
#include "Select.h"

#include <algorithm>
#include <limits>

using namespace spirnir;

namespace cpu {
namespace {

using Value = LLVMValueRef;
using enum AluOp;

const std::map<AluOp, LLVMOpcode> kInstructions = {
    {fadd, LLVMFAdd}, {fsub, LLVMFSub}, {fmul, LLVMFMul}, {fdiv, LLVMFDiv},
    {frem, LLVMFRem}, {iadd, LLVMAdd},  {isub, LLVMSub},  {imul, LLVMMul},
    {iand, LLVMAnd},  {ior, LLVMOr},    {ixor, LLVMXor}};

const std::map<AluOp, LLVMIntPredicate> kIntegerComparisons = {
    {ieq, LLVMIntEQ},  {ine, LLVMIntNE},  {ilt, LLVMIntSLT},
    {ige, LLVMIntSGE}, {ult, LLVMIntULT}, {uge, LLVMIntUGE}};

const std::map<AluOp, LLVMRealPredicate> kFloatComparisons = {
    {feq, LLVMRealOEQ},  {fneu, LLVMRealUNE}, {flt, LLVMRealOLT},  {fge, LLVMRealOGE},
    {fequ, LLVMRealUEQ}, {fneo, LLVMRealONE}, {fltu, LLVMRealULT}, {fgeu, LLVMRealUGE}};

// clang-format off
const std::map<AluOp, const char *> kIntrinsics = {
    {fabs, "fabs"}, {ffma, "fma"}, {ffma_weak, "fmuladd"}, {fmin, "minnum"},
    {fmax, "maxnum"}, {ftrunc, "trunc"}, {ffloor, "floor"}, {fceil, "ceil"},
    {fround_even, "rint"}, {fsqrt, "sqrt"}, {imin, "smin"}, {imax, "smax"}, {umin, "umin"},
    {umax, "umax"}, {iadd_sat, "sadd.sat"}, {uadd_sat, "uadd.sat"}, {isub_sat, "ssub.sat"},
    {usub_sat, "usub.sat"}, {bitfield_reverse, "bitreverse"}, {bit_count, "ctpop"}};

/// Each is the C library's function of the same name without the f.
constexpr AluOp kLibraryOps[] = {fpow, fexp, fexp2, flog, flog2, fsin, fcos, ftan, fasin, facos,
                                 fatan, fatan2, fsinh, fcosh, ftanh, fasinh, facosh, fatanh};
// clang-format on

class AluSelector {
public:
  AluSelector(LLVMBuilderRef builder, AluOp op, unsigned bitSize, std::span<const Value> srcs)
      : builder_(builder),
        module_(LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)))),
        context_(LLVMGetModuleContext(module_)), op_(op), bitSize_(bitSize),
        srcs_(srcs.begin(), srcs.end()) {
    for (size_t i = 0; i < srcs.size(); ++i)
      if (info(op).srcs[i].kind == Operand::Kind::Float)
        srcs_[i] = LLVMBuildBitCast(builder, srcs[i], real(bitsOf(srcs[i])), "");
    type_ = LLVMTypeOf(srcs_[0]);
  }

  Value select() {
    Value result = fromTable();
    for (auto family : {&AluSelector::conversion, &AluSelector::floating, &AluSelector::integral})
      result = result ? result : (this->*family)();
    if (!result)
      throw Error(std::string(name(op_)) + " is not supported");
    if (info(op_).result.kind == Operand::Kind::Float)
      return LLVMBuildBitCast(builder_, toFloat(result, bitSize_), integer(bitSize_), "");
    return resize(result, bitSize_, true);
  }

private:
  static unsigned bitsOf(Value value) { return LLVMGetIntTypeWidth(LLVMTypeOf(value)); }
  LLVMTypeRef integer(unsigned bits) const { return LLVMIntTypeInContext(context_, bits); }
  LLVMTypeRef real(unsigned bits) const {
    return bits == 16   ? LLVMHalfTypeInContext(context_)
           : bits == 32 ? LLVMFloatTypeInContext(context_)
                        : LLVMDoubleTypeInContext(context_);
  }
  /// These two have the type of the first source.
  Value whole(int64_t value) const { return LLVMConstInt(type_, value, true); }
  Value number(double value) const { return LLVMConstReal(type_, value); }

  Value resize(Value value, unsigned bits, bool isSigned) {
    return LLVMBuildIntCast2(builder_, value, integer(bits), isSigned, "");
  }
  Value toFloat(Value value, unsigned bits) {
    return LLVMBuildFPCast(builder_, value, real(bits), "");
  }
  Value binary(LLVMOpcode opcode, Value a, Value b) {
    return LLVMBuildBinOp(builder_, opcode, a, b, "");
  }
  Value is(Value a, LLVMIntPredicate how, Value b) {
    return LLVMBuildICmp(builder_, how, a, b, "");
  }
  Value is(Value a, LLVMRealPredicate how, Value b) {
    return LLVMBuildFCmp(builder_, how, a, b, "");
  }
  Value choose(Value condition, Value a, Value b) {
    return LLVMBuildSelect(builder_, condition, a, b, "");
  }
  Value call(Value function, std::vector<Value> arguments) {
    return LLVMBuildCall2(builder_, LLVMGlobalGetValueType(function), function, arguments.data(),
                          arguments.size(), "");
  }
  /// It is overloaded on the given types, or else on that of its first argument.
  Value intrinsic(const std::string &shortName, const std::vector<Value> &arguments,
                  std::vector<LLVMTypeRef> types = {}) {
    std::string fullName = "llvm." + shortName;
    if (types.empty())
      types = {LLVMTypeOf(arguments[0])};
    unsigned id = LLVMLookupIntrinsicID(fullName.data(), fullName.size());
    return call(LLVMGetIntrinsicDeclaration(module_, id, types.data(), types.size()), arguments);
  }

  Value libraryCall() {
    std::string symbol(name(op_).substr(1));
    std::vector<LLVMTypeRef> params(srcs_.size(), real(64));
    Value function = LLVMGetNamedFunction(module_, symbol.c_str());
    if (!function)
      function = LLVMAddFunction(module_, symbol.c_str(),
                                 LLVMFunctionType(real(64), params.data(), params.size(), false));
    for (Value &src : srcs_)
      src = toFloat(src, 64);
    return call(function, srcs_);
  }

  // This and the three families after it give null for an op that is not theirs.
  Value fromTable() {
    if (kInstructions.contains(op_))
      return binary(kInstructions.at(op_), srcs_[0], srcs_[1]);
    if (kIntegerComparisons.contains(op_))
      return is(srcs_[0], kIntegerComparisons.at(op_), srcs_[1]);
    if (kFloatComparisons.contains(op_))
      return is(srcs_[0], kFloatComparisons.at(op_), srcs_[1]);
    if (kIntrinsics.contains(op_))
      return intrinsic(kIntrinsics.at(op_), srcs_);
    return std::ranges::count(kLibraryOps, op_) ? libraryCall() : nullptr;
  }

  Value conversion() {
    using enum ScalarKind;
    auto converts = [&](ScalarKind from, ScalarKind to) {
      return conversionOp(from, to, bitSize_) == op_;
    };
    Value a = srcs_[0];
    if (converts(Int, Int) || converts(Uint, Uint))
      return resize(a, bitSize_, converts(Int, Int));
    if (converts(Int, Float) || converts(Uint, Float))
      return LLVMBuildCast(builder_, converts(Int, Float) ? LLVMSIToFP : LLVMUIToFP, a,
                           real(bitSize_), "");
    if (converts(Float, Int) || converts(Float, Uint))
      return intrinsic(converts(Float, Int) ? "fptosi.sat" : "fptoui.sat", {a},
                       {integer(bitSize_), type_});
    return converts(Float, Float) || op_ == f2f16_rtne ? a : nullptr;
  }

  Value floating() {
    Value a = srcs_[0], b = srcs_.size() > 1 ? srcs_[1] : nullptr;
    switch (op_) {
    case fneg: return LLVMBuildFNeg(builder_, a, "");
    case fsign:
      return choose(is(a, LLVMRealONE, number(0)), intrinsic("copysign", {number(1), a}), a);
    case fsat: return intrinsic("minnum", {intrinsic("maxnum", {a, number(0)}), number(1)});
    case ffract: return binary(LLVMFSub, a, intrinsic("floor", {a}));
    case frsq: return binary(LLVMFDiv, number(1), intrinsic("sqrt", {a}));
    case fmod:
      return binary(LLVMFSub, a, binary(LLVMFMul, b, intrinsic("floor", {binary(LLVMFDiv, a, b)})));
    case flrp:
      return binary(LLVMFAdd, binary(LLVMFMul, a, binary(LLVMFSub, number(1), srcs_[2])),
                    binary(LLVMFMul, b, srcs_[2]));
    case fisnan: return is(a, LLVMRealUNO, a);
    case fisinf:
      return is(intrinsic("fabs", {a}), LLVMRealOEQ,
                number(std::numeric_limits<double>::infinity()));
    case ldexp: return intrinsic("ldexp", {toFloat(a, 64), b}, {real(64), integer(32)});
    case frexp_sig:
    case frexp_exp:
      return LLVMBuildExtractValue(builder_,
                                   intrinsic("frexp", {toFloat(a, 64)}, {real(64), integer(32)}),
                                   op_ == frexp_exp, "");
    case fquantize2f16:
      return choose(is(intrinsic("fabs", {a}), LLVMRealOLT, number(0x1p-14)),
                    intrinsic("copysign", {number(0), a}), toFloat(toFloat(a, 16), 32));
    default: return nullptr;
    }
  }

  Value integral() {
    Value a = srcs_[0], b = srcs_.size() > 1 ? srcs_[1] : nullptr;
    Value no = LLVMConstNull(integer(1));
    auto highestBit = [&](Value value) {
      return binary(LLVMSub, whole(bitsOf(a) - 1), intrinsic("ctlz", {value, no}));
    };
    switch (op_) {
    case bcsel: return choose(a, b, srcs_[2]);
    case inot: return LLVMBuildNot(builder_, a, "");
    case ineg: return LLVMBuildNeg(builder_, a, "");
    case iabs: return intrinsic("abs", {a, no});
    case isign: return intrinsic("smax", {intrinsic("smin", {a, whole(1)}), whole(-1)});
    case ishl: return shift(LLVMShl, a, b);
    case ishr: return shift(LLVMAShr, a, b);
    case ushr: return shift(LLVMLShr, a, b);
    case udiv: return divide(LLVMUDiv);
    case umod: return divide(LLVMURem);
    case idiv: return divide(LLVMSDiv);
    case irem: return divide(LLVMSRem);
    case imod: {
      Value rest = divide(LLVMSRem),
            signsDiffer = is(binary(LLVMXor, rest, b), LLVMIntSLT, whole(0));
      return choose(binary(LLVMAnd, signsDiffer, is(rest, LLVMIntNE, whole(0))),
                    binary(LLVMAdd, rest, b), rest);
    }
    case imul_high:
    case umul_high: {
      auto wide = [&](Value value) { return resize(value, 2 * bitSize_, op_ == imul_high); };
      return shift(LLVMLShr, binary(LLVMMul, wide(a), wide(b)), whole(bitSize_));
    }
    case uadd_carry: return resize(is(binary(LLVMAdd, a, b), LLVMIntULT, a), bitSize_, false);
    case usub_borrow: return resize(is(a, LLVMIntULT, b), bitSize_, false);
    case find_lsb: return choose(is(a, LLVMIntEQ, whole(0)), whole(-1), intrinsic("cttz", {a, no}));
    case ufind_msb: return highestBit(a);
    case ifind_msb: return highestBit(binary(LLVMXor, a, shift(LLVMAShr, a, whole(-1))));
    case bitfield_insert: {
      Value field = shift(LLVMShl, lowBits(srcs_[3]), srcs_[2]);
      Value changes = binary(LLVMXor, a, shift(LLVMShl, b, srcs_[2]));
      return binary(LLVMXor, a, binary(LLVMAnd, changes, field));
    }
    case ubitfield_extract:
    case ibitfield_extract: {
      Value field = binary(LLVMAnd, shift(LLVMLShr, a, b), lowBits(srcs_[2]));
      Value above = LLVMBuildNeg(builder_, srcs_[2], "");
      return op_ == ubitfield_extract ? field
                                      : shift(LLVMAShr, shift(LLVMShl, field, above), above);
    }
    default: return nullptr;
    }
  }

  /// The IR takes the count modulo the size, where LLVM would give poison.
  Value shift(LLVMOpcode opcode, Value value, Value count) {
    Value largest = LLVMConstInt(LLVMTypeOf(value), bitsOf(value) - 1, false);
    return binary(opcode, value, binary(LLVMAnd, resize(count, bitsOf(value), false), largest));
  }

  Value lowBits(Value count) {
    return choose(is(count, LLVMIntEQ, LLVMConstNull(LLVMTypeOf(count))), whole(0),
                  shift(LLVMLShr, whole(-1), LLVMBuildNeg(builder_, count, "")));
  }

  /// Keeps 0, and -1 under the lowest integer, away from the CPU, which would trap on them.
  Value divide(LLVMOpcode opcode) {
    Value a = srcs_[0], b = srcs_[1], byZero = is(b, LLVMIntEQ, whole(0));
    if (opcode == LLVMSDiv || opcode == LLVMSRem) {
      Value byMinusOne = is(b, LLVMIntEQ, whole(-1));
      a = choose(byMinusOne, LLVMBuildNeg(builder_, a, ""), a);
      b = choose(byMinusOne, whole(1), b);
    }
    return choose(byZero, whole(0), binary(opcode, a, choose(byZero, whole(1), b)));
  }

  LLVMBuilderRef builder_;
  LLVMModuleRef module_;
  LLVMContextRef context_;
  AluOp op_;
  unsigned bitSize_;
  std::vector<Value> srcs_;
  LLVMTypeRef type_;
};

} // namespace

Value selectAlu(LLVMBuilderRef builder, AluOp op, unsigned bitSize, std::span<const Value> srcs) {
  return AluSelector(builder, op, bitSize, srcs).select();
}

} // namespace cpu
