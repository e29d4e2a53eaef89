#include "edit/LeafWalker.h"
#include "edit/Edit.h"
#include "ir/Walks.h"
#include "support/Failure.h"

namespace spirnir {
namespace {

bool needsLoop(const Assignment &aggregate) {
  const Type *type = aggregate.to->type();
  // An index is signed, so a longer array is left to run into the limit.
  return type->is(TypeKind::Array) && type->length() > 1 && type->length() <= INT32_MAX &&
         type->numLeaves() > LeafWalker::kMaxUnrolledLeaves &&
         (aggregate.from || aggregate.constant->isZero());
}

PhiInstr *openLoop(Builder &builder) {
  Instr *zero = builder.immInt(0);
  Loop *loop = builder.pushLoop();
  PhiInstr *counter = builder.phi(2, 32, 1);
  counter->setIncoming(0, loop->before(), zero);
  return counter;
}

void closeLoop(Builder &builder, PhiInstr *counter, uint32_t length) {
  auto *loop = cast<Loop>(counter->block()->parent());
  Instr *next = builder.iadd(counter, builder.immInt(1));
  builder.pushIf(builder.ieq(next, builder.immInt(length)));
  builder.jump(JumpKind::Break);
  counter->setIncoming(1, loop->body().lastBlock(), next);
  builder.pop(loop);
}

/// An access repeats the qualifiers of the members that it passes through.
void descend(Builder &builder, DerefInstr *&deref, Flags<Access> &access, uint32_t child,
             Instr *index) {
  if (index) {
    deref = builder.derefArray(deref, index);
    return;
  }
  access |= deref->type()->members()[child].access;
  deref = builder.derefStruct(deref, child);
}

} // namespace

void LeafWalker::walk(Builder &builder, const Assignment &whole,
                      llvm::function_ref<void(const Assignment &)> visit) {
  walkLeaves(
      Level{whole},
      [&](Level &level) {
        const Type *type = level.aggregate.to->type();
        if (!type->isAggregate())
          visit(level.aggregate);
        if (!type->isAggregate() || type->numLeaves() == 0)
          return kLeaf;
        if (!needsLoop(level.aggregate))
          return type->length();
        level.counter = openLoop(builder);
        return 1U;
      },
      [&](const Level &level, uint32_t child) { return Level{childOf(builder, level, child)}; },
      [&](const Level &level) {
        if (level.counter)
          closeLoop(builder, level.counter, level.aggregate.to->type()->length());
      });
}

Assignment LeafWalker::childOf(Builder &builder, const Level &level, uint32_t child) {
  Assignment part = level.aggregate;
  const Type *type = part.to->type();
  if (++steps_ > limit_ || (!level.counter && type->length() > limit_))
    failLimit("taking initializers or copies apart", "aggregate-elements", limit_);

  Instr *index = level.counter;
  if (!index && !type->is(TypeKind::Struct))
    index = builder.immInt(child);
  descend(builder, part.to, part.toAccess, child, index);
  if (part.from)
    descend(builder, part.from, part.fromAccess, child, index);
  else if (!part.constant->isZero())
    part.constant = part.constant->elements()[child];
  return part;
}

void LeafWalker::finish(const Shader &shader) const {
  checkInstructionLimit(shader);
  for (const Function *function : shader.functions())
    checkNestingLimit(*function, scratch_);
}

} // namespace spirnir
