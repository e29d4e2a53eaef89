#include "translate/memory/ConstantTables.h"
#include "translate/values/Walk.h"

#include <algorithm>

namespace spirnir::translator {

const Constant *toConstant(Context &ctx, Part value, const SpvType &type) {
  Shader &shader = ctx.shader;
  if (value.is(Node::Kind::Null))
    return shader.createZero();
  const Constant *zero = nullptr;
  auto leaf = [&](Part part, const SpvType &) -> const Constant * {
    if (auto *known = part.as<ConstantNode>())
      return shader.createConstant(std::span<const uint64_t>(known->components()));
    if (!part.is(Node::Kind::Null) && !part.is(Node::Kind::Undef))
      return nullptr;
    return zero ? zero : zero = shader.createZero();
  };
  auto combine = [&](std::span<const Constant *const> parts) -> const Constant * {
    return std::ranges::count(parts, nullptr) ? nullptr : shader.createConstant(parts);
  };
  return foldLeaves(
      ctx, type, value, [](Part whole, uint32_t index) { return whole.element(index); }, leaf,
      combine);
}

ConstantTables::ConstantTables(Context &ctx) : ctx_(ctx), copies_(ctx.scratch) {}

bool ConstantTables::copy(DerefInstr *to, uint32_t id) {
  constexpr uint32_t kFewestLeaves = 32;
  if (to->type()->numLeaves() < kFewestLeaves || to->derefKind() != DerefKind::Var ||
      to->mode() != Mode::FunctionTemp || !to->variable()->access().empty() ||
      !to->type()->isPlainData())
    return false;
  const Value &value = ctx_.values[id];
  if (value.region != Regions::kGlobal || !value.type->isTree() ||
      (value.type->holds & SpvType::Duty) || ctx_.types.ir(*value.type) != to->type())
    return false;
  Table &table = tables_.at(id, ctx_.scratch);
  if (!std::exchange(table.wasUsed, true))
    return false;
  if (!table.node) {
    const Constant *contents = toConstant(ctx_, value.part, *value.type);
    if (!contents)
      return false;
    table.node = ctx_.scratch.make<VariableNode>();
    table.node->offset = ctx_.module.offsetOf(ctx_.module.definition(id));
    table.node->variable =
        ctx_.shader.createVariable(Mode::ShaderTemp, to->type(), to->variable()->name());
    table.node->variable->setInitializer(contents);
  }
  copies_.push(
      ctx_.builder.intrinsic(Intrinsic::copy_deref, {to, ctx_.prologue.derefOf(*table.node)}));
  return true;
}

bool ConstantTables::isOnlyRead(DerefInstr *local, const Instr *copy,
                                ArenaVector<DerefInstr *> &chain) const {
  chain.clear();
  chain.push(local);
  for (size_t i = 0; i < chain.size(); ++i) // NOLINT(modernize-loop-convert): it grows.
    for (const Use *use : chain[i]->uses()) {
      ctx_.values.expand(1);
      auto *step = dyn_cast<DerefInstr>(use->user());
      auto *access = dyn_cast<IntrinsicInstr>(use->user());
      if (step && (DerefKind::Array | DerefKind::Struct).has(step->derefKind()))
        chain.push(step);
      else if (!access || (access != copy && access->op() != Intrinsic::load_deref))
        return false;
    }
  return !local->variable()->initializer();
}

// A read that comes before the one write is undefined, and may as well give what is written.
void ConstantTables::finish() {
  ArenaVector<DerefInstr *> chain(ctx_.scratch);
  for (IntrinsicInstr *copy : copies_) {
    DerefInstr *local = copy->deref(0), *table = copy->deref(1);
    if (!isOnlyRead(local, copy, chain))
      continue;
    for (DerefInstr *step : chain.from(1))
      step->setMode(Mode::ShaderTemp);
    copy->erase();
    local->replaceAllUsesWith(table);
    local->erase();
  }
}

} // namespace spirnir::translator
