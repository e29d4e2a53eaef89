// Finds the value that a slot of memory has at the start of a block, making phis only where a
// question needs them.
//
// Program order is topological but for back edges, so the answer follows from the two stores
// nearest in that order. If a loop holds the block and the next store but not the previous one, the
// value is that of the loop's header. Otherwise nothing is stored between the block and its highest
// dominator after the previous store. Both are found by search, not by walking the blocks between,
// so the cost does not grow with the product of slots and blocks.
#pragma once

#include "analysis/Cfg.h"
#include "spirnir/Builder.h"
#include "support/SparseArray.h"

namespace spirnir {

class SsaBuilder {
public:
  /// One scalar, vector or pointer in memory.
  class Slot {
  public:
    const Type *type = nullptr;
    Flags<InstrFlag> phiFlags;

    /// The latest of the stores added so far, if it is in the given block.
    IntrinsicInstr *lastStoreIn(const Block *block) const {
      return latest_ && latest_->store->block() == block ? latest_->store : nullptr;
    }

  private:
    friend class SsaBuilder;
    /// The last store of a block.
    struct Exit {
      IntrinsicInstr *store;
      Exit *earlier;
    };
    struct Placed {
      IntrinsicInstr *store;
      uint32_t position;
    };

    uint32_t numExits_ = 0;
    Exit *latest_ = nullptr;
    Placed *placed_ = nullptr; ///< The exits in program order, once a question needed them.
    Instr *undef_ = nullptr;
    SparseArray<Instr *> known_; ///< The definition at the start of a block, by its position.
  };

  SsaBuilder(Function &function, Arena &scratch)
      : function_(function), scratch_(scratch), unfilled_(scratch), passed_(scratch) {}

  /// Every store is added, in program order, before the first question. The stored value is read
  /// only when needed, and must by then be the whole of the slot.
  void addStore(Slot &slot, IntrinsicInstr *store);
  Instr *valueAtStart(Slot &slot, Block *block);
  /// Gives the phis their sources. The stores may be erased after this.
  void finish();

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
  std::span<const Slot::Placed> placedStores(Slot &slot);
  /// A definition is a store, a phi or an undef.
  Instr *definitionAt(Slot &slot, Block *block, bool atEnd);
  Block *headerOfLoopAround(const Block *block, uint32_t later, uint32_t earliest) const;
  uint32_t highestDominatorAfter(uint32_t position, uint32_t floor) const;
  Instr *undef(Slot &slot);
  Instr *phi(Slot &slot, Block *block);

  Function &function_;
  Arena &scratch_;
  std::optional<Cfg> cfg_;
  std::span<Ancestors> ancestors_;
  ArenaVector<Unfilled> unfilled_;
  ArenaVector<Instr **> passed_;
};

} // namespace spirnir
