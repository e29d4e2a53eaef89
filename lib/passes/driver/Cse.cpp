// Common subexpressions: an instruction is replaced by an equal one that dominates it. Equal ones
// have the same flags and qualifiers too, so none of those is lost or spread.
#include "passes/DriverPasses.h"
#include "passes/Edit.h"
#include "passes/driver/Simplify.h"
#include "passes/driver/ValueTable.h"

#include <algorithm>
#include <bit>

namespace spirnir {
namespace {

/// Input that is made to collide costs some missed values, and no more time.
constexpr unsigned kMaxProbes = 32;
constexpr uint64_t kMultiplier = 0x9e3779b97f4a7c15;

uint64_t mix(uint64_t hash, uint64_t word) { return std::rotl(hash * kMultiplier, 32) + word; }

uint64_t mixSources(uint64_t hash, const Instr &instr) {
  for (const Use &use : instr.srcs())
    hash = mix(hash, use.value()->index());
  return hash;
}

bool sameSources(const Instr &a, const Instr &b) {
  return std::ranges::equal(a.srcs(), b.srcs(), {}, &Use::value, &Use::value);
}

/// The value and the lanes that are read of it.
uint64_t sourceKey(const AluInstr &alu, unsigned position) {
  static constexpr Swizzle kRead[] = {
      {{255, 0, 0, 0}}, {{255, 255, 0, 0}}, {{255, 255, 255, 0}}, {{255, 255, 255, 255}}};
  uint64_t lanes = std::bit_cast<uint32_t>(alu.use(position).swizzle()) &
                   std::bit_cast<uint32_t>(kRead[alu.srcComponents(position) - 1]);
  return lanes << 32 | alu.src(position)->index();
}

// For each class: a hash, and whether two of one size with the same flags are equal.

/// It is symmetric in the first two sources, for the ops that are.
uint64_t hashOf(const AluInstr &alu) {
  uint64_t hash = sourceKey(alu, 0) + kMultiplier;
  if (alu.numSrcs() > 1)
    hash *= sourceKey(alu, 1) + kMultiplier;
  for (unsigned i = 2; i < alu.numSrcs(); ++i)
    hash = mix(hash, sourceKey(alu, i));
  return mix(hash, static_cast<uint64_t>(alu.op()));
}

bool equal(const AluInstr &a, const AluInstr &b) {
  if (a.op() != b.op())
    return false;
  bool swapped = info(a.op()).commutative && sourceKey(a, 0) != sourceKey(b, 0);
  for (unsigned i = 0; i < a.numSrcs(); ++i)
    if (sourceKey(a, i) != sourceKey(b, swapped && i < 2 ? 1 - i : i))
      return false;
  return true;
}

/// What the step holds besides its sources and type.
uint32_t detailOf(const DerefInstr &deref) {
  switch (deref.derefKind()) {
  case DerefKind::Var: return deref.variable()->index();
  case DerefKind::Array: return 0;
  case DerefKind::Struct: return deref.member();
  case DerefKind::Cast: return deref.alignment();
  default: return deref.stride();
  }
}

uint64_t hashOf(const DerefInstr &deref) { return mixSources(detailOf(deref) + 1, deref); }

bool equal(const DerefInstr &a, const DerefInstr &b) {
  return a.derefKind() == b.derefKind() && a.mode() == b.mode() && a.type() == b.type() &&
         detailOf(a) == detailOf(b) && sameSources(a, b);
}

uint64_t hashOf(const IntrinsicInstr &intrinsic) {
  auto hash = static_cast<uint64_t>(intrinsic.op());
  if (intrinsic.op() != Intrinsic::load_deref)
    for (uint32_t word : intrinsic.attrs())
      hash = mix(hash, word);
  return mixSources(hash, intrinsic);
}

bool equal(const IntrinsicInstr &a, const IntrinsicInstr &b) {
  return a.op() == b.op() && sameSources(a, b) && std::ranges::equal(a.attrs(), b.attrs());
}

uint64_t hashOf(const TexInstr &tex) { return mixSources(static_cast<uint64_t>(tex.op()), tex); }

bool equal(const TexInstr &a, const TexInstr &b) {
  return a.texInfo() == b.texInfo() && sameSources(a, b) &&
         std::ranges::equal(a.srcs(), b.srcs(), {}, &Use::role, &Use::role);
}

uint64_t hashOf(const LoadConstInstr &constant) {
  uint64_t hash = constant.bitSize();
  for (uint64_t value : constant.values())
    hash = mix(hash, value);
  return hash;
}

bool equal(const LoadConstInstr &a, const LoadConstInstr &b) {
  return std::ranges::equal(a.values(), b.values());
}

uint64_t hashOf(const UndefInstr &undef) { return undef.bitSize() + undef.numComponents(); }
bool equal(const UndefInstr & /*a*/, const UndefInstr & /*b*/) { return true; }

} // namespace

ValueTable::ValueTable(const Function &function, const Dominance &dominance, Arena &scratch)
    : dominance_(dominance), scratch_(scratch), stage_(function.shader().stage()),
      buckets_(scratch.filled<Entry *>(std::bit_ceil(function.numInstrIndices() / 2 + 1))) {}

template <class T> Instr *ValueTable::findOrAdd(T *instr, uint32_t epoch) {
  auto hash = static_cast<uint32_t>((hashOf(*instr) + epoch) * kMultiplier >> 32);
  Entry *&bucket = buckets_[uint64_t{hash} * buckets_.size() >> 32];
  unsigned probes = 0;
  for (Entry *entry = bucket; entry && probes++ < kMaxProbes; entry = entry->next) {
    Instr *known = entry->instr;
    if (entry->hash != hash || entry->epoch != epoch || !isa<T>(known) ||
        known->bitSize() != instr->bitSize() || known->numComponents() != instr->numComponents() ||
        known->flags() != instr->flags() || !equal(*cast<T>(known), *instr))
      continue;
    if (!dominance_.dominates(known->block(), instr->block()))
      entry->instr = instr;
    return entry->instr;
  }
  bucket = scratch_.make<Entry>(Entry{instr, bucket, hash, epoch});
  return instr;
}

Instr *ValueTable::number(Instr *instr) {
  switch (instr->kind()) {
  case InstrKind::Alu: return findOrAdd(cast<AluInstr>(instr));
  case InstrKind::Deref: return findOrAdd(cast<DerefInstr>(instr));
  case InstrKind::LoadConst: return findOrAdd(cast<LoadConstInstr>(instr));
  case InstrKind::Undef: return findOrAdd(cast<UndefInstr>(instr));
  case InstrKind::Intrinsic: return numberIntrinsic(cast<IntrinsicInstr>(instr));
  case InstrKind::Tex: {
    auto *tex = cast<TexInstr>(instr);
    return findOrAdd(tex, tex->usesDerivatives() ? epoch_ : kTimeless);
  }
  case InstrKind::Call: ++epoch_; return instr;
  default: return instr;
  }
}

Instr *ValueTable::numberIntrinsic(IntrinsicInstr *intrinsic) {
  const IntrinsicInfo &entry = info(intrinsic->op());
  if (!entry.canEliminate || observesOthers(*intrinsic)) {
    ++epoch_;
    return intrinsic;
  }
  // Two declarations are two registers.
  if (intrinsic->op() == Intrinsic::decl_reg)
    return intrinsic;
  bool timeless = (entry.canReorder && !entry.convergent) || readsConstantMemory(*intrinsic);
  return findOrAdd(intrinsic, timeless ? kTimeless : epoch_);
}

bool ValueTable::readsConstantMemory(const IntrinsicInstr &intrinsic) const {
  if (intrinsic.op() != Intrinsic::load_deref)
    return false;
  const DerefInstr *deref = intrinsic.deref();
  switch (deref->mode()) {
  case Mode::ShaderIn:
  case Mode::Ubo:
  case Mode::PushConst:
  case Mode::ShaderRecord: return true;
  case Mode::SystemValue: {
    // Demoting makes a helper, and a shader call may change the subgroup and the ray's extent.
    const Variable *variable = deref->derefKind() == DerefKind::Var ? deref->variable() : nullptr;
    return variable && variable->io().builtIn != BuiltIn::HelperInvocation &&
           stage_ < Stage::RayGen;
  }
  default: {
    // Without `restrict`, another binding may write the same memory.
    constexpr Flags<Access> kUnchanging = Access::NonWritable | Access::Restrict;
    return (intrinsic.access() & kUnchanging) == kUnchanging;
  }
  }
}

bool eliminateCommonSubexpressions(Shader &shader) {
  return runOnFunctions(shader, [&](Function &function) {
    Scratch<> scratch(shader.limits().memoryBytes);
    Cfg cfg(function, scratch);
    Dominance dominance(cfg, scratch);
    ValueTable values(function, dominance, scratch);
    bool progress = false;
    for (Block *block : cfg.blocks()) {
      if (!cfg.isReachable(block))
        continue;
      values.enterBlock();
      for (Instr *instr : block->instrs())
        if (Instr *earlier = values.number(instr); earlier != instr) {
          replaceInstr(instr, earlier);
          progress = true;
        }
    }
    return progress;
  });
}

} // namespace spirnir
