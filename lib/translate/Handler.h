// A handler says what one instruction means. The header of each topic lists its handlers as rows,
// and the rows of all topics become one table at compile time.
//
// A handler either checks its operands itself, as those of the commonest instructions do, or is
// `checked`: then all that it builds goes through the verifier's rules, and it checks only what the
// IR cannot see: that an operand is the kind of number that it is read as, and that no operand or
// mask bit goes unread.
#pragma once

#include "translate/Context.h"
#include "verify/Verifier.h"

#include <algorithm>
#include <array>

namespace spirnir::translator {

using Handler = void (*)(Context &, Instruction);

struct HandlerRow {
  Op op = Op::Nop; ///< A row for OpNop is a gap in a list, and is skipped.
  Handler handler = nullptr;
};

/// Does the work, and puts what it builds through the verifier's rules for one instruction.
template <class Work> void checkBuilt(Context &ctx, Work work) {
  Block *block = ctx.builder.cursor().block;
  Instr *last = block->instrs().back();
  work();
  for (Instr *instr = last ? last->next() : block->instrs().front(); instr; instr = instr->next())
    checkInstr(*instr, ctx.builder.function());
}

/// A handler that takes more than the instruction, given the rest.
template <auto Translate, auto... Arguments> void with(Context &ctx, Instruction inst) {
  Translate(ctx, inst, Arguments...);
}
/// The same, for one that leaves shapes to the IR's rules.
template <auto Translate, auto... Arguments> void checked(Context &ctx, Instruction inst) {
  checkBuilt(ctx, [&] { Translate(ctx, inst, Arguments...); });
}
/// A handler that is a function of one of the collaborators.
template <auto Collaborator, auto Function> void through(Context &ctx, Instruction inst) {
  (ctx.*Collaborator.*Function)(inst);
}
inline void ignore(Context & /*ctx*/, Instruction /*inst*/) {}

/// An array for the opcodes up to the last common one, and a second step for the others, and for
/// those that need a capability. `Refuse` handles those with no row, and `Nop` OpNop.
template <Op LastCommon, Handler Refuse, Handler Nop, const auto &...Topics> class HandlerTable {
public:
  static Handler find(Instruction inst) {
    auto opcode = static_cast<size_t>(inst.op());
    return opcode < kCommon.size() ? kCommon[opcode] : handleRare;
  }

private:
  static constexpr auto kRows = [] {
    std::array<HandlerRow, (std::size(Topics) + ...)> rows;
    HandlerRow *next = rows.data();
    ((next = std::copy(std::begin(Topics), std::end(Topics), next)), ...);
    std::ranges::sort(rows, {}, &HandlerRow::op);
    return rows;
  }();
  static_assert(std::ranges::adjacent_find(kRows,
                                           [](HandlerRow a, HandlerRow b) {
                                             return a.op == b.op && a.op != Op::Nop;
                                           }) == kRows.end(),
                "an opcode has two handlers");

  struct Rare {
    Handler handler = Refuse;
    std::optional<uint32_t> capability;
  };
  /// The first is for the opcodes that have no row.
  static constexpr auto kRare = [] {
    std::array<Rare, kRows.size() + 1> rare;
    std::ranges::transform(kRows, rare.begin() + 1, [](HandlerRow row) {
      return Rare{row.handler, spv::needsCapability(row.op)
                                   ? std::optional(spv::likeliestCapability(row.op))
                                   : std::nullopt};
    });
    return rare;
  }();
  static constexpr auto kPlaceInRare = [] {
    std::array<uint16_t, spv::opcodeLimit> places{};
    for (size_t i = 0; i < kRows.size(); ++i)
      places[static_cast<size_t>(kRows[i].op)] = static_cast<uint16_t>(i + 1);
    return places;
  }();

  static void handleRare(Context &ctx, Instruction inst) {
    const Rare &rare = kRare[kPlaceInRare[static_cast<size_t>(inst.op())]];
    if (rare.capability)
      ctx.capabilities.use(inst.op(), *rare.capability);
    rare.handler(ctx, inst);
  }

  static constexpr auto kCommon = [] {
    std::array<Handler, static_cast<size_t>(LastCommon) + 1> table{};
    table.fill(Refuse);
    for (HandlerRow row : kRows)
      if (row.op <= LastCommon)
        table[static_cast<size_t>(row.op)] =
            spv::needsCapability(row.op) ? handleRare : row.handler;
    table[static_cast<size_t>(Op::Nop)] = Nop;
    return table;
  }();
};

/// From one offset up to another. Which handler comes next is the branch that a processor
/// mispredicts most, so each is found an instruction ahead; there must be one at `end` too.
/// Inlining it saves 0.2% of a translation's instructions.
template <class Find>
[[gnu::always_inline]] inline void handleEach(Context &ctx, uint32_t offset, uint32_t end,
                                              Find find) {
  Instruction next = ctx.module.at(offset);
  for (Handler nextHandler = find(next); offset != end;) {
    ctx.builder.setWordOffset(offset);
    offset += next.numWords();
    Instruction inst = std::exchange(next, next.next());
    std::exchange(nextHandler, find(next))(ctx, inst);
  }
}

} // namespace spirnir::translator
