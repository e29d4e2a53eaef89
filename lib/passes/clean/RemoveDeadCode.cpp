// Keeps what an effect depends on, and removes the rest, cycles of phis included.
//
// One backward walk meets nearly every use before its definition. What it passes as dead can still
// be revived, through a back edge or a gate: a break matters only if its loop does, and a store to
// a local only if something reads the local.
#include "edit/Edit.h"
#include "passes/clean/CleanPasses.h"
#include "passes/clean/Simplify.h"

namespace spirnir {
namespace {

/// Stands for a construct or a local, and is open once that is known to be needed.
struct Gate {
  struct Waiter {
    Instr *instr;
    const Waiter *next;
  };
  const Waiter *waiters = nullptr;
  bool open = false;
};

/// The local that an intrinsic does nothing but write, or null.
const Variable *storedLocal(const IntrinsicInstr &store) {
  if (store.op() != Intrinsic::store_deref || store.deref()->mode() != Mode::FunctionTemp ||
      store.access().has(Access::Volatile))
    return nullptr;
  const DerefInstr *deref = store.deref();
  while (deref->derefKind() == DerefKind::Array || deref->derefKind() == DerefKind::Struct)
    deref = deref->parent();
  return deref->derefKind() == DerefKind::Var ? deref->variable() : nullptr;
}

class Sweeper {
public:
  Sweeper(Function &function, bool keepsConstructs, std::span<Gate> locals, Arena &scratch)
      : function_(function), keepsConstructs_(keepsConstructs), scratch_(scratch), locals_(locals),
        gates_(scratch.filled<Gate>(function.numBlockIndices())),
        states_(scratch.filled<State>(function.numInstrIndices())), passed_(scratch),
        revived_(scratch), constructs_(scratch), loops_(scratch) {}

  bool run() {
    for (Block *block = function_.body().lastBlock(); block; block = block->prevBlock()) {
      visitInstrs(block);
      visitStartOf(block);
    }
    while (!revived_.empty()) {
      Instr *instr = revived_.pop();
      needInputs(instr);
      needConstructsAround(instr->block());
    }
    sweep();
    return progress_;
  }

private:
  enum class State : uint8_t { Unseen, Passed, Needed };
  struct OpenLoop {
    Loop *loop;
    bool hasBreak;
  };
  struct GatedConstruct {
    Construct *node;
    const Gate *gate;
  };

  Gate &gateOf(const CfNode *construct) {
    return gates_[cast<Construct>(construct)->after()->index()];
  }

  void visitInstrs(Block *block) {
    if (endsIn(block, JumpKind::Break))
      loops_.back().hasBreak = true;
    bool anyNeeded = false;
    for (Instr *instr : block->instrs().reversed()) {
      State &state = states_[instr->index()];
      if (state == State::Needed && isa<AluInstr>(instr)) {
        anyNeeded = true;
        needSourcesAhead(*cast<AluInstr>(instr));
      } else if (state == State::Needed || hasEffect(instr)) {
        state = State::Needed;
        anyNeeded = true;
        needInputs(instr);
      } else if (!instr->hasUses() && instr->hasResult()) {
        instr->erase();
        progress_ = true;
      } else {
        state = State::Passed;
        passed_.push(instr);
      }
    }
    if (anyNeeded)
      needConstructsAround(block);
  }

  void visitStartOf(Block *block) {
    if (auto *node = cast<Construct>(block->prev())) {
      constructs_.push({node, &gateOf(node)});
      if (auto *loop = dyn_cast<Loop>(node))
        enter(*loop);
      if (keepsConstructs_)
        needConstructsAround(node->firstList().firstBlock());
    } else if (!loops_.empty() && loops_.back().loop->header() == block) {
      // Never ending is an effect: what follows must not start to run.
      if (!loops_.pop().hasBreak)
        needConstructsAround(block);
    }
  }

  /// What feeds a phi that is read after the loop would otherwise be passed, and then revived.
  void enter(Loop &loop) {
    loops_.push({&loop, false});
    for (const PhiInstr *phi : phisOf(loop.header()))
      if (states_[phi->index()] == State::Needed)
        needInputs(phi);
  }

  bool hasEffect(Instr *instr) {
    if (const auto *intrinsic = dyn_cast<IntrinsicInstr>(instr)) {
      if (info(intrinsic->op()).canEliminate)
        return observesOthers(*intrinsic);
      const Variable *local = storedLocal(*intrinsic);
      return !local || passes(instr, locals_[local->index()]);
    }
    if (const auto *jump = dyn_cast<JumpInstr>(instr))
      return (JumpKind::Return | JumpKind::Halt).has(jump->jumpKind()) ||
             passes(instr, gateOf(loops_.back().loop));
    return isa<CallInstr>(instr) && !cast<CallInstr>(instr)->isClosure();
  }

