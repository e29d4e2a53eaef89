// Turns jumps that only skip the rest of a loop's body into ifs: every continue, and the breaks of
// a loop that never repeats.
//
// What follows `if (c) jump` moves into the other branch. Where control also comes out of the
// branch that holds the jump, a flag says whether it was taken, and guards what follows. Either way
// the same invocations run each instruction together, and all meet again where the jumps led.
//
// It recurses on the nesting that it leaves, which FlowEditor::maxDepth() bounds.
#pragma once

#include "passes/optimize/flow/FlowEditor.h"

namespace spirnir {

class JumpRemover {
public:
  explicit JumpRemover(FlowEditor &editor) : editor_(editor) {}

  /// Puts the body of a loop that never repeats in its place. False for any other loop.
  bool unwrap(FlowEditor::Nested loop);

  enum class Continues : uint8_t { None, Removed, Kept };
  /// Leaves the loop with no continue and no continue construct, and so with one back edge.
  Continues removeContinues(FlowEditor::Nested loop, bool mayAddFlags);

private:
  /// What a list or an if holds.
  struct Survey {
    uint32_t breaks = 0, continues = 0; ///< Of the loop around it.
    uint32_t forks = 0;                 ///< The ifs that hold a jump to be removed.
    uint32_t height = 0;                ///< The nesting inside it.
    bool goesOn = true;                 ///< Control can come out at its end.
    bool funnels = true;  ///< It does so at one place, to which what follows can move.
    bool flagless = true; ///< It needs no flag if nothing follows it.
  };
  /// For each phi of the block that the jumps lead to. Empty as well where there are none.
  using Values = std::span<Instr *>;
  /// How control comes to the end of a list once its jumps are gone.
  struct Outcome {
    bool stayed = false, jumped = false; ///< Whether there are paths of either sort.
    Instr *flag = nullptr;               ///< With both: true after a jump.
    Values values;                       ///< What the jumps brought.
  };

  Survey survey(const CfList &list, uint32_t room) const;
  Survey survey(const If &branch, uint32_t room) const;
  uint32_t jumpsIn(const Survey &found) const;
  bool canRemove(FlowEditor::Nested loop, const Survey &found, bool mayAddFlags) const;

  Outcome removeFrom(CfList &list, std::optional<Values> atEnd);
  Outcome removeFrom(If *branch, std::optional<Values> atEnd);
  Outcome finishAt(Block *last, std::optional<Values> atEnd);
  Outcome guardRest(If *branch, const Outcome &outcome, std::optional<Values> atEnd);
  void sinkRest(If *branch, CfList &into);
  Outcome join(If *branch, const Outcome &onThen, const Outcome &onElse);
  Values valuesFrom(const Block *block);
  Values valuesBefore(const If &branch, const CfList &side, Values after);

  FlowEditor &editor_;
  JumpKind kind_ = JumpKind::Break;
  const Block *target_ = nullptr;
};

} // namespace spirnir
