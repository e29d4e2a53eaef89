// Chooses the order of a switch's cases, and the condition for each.
//
// Cases are sibling ifs in a one-trip loop. Each case that has run has left the loop or fallen
// through, so the default needs to rule out only the cases still to come, and the last needs no
// condition at all.
#pragma once

#include "translate/flow/Edges.h"

namespace spirnir::translator {

class Switch;

/// All the labels of a switch that lead to one block.
struct SwitchCase {
  const Switch *owner;
  Edge *edge;
  uint32_t firstLiteral;
  bool isDefault;
  bool taken;
};

class Switch {
public:
  Switch(Context &ctx, Edges &edges, const Target &header, Instruction inst);

  bool done() const { return remaining_ == 0; }
  /// A case that nothing falls into, while there are such.
  SwitchCase &next();
  /// The case still to come that an edge falls through to, or null.
  SwitchCase *fallthrough(const Edge &edge) const;
  /// Gives the condition for entering it, or null if it is the last.
  Instr *take(SwitchCase &chosen, bool fallenInto);

private:
  struct Literal {
    uint64_t value;
    uint32_t next;
  };
  SwitchCase &caseFor(Edges &edges, const Target &header, uint32_t label);
  void refuseRepeatedLiterals() const;
  Instr *either(Instr *a, Instr *b);
  Instr *matches(const SwitchCase &chosen);

  Context &ctx_;
  Instr *selector_;
  ArenaVector<SwitchCase *> cases_;
  ArenaVector<Literal> literals_;
  size_t remaining_ = 0;
  size_t scanned_ = 0;
  Instr *previous_ = nullptr; ///< The condition of the case before.
};

} // namespace spirnir::translator