  /// Leaves the instruction waiting, unless the gate is open.
  bool passes(Instr *instr, Gate &gate) {
    if (!gate.open)
      gate.waiters = scratch_.make<Gate::Waiter>(Gate::Waiter{instr, gate.waiters});
    return gate.open;
  }

  void open(Gate &gate) {
    gate.open = true;
    for (; gate.waiters; gate.waiters = gate.waiters->next)
      need(gate.waiters->instr);
  }

  void need(Instr *instr) {
    State &state = states_[instr->index()];
    if (state == State::Passed)
      revived_.push(instr);
    state = State::Needed;
  }

  /// For the op that the walk is at, whose sources it has not passed. Most have one or two, and
  /// which it is would be a branch that no processor predicts.
  void needSourcesAhead(const AluInstr &alu) {
    states_[alu.src(0)->index()] = State::Needed;
    states_[alu.srcs().back().value()->index()] = State::Needed;
    for (unsigned position = 2; position < alu.numSrcs(); ++position)
      states_[alu.src(position - 1)->index()] = State::Needed;
  }

  void needInputs(const Instr *instr) {
    for (const Use &use : instr->srcs())
      need(use.value());
    if (const auto *phi = dyn_cast<PhiInstr>(instr)) {
      for (unsigned i = 0; i < phi->numSrcs(); ++i)
        needConstructsAround(phi->predecessor(i));
    } else if (const auto *deref = dyn_cast<DerefInstr>(instr)) {
      if (deref->mode() == Mode::FunctionTemp && deref->derefKind() == DerefKind::Var)
        open(locals_[deref->variable()->index()]);
    }
  }

  void needConstructsAround(const Block *block) {
    for (const CfNode *node = block->parent(); node && !gateOf(node).open; node = node->parent()) {
      open(gateOf(node));
      if (const auto *branch = dyn_cast<If>(node))
        need(branch->condition());
    }
  }

  void sweep() {
    for (Instr *instr : passed_)
      if (states_[instr->index()] != State::Needed) {
        instr->erase();
        progress_ = true;
      }
    // These are in backward order, in which merging moves each instruction once.
    for (auto [node, gate] : constructs_)
      if (!gate->open) {
        Block *head = node->before(), *tail = node->after();
        removeConstruct(node);
        mergeBlocks(head, tail);
        progress_ = true;
      }
  }

  Function &function_;
  bool keepsConstructs_;
  Arena &scratch_;
  std::span<Gate> locals_; ///< By variable.
  std::span<Gate> gates_;  ///< By the block after the construct.
  std::span<State> states_;
  ArenaVector<Instr *> passed_;
  ArenaVector<Instr *> revived_;
  ArenaVector<GatedConstruct> constructs_;
  ArenaVector<OpenLoop> loops_;
  bool progress_ = false;
};

/// With one block and no local there is no cycle and no gate: what is unused and has no effect
/// goes.
bool sweepBlock(const Block &block) {
  bool progress = false;
  for (Instr *instr : block.instrs().reversed()) {
    if (instr->hasUses())
      continue;
    const auto *intrinsic = dyn_cast<IntrinsicInstr>(instr);
    if (intrinsic ? info(intrinsic->op()).canEliminate && !observesOthers(*intrinsic)
                  : instr->hasResult()) {
      instr->erase();
      progress = true;
    }
  }
  return progress;
}

bool removeUnneeded(List<Variable> &locals, std::span<const Gate> gates) {
  bool progress = false;
  for (Variable *local : locals)
    if (!gates[local->index()].open) {
      locals.remove(local);
      progress = true;
    }
  return progress;
}

enum class Sweeps : uint8_t { Instrs, Constructs, Everything };

bool sweepFunctions(Shader &shader, Sweeps sweeps) {
  Scratch<16384> scratch(shader.limits().memoryBytes);
  std::span<Gate> locals;
  return runOnFunctions(shader, [&](Function &function) {
    if (!function.startBlock()->next() && function.locals().empty())
      return sweepBlock(*function.startBlock());
    if (locals.empty() && !function.locals().empty())
      locals = scratch.filled<Gate>(shader.numVariables());
    bool progress = Sweeper(function, sweeps == Sweeps::Instrs, locals, scratch).run();
    return (sweeps == Sweeps::Everything && removeUnneeded(function.locals(), locals)) || progress;
  });
}

} // namespace

bool removeDeadCode(Shader &shader) { return sweepFunctions(shader, Sweeps::Instrs); }
bool removeDeadCodeAndConstructs(Shader &shader) {
  return sweepFunctions(shader, Sweeps::Constructs);
}
bool removeDeadCodeAndLocals(Shader &shader) { return sweepFunctions(shader, Sweeps::Everything); }

} // namespace spirnir
