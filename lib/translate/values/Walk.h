// Visits the leaves of an aggregate in order, with a stack of its own.
#pragma once

#include "translate/Context.h"

namespace spirnir::translator {

/// `descend(state, index)` gives the state of a child from its parent's, `visit(state, type)` a
/// leaf's result, and `combine(results)` a parent's result from its children's.
template <class State, class Descend, class Visit, class Combine>
auto foldLeaves(Context &ctx, const SpvType &root, State rootState, Descend descend, Visit visit,
                Combine combine) {
  if (!root.isTree())
    return visit(rootState, root);
  ctx.values.expand(root.weight);

  using Result = decltype(visit(rootState, root));
  struct Level {
    const SpvType *type;
    State state;
    uint32_t next;
  };
  Scratch<1024> scratch(ctx.options.limits.memoryBytes);
  ArenaVector<Level> levels(scratch);
  ArenaVector<Result> results(scratch);
  levels.push({&root, rootState, 0});
  while (!levels.empty()) {
    Level &level = levels.back();
    if (level.next == level.type->length) {
      size_t first = results.size() - level.type->length;
      Result whole = combine(std::span<const Result>(results.from(first)));
      results.truncate(first);
      results.push(whole);
      levels.pop();
      continue;
    }
    const SpvType &child = level.type->child(level.next);
    State state = descend(level.state, level.next++);
    if (child.isTree())
      levels.push({&child, state, 0});
    else
      results.push(visit(state, child));
  }
  return results.back();
}

/// The value of the given type whose leaves `visit` gives.
template <class State, class Descend, class Visit>
Part mapLeaves(Context &ctx, const SpvType &root, State state, Descend descend, Visit visit) {
  return foldLeaves(
      ctx, root, state, descend,
      [&](State at, const SpvType &type) -> Part { return visit(at, type); },
      [&](std::span<const Part> parts) { return Part::tree(ctx.scratch, parts); });
}

template <class State, class Descend, class Visit>
void forEachLeaf(Context &ctx, const SpvType &root, State state, Descend descend, Visit visit) {
  auto visitOne = [&](State at, const SpvType &type) {
    visit(at, type);
    return true;
  };
  foldLeaves(ctx, root, state, descend, visitOne, [](std::span<const bool>) { return true; });
}

/// The value whose leaves `make(type)` gives, in order.
template <class Make> Part buildValue(Context &ctx, const SpvType &root, Make make) {
  return mapLeaves(
      ctx, root, 0, [](int, uint32_t) { return 0; },
      [&](int, const SpvType &type) { return make(type); });
}

/// Calls `visit(instr, type)` for each leaf of a value.
template <class Visit>
void flattenValue(Context &ctx, const SpvType &root, Part value, Visit visit) {
  forEachLeaf(
      ctx, root, value, [](Part whole, uint32_t index) { return whole.element(index); },
      [&](Part part, const SpvType &type) { visit(ctx.values.leaf(part, type), type); });
}

/// Calls `visit(type)` for each leaf of a type.
template <class Visit> void flattenType(Context &ctx, const SpvType &root, Visit visit) {
  forEachLeaf(
      ctx, root, 0, [](int, uint32_t) { return 0; },
      [&](int, const SpvType &type) { visit(type); });
}

} // namespace spirnir::translator
