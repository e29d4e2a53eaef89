// The phi placer. A slot is anything that has different values in different blocks: a part of a
// local variable, a value and its copies after unrolling, a value that new paths go around. Given
// its definitions, this finds its value in any block, making phis only where a question needs them.
//
// Program order is topological but for back edges, so the answer follows from the two definitions
// nearest in that order. If a loop holds the block and the next definition but not the previous
// one, the value is that of the loop's header. Otherwise nothing is defined between the block and
// its highest dominator after the previous definition. Both are found by search, not by walking the
// blocks between, so the cost does not grow with the product of slots and blocks.
#pragma once

#include "analysis/Cfg.h"
#include "spirnir/Builder.h"
#include "support/SparseArray.h"

namespace spirnir {

class SsaBuilder {
public:
  /// It must stay where it is until finish().
  class Slot {
  public:
    /// For its phis.
    Flags<InstrFlag> phiFlags;
    /// Whether a loop's next trip sees what an earlier one defined. If not, it is undefined there.
    bool outlivesTrip = true;

    /// The latest of the definitions added so far, if it is in the given block.
    Instr *lastDefinitionIn(const Block *block) const {
      return latest_ && latest_->block == block ? latest_->definition : nullptr;
    }
    /// As of an SSA value. It is set before the first question.
    void setShape(unsigned bitSize, unsigned numComponents) {
      bitSize_ = static_cast<uint8_t>(bitSize);
      numComponents_ = static_cast<uint8_t>(numComponents);
    }
    /// For a slot that stands for the value: its shape, and the flags that a phi of it keeps.
    void resemble(const Instr *value) {
      setShape(value->bitSize(), value->numComponents());
      phiFlags = value->flags() & (InstrFlag::NonUniform | InstrFlag::RelaxedPrecision);
    }

  private:
    friend class SsaBuilder;
    /// The last definition of a block.
    struct Exit {
      Instr *definition;
      const Block *block;
      Exit *earlier;
    };
    struct Placed {
      Instr *definition;
      uint32_t position;
    };

    uint8_t bitSize_ = 0, numComponents_ = 0;
    uint32_t numExits_ = 0;
    Exit *latest_ = nullptr;
    Placed *placed_ = nullptr; ///< The exits in program order, once a question needed them.
    Instr *undef_ = nullptr;
    SparseArray<Instr *> known_; ///< The definition at the start of a block, by its position.
  };

  /// Control flow must not change between the first question and finish().
  SsaBuilder(Function &function, Arena &scratch)
      : function_(function), scratch_(scratch), unfilled_(scratch), passed_(scratch) {}

  /// Says what the slot holds at the end of a block. Its definitions are all added, in program
  /// order, before the first question about it.
  ///
  /// A definition is a value, or a store_deref, whose value is read only when needed and must by
  /// then be the whole of the slot.
  void define(Slot &slot, const Block *block, Instr *definition);
  Instr *valueAtStart(Slot &slot, Block *block);
  /// As a phi's source needs it, or a use that follows the block's definitions.
  Instr *valueAtEnd(Slot &slot, Block *block);
  /// Gives the phis their sources. Stores may be erased after this.
  void finish();

  const Cfg &cfg() {
    analyze();
    return *cfg_;
  }
  const Dominance &dominance() {
    analyze();
    return *dominance_;
  }

private:
  /// A block's place in the dominator tree, with a skew-binary jump for logarithmic climbs.
  struct Ancestors {
    uint32_t parent, jump, depth;
  };
  struct Unfilled {
    PhiInstr *phi;
    Slot *slot;
  };

  void analyze();
  std::span<const Slot::Placed> placedDefinitions(Slot &slot);
  Instr *definitionAt(Slot &slot, Block *block, bool atEnd);
  Block *headerOfLoopAround(const Block *block, uint32_t later, uint32_t earliest) const;
  uint32_t highestDominatorAfter(uint32_t position, uint32_t floor) const;
  Instr *undef(Slot &slot);
  Instr *phi(Slot &slot, Block *block);

  Function &function_;
  Arena &scratch_;
  std::optional<Cfg> cfg_;
  std::optional<Dominance> dominance_;
  std::span<Ancestors> ancestors_;
  ArenaVector<Unfilled> unfilled_;
  ArenaVector<Instr **> passed_;
};

} // namespace spirnir
