// ALU ops and intrinsics that a driver declares for its hardware. A declaration belongs to one
// shader, and goes with it into copies, IR text and binary IR, so the tools read such shaders too.
//
// An instruction of such an op is an IntrinsicInstr whose op() says only how it may be moved.
// driverOpOf() gives its declaration.
#pragma once

#include "spirnir/Builder.h"

namespace spirnir {

// clang-format off
/// An `alu` op works on each component alone. The other three are the properties of Intrinsics.def.
/// One that `reads` may read any memory that is not private to the invocation, and an `effect` may
/// also write it.
#define SPIRNIR_DRIVER_OP_KINDS(X) \
  X(Alu, "alu") X(Pure, "pure") X(Reads, "reads") X(Effect, "effect")
SPIRNIR_ENUM(DriverOpKind, SPIRNIR_DRIVER_OP_KINDS)

/// - commutative: its first two sources can change places.
/// - convergent: other invocations take part, so it is never moved or merged across control flow.
/// - like_sources: invocations that give it the same sources get one result, as for any `alu` op.
#define SPIRNIR_DRIVER_OP_FLAGS(X) \
  X(Commutative, "commutative") X(Convergent, "convergent") X(LikeSources, "like_sources")
SPIRNIR_ENUM(DriverOpFlag, SPIRNIR_DRIVER_OP_FLAGS)
// clang-format on

struct DriverOp {
  static constexpr unsigned kMaxAttrs = 8, kMaxPerShader = 1024;

  /// One component of the result, from that component of each source, zero-extended. `bitSize` is
  /// the result's.
  using Evaluate = uint64_t (*)(std::span<const uint64_t> srcs, std::span<const uint32_t> attrs,
                                unsigned bitSize);

  /// Letters, digits and underscores, as are the attributes' names. In text it follows two at
  /// signs, so it cannot clash with an op that a later release adds.
  std::string_view name;
  DriverOpKind kind = DriverOpKind::Effect;
  Operand result;
  /// At most IntrinsicInfo::kMaxSrcs, and no deref. Those of an `alu` op all share their component
  /// count with the result.
  std::span<const Operand> srcs;
  /// The names of its constant words.
  std::span<const std::string_view> attrs;
  Flags<DriverOpFlag> flags;
  /// Where it may stand; anywhere if empty.
  Flags<Stage> stages;
  /// Lets an `alu` op be folded; may be null. Text and binary IR do not hold it: declaring the op
  /// again gives it back.
  Evaluate evaluate = nullptr;
};

/// Gives the shader's own copy of the declaration; null after an error. An op that the shader has
/// already must have the same columns.
SPIRNIR_API const DriverOp *declareOp(Shader &shader, const DriverOp &op, Diagnostics &diagnostics);

/// As Builder::intrinsic(), for what declareOp() gave for the builder's shader.
SPIRNIR_API IntrinsicInstr *buildOp(Builder &builder, const DriverOp *op,
                                    std::span<Instr *const> srcs,
                                    std::span<const uint32_t> attrs = {}, unsigned bitSize = 0,
                                    unsigned numComponents = 0);

/// Null for an instruction of any other op.
SPIRNIR_API const DriverOp *driverOpOf(const Shader &shader, const Instr *instr);
/// The attributes of an instruction of the op, in the declaration's order.
inline std::span<uint32_t> attrsOf(const DriverOp &op, const IntrinsicInstr &instr) {
  return instr.attrs().subspan(1, op.attrs.size());
}

} // namespace spirnir
