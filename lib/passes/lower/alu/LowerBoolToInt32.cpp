// lower_bool_to_int32: ALU ops, phis and constants hold a boolean as 32 bits, 0 or all ones. An if
// and the intrinsics still take and give one bit, through `b2b1` and `b2b32`, which cost a back end
// nothing.
//
// Each instruction is first wrapped in those two conversions by itself, which needs no order even
// among phis. Where they meet, they then cancel.
#include "ir/WideBooleans.h"
#include "passes/lower/Rewrite.h"
#include "passes/lower/alu/AluPasses.h"
#include "simplify/Copies.h"

namespace spirnir {
namespace {

constexpr unsigned kWide = 32;

bool isAlu(const Instr *instr, AluOp op) {
  return isa<AluInstr>(instr) && cast<AluInstr>(instr)->op() == op;
}

AluSrc widened(Builder &builder, AluSrc src) {
  if (src.value->bitSize() != 1)
    return src;
  if (isa<UndefInstr>(src.value))
    return builder.undef(kWide, src.numComponents);
  return builder.b2b32(src);
}

Instr *widenAlu(Builder &builder, const AluInstr &alu) {
  const AluInfo &entry = info(alu.op());
  bool movesBooleans = alu.bitSize() == 1 && entry.result.kind == Operand::Kind::Bits;
  std::optional<AluOp> wide = wideFormOf(alu.op());
  if (!wide && !movesBooleans)
    return nullptr;
  AluSrc srcs[4];
  for (unsigned i = 0; i < alu.numSrcs(); ++i)
    srcs[i] = widened(builder, AluSrc::of(&alu, i));
  Instr *result = builder.alu(wide.value_or(alu.op()), alu.bitSize() == 1 ? kWide : alu.bitSize(),
                              alu.numComponents(), {srcs, alu.numSrcs()});
  // RelaxedPrecision on a comparison is about its operands, and would now be about its result.
  result->setFlags(alu.bitSize() == 1 ? alu.flags().without(InstrFlag::RelaxedPrecision)
                                      : alu.flags());
  return alu.bitSize() == 1 ? builder.b2b1(result) : result;
}

bool widenPhis(Builder &builder, Block *block) {
  Instr *firstNonPhi = block->firstNonPhi();
  Instr *last = firstNonPhi ? firstNonPhi->prev() : block->instrs().back();
  bool progress = false;
  for (Instr *instr : block->instrs()) {
    auto *phi = dyn_cast<PhiInstr>(instr);
    if (!phi)
      break;
    if (phi->bitSize() != 1)
      continue;
    builder.setCursorBefore(phi);
    PhiInstr *wide = builder.phi(phi->numSrcs(), kWide, phi->numComponents());
    for (unsigned i = 0; i < phi->numSrcs(); ++i) {
      builder.setCursor(beforeLeaving(phi->predecessor(i)));
      wide->setIncoming(i, phi->predecessor(i), widened(builder, phi->src(i)).value);
    }
    builder.setCursor(Cursor::after(last));
    replaceInstr(phi, builder.b2b1(wide));
    progress = true;
  }
  return progress;
}

bool widenBooleans(Function &function) {
  Builder builder(function);
  bool progress = false;
  for (Block *block : function.blocks())
    progress |= widenPhis(builder, block);
  progress |= rewriteInstrs(function, [](Builder &b, Instr *instr) {
    Instr *wide = isa<AluInstr>(instr) ? widenAlu(b, *cast<AluInstr>(instr)) : nullptr;
    if (wide)
      replaceInstr(instr, wide);
    return wide != nullptr;
  });
  progress |= rewriteInstrs(function, [](Builder &b, Instr *instr) {
    if (!isAlu(instr, AluOp::b2b32) || !isAlu(instr->src(0), AluOp::b2b1))
      return false;
    AluSrc narrow = AluSrc::of(cast<AluInstr>(instr), 0);
    replaceInstr(instr, b.materialize(sourceThrough(*cast<AluInstr>(narrow.value), 0, narrow)));
    return true;
  });
  return progress;
}

bool hasWideBooleans(const Shader &shader) {
  for (const Function *function : shader.functions())
    for (const Block *block : function->blocks())
      for (const Instr *instr : block->instrs())
        if (const auto *alu = dyn_cast<AluInstr>(instr))
          if (narrowFormOf(alu->op()) || alu->op() == AluOp::b2b1 || alu->op() == AluOp::b2b32)
            return true;
  return false;
}

} // namespace

bool lowerBoolToInt32(Shader &shader, const Target &target) {
  if (!target.options().wideBooleans || !lowerFunctions(shader, widenBooleans))
    return false;
  optimize(shader);
  return true;
}

bool keepBoolAsInt32(Shader &shader, const Target &target) {
  return target.options().wideBooleans && hasWideBooleans(shader) &&
         lowerBoolToInt32(shader, target);
}

} // namespace spirnir
