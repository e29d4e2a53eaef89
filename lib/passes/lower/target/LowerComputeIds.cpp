// lower_compute_system_values: works out the IDs that the hardware does not give from those that
// it does, by the formulas that define them.
#include "ir/BuiltIns.h"
#include "passes/lower/Rewrite.h"
#include "passes/lower/target/TargetPasses.h"
#include "support/Failure.h"

namespace spirnir {
namespace {

class ComputeIds {
public:
  ComputeIds(Builder &builder, const TargetOptions &options)
      : builder_(builder), options_(options),
        size_(builder.shader().find(ExecutionMode::LocalSize)) {}

  /// In 32 bits; null for what the hardware gives.
  Instr *derive(Intrinsic op) {
    using enum Intrinsic;
    switch (op) {
    case load_global_invocation_id: return options_.globalIdFromLocal ? globalId() : nullptr;
    case load_local_invocation_id: return options_.localIdFromIndex ? localId() : nullptr;
    case load_local_invocation_index: return options_.localIndexFromId ? localIndex() : nullptr;
    case load_subgroup_id: return options_.subgroupIdFromIndex ? subgroupId() : nullptr;
    case load_num_subgroups: return options_.subgroupIdFromIndex ? numSubgroups() : nullptr;
    default: return nullptr;
    }
  }

private:
  Instr *load(Intrinsic op, unsigned count) { return builder_.intrinsic(op, {}, {}, 32, count); }

  Instr *size() {
    if (!size_)
      return load(Intrinsic::load_workgroup_size, 3);
    const uint64_t extents[] = {size_->operands[0], size_->operands[1], size_->operands[2]};
    return builder_.constant(32, extents);
  }

  Instr *globalId() {
    Instr *group = load(Intrinsic::load_workgroup_id, 3);
    Instr *start = builder_.imul(group, size());
    return builder_.iadd(start, localId());
  }

  Instr *localId() {
    if (!options_.localIdFromIndex)
      return load(Intrinsic::load_local_invocation_id, 3);
    AluSrc extent = size(), id[3];
    Instr *rest = localIndex();
    for (unsigned i = 0; i < 3; ++i) {
      // The last dimension that is not 1 needs no remainder.
      bool isLast = i == 2 || (size_ && size_->operands[i + 1] == 1 && size_->operands[2] == 1);
      id[i] = isLast ? rest : builder_.umod(rest, extent[i]);
      rest = isLast ? builder_.immInt(0) : builder_.udiv(rest, extent[i]);
    }
    return builder_.vec(id);
  }

  /// x + width * (y + height * z).
  Instr *flatten(AluSrc id, AluSrc extent) {
    Instr *row = builder_.iadd(id[1], builder_.imul(id[2], extent[1]));
    return builder_.iadd(id[0], builder_.imul(row, extent[0]));
  }

  Instr *localIndex() {
    if (!options_.localIndexFromId)
      return load(Intrinsic::load_local_invocation_index, 1);
    Instr *id = localId();
    return flatten(id, size());
  }

  Instr *subgroupSize() {
    uint32_t fixed = builder_.shader().subgroupSize();
    return fixed ? builder_.immInt(fixed) : load(Intrinsic::load_subgroup_size, 1);
  }

  /// Subgroups are filled in order of the index, or with derivative groups quad by quad.
  Instr *subgroupId() {
    Instr *position = nullptr;
    if (builder_.shader().find(ExecutionMode::DerivativeGroupQuadsKHR)) {
      const uint64_t halved[] = {1, 1, 0};
      Instr *shifts = builder_.constant(32, halved), *id = localId();
      Instr *quad = builder_.ushr(id, shifts);
      quad = flatten(quad, builder_.ushr(size(), shifts));
      position = builder_.imul(quad, builder_.immInt(4));
    } else {
      position = localIndex();
    }
    return builder_.udiv(position, subgroupSize());
  }

  Instr *numSubgroups() {
    AluSrc extent = size();
    Instr *count = builder_.imul(builder_.imul(extent[0], extent[1]), extent[2]);
    Instr *one = builder_.immInt(1), *last = builder_.isub(count, one);
    return builder_.iadd(builder_.udiv(last, subgroupSize()), one);
  }

  Builder &builder_;
  const TargetOptions &options_;
  const ExecutionModeEntry *size_;
};

} // namespace

bool lowerComputeSystemValues(Shader &shader, const Target &target) {
  const TargetOptions &options = target.options();
  if (options.localIdFromIndex && options.localIndexFromId)
    fail("the target asks for both compute.local_id_from_index and compute.local_index_from_id, "
         "but the hardware must give one of the two");
  if (!stageHas(shader.stage(), Intrinsic::load_workgroup_id) ||
      !(options.globalIdFromLocal || options.localIdFromIndex || options.localIndexFromId ||
        options.subgroupIdFromIndex))
    return false;
  return lowerInstrs(shader, [&](Builder &builder, Instr *instr) {
    const auto *load = dyn_cast<IntrinsicInstr>(instr);
    const SystemValue *value = load ? findSystemValue(load->op()) : nullptr;
    if (!value || load->bitSize() == 1 ||
        load->numComponents() != typeOfBuiltIn(value->builtIn).components)
      return false;
    Instr *derived = ComputeIds(builder, options).derive(load->op());
    if (derived)
      replaceInstr(instr,
                   builder.convert(derived, ScalarKind::Uint, ScalarKind::Uint, load->bitSize()));
    return derived != nullptr;
  });
}

} // namespace spirnir
