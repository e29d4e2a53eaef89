// A copy of an aggregate becomes one copy, or one load and one store, for each leaf.
#include "edit/LeafWalker.h"
#include "passes/clean/CleanPasses.h"

namespace spirnir {
namespace {

enum class Leaves : uint8_t { Copied, LoadedAndStored };

/// A copy names no scope, so its parts take the widest that needs no further capability.
Scope scopeFor(Flags<Access> access) {
  return access.has(Access::MakeAvailable | Access::MakeVisible) ? Scope::QueueFamily : Scope::None;
}

void assignLeaf(Builder &builder, const Assignment &leaf, Leaves leaves) {
  if (leaves == Leaves::Copied || !leaf.to->type()->isValue()) {
    builder.intrinsic(Intrinsic::copy_deref, {leaf.to, leaf.from},
                      {leaf.toAccess, leaf.fromAccess});
    return;
  }
  Instr *value = builder.load(leaf.from, leaf.fromAccess, 0, scopeFor(leaf.fromAccess));
  builder.store(leaf.to, value, 0xf, leaf.toAccess, 0, scopeFor(leaf.toAccess));
}

bool rewriteCopy(Function &function, IntrinsicInstr *copy, Leaves leaves, LeafWalker &walker) {
  const Type *type = copy->deref()->type();
  if (!type->isAggregate() && (leaves == Leaves::Copied || !type->isValue()))
    return false;
  Builder builder(function);
  builder.setCursorBefore(copy);
  walker.walk(builder,
              {.to = copy->deref(0),
               .from = copy->deref(1),
               .toAccess = copy->access(),
               .fromAccess = copy->flagsAttr<Access>(Attr::SrcAccess)},
              [&](const Assignment &leaf) { assignLeaf(builder, leaf, leaves); });
  copy->erase();
  return true;
}

bool rewriteCopies(Shader &shader, Leaves leaves) {
  if (!shader.mayHave(Intrinsic::copy_deref))
    return false;
  Scratch<1024> scratch(shader.limits().memoryBytes);
  LeafWalker walker(shader.limits(), scratch);
  bool progress = false;
  for (Function *function : shader.functions())
    for (Block *block : function->blocks())
      for (Instr *instr : block->instrs())
        if (auto *copy = dyn_cast<IntrinsicInstr>(instr);
            copy && copy->op() == Intrinsic::copy_deref)
          progress |= rewriteCopy(*function, copy, leaves, walker);
  if (progress)
    walker.finish(shader);
  return progress;
}

} // namespace

bool splitVarCopies(Shader &shader) { return rewriteCopies(shader, Leaves::Copied); }
bool lowerVarCopies(Shader &shader) { return rewriteCopies(shader, Leaves::LoadedAndStored); }

} // namespace spirnir
