// The verifier, for callers that want to point at the faulty node.
#pragma once

#include "ir/Modes.h"
#include "spirnir/Shader.h"

namespace spirnir {

struct BrokenRule {
  std::string message;
  /// The innermost of these that is known; the others may be null.
  const Function *function = nullptr;
  const Variable *variable = nullptr;
  const CfNode *node = nullptr;
  const Instr *instr = nullptr;
};

/// The first rule that the shader breaks.
std::optional<BrokenRule> findBrokenRule(const Shader &shader);

/// What a reader of a function could not check as it went.
struct Unchecked {
  /// A use of a value from a list that is not around it.
  struct FarUse {
    const Block *definition, *use;
  };
  /// Those whose rules are about their neighbours, users or edges: phis, jumps, calls, and
  /// intrinsics that halt. In program order.
  std::span<const Instr *const> instrs;
  std::span<const FarUse> farUses;
};

/// For a reader that builds with the builder, in program order, takes each source but a phi's from
/// the values before it, names only the variables in scope, and checks all other instructions as it
/// goes. Lists of uses and indices are then right by construction. Checks the rules that are left,
/// and fail()s on the first that is broken. `unchecked` is by function.
void checkWhatWasRead(const Shader &shader, std::span<const Unchecked> unchecked);

/// The rules about one instruction's own shapes and types, whose sources are all set; fail()s on
/// the first that is broken. The translator checks its rarer instructions this way.
void checkInstr(const Instr &instr, const Function &function);
void checkIntrinsic(const IntrinsicInstr &instr, const Function &function);
/// A part of that, for one that fits its table entry.
void checkVendorIntrinsic(const IntrinsicInstr &instr);
void checkTex(const TexInstr &instr);
/// The rules about a variable's mode, type and interface; then all of those and its initializer.
void checkVariableKind(const Variable &variable, const Shader &shader);
void checkVariable(const Variable &variable, const Shader &shader);

/// Whether copy_deref can go between the two: one shape, a fixed size, and no descriptor in it.
bool canCopy(const Type *to, const Type *from);

} // namespace spirnir
