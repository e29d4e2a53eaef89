// Surgery on a function's tree.
//
// A pass may leave several blocks side by side in a list while it works, and phis that name the
// predecessors of old. mergeAdjacentBlocks() and conformPhis() then put both right in one walk
// each, which keeps many edits linear. Phis name a predecessor by the block that control leaves, so
// splitting and merging keep the later block.
#pragma once

#include "spirnir/Builder.h"
#include "support/Scratch.h"

namespace spirnir {

/// Some accesses learn only from their deref that it is NonUniform, so the replacement says so too.
inline void replaceInstr(Instr *old, Instr *replacement) {
  if (old->flags().has(InstrFlag::NonUniform) && isa<DerefInstr>(replacement))
    replacement->setFlags(replacement->flags() | InstrFlag::NonUniform);
  old->replaceAllUsesWith(replacement);
  old->erase();
}

inline bool endsIn(const Block *block, JumpKind kind) {
  return block->jump() && block->jump()->jumpKind() == kind;
}

/// Where to put what must run before control leaves a block. The end of a continue construct must
/// stay bare, so there the place is before its final if, and is on the other path too.
Cursor beforeLeaving(Block *block);

/// Gives the block this jump, in place of any that it has.
void setJump(Builder &builder, Block *block, JumpKind kind);

/// Moves a node and those after it to another list: before a node, or with null to the end.
void moveNodes(CfNode *first, CfList &to, CfNode *before = nullptr);
/// Unlinks it. The blocks inside keep their instructions.
void removeConstruct(Construct *node);
/// Puts one of the construct's lists in its place.
void dissolveConstruct(Construct *node, CfList &contents);

/// Moves the instructions of `head` to the front of `tail`, and unlinks `head`.
void mergeBlocks(Block *head, Block *tail);
/// A block that follows a jump must be empty.
void mergeAdjacentBlocks(Function &function);

/// Replaces the phis of a block that has at most one predecessor.
void dissolvePhis(Function &function, Block *block);
/// Makes each phi name its block's predecessors. Those that are new or unreachable give undef.
void conformPhis(Function &function, Arena &scratch);

/// For passes that add control flow or instructions: these fail past the shader's limits.
void checkNestingLimit(const Function &function, Arena &scratch);
void checkInstructionLimit(const Shader &shader);

} // namespace spirnir
