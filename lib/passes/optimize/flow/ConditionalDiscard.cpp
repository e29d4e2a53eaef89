// Between an if that only discards and NIR's terminate_if and demote_if, in both directions. GPUs
// discard by clearing bits of a mask, for which they need no branch.
#include "passes/clean/CleanPasses.h"
#include "passes/optimize/flow/FlowEditor.h"
#include "passes/optimize/flow/FlowPasses.h"
#include "simplify/Simplifier.h"

#include <llvm/ADT/STLExtras.h>

namespace spirnir {
namespace {

/// The conditional form of the discard that is all of the list, if there is one.
std::optional<Intrinsic> conditionalForm(const CfList &list) {
  const Block *block = onlyBlock(list);
  const auto *first = block ? dyn_cast<IntrinsicInstr>(block->instrs().front()) : nullptr;
  if (first && first->op() == Intrinsic::terminate)
    return Intrinsic::terminate_if;
  if (first && first->op() == Intrinsic::demote && !first->next())
    return Intrinsic::demote_if;
  return std::nullopt;
}

bool foldDiscard(FlowEditor &editor, If *branch, Simplifier &simplifier) {
  const bool side = isEmptyBranch(branch->elseList());
  const CfList &guarded = branchOf(*branch, side), &bypass = branchOf(*branch, !side);
  const std::optional<Intrinsic> op = conditionalForm(guarded);
  Block *before = branch->before(), *after = branch->after();
  if (!op || !isEmptyBranch(bypass) || branch->hint() == Hint::Never ||
      isa<LoadConstInstr>(branch->condition()) || (op == Intrinsic::demote_if && hasPhis(*after)))
    return false;

  Builder &builder =
      editor.at(Cursor::atEnd(before), guarded.firstBlock()->instrs().front()->wordOffset());
  builder.intrinsic(*op, {side ? branch->condition()
                               : simplifier.make(builder, AluOp::inot, {branch->condition()})});
  editor.dissolvePhisAfter(branch, bypass);
  removeConstruct(branch);
  mergeBlocks(before, after);
  return true;
}

bool isConditionalDiscard(const Instr *instr) {
  return has(instr, IntrinsicTrait::Discards) && instr->numSrcs() > 0;
}

bool expandDiscards(Function &function) {
  Scratch<> scratch(function.shader().limits().memoryBytes);
  ArenaVector<IntrinsicInstr *> discards(scratch);
  bool halts = false;
  for (const Block *block : function.blocks())
    for (Instr *instr : block->instrs())
      if (isConditionalDiscard(instr))
        halts |= discards.push(cast<IntrinsicInstr>(instr))->op() == Intrinsic::terminate_if;
  // No halt may stand in a continue construct.
  if (halts)
    lowerContinueConstructs(function);

  Builder builder(function);
  for (IntrinsicInstr *discard : discards) {
    builder.setCursorBefore(discard);
    builder.pushIf(discard->src(0));
    const bool terminates = discard->op() == Intrinsic::terminate_if;
    builder.intrinsic(terminates ? Intrinsic::terminate : Intrinsic::demote, {});
    if (terminates)
      builder.jump(JumpKind::Halt);
    discard->erase();
  }
  if (!discards.empty())
    checkNestingLimit(function, scratch);
  return !discards.empty();
}

} // namespace

bool makeDiscardsConditional(Shader &shader, const Target *target) {
  return shader.stage() == Stage::Fragment && FlowEditor::run(shader, [&](FlowEditor &editor) {
           // Another function may be inlined into a continue construct, where none may terminate.
           if (&editor.function() != shader.entryPoint())
             return false;
           Simplifier simplifier(editor.function(), target, editor.scratch());
           bool progress = false;
           for (FlowEditor::Nested at : llvm::reverse(editor.constructs()))
             if (auto *branch = dyn_cast<If>(at.node))
               progress |= foldDiscard(editor, branch, simplifier);
           return progress;
         });
}

bool lowerConditionalDiscards(Shader &shader) {
  return shader.stage() == Stage::Fragment && runOnFunctions(shader, expandDiscards);
}

} // namespace spirnir
