// shrink_vectors: computes only the components that something needs.
//
// Need spreads back from effects and conditions, a component at a time, so a lane that only feeds
// itself round a loop is dead too. ALU ops and phis are then rebuilt with the live lanes side by
// side, a vec gathers undef in its dead ones, and a lowered load loses those at its end.
#include "analysis/Components.h"
#include "edit/Edit.h"
#include "ir/OpTraits.h"
#include "passes/lower/Rewrite.h"
#include "passes/optimize/arithmetic/ArithmeticPasses.h"

#include <algorithm>
#include <bit>

namespace spirnir {
namespace {

unsigned everyLane(const Instr &instr) { return (1U << instr.numComponents()) - 1; }

bool gathers(const AluInstr &alu) { return has(alu.op(), AluTrait::Copy) && alu.numSrcs() > 1; }
bool worksByLane(const AluInstr &alu) {
  return info(alu.op()).result.components == Operand::kShared;
}

bool canLoseLastLanes(const IntrinsicInstr &load) {
  const IntrinsicInfo &entry = info(load.op());
  return entry.lowered && entry.canEliminate && !load.access().has(Access::Volatile) &&
         (load.hasAttr(Attr::AlignMul) || load.hasAttr(Attr::Component));
}

/// The components of a source that a user which is no ALU op or phi looks at.
unsigned lanesRead(const Instr &user, const Use &use) {
  const auto *store = dyn_cast<IntrinsicInstr>(&user);
  bool isMasked = store && store->hasAttr(Attr::WriteMask) &&
                  info(store->op()).srcs[use.position()].components == Operand::kFree;
  return isMasked ? store->attr(Attr::WriteMask) : everyLane(*use.value());
}

/// Those that its users read, whether or not they need them, and those that are undefined anyway.
unsigned lanesAccountedFor(const Instr &vector) {
  unsigned lanes = 0;
  for (const Use *use = vector.firstUse(); use; use = use->next()) {
    const auto *alu = dyn_cast<AluInstr>(use->user());
    lanes |= alu ? componentsRead(*alu, *use) : lanesRead(*use->user(), *use);
  }
  if (lanes != everyLane(vector) && isa<AluInstr>(&vector) && gathers(*cast<AluInstr>(&vector)))
    for (const Use &use : vector.srcs())
      lanes |= unsigned{isa<UndefInstr>(use.value())} << use.position();
  return lanes;
}

/// A lane whose only readers are dead lanes leads on to one that nothing reads, or round a loop.
bool mayHaveDeadLanes(const Instr &vector) {
  if (const auto *load = dyn_cast<IntrinsicInstr>(&vector))
    return canLoseLastLanes(*load) && lanesAccountedFor(vector) <= everyLane(vector) / 2;
  if (isa<PhiInstr>(&vector) && !vector.block()->prev())
    return std::ranges::none_of(vector.uses(), [&](const Use *use) {
      return !isa<AluInstr>(use->user()) && !isa<PhiInstr>(use->user()) &&
             lanesRead(*use->user(), *use) == everyLane(vector);
    });
  return (isa<AluInstr>(&vector) || isa<PhiInstr>(&vector)) &&
         lanesAccountedFor(vector) != everyLane(vector);
}

bool mayHaveDeadLanes(const Function &function) {
  for (const Block *block : function.blocks())
    for (const Instr *instr = block->instrs().front(); instr; instr = instr->next())
      if (instr->numComponents() > 1 && mayHaveDeadLanes(*instr))
        return true;
  return false;
}

class VectorShrinker {
public:
  VectorShrinker(Function &function, Arena &scratch)
      : function_(function), builder_(function),
        live_(scratch.filled<uint8_t>(function.numInstrIndices())), grown_(scratch) {}

  bool run() {
    findLiveLanes();
    bool progress = false;
    for (Block *block : function_.blocks())
      for (Instr *instr : block->instrs()) {
        unsigned live = instr->index() < live_.size() ? live_[instr->index()] : 0;
        if (live && live != everyLane(*instr) && instr->numComponents() <= Swizzle::kLanes)
          progress |= shrink(*instr, live);
      }
    return progress;
  }

private:
  void findLiveLanes() {
    for (const Block *block : function_.blocks()) {
      for (const Instr *instr : block->instrs())
        if (!isa<AluInstr>(instr) && !isa<PhiInstr>(instr))
          for (const Use &use : instr->srcs())
            need(use.value(), lanesRead(*instr, use));
      if (const auto *branch = dyn_cast<If>(block->next()))
        need(branch->condition(), 1);
    }
    while (!grown_.empty())
      needSources(*grown_.pop());
  }

