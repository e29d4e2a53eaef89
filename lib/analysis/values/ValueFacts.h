// Known bits and ranges of SSA values, worked out on demand from what makes each value, and kept.
//
// A fact about a value stays true while the function is rewritten, since a value never changes its
// meaning. Phis do, so they count only after useGraph().
#pragma once

#include "analysis/Cfg.h"
#include "analysis/values/Facts.h"
#include "spirnir/Builder.h"

namespace spirnir {

class ValueFacts {
public:
  ValueFacts(const Function &function, Arena &scratch) : function_(function), scratch_(scratch) {}

  /// Promises that control flow and phis will keep their meaning from now on.
  void useGraph(const Dominance &dominance) { dominance_ = &dominance; }
  /// After useGraph(): the boolean has this value in every block that `from` dominates.
  void assume(Instr *condition, bool value, const Block *from) {
    assume(condition, value, from, 0);
  }

  /// What holds for all the components, as seen from a block, or with null from anywhere.
  IntegerFacts integer(AluSrc src, const Block *where = nullptr);
  FloatFacts real(AluSrc src);

private:
  struct Assumption {
    IntegerFacts facts;
    unsigned component;
    const Block *from;
    const Assumption *next;
  };
  /// The facts are by component. A size of 0 marks one that is not worked out yet.
  struct Entry {
    IntegerFacts *integers = nullptr;
    std::optional<FloatFacts> *reals = nullptr;
    const Assumption *assumptions = nullptr;
  };

  Entry &entryOf(const Instr *value) {
    Entry *entry = value->index() < entries_.size() ? entries_[value->index()] : nullptr;
    return entry ? *entry : addEntry(value);
  }
  Entry &addEntry(const Instr *value);
  void assume(Instr *condition, bool value, const Block *from, unsigned depth);
  void assumeCompared(AluOp op, AluSrc a, AluSrc b, bool holds, const Block *from);
  void addAssumption(AluSrc lane, const IntegerFacts &facts, const Block *from);

  IntegerFacts integerLane(const Instr *value, unsigned component, const Block *where,
                           unsigned depth);
  IntegerFacts deriveInteger(const Instr *value, unsigned component, unsigned depth);
  IntegerFacts derivePhi(const PhiInstr &phi, unsigned component, unsigned depth);
  IntegerFacts deriveSystemValue(const IntrinsicInstr &load, unsigned component) const;
  FloatFacts realLane(const Instr *value, unsigned component, unsigned depth);
  FloatFacts deriveReal(const AluInstr &alu, unsigned component, unsigned depth);

  const Function &function_;
  Arena &scratch_;
  const Dominance *dominance_ = nullptr;
  std::span<Entry *> entries_;
};

} // namespace spirnir
