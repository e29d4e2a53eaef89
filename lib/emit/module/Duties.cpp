#include "emit/module/Duties.h"
#include "emit/module/Survey.h"

namespace spirnir::emit {

Duties::Duties(const Shader &shader)
    : variables_(shader.numVariables()), params_(shader.numFunctions()) {
  std::vector<Chain> chains;
  for (const Function *function : shader.functions()) {
    params_[function->index()].resize(function->params().size());
    if (shader.memoryModel() == MemoryModel::Vulkan)
      continue;
    chains.assign(function->numInstrIndices(), {});
    for (const Block *block : function->blocks())
      for (const Instr *instr : block->instrs())
        if (const auto *deref = dyn_cast<DerefInstr>(instr))
          chains[deref->index()] = chainOf(*function, *deref, chains);
        else if (const auto *access = dyn_cast<IntrinsicInstr>(instr))
          charge(*access, chains);
  }
}

Duties::Chain Duties::chainOf(const Function &function, const DerefInstr &deref,
                              std::span<const Chain> chains) {
  if (deref.derefKind() == DerefKind::Var)
    return {&variables_[deref.variable()->index()], {}};
  if (const DerefInstr *parent = deref.parent(); parent && parent->mode() == deref.mode()) {
    Chain chain = chains[parent->index()];
    return {chain.start, chain.declared | memberAccess(deref)};
  }
  if (isIntrinsic(deref.src(0), Intrinsic::load_param)) {
    uint32_t index = cast<IntrinsicInstr>(deref.src(0))->attr(Attr::ParamIndex);
    if (function.params()[index].pointee)
      return {&params_[function.index()][index], {}};
  }
  return {&modes_[static_cast<size_t>(deref.mode())], {}};
}

void Duties::charge(const IntrinsicInstr &access, std::span<const Chain> chains) {
  bool copies = access.hasAttr(Attr::SrcAccess);
  bool hasMemoryOperands = copies || access.hasAttr(Attr::Align);
  Flags<Access> unsaid = hasMemoryOperands ? Access::Coherent : Access::Coherent | Access::Volatile;
  for (unsigned i = 0; i < access.numSrcs(); ++i) {
    if (info(access.op()).srcs[i].kind != Operand::Kind::Deref ||
        (Mode::FunctionTemp | Mode::ShaderTemp).has(access.deref(i)->mode()))
      continue;
    const Chain &chain = chains[access.src(i)->index()];
    auto wanted = access.flagsAttr<Access>(copies && i == 1 ? Attr::SrcAccess : Attr::Access);
    *chain.start |= (wanted & unsaid).without(chain.declared);
  }
}

} // namespace spirnir::emit
