#include "emit/module/Survey.h"

namespace spirnir::emit {
namespace {

bool isStep(const Instr *user) {
  const auto *deref = dyn_cast<DerefInstr>(user);
  return deref && (DerefKind::Array | DerefKind::Struct).has(deref->derefKind());
}

bool isPlainAccess(const Use &use) {
  using enum Intrinsic;
  const auto *access = dyn_cast<IntrinsicInstr>(use.user());
  if (!access)
    return false;
  switch (access->op()) {
  case copy_deref: return true;
  case load_deref:
  case store_deref:
  case deref_atomic:
  case deref_atomic_swap:
  case deref_atomic_load:
  case deref_atomic_store:
  case deref_buffer_array_length: return use.position() == 0;
  default: return false;
  }
}

} // namespace

Survey::Survey(const Shader &shader) : isUsed(shader.numVariables()), stage(shader.stage()) {
  auto declares = [&](std::string_view capability) {
    return std::ranges::count(shader.capabilities(), capability) != 0;
  };
  isNvMesh = (Stage::Task | Stage::Mesh).has(stage) && declares("MeshShadingNV") &&
             !declares("MeshShadingEXT");
  for (const Variable *variable : shader.variables()) {
    const Type *type = variable->type()->withoutArrays();
    sharedIsExplicit |= variable->mode() == Mode::Shared && type->isBlock() && type->hasLayout();
    hasHeap |= variable->mode() == Mode::Uniform && variable->io().builtIn != BuiltIn::None;
    reinterprets |= type->is(TypeKind::Void);
  }
  for (const Function *function : shader.functions())
    for (const Block *block : function->blocks())
      for (const Instr *instr : block->instrs()) {
        hasNonUniform |= instr->flags().has(InstrFlag::NonUniform);
        if (const auto *deref = dyn_cast<DerefInstr>(instr))
          visit(*deref);
        else if (const auto *intrinsic = dyn_cast<IntrinsicInstr>(instr))
          hasNonUniform |= intrinsic->access().has(Access::NonUniform);
      }
}

void Survey::visit(const DerefInstr &deref) {
  bool isCast = deref.derefKind() == DerefKind::Cast;
  if (isCast && deref.mode() != Mode::Global)
    reinterprets |= deref.type()->is(TypeKind::Void) ||
                    (deref.parent() && deref.parent()->type() != deref.type());
  if (deref.derefKind() == DerefKind::Var && deref.hasUses())
    isUsed[deref.variable()->index()] = true;
  if (deref.mode() != Mode::Ssbo)
    return;
  bufferPointersEscape |= isCast;
  for (const Use *use : deref.uses())
    bufferPointersEscape |= !isStep(use->user()) && !isPlainAccess(*use);
}

} // namespace spirnir::emit
