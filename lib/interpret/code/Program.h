// A shader as flat code. Each scalar of each value has a row of its own, with a word for each lane,
// or two rows if it has 64 bits. Swizzles, moves, constants and derefs take no step: they only say
// which rows a later step reads.
//
// An ALU step writes inactive lanes too. That is harmless. The only inactive lanes that still need
// the old value are those that have left a loop, and every other step leaves their words alone, so
// the op sees the sources that it saw before and gives them the same result.
#pragma once

#include "interpret/Memory.h"
#include "interpret/code/LaneLoops.h"

namespace spirnir::interpret {

class Machine;

/// Where a row starts among a wave's words.
using Row = uint32_t;

/// One scalar in every lane, zero-extended.
struct Cells {
  Row low = kNone;
  Row high = kNone; ///< Only with 64 bits.
  uint8_t bitSize = 32;
};

/// A chain of derefs, back to its variable or cast.
struct Address {
  Pointer start = 0;
  Cells base;                 ///< If set, it holds the start.
  uint64_t offset = 0;        ///< Of the members and constant indices.
  uint32_t lastIndex = kNone; ///< In Program::indices.
  bool isPhysical = false;    ///< A number like any other, which the shader may look at.
  /// The whole address, if the deref is used as a number and not only accessed.
  Cells rows;

  bool isConstant() const { return base.low == kNone && lastIndex == kNone; }
};

struct Index {
  static constexpr uint64_t kNotNegative = uint64_t{1} << 63;

  Cells value;
  uint64_t stride;
  /// An access fails unless the index is below this, as an unsigned number; 0 for no check.
  uint64_t limit;
  uint32_t previous;
};

/// A wave keeps masks of the lanes that wait at a construct or at the end of a function. A step
/// that can leave no lane active then goes to `skip`, the step that closes its list.
struct Step {
  enum class Kind : uint8_t {
    Compute, ///< `to` = kernel(a, b, c)
    Copy,    ///< `to` = a, with the bits of b
    Run,     ///< An instruction that has no quicker form.
    Point,   ///< Fills in Address::rows for the deref `instr`.
    Count,   ///< Charges each active lane `a` steps.

    If,     ///< The lanes that are false in `a` wait in mask `to`.
    Else,   ///< Swaps the active lanes with mask `to`.
    Wait,   ///< The active lanes join mask `to`: a break, a continue or a return.
    Halt,   ///< The active lanes end.
    Resume, ///< Mask `to` becomes active too.
    Repeat, ///< As Resume, and then goes to step `a` if any lane is active.
    Call,   ///< Of `function`.
    GoOn,   ///< In `function`, after a call or a discard, either of which may have ended lanes.
    Return, ///< As Resume, and then goes back to the step after the call, or ends the wave.

    // What only an Observer needs.
    Before, ///< `a` says whether `instr` computes.
    After,
    Copied, ///< As the Copy before it.
    Branching,
  };

  Kind kind;
  uint32_t to = 0, a = 0, b = 0;
  union {
    uint32_t c = 0;
    uint32_t skip;
  };
  union {
    Kernel kernel = nullptr;
    const Instr *instr;
    const If *branch;
    const Function *function;
  };
};

struct Program {
  /// No function calls itself, so each has rows of its own.
  struct Routine {
    uint32_t entry = 0;
    /// By instruction index: the position of its first component in `cells`, or of a deref in
    /// `addresses`.
    std::vector<uint32_t> values;
    std::vector<uint32_t> params;              ///< Positions in `cells`.
    std::vector<const Variable *> initialized; ///< The locals that have initializers.
  };

  /// The machine has placed the variables.
  static Program decode(Machine &machine);

  std::vector<Step> steps;
  std::vector<Routine> routines; ///< By function index.
  std::vector<Cells> cells;
  std::vector<Address> addresses;
  std::vector<Index> indices;
  /// Rows that hold one word in every lane, and that nothing writes.
  std::vector<std::pair<Row, Word>> constants;
  Cells spareRows;
  uint32_t numMasks = 0;

  /// `values` are those of the value's Routine.
  Cells cellsOf(const uint32_t *values, const Instr *value, unsigned component) const {
    const uint32_t position = values[value->index()];
    return isa<DerefInstr>(value) ? addresses[position].rows : cells[position + component];
  }
  /// For any step to use.
  Cells spare(unsigned bitSize) const {
    return {spareRows.low, bitSize == 64 ? spareRows.high : kNone, static_cast<uint8_t>(bitSize)};
  }
};

} // namespace spirnir::interpret
