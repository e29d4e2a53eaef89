// Hands instructions to their handlers. Which comes next is the branch that a processor mispredicts
// most, so it is kept to one call whose target is known early.
#pragma once

#include "translate/Context.h"

#include <array>

namespace spirnir::translator {

using Handler = void (*)(Context &, Instruction);

/// A switch from opcodes to handlers, made into a table up to the last common opcode.
template <Handler (*Select)(Op), Op Last> class HandlerTable {
public:
  static Handler find(Instruction inst) {
    auto opcode = static_cast<size_t>(inst.op());
    return opcode < kTable.size() ? kTable[opcode] : handleRare;
  }

private:
  static void handleRare(Context &ctx, Instruction inst) { Select(inst.op())(ctx, inst); }

  static constexpr auto kTable = [] {
    std::array<Handler, static_cast<size_t>(Last) + 1> table{};
    for (size_t opcode = 0; opcode < table.size(); ++opcode)
      table[opcode] = Select(static_cast<Op>(opcode));
    return table;
  }();
};

/// From one offset up to another. Each handler is found an instruction ahead, so there must be an
/// instruction at `end` too.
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