  void need(Instr *value, unsigned lanes) {
    uint8_t &live = live_[value->index()];
    if ((lanes & ~live) && (isa<AluInstr>(value) || isa<PhiInstr>(value)))
      grown_.push(value);
    live |= lanes;
  }

  void needSources(const Instr &instr) {
    unsigned live = live_[instr.index()];
    const auto *alu = dyn_cast<AluInstr>(&instr);
    for (const Use &use : instr.srcs()) {
      unsigned lanes = alu ? 0 : live;
      for (unsigned i = 0; alu && i < alu->srcComponents(use.position()); ++i)
        if (gathers(*alu) ? live >> use.position() & 1 : !worksByLane(*alu) || live >> i & 1)
          lanes |= 1U << use.swizzle()[i];
      need(use.value(), lanes);
    }
  }

  bool shrink(Instr &instr, unsigned live) {
    builder_.setCursorBefore(&instr);
    builder_.setAluFlags(instr.flags());
    if (auto *alu = dyn_cast<AluInstr>(&instr)) {
      if (gathers(*alu))
        return undefineLanes(*alu, live);
      if (alu->op() == AluOp::mov || !worksByLane(*alu))
        return false;
      AluSrc srcs[4];
      for (unsigned i = 0; i < alu->numSrcs(); ++i)
        srcs[i] = pick(AluSrc::of(alu, i), live);
      spread(builder_.alu(alu->op(), alu->bitSize(), std::popcount(live), {srcs, alu->numSrcs()}),
             instr, live);
    } else if (auto *phi = dyn_cast<PhiInstr>(&instr)) {
      spread(narrowPhi(*phi, live), instr, live);
    } else {
      auto *load = dyn_cast<IntrinsicInstr>(&instr);
      unsigned count = std::bit_width(live);
      if (!load || !canLoseLastLanes(*load) || count == load->numComponents())
        return false;
      spread(cloneIntrinsic(builder_, load, 0, count), instr, (1U << count) - 1);
    }
    return true;
  }

  static AluSrc pick(AluSrc src, unsigned live) {
    Swizzle picked;
    unsigned count = 0;
    for (; live; live &= live - 1)
      picked.set(count++, src.swizzle[std::countr_zero(live)]);
    return {src.value, picked, count};
  }

  /// Puts a narrow value in the place of a wide one, whose dead lanes repeat a live one.
  void spread(Instr *narrow, Instr &wide, unsigned live) {
    Swizzle lanes = Swizzle::splat(0);
    for (unsigned count = 0; live; live &= live - 1)
      lanes.set(std::countr_zero(live), count++);
    builder_.setAluFlags(wide.flags() & InstrFlag::NonUniform);
    AluSrc src(narrow, lanes, wide.numComponents());
    replaceInstr(&wide, builder_.alu(AluOp::mov, wide.bitSize(), wide.numComponents(), {&src, 1}));
  }

  /// Leaves the cursor after the phis.
  Instr *narrowPhi(PhiInstr &phi, unsigned live) {
    if (phi.block() != phiBlock_) {
      phiBlock_ = phi.block();
      afterPhis_ = Cursor::afterPhis(phiBlock_);
      // It marks the place, so that what is built at the block's end comes after it.
      builder_.setCursor(afterPhis_);
      afterPhis_.instr = builder_.undef(1, 1);
      builder_.setCursorBefore(&phi);
    }
    PhiInstr *narrow = builder_.phi(phi.numSrcs(), phi.bitSize(), std::popcount(live));
    narrow->setFlags(phi.flags());
    builder_.setAluFlags({});
    for (unsigned i = 0; i < phi.numSrcs(); ++i) {
      builder_.setCursor(beforeLeaving(phi.predecessor(i)));
      narrow->setIncoming(i, phi.predecessor(i), builder_.materialize(pick(phi.src(i), live)));
    }
    builder_.setCursor(afterPhis_);
    return narrow;
  }

  bool undefineLanes(AluInstr &vec, unsigned live) {
    bool changed = false;
    for (Use &use : vec.srcs())
      if (!(live >> use.position() & 1) && !isa<UndefInstr>(use.value())) {
        use.set(builder_.undef(vec.bitSize(), 1));
        use.setSwizzle(Swizzle::splat(0));
        changed = true;
      }
    return changed;
  }

  Function &function_;
  Builder builder_;
  std::span<uint8_t> live_; ///< By instruction, a bit for each component.
  ArenaVector<Instr *> grown_;
  Block *phiBlock_ = nullptr;
  Cursor afterPhis_;
};

} // namespace

bool shrinkVectors(Shader &shader) {
  return runOnFunctions(shader, [&](Function &function) {
    if (!mayHaveDeadLanes(function))
      return false;
    Scratch<> scratch(shader.limits().memoryBytes);
    return VectorShrinker(function, scratch).run();
  });
}

} // namespace spirnir
