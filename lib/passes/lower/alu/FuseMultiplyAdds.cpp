// fuse_multiply_add: a sum of a product becomes one op, where both allow contraction and nothing
// else needs the product. Fusing a product that stays would only keep its factors alive for longer.
#include "passes/lower/Rewrite.h"
#include "passes/lower/alu/AluPasses.h"
#include "simplify/Copies.h"
#include "simplify/Freedom.h"

namespace spirnir {
namespace {

AluInstr *soleUseOf(AluOp op, Instr *value) {
  auto *alu = dyn_cast<AluInstr>(value);
  return alu && alu->op() == op && !alu->firstUse()->next() ? alu : nullptr;
}

/// With the product in the given source of the sum or difference.
bool fuse(Builder &builder, AluInstr *sum, unsigned position, const FloatFreedom &freedom,
          const Target &target) {
  AluSrc term = AluSrc::of(sum, position), addend = AluSrc::of(sum, 1 - position);
  AluInstr *negation = soleUseOf(AluOp::fneg, term.value);
  if (negation)
    term = sourceThrough(*negation, 0, term);
  AluInstr *product = soleUseOf(AluOp::fmul, term.value);
  const AluInstr *both[] = {sum, product};
  if (!product || product->block() != sum->block() ||
      !freedom.of(both).has(InstrFlag::AllowContract))
    return false;

  unsigned bitSize = sum->bitSize();
  bool subtracts = sum->op() == AluOp::fsub;
  AluOp fused = target.runs(AluOp::ffma, bitSize) ? AluOp::ffma : AluOp::ffma_weak;
  if (!target.runs(fused, bitSize) || (subtracts && !target.runs(AluOp::fneg, bitSize)))
    return false;
  builder.setAluFlags(freedom.flagsInPlaceOf(both));
  AluSrc factor = sourceThrough(*product, 0, term);
  if ((negation != nullptr) != (subtracts && position == 1))
    factor = builder.fneg(factor);
  if (subtracts && position == 0)
    addend = builder.fneg(addend);
  const AluSrc srcs[] = {factor, sourceThrough(*product, 1, term), addend};
  replaceInstr(sum, builder.alu(fused, bitSize, sum->numComponents(), srcs));
  if (negation)
    negation->erase();
  product->erase();
  return true;
}

} // namespace

bool fuseMultiplyAdds(Shader &shader, const Target &target) {
  FloatFreedom freedom(shader);
  return target.options().fuseMultiplyAdd &&
         rewriteInstrs(shader, [&](Builder &builder, Instr *instr) {
           auto *sum = dyn_cast<AluInstr>(instr);
           return sum && (sum->op() == AluOp::fadd || sum->op() == AluOp::fsub) &&
                  (fuse(builder, sum, 1, freedom, target) ||
                   fuse(builder, sum, 0, freedom, target));
         });
}

} // namespace spirnir
