#include "translate/scan/Reach.h"

#include <algorithm>

namespace spirnir::translator {

Reach::Reach(const Module &module, Arena &scratch)
    : module_(module), lastReachedBy_(scratch, module.bound()), always_(scratch),
      modesByFunction_(scratch.copy(module.executionModes())), work_(scratch),
      declarations_(scratch) {
  for (uint32_t at = module.startOfDeclarations(); at != module.endOfDeclarations();
       at = module.after(at))
    if (concernsEveryEntryPoint(module.at(at)))
      always_.push(at);
  std::ranges::sort(modesByFunction_, {},
                    [&](uint32_t at) { return std::pair(module.at(at)[0], at); });
}

/// These count though no operand names them.
bool Reach::concernsEveryEntryPoint(Instruction inst) const {
  if (inst.op() == Op::TypeForwardPointer)
    return true;
  if (!spv::info(inst.op()).hasType())
    return false;
  if (!module_.isGlobalVariable(inst))
    return module_.findDecoration(inst[1], spv::Decoration::SpecId) ||
           module_.findDecoration(inst[1], spv::Decoration::BuiltIn);
  auto storage = inst.as<spv::StorageClass>(2);
  return (storage == spv::StorageClass::RayPayloadKHR ||
          storage == spv::StorageClass::CallableDataKHR) &&
         module_.findDecoration(inst[1], spv::Decoration::Location);
}

void Reach::add(uint32_t id) {
  if (std::exchange(lastReachedBy_[id], numAsked_) != numAsked_)
    work_.push(module_.findDefinition(id));
}

void Reach::addOperands(Instruction inst) {
  // A constant's literal could lead to another constant, and so on through them all.
  bool hasLiteral = inst.op() == Op::Constant || inst.op() == Op::SpecConstant;
  bool calls = inst.op() == Op::FunctionCall || takesCallback(inst.op());
  for (uint32_t operand = 0; operand < (hasLiteral ? 2 : inst.numOperands()); ++operand) {
    uint32_t at = module_.findDefinition(inst[operand]);
    if (at >= module_.startOfDeclarations() &&
        (at < module_.endOfDeclarations() || (calls && module_.at(at).op() == Op::Function)))
      add(inst[operand]);
  }
}

void Reach::follow(Instruction inst) {
  if (inst.op() == Op::Function) {
    for (; inst.op() != Op::FunctionEnd; inst = inst.next())
      addOperands(inst);
    return;
  }
  declarations_.push(module_.offsetOf(inst));
  addOperands(inst);
  if (const spv::OpInfo &form = spv::info(inst.op()); form.hasResult())
    for (const Decoration *at = module_.decorations(inst[form.resultWord - 1]); at; at = at->next)
      if (at->inst.op() == Op::DecorateId || at->inst.op() == Op::MemberDecorateIdEXT)
        addOperands(at->inst);
}

Subset Reach::of(const EntryPointInfo &entry) {
  ++numAsked_;
  declarations_.clear();
  std::span<uint32_t> modes = std::ranges::equal_range(
      modesByFunction_, entry.function(), {}, [&](uint32_t at) { return module_.at(at)[0]; });
  for (uint32_t at : modes)
    if (module_.at(at).op() == Op::ExecutionModeId)
      addOperands(module_.at(at));
  addOperands(entry.inst);
  if (uint32_t at = module_.findDefinition(entry.function());
      at && module_.at(at).op() == Op::Function)
    add(entry.function());
  for (uint32_t at : always_)
    work_.push(at);
  while (!work_.empty())
    follow(module_.at(work_.pop()));
  std::ranges::sort(declarations_);
  declarations_.truncate(std::unique(declarations_.begin(), declarations_.end()) -
                         declarations_.begin());
  return {declarations_.from(0), modes};
}

} // namespace spirnir::translator
