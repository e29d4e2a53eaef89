// The columns of the op tables that only the library reads: where an op may stand, what memory it
// touches, and what kind of thing it is. Code asks these, and never lists ops or compares their
// numbers or names.
#pragma once

#include "spirnir/Instr.h"

namespace spirnir {

// clang-format off
/// `copy` only moves components, and `select` chooses between them. `repack` regroups bits into
/// components of another size. A `reduction` may be applied to many values in any order. One that
/// `divides` is an integer division or remainder. A `slow` one takes GPUs several times an add's time.
#define SPIRNIR_ALU_TRAITS(X) \
  X(Copy, "copy") X(Select, "select") X(Repack, "repack") X(Reduction, "reduction") \
  X(Conversion, "conversion") X(Divides, "divides") X(Slow, "slow")
SPIRNIR_ENUM(AluTrait, SPIRNIR_ALU_TRAITS)

/// - halts: it ends the invocation, and a halt follows it.
/// - derivative: outside fragment shaders it needs a derivative group.
/// - interpolates: it reads an input somewhere else than the input's qualifiers say.
/// - runs_shaders: other shaders may run meanwhile, and touch any buffer or image. The invocation
///   may go on in another subgroup.
/// - repacked: it would be pure, but for the change of subgroup that `runs_shaders` allows.
/// - distinct: two that look alike are still two things.
/// - derives: its result leads to the memory that its first source does.
/// - declared: it carries a driver's op, whose declaration has its operands. Unless it is pure it
///   may read any memory that others can reach, and if it has an effect, write it.
/// - uniform: the active invocations of a subgroup all get one result.
/// - like_sources: they do if they all give the same sources.
#define SPIRNIR_INTRINSIC_TRAITS(X) \
  X(Halts, "halts") X(Discards, "discards") X(Derivative, "derivative") \
  X(Interpolates, "interpolates") X(RunsShaders, "runs_shaders") X(Repacked, "repacked") \
  X(Distinct, "distinct") X(Derives, "derives") X(TakesClosure, "takes_closure") \
  X(Uniform, "uniform") X(LikeSources, "like_sources") X(Declared, "declared")
SPIRNIR_ENUM(IntrinsicTrait, SPIRNIR_INTRINSIC_TRAITS)
// clang-format on

struct IntrinsicTraits {
  static constexpr uint8_t kNoAddress = UINT8_MAX;

  Flags<IntrinsicTrait> flags;
  Flags<Stage> stages;
  /// What it does through each deref, and through `address`. A write need not cover the whole.
  Flags<MemoryUse> srcUses[IntrinsicInfo::kMaxSrcs];
  /// The memory that it reaches without a deref, and what it does there. Scratch memory is
  /// function_temp. An op with the attribute `mode` has its memory there instead.
  std::optional<Mode> memory;
  Flags<MemoryUse> uses;
  /// The source that holds a buffer's index, a global address, or an offset into other memory.
  uint8_t address = kNoAddress;
};

namespace detail {
extern const Flags<AluTrait> kAluTraits[];
extern const IntrinsicTraits kIntrinsicTraits[];
} // namespace detail

inline Flags<AluTrait> traits(AluOp op) { return detail::kAluTraits[static_cast<size_t>(op)]; }
inline const IntrinsicTraits &traits(Intrinsic op) {
  return detail::kIntrinsicTraits[static_cast<size_t>(op)];
}

/// Whether it has any of the traits.
inline bool has(AluOp op, Flags<AluTrait> any) { return traits(op).has(any); }
inline bool has(Intrinsic op, Flags<IntrinsicTrait> any) { return traits(op).flags.has(any); }
/// False for null, and for any other kind of instruction.
inline bool has(const Instr *instr, Flags<AluTrait> any) {
  const auto *alu = dyn_cast<AluInstr>(instr);
  return alu && has(alu->op(), any);
}
inline bool has(const Instr *instr, Flags<IntrinsicTrait> any) {
  const auto *intrinsic = dyn_cast<IntrinsicInstr>(instr);
  return intrinsic && has(intrinsic->op(), any);
}

inline bool stageHas(Stage stage, Intrinsic op) { return traits(op).stages.has(stage); }

inline constexpr Flags<Stage> kRayStages = Stage::RayGen | Stage::AnyHit | Stage::ClosestHit |
                                           Stage::Miss | Stage::Intersection | Stage::Callable;

/// Whether in this stage its result depends on its sources alone, wherever it stands.
inline bool isPure(Intrinsic op, Stage stage) {
  return info(op).canReorder || (has(op, IntrinsicTrait::Repacked) && !kRayStages.has(stage));
}

/// Empty for a source that is no pointer, and for one of which only the size or place is asked.
inline Flags<MemoryUse> usesOf(Intrinsic op, unsigned position) {
  return traits(op).srcUses[position];
}

/// The memory of a lowered load, store or atomic; empty for any other intrinsic.
inline std::optional<Mode> memoryOf(Intrinsic op) {
  const IntrinsicTraits &row = traits(op);
  return row.address != IntrinsicTraits::kNoAddress && !row.uses.empty() ? row.memory
                                                                         : std::nullopt;
}

} // namespace spirnir
