#include "translate/values/Prologue.h"
#include "ir/Evaluate.h"
#include "translate/Context.h"

namespace spirnir::translator {

// Inlining these two saves 0.8% of a translation's instructions.
template <class Make>
[[gnu::always_inline]] inline auto *Prologue::append(uint32_t wordOffset, Make make) {
  Builder builder(*function_, made_.last ? Cursor::after(made_.last)
                                         : Cursor::atStart(function_->startBlock()));
  builder.setWordOffset(wordOffset);
  auto *instr = make(builder);
  made_.last = instr;
  return instr;
}

Instr *Prologue::imm(uint64_t value, unsigned bitSize) {
  return scalar(value, bitSize, ctx_.builder.wordOffset());
}

[[gnu::always_inline]] inline Instr *Prologue::scalar(uint64_t value, unsigned bitSize,
                                                      uint32_t wordOffset) {
  uint32_t bit = bitSize == 32 && value < kSmallNumbers ? 1U << value : 0;
  if (made_.knownSmallNumbers & bit)
    return smallNumbers_[value];
  made_.knownSmallNumbers |= bit;
  return smallNumbers_[bit ? value : kSmallNumbers] =
             append(wordOffset, [&](Builder &builder) { return builder.immInt(value, bitSize); });
}

Instr *Prologue::immFloat(double value, unsigned bitSize) {
  return imm(encodeFloat(value, bitSize), bitSize);
}

Instr *&Prologue::sharedByShape(Instr **&table, unsigned bitSize, unsigned numComponents) {
  if (!table)
    table = ctx_.scratch.filled<Instr *>(kShapes).data();
  unsigned size = bitSize == 1 ? 0 : std::countr_zero(bitSize) - 2;
  return table[size * kMaxComponents + numComponents - 1];
}

Instr *Prologue::zero(unsigned bitSize, unsigned numComponents) {
  if (bitSize == 32 && numComponents == 1)
    return imm(0);
  Instr *&known = sharedByShape(made_.zeros, bitSize, numComponents);
  constexpr uint64_t kZeros[kMaxComponents] = {};
  return known ? known : known = append(ctx_.builder.wordOffset(), [&](Builder &builder) {
                           return builder.constant(bitSize, {kZeros, numComponents});
                         });
}

Instr *Prologue::undef(unsigned bitSize, unsigned numComponents) {
  Instr *&known = sharedByShape(made_.undefs, bitSize, numComponents);
  return known ? known : known = append(ctx_.builder.wordOffset(), [&](Builder &builder) {
                           return builder.undef(bitSize, numComponents);
                         });
}

DerefInstr *Prologue::makeDeref(VariableNode &node) {
  if (!node.variable)
    fail(node.whyUnusable);
  node.function = function_;
  return node.deref = append(node.offset, [&](Builder &builder) {
           DerefInstr *whole = builder.derefVar(node.variable);
           return node.isPadded ? builder.derefStruct(whole, 0) : whole;
         });
}

DerefInstr *Prologue::local(const Type *type, std::string_view name) {
  Variable *variable = ctx_.shader.createLocal(ctx_.builder.function(), type, name);
  return append(ctx_.builder.wordOffset(),
                [&](Builder &builder) { return builder.derefVar(variable); });
}

Instr *Prologue::materialize(ConstantNode &constant) {
  constant.function = function_;
  return constant.instr = constant.numComponents == 1
                              ? scalar(constant.components()[0], constant.bitSize, constant.offset)
                              : append(constant.offset, [&](Builder &builder) {
                                  return builder.constant(constant.bitSize, constant.components());
                                });
}

} // namespace spirnir::translator
