// An access repeats the qualifiers of what it reaches. Along an access chain they ride with the
// pointer's value. A pointer that goes through a phi, a select, a call or memory comes out as a new
// cast, before all that may flow into it is known; so once the shader is whole, a forward data flow
// over its pointers gives such accesses their qualifiers.
#pragma once

#include "spirnir/Shader.h"
#include "translate/declare/Decorations.h"

namespace spirnir::translator {

class QualifierFlow {
public:
  explicit QualifierFlow(Arena &scratch) : decorated_(scratch) {}

  /// A pointer of this mode has come from somewhere else than an access chain.
  void noteCast(Mode mode) { castModes_ |= mode; }
  /// A pointer has duties of its own, beyond those of its variable and members.
  void noteDuties(Function &function, Instr *pointer, Flags<Access> duties) {
    decorated_.push({&function, pointer, duties});
  }
  void finish(Context &ctx) const {
    if (!castModes_.empty())
      solve(ctx);
  }

private:
  struct Decorated {
    Function *function;
    Instr *pointer;
    Flags<Access> duties;
  };
  void solve(Context &ctx) const;

  ArenaVector<Decorated> decorated_;
  Flags<Mode> castModes_;
};

} // namespace spirnir::translator
