#include "translate/values/MatrixLengths.h"
#include "translate/values/SimpleAlu.h"

namespace spirnir::translator {
namespace {

bool asksLength(Instruction inst) {
  return inst.op() == Op::SpecConstantOp &&
         (inst[2] == static_cast<uint32_t>(Op::CooperativeMatrixLengthNV) ||
          inst[2] == static_cast<uint32_t>(Op::CooperativeMatrixLengthKHR));
}

/// An instruction that depends on a length, taken apart.
struct FromLength {
  FromLength(Context &ctx, Instruction inst) : hasOp(!asksLength(inst)) {
    if (hasOp) {
      isSecond = ctx.values.isDefined(inst[3]);
      constant = ctx.values.constant(inst[4 - isSecond]) & UINT32_MAX;
      inst = ctx.module.definition(inst[3 + isSecond]);
    }
    const SpvType &type = ctx.types[inst[3]];
    if (!type.is(SpvType::Kind::Stored) || !type.simple()->is(TypeKind::CooperativeMatrix))
      fail(ctx.describe(inst[3]), " must be a cooperative matrix");
    matrix = type.simple();
  }

  const Type *matrix;
  bool hasOp;
  uint64_t constant = 0; ///< The other operand of the op.
  bool isSecond = false; ///< Whether the length comes after that.
};

} // namespace

bool dependsOnLength(Context &ctx, Instruction inst) {
  if (inst.op() != Op::SpecConstantOp || asksLength(inst))
    return asksLength(inst);
  auto isLength = [&](uint32_t id) {
    return !ctx.values.isDefined(id) && asksLength(ctx.module.definition(id));
  };
  if (inst[2] > UINT16_MAX || inst.numOperands() != 5)
    return false;
  SimpleAlu alu = simpleAlu(inst.as<Op>(2));
  return alu.operands == Number::Integer && info(alu.op).numSrcs == 2 &&
         isLength(inst[3]) != isLength(inst[4]);
}

const Value &computeFromLength(Context &ctx, Instruction inst) {
  FromLength from(ctx, inst);
  Instr *other = from.hasOp ? ctx.prologue.imm(from.constant) : nullptr;
  DerefInstr *example = ctx.prologue.local(from.matrix, "");
  Builder builder = ctx.builder;
  builder.setCursor(Cursor::after(example));
  Instr *value = builder.intrinsic(Intrinsic::cmat_length, {example});
  if (other) {
    SimpleAlu alu = simpleAlu(inst.as<Op>(2));
    value = from.isSecond == alu.isSwapped() ? builder.alu(alu.op, {value, other})
                                             : builder.alu(alu.op, {other, value});
  }
  const SpvType &type = ctx.types.result(inst);
  if (type.shape.number > Number::Integer || type.shape.number == Number::None ||
      !type.shape.fits(value))
    fail("the result type ", ctx.describe(inst[0]), " does not fit a matrix's length");
  return *ctx.scratch.make<Value>(Value{value, &type, ctx.values.regions.current(), {}});
}

uint32_t Constants::largestFromLength(uint32_t id) {
  Instruction inst = ctx_.module.definition(id);
  if (!dependsOnLength(ctx_, inst))
    return 0;
  FromLength from(ctx_, inst);
  const CooperativeMatrixInfo &shape = from.matrix->cooperativeMatrix();
  uint64_t all = uint64_t{shape.rows} * shape.columns;
  if (from.hasOp && inst.as<Op>(2) != Op::IAdd && inst.as<Op>(2) != Op::IMul)
    fail("an array's length can only add to that of a cooperative matrix, or multiply it");
  uint64_t other = from.constant;
  uint64_t largest = inst.as<Op>(2) == Op::IMul ? all * other : all + other;
  if (largest == 0 || largest > INT32_MAX)
    fail("an array cannot have ", largest, " elements");
  return static_cast<uint32_t>(largest);
}

} // namespace spirnir::translator
