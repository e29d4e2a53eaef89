#include "translate/values/Part.h"

#include <algorithm>

namespace spirnir::translator {
namespace {

constexpr unsigned kFanOutBits = 4, kFanOut = 1U << kFanOutBits;

/// Each child stands for 2^shift elements. With a shift, a child that is no tree is a null, an
/// undef or a splat of all its elements.
struct TreeNode : NodeOfKind<Node::Kind::Tree> {
  uint8_t shift = 0;
  uint8_t numChildren = 0;

  std::span<Part> children() { return {reinterpret_cast<Part *>(this + 1), numChildren}; }
  Part &childFor(uint32_t index) { return children()[index >> shift & (kFanOut - 1)]; }
};

struct SplatNode : NodeOfKind<Node::Kind::Splat> {
  Part element;
};

constinit const Node kNull{Node::Kind::Null}, kUndef{Node::Kind::Undef};

TreeNode *allocateTree(Arena &scratch, unsigned shift, size_t numChildren) {
  auto *tree = new (scratch.allocate(sizeof(TreeNode) + numChildren * sizeof(Part))) TreeNode;
  tree->shift = static_cast<uint8_t>(shift);
  tree->numChildren = static_cast<uint8_t>(numChildren);
  return tree;
}

TreeNode *makeTree(Arena &scratch, unsigned shift, std::span<const Part> children) {
  TreeNode *tree = allocateTree(scratch, shift, children.size());
  std::ranges::copy(children, tree->children().begin());
  return tree;
}

} // namespace

Part Part::null() { return &kNull; }
Part Part::undef() { return &kUndef; }

Part Part::splat(Arena &scratch, Part element) {
  auto *node = scratch.make<SplatNode>();
  node->element = element;
  return node;
}

Part Part::tree(Arena &scratch, std::span<const Part> elements) {
  unsigned shift = 0;
  for (; elements.size() > kFanOut; shift += kFanOutBits) {
    std::span<Part> level = scratch.uninitialized<Part>((elements.size() + kFanOut - 1) / kFanOut);
    for (size_t i = 0; i < level.size(); ++i) {
      std::span<const Part> rest = elements.subspan(i * kFanOut);
      level[i] = makeTree(scratch, shift, rest.first(std::min<size_t>(kFanOut, rest.size())));
    }
    elements = level;
  }
  return makeTree(scratch, shift, elements);
}

Part Part::element(uint32_t index) const {
  Part at = *this;
  while (auto *tree = at.as<TreeNode>()) {
    at = tree->childFor(index);
    if (tree->shift == 0)
      return at;
  }
  auto *splat = at.as<SplatNode>();
  return splat ? splat->element : at;
}

Part Part::withElement(Arena &scratch, uint32_t length, uint32_t index, Part element) const {
  unsigned shift = 0;
  while ((length - 1) >> shift >= kFanOut)
    shift += kFanOutBits;
  Part result = *this;
  for (Part *link = &result;; shift -= kFanOutBits) {
    TreeNode *copy = nullptr;
    if (auto *old = link->as<TreeNode>()) {
      copy = makeTree(scratch, shift, old->children());
    } else {
      copy = allocateTree(scratch, shift, std::min(length, kFanOut));
      std::ranges::fill(copy->children(), shift ? *link : link->element(0));
    }
    *link = copy;
    link = &copy->childFor(index);
    if (shift == 0) {
      *link = element;
      return result;
    }
  }
}

} // namespace spirnir::translator
