// Common subexpressions: an instruction is replaced by an equal one that dominates it. Equal ones
// have the same flags and qualifiers too, so none of those is lost or spread.
#include "simplify/ValueTable.h"
#include "ir/BuiltIns.h"

#include <algorithm>
#include <bit>

namespace spirnir {
namespace {

/// Input that is made to collide costs some missed values, and no more time.
constexpr unsigned kMaxProbes = 32;

/// Indices are not reused, so in a long function that has been worked on, most belong to nothing.
size_t bucketsFor(size_t numIndices) { return std::min(numIndices / 2 + 1, numIndices / 4 + 512); }

uint64_t combine(uint64_t hash, uint64_t word) {
  return std::rotl(hash * ValueTable::kMultiplier, 32) + word;
}

uint64_t combineSources(uint64_t hash, const Instr &instr) {
  for (const Use &use : instr.srcs())
    hash = combine(hash, use.value()->index());
  return hash;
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

uint64_t hashWords(uint64_t hash, const auto &words) {
  for (uint64_t word : words)
    hash = combine(hash, word);
  return hash;
}

bool sameAluSource(const AluInstr &a, unsigned inA, const AluInstr &b, unsigned inB) {
  return a.src(inA) == b.src(inB) &&
         a.use(inA).swizzle().matches(b.use(inB).swizzle(), a.srcComponents(inA));
}

bool sameAlu(const AluInstr &a, const AluInstr &b) {
  if (a.op() != b.op())
    return false;
  bool swapped = info(a.op()).commutative && !sameAluSource(a, 0, b, 0);
  for (unsigned i = 0; i < a.numSrcs(); ++i)
    if (!sameAluSource(a, i, b, swapped && i < 2 ? 1 - i : i))
      return false;
  return true;
}

} // namespace

bool sameValue(const Instr *a, const Instr *b) {
  if (a->kind() != b->kind() || a->numComponents() != b->numComponents() ||
      a->bitSize() != b->bitSize() || a->flags() != b->flags() || a->numSrcs() != b->numSrcs())
    return false;
  if (isa<AluInstr>(a))
    return sameAlu(*cast<AluInstr>(a), *cast<AluInstr>(b));
  for (unsigned i = 0; i < a->numSrcs(); ++i)
    if (a->src(i) != b->src(i) || a->use(i).role() != b->use(i).role())
      return false;

  switch (a->kind()) {
  case InstrKind::Deref: {
    const auto *x = cast<DerefInstr>(a), *y = cast<DerefInstr>(b);
    return x->derefKind() == y->derefKind() && x->mode() == y->mode() && x->type() == y->type() &&
           detailOf(*x) == detailOf(*y);
  }
  case InstrKind::Intrinsic: {
    const auto *x = cast<IntrinsicInstr>(a), *y = cast<IntrinsicInstr>(b);
    return x->op() == y->op() && std::ranges::equal(x->attrs(), y->attrs());
  }
  case InstrKind::Tex: return cast<TexInstr>(a)->texInfo() == cast<TexInstr>(b)->texInfo();
  case InstrKind::LoadConst:
    return std::ranges::equal(cast<LoadConstInstr>(a)->values(), cast<LoadConstInstr>(b)->values());
  default: return true;
  }
}

ValueTable::ValueTable(const Function &function, const Dominance &dominance, Arena &scratch)
    : dominance_(dominance), scratch_(scratch), stage_(function.shader().stage()),
      buckets_(zeroedTable<Bucket>(bucketsFor(function.numInstrIndices()), scratch)),
      entries_(scratch.uninitialized<Entry>(2 * buckets_.size())) {}

Instr *ValueTable::search(Instr *instr, Bucket &bucket, uint32_t bit, uint32_t epoch) {
  for (uint32_t at = bucket.first, probes = 0; at && probes < kMaxProbes; ++probes) {
    Entry &entry = entries_[at - 1];
    if (entry.epoch == epoch && sameValue(entry.instr, instr)) {
      if (!dominance_.dominates(entry.instr->block(), instr->block()))
        entry.instr = instr;
      return entry.instr;
    }
    at = entry.next;
  }
  growTable(entries_, numEntries_ + size_t{1}, scratch_);
  return add(instr, bucket, bit, epoch);
}

Instr *ValueTable::number(LoadConstInstr *constant) {
  uint64_t hash = combine(constant->value() + constant->bitSize(), constant->values().back());
  for (unsigned i = 2; i < constant->numComponents(); ++i)
    hash = combine(hash, constant->value(i - 1));
  return findOrAdd(constant, hash);
}

Instr *ValueTable::number(Instr *instr) {
  switch (instr->kind()) {
  case InstrKind::Alu: return number(cast<AluInstr>(instr));
  case InstrKind::Deref: return number(cast<DerefInstr>(instr));
  case InstrKind::LoadConst: return number(cast<LoadConstInstr>(instr));
  case InstrKind::Intrinsic: return number(cast<IntrinsicInstr>(instr));
  case InstrKind::Undef: return findOrAdd(instr, instr->bitSize() + instr->numComponents());
  case InstrKind::Tex:
    return findOrAdd(instr, combineSources(0, *instr),
                     cast<TexInstr>(instr)->usesDerivatives() ? epoch_ : kTimeless);
  case InstrKind::Call: ++epoch_; return instr;
  default: return instr;
  }
}

Instr *ValueTable::number(IntrinsicInstr *intrinsic) {
  if (intrinsic->op() == Intrinsic::store_deref) {
    ++epoch_;
    return intrinsic;
  }
  if (intrinsic->op() == Intrinsic::load_deref && !observesOthers(*intrinsic))
    return findOrAdd(intrinsic, intrinsic->src(0)->index(),
                     readsConstantMemory(*intrinsic, stage_) ? kTimeless : epoch_);
  return numberAny(intrinsic);
}

Instr *ValueTable::numberAny(IntrinsicInstr *intrinsic) {
  const IntrinsicInfo &entry = info(intrinsic->op());
  if (!entry.canEliminate || observesOthers(*intrinsic)) {
    ++epoch_;
    return intrinsic;
  }
  if (has(intrinsic->op(), IntrinsicTrait::Distinct))
    return intrinsic;
  uint64_t hash = hashWords(static_cast<uint64_t>(intrinsic->op()), intrinsic->attrs());
  return findOrAdd(intrinsic, combineSources(hash, *intrinsic),
                   isPure(intrinsic->op(), stage_) && !entry.convergent ? kTimeless : epoch_);
}

} // namespace spirnir
