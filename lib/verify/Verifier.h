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

/// For a reader that builds with the builder, in program order, takes each source but a phi's from
/// the values before it, and calls checkInstr() as it goes on all but phis, calls and intrinsics
/// that halt. Checks the rules that are left, and fail()s on the first that is broken. Lists of
/// uses and indices are right by construction.
void checkWhatWasRead(const Shader &shader);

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
