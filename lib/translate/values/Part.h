// What a SPIR-V value is made of. Nearly always that is one IR value; anything else is a node in
// scratch memory. Aggregates are persistent trees of bounded fan-out, so that replacing one element
// copies only the path to it, and null, undef and splat cost the same at any size.
#pragma once

#include "spirnir/Instr.h"
#include "support/Scratch.h"

namespace spirnir::translator {

struct Node {
  enum class Kind : uint8_t {
    Null,
    Undef,
    Splat,
    Tree,
    Constant,
    Variable,
    Pointer,
    TexelPointer,
    SampledImage,
  };
  alignas(8) Kind kind;
};

class Part {
public:
  Part() = default;
  Part(Instr *value) : bits_(reinterpret_cast<uintptr_t>(value)) {}
  Part(const Node *node) : bits_(reinterpret_cast<uintptr_t>(node) | 1) {}
  /// Of any type.
  static Part null();
  static Part undef();

  bool isInstr() const { return !(bits_ & 1); }
  Instr *instr() const { return reinterpret_cast<Instr *>(bits_); }
  Node *node() const { return reinterpret_cast<Node *>(bits_ - 1); }
  bool is(Node::Kind kind) const { return !isInstr() && node()->kind == kind; }
  /// Null if it is something else.
  template <class T> T *as() const { return is(T::kKind) ? static_cast<T *>(node()) : nullptr; }

  /// An aggregate of the given elements, or of one element throughout.
  static Part tree(Arena &scratch, std::span<const Part> elements);
  static Part splat(Arena &scratch, Part element);
  /// Of an aggregate with `length` elements, which the index is below.
  Part element(uint32_t index) const;
  Part withElement(Arena &scratch, uint32_t length, uint32_t index, Part element) const;

private:
  uintptr_t bits_ = 0;
};

template <Node::Kind K> struct NodeOfKind : Node {
  static constexpr Kind kKind = K;
  NodeOfKind() : Node{K} {}
};

/// A scalar or vector that is known at translation.
struct ConstantNode : NodeOfKind<Node::Kind::Constant> {
  uint8_t bitSize = 0;
  uint8_t numComponents = 0;
  uint32_t offset = 0;                ///< Of its instruction.
  const Function *function = nullptr; ///< Where `instr` is.
  Instr *instr = nullptr;

  /// Trail the node.
  std::span<uint64_t> components() {
    return {reinterpret_cast<uint64_t *>(this + 1), numComponents};
  }
};

/// A pointer to a whole global variable.
struct VariableNode : NodeOfKind<Node::Kind::Variable> {
  /// Null for a built-in of another stage, which may be listed but not used.
  Variable *variable = nullptr;
  const char *whyUnusable = nullptr;
  uint32_t offset = 0;                ///< Of its instruction.
  bool isPadded = false;              ///< What the module declared is the variable's first member.
  const Function *function = nullptr; ///< Where `deref` is.
  DerefInstr *deref = nullptr;
};

/// An I/O block, which has become one variable a member.
struct SplitBlock {
  std::span<VariableNode *> members;
  bool arrayed; ///< Each variable has the block's per-vertex array around it.
};

/// Where a pointer leads, which may be somewhere that no deref stands for.
struct Pointer {
  /// Null in a split block.
  DerefInstr *deref = nullptr;
  /// With a deref, a component of that vector or cooperative matrix; in a split block, the vertex.
  Instr *index = nullptr;
  const SplitBlock *block = nullptr;
  /// The qualifiers met on the way. A whole word, so that copies of a pointer move whole words.
  alignas(8) Flags<Access> access;
};

struct PointerNode : NodeOfKind<Node::Kind::Pointer> {
  Pointer pointer;
};

struct TexelPointerNode : NodeOfKind<Node::Kind::TexelPointer> {
  DerefInstr *image = nullptr;
  Instr *coord = nullptr;
  Instr *sample = nullptr;
};

/// The result of OpSampledImage. A combined image that was loaded is just its deref.
struct SampledImageNode : NodeOfKind<Node::Kind::SampledImage> {
  DerefInstr *texture = nullptr;
  DerefInstr *sampler = nullptr;
};

} // namespace spirnir::translator
