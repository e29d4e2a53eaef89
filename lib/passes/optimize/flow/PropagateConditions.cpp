// Inside a branch, its condition is a constant, and so is what that settles: the operand of a not,
// both sides of a true and, both sides of a false or. So it is after an if whose other branch
// leaves. One forward walk keeps a stack of these facts, and puts the constants in place.
#include "passes/optimize/flow/FlowEditor.h"
#include "passes/optimize/flow/FlowPasses.h"

namespace spirnir {
namespace {

/// How many values one condition may settle.
constexpr size_t kMaxFactsPerBranch = 8;

class ConditionWalk {
public:
  explicit ConditionWalk(FlowEditor &editor)
      : editor_(editor),
        truth_(editor.scratch().filled<Truth>(editor.function().numInstrIndices())),
        facts_(editor.scratch()), scopes_(editor.scratch()) {}

  bool run() {
    for (Block *block : editor_.function().blocks()) {
      enter(block);
      if (!facts_.empty())
        substituteIn(block);
      if (!block->next()) {
        for (size_t kept = scopes_.pop(); facts_.size() > kept;)
          truth_[facts_.pop()->index()] = Truth::Unknown;
      }
    }
    return progress_;
  }

private:
  enum class Truth : uint8_t { Unknown, False, True };

  void enter(const Block *block) {
    if (!block->prev()) {
      scopes_.push(facts_.size());
      if (const auto *owner = dyn_cast<If>(block->parent()))
        assume(owner->condition(), block->list() == &owner->thenList());
    } else if (const auto *branch = dyn_cast<If>(block->prev())) {
      if (bool viaThen = editor_.goesOn(branch->thenList());
          viaThen != editor_.goesOn(branch->elseList()))
        assume(branch->condition(), viaThen);
    }
  }

  void assume(const Instr *condition, bool value) {
    const size_t first = facts_.size();
    add(condition, value);
    for (size_t i = first; i < facts_.size() && facts_.size() - first < kMaxFactsPerBranch; ++i) {
      const auto *alu = dyn_cast<AluInstr>(facts_[i]);
      const bool isTrue = truth_[facts_[i]->index()] == Truth::True;
      if (alu && alu->op() == AluOp::inot)
        add(alu->src(0), !isTrue);
      else if (alu && alu->op() == (isTrue ? AluOp::iand : AluOp::ior))
        for (const Use &use : alu->srcs())
          add(use.value(), isTrue);
    }
    // Most conditions have no other use, and then their branches need not be read.
    if (facts_.size() == first + 1 && !condition->firstUse()->next())
      truth_[facts_.pop()->index()] = Truth::Unknown;
  }

  void add(const Instr *value, bool isTrue) {
    if (value->numComponents() == 1 && !isa<LoadConstInstr>(value) &&
        truth_[value->index()] == Truth::Unknown)
      truth_[facts_.push(value)->index()] = isTrue ? Truth::True : Truth::False;
  }

  /// Intrinsics are left alone: some read their source in other invocations.
  void substituteIn(Block *block) {
    for (Instr *instr : block->instrs())
      if (isa<AluInstr>(instr))
        for (Use &use : instr->srcs())
          substitute(use);
    if (const auto *branch = dyn_cast<If>(block->next()))
      substitute(branch->conditionUse());
    if (const auto *owner = dyn_cast<If>(block->parent()); owner && !block->next())
      for (PhiInstr *phi : phisOf(owner->after()))
        for (Use &use : phi->srcs())
          if (phi->predecessor(use.position()) == block)
            substitute(use);
  }

  void substitute(Use &use) {
    uint32_t index = use.value()->index();
    if (index < truth_.size() && truth_[index] != Truth::Unknown) {
      use.set(editor_.boolean(truth_[index] == Truth::True));
      progress_ = true;
    }
  }

  FlowEditor &editor_;
  std::span<Truth> truth_;
  ArenaVector<const Instr *> facts_;
  ArenaVector<size_t> scopes_; ///< For each open list, how many facts held before it.
  bool progress_ = false;
};

} // namespace

bool propagateConditions(Shader &shader) {
  return FlowEditor::run(shader, [](FlowEditor &editor) { return ConditionWalk(editor).run(); });
}

} // namespace spirnir
