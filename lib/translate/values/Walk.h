// The leaves of a SPIR-V aggregate, in order.
#pragma once

#include "ir/Walks.h"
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
  struct At {
    const SpvType *type;
    State state;
  };
  llvm::SmallVector<Result, 16> results;
  walkLeaves(
      At{&root, rootState},
      [&](const At &at) {
        if (at.type->isTree())
          return at.type->length;
        results.push_back(visit(at.state, *at.type));
        return kLeaf;
      },
      [&](const At &at, uint32_t index) {
        return At{&at.type->child(index), descend(at.state, index)};
      },
      [&](const At &at) {
        Result whole = combine(std::span<const Result>(results).last(at.type->length));
        results.pop_back_n(at.type->length);
        results.push_back(whole);
      });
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
