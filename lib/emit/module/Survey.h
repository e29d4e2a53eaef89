// What must be known of a whole shader before any of it is written.
#pragma once

#include "ir/OpTraits.h"
#include "spirnir/Shader.h"

namespace spirnir::emit {

struct Survey {
  explicit Survey(const Shader &shader);

  /// By Variable::index(): whether an instruction reaches it.
  std::vector<bool> isUsed;
  /// Some memory is viewed as another type than its own, which takes untyped pointers.
  bool reinterprets = false;
  /// A pointer into a storage buffer does more than name a place in a variable to access it.
  bool bufferPointersEscape = false;
  /// The shared variables are blocks with explicit layout.
  bool sharedIsExplicit = false;
  bool hasHeap = false;
  bool hasNonUniform = false;
  /// It is a task or mesh shader of SPV_NV_mesh_shader, whose payload is an output or an input.
  bool isNvMesh = false;
  Stage stage;

private:
  void visit(const DerefInstr &deref);
};

/// Whether the value is the result of the given intrinsic.
inline bool isIntrinsic(const Instr *value, Intrinsic op) {
  const auto *intrinsic = dyn_cast<IntrinsicInstr>(value);
  return intrinsic && intrinsic->op() == op;
}

} // namespace spirnir::emit
