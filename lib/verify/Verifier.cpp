// The rules that span more than one node: the tree's shape, use lists, phis, dominance and calls.
// Each check may rely on those before it, so that broken IR is reported and not crashed on.
#include "verify/Verifier.h"
#include "analysis/Cfg.h"
#include "ir/BuiltIns.h"
#include "ir/OpTraits.h"
#include "support/Failure.h"

namespace spirnir {

class Verifier {
public:
  Verifier(const Shader &shader, BrokenRule &where, std::span<const Unchecked> unchecked = {})
      : shader_(shader), where_(where), unchecked_(unchecked),
        scratch_(shader.limits().memoryBytes),
        owners_(scratch_.filled<Owner>(shader.numVariables())),
        functions_(scratch_.filled<FunctionState>(shader.numFunctions())), calls_(scratch_) {}

  void run() {
    if (!shader_.entryPoint() || !shader_.entryPoint()->params().empty())
      fail("a shader needs an entry point with no parameters");
    for (const ExecutionModeEntry &entry : shader_.executionModes())
      if (!hasExecutionMode(shader_.stage(), entry.mode))
        fail("a ", shader_.stage(), " shader cannot have the execution mode ", entry.mode);
    declare(shader_.variables(), nullptr);
    for (const Function *function : shader_.functions()) {
      functions_[function->index()].function = function;
      declare(function->locals(), function);
    }
    for (const Function *function : shader_.functions())
      checkFunction(*function);
    checkCallGraph();
  }

private:
  struct Owner {
    const Variable *variable;
    const Function *function;
  };
  struct FunctionState {
    const Function *function;
    uint32_t firstCall, endOfCalls, callers;
  };
  /// A list still to be checked, and what is around it.
  struct Nested {
    const CfList *list;
    const Loop *loop;
    uint32_t depth;
    bool inContinue;    ///< Of the innermost loop.
    bool inAnyContinue; ///< Of any loop around it.
  };

  void declare(const List<Variable> &variables, const Function *function) {
    for (const Variable *variable : variables) {
      where_ = {.function = function, .variable = variable};
      if (variable->index() >= owners_.size() || owners_[variable->index()].variable)
        fail("the variable's index is out of range or taken");
      if ((variable->mode() == Mode::FunctionTemp) != (function != nullptr))
        fail("the locals of functions, and no other variables, have mode function_temp");
      checkVariable(*variable, shader_);
      owners_[variable->index()] = {variable, function};
    }
  }

  void checkFunction(const Function &function) {
    where_ = {.function = &function};
    for (const Param &param : function.params())
      if (!Type::get(param.bitSize == 1 ? ScalarKind::Bool : ScalarKind::Uint, param.bitSize,
                     param.numComponents) ||
          (param.pointee && (param.bitSize != kPointerBits || param.numComponents != 1)))
        fail("a parameter has an impossible size");
    blocks_ = scratch_.filled<const Block *>(function.numBlockIndices());
    size_t numTracked = wasRead() ? 0 : function.numInstrIndices();
    instrs_ = scratch_.filled<const Instr *>(numTracked);
    ranks_ = scratch_.uninitialized<uint32_t>(numTracked);
    ArenaVector<Nested> work(scratch_);
    work.push({&function.body(), nullptr, 0, false, false});
    while (!work.empty())
      checkList(work.pop(), work);

    functions_[function.index()].firstCall = static_cast<uint32_t>(calls_.size());
    wasRead() ? checkRest(function, unchecked_[function.index()]) : checkBlocks(function);
    functions_[function.index()].endOfCalls = static_cast<uint32_t>(calls_.size());
  }

  bool wasRead() const { return !unchecked_.empty(); }

  void checkBlocks(const Function &function) {
    Cfg cfg(function, scratch_);
    Dominance dominance(cfg, scratch_);
    seenInPhi_ = scratch_.filled<const Instr *>(cfg.blocks().size());
    numSources_ = 0;
    for (const Block *block : cfg.blocks())
      checkBlock(*block, cfg, dominance);
    checkUseLists();
  }

  void checkList(const Nested &at, ArenaVector<Nested> &work) {
    where_.instr = nullptr;
    where_.node = at.list->owner();
    if (at.depth > shader_.limits().controlFlowNesting)
      failLimit("the nesting of ifs and loops", "control-flow-nesting",
                shader_.limits().controlFlowNesting);
    bool wantBlock = true;
    for (const CfNode *node : *at.list) {
      if (node->list() != at.list || isa<Block>(node) != wantBlock)
        fail("blocks must alternate with ifs and loops, and know their list");
      wantBlock = !wantBlock;
      if (const auto *block = dyn_cast<Block>(node)) {
        registerBlock(*block, at);
      } else if (const auto *loop = dyn_cast<Loop>(node)) {
        work.push({&loop->body(), loop, at.depth + 1, false, at.inAnyContinue});
        if (loop->hasContinueConstruct())
          work.push({&loop->continueList(), loop, at.depth + 1, true, true});
      } else {
        for (const CfList *list : {&cast<If>(node)->thenList(), &cast<If>(node)->elseList()})
          work.push({list, at.loop, at.depth + 1, at.inContinue, at.inAnyContinue});
      }
    }
    if (wantBlock)
      fail("a list must start and end with a block");
  }

  void registerBlock(const Block &block, const Nested &at) {
    where_.node = &block;
    if (block.index() >= blocks_.size() || blocks_[block.index()])
      fail("the block's index is out of range or taken");
    blocks_[block.index()] = &block;
    if (wasRead()) {
      if (const auto *branch = dyn_cast<If>(block.next()))
        checkCondition(*branch);
      return block.jump() ? checkJump(*block.jump(), at) : void();
    }
    uint32_t rank = 0;
    for (const Instr *instr : block.instrs()) {
      where_.instr = instr;
      if (instr->block() != &block || instr->index() >= instrs_.size() || instrs_[instr->index()])
        fail("the instruction names another block, or its index is out of range or taken");
      instrs_[instr->index()] = instr;
      ranks_[instr->index()] = rank++;
      checkOrder(*instr);
      if (const auto *jump = dyn_cast<JumpInstr>(instr))
        checkJump(*jump, at);
    }
    where_.instr = nullptr;
  }

  static void checkOrder(const Instr &instr) {
    if (isa<PhiInstr>(&instr) && instr.prev() && !isa<PhiInstr>(instr.prev()))
      fail("phis must come first in their block");
    if (isa<JumpInstr>(&instr) && (instr.next() || instr.block()->next()))
      fail("a jump must be the last instruction of the last block of its list");
  }

  static void checkJump(const JumpInstr &jump, const Nested &at) {
    bool staysInFunction = (JumpKind::Break | JumpKind::Continue).has(jump.jumpKind());
    if (staysInFunction && !at.loop)
      fail(jump.jumpKind(), " outside a loop");
    if (staysInFunction ? at.inContinue && !isFinalBreak(jump, *at.loop) : at.inAnyContinue)
      fail("a continue construct can be left only by a final conditional break");
  }

  static bool isFinalBreak(const JumpInstr &jump, const Loop &loop) {
    const Block *last = loop.continueList().lastBlock();
    const auto *exit = dyn_cast<If>(jump.block()->parent());
    if (jump.jumpKind() != JumpKind::Break || jump.prev() || jump.block()->prev() || !exit ||
        exit->next() != last || !last->instrs().empty())
      return false;
    const CfList &other =
        jump.block()->list() == &exit->thenList() ? exit->elseList() : exit->thenList();
    return !other.empty() && other.firstBlock() == other.lastBlock() &&
           isa<Block>(other.firstBlock()) && other.firstBlock()->instrs().empty();
  }

  void checkBlock(const Block &block, const Cfg &cfg, const Dominance &dominance) {
    where_.node = &block;
    for (const Instr *instr : block.instrs()) {
      where_.instr = instr;
      if (const auto *phi = dyn_cast<PhiInstr>(instr))
        checkPredecessors(*phi, cfg);
      for (const Use &use : instr->srcs())
        checkSource(use, cfg, dominance);
      checkReferences(*instr);
      checkInstr(*instr, *where_.function);
    }
    where_.instr = nullptr;
    if (const auto *branch = dyn_cast<If>(block.next())) {
      where_.node = branch;
      checkSource(branch->conditionUse(), cfg, dominance);
      checkCondition(*branch);
    }
  }

  static void checkCondition(const If &branch) {
    if (branch.condition()->bitSize() != 1 || branch.condition()->numComponents() != 1)
      fail("the condition of an if must be one boolean");
  }

  void checkRest(const Function &function, Unchecked unchecked) {
    bool hasPhis = false;
    for (const Instr *instr : unchecked.instrs) {
      checkOrder(*instr);
      checkReferences(*instr);
      checkInstr(*instr, function);
      hasPhis |= isa<PhiInstr>(instr);
    }
    if (!hasPhis && unchecked.farUses.empty())
      return;
    Cfg cfg(function, scratch_);
    Dominance dominance(cfg, scratch_);
    seenInPhi_ = scratch_.filled<const Instr *>(cfg.blocks().size());
    auto checkReach = [&](const Block *definition, const Block *use) {
      requireDefined(definition == use || reaches(definition, use, cfg, dominance));
    };
    for (Unchecked::FarUse far : unchecked.farUses)
      checkReach(far.definition, far.use);
    for (const Instr *instr : unchecked.instrs)
      if (const auto *phi = dyn_cast<PhiInstr>(instr)) {
        checkPredecessors(*phi, cfg);
        for (unsigned i = 0; i < phi->numSrcs(); ++i)
          checkReach(phi->src(i)->block(), phi->predecessor(i));
      }
  }

  static bool reaches(const Block *from, const Block *to, const Cfg &cfg,
                      const Dominance &dominance) {
    return cfg.position(from) < cfg.position(to) && dominance.dominates(from, to);
  }
  static void requireDefined(bool isDefined) {
    if (!isDefined)
      fail("a value is used where its definition does not dominate");
  }

  void checkPredecessors(const PhiInstr &phi, const Cfg &cfg) {
    std::span<Block *const> predecessors = cfg.predecessors(phi.block());
    if (phi.numSrcs() != predecessors.size())
      fail("the phi has ", counted(phi.numSrcs(), "source"), ", but its block has ",
           counted(predecessors.size(), "predecessor"));
    for (const Block *predecessor : predecessors)
      seenInPhi_[cfg.position(predecessor)] = &phi;
    for (unsigned i = 0; i < phi.numSrcs(); ++i) {
      const Block *from = phi.predecessor(i);
      if (!contains(from) || seenInPhi_[cfg.position(from)] != &phi)
        fail("source ", i, " of the phi names a block twice, or one that is no predecessor");
      seenInPhi_[cfg.position(from)] = nullptr;
    }
  }

  void checkSource(const Use &use, const Cfg &cfg, const Dominance &dominance) {
    const Instr *value = use.value();
    if (!contains(value) || !value->hasResult())
      fail("a source is unset, or is no value of this function");
    if (*use.linkToThis_ != &use)
      fail("a source is missing from its value's list of uses");
    ++numSources_;
    const Block *block = blockOfUse(use);
    const Instr *user = use.user();
    bool atEndOfBlock = !user || isa<PhiInstr>(user);
    requireDefined(value->block() == block
                       ? atEndOfBlock || ranks_[value->index()] < ranks_[user->index()]
                       : reaches(value->block(), block, cfg, dominance));
  }

  void checkReferences(const Instr &instr) {
    if (const auto *deref = dyn_cast<DerefInstr>(&instr);
        deref && deref->derefKind() == DerefKind::Var) {
      const Variable *variable = deref->variable();
      if (variable->index() >= owners_.size() || owners_[variable->index()].variable != variable)
        fail("the variable is not in this shader");
      if (const Function *owner = owners_[variable->index()].function;
          owner && owner != where_.function)
        fail("the variable is a local of another function");
    } else if (const auto *call = dyn_cast<CallInstr>(&instr)) {
      const Function *callee = call->callee();
      if (callee->index() >= functions_.size() || functions_[callee->index()].function != callee)
        fail("the callee is not in this shader");
      if (callee == shader_.entryPoint())
        fail("the entry point cannot be called");
      ++functions_[callee->index()].callers;
      calls_.push(callee);
    }
  }

  /// Every source is in a list, so the lists hold nothing else exactly when the counts agree.
  void checkUseLists() {
    where_.node = nullptr;
    size_t numUses = 0;
    for (const Instr *value : instrs_) {
      where_.instr = value;
      for (const Use *use = value ? value->firstUse() : nullptr; use; use = use->next())
        if (use->value() != value || ++numUses > numSources_ ||
            (!use->isCondition() && !contains(use->user())))
          fail("a list of uses holds something that is no source in this function");
    }
  }

  /// Takes away the functions that nothing calls until none is left, or only cycles are.
  void checkCallGraph() {
    ArenaVector<const FunctionState *> uncalled(scratch_);
    for (const FunctionState &state : functions_)
      if (state.function && state.callers == 0)
        uncalled.push(&state);
    while (!uncalled.empty()) {
      const FunctionState *caller = uncalled.pop();
      for (uint32_t i = caller->firstCall; i < caller->endOfCalls; ++i)
        if (FunctionState &callee = functions_[calls_[i]->index()]; --callee.callers == 0)
          uncalled.push(&callee);
    }
    for (const FunctionState &state : functions_)
      if (state.callers) {
        where_ = {.function = state.function};
        fail("the function is reached by recursion");
      }
  }

  bool contains(const Block *block) const {
    return block && block->index() < blocks_.size() && blocks_[block->index()] == block;
  }
  bool contains(const Instr *instr) const {
    return instr && instr->index() < instrs_.size() && instrs_[instr->index()] == instr;
  }

  const Shader &shader_;
  BrokenRule &where_;
  std::span<const Unchecked> unchecked_; ///< Empty unless the shader has just been read.
  Scratch<> scratch_;
  std::span<Owner> owners_;
  std::span<FunctionState> functions_;
  ArenaVector<const Function *> calls_;

  // Of the function being checked.
  std::span<const Block *> blocks_;
  std::span<const Instr *> instrs_;
  std::span<uint32_t> ranks_; ///< Each instruction's place in its block.
  std::span<const Instr *> seenInPhi_;
  size_t numSources_ = 0;
};

std::optional<BrokenRule> findBrokenRule(const Shader &shader) {
  BrokenRule where;
  Diagnostics failures;
  if (guarded(failures, [&] { Verifier(shader, where).run(); }))
    return std::nullopt;
  where.message = std::move(failures.back().message);
  return where;
}

void checkWhatWasRead(const Shader &shader, std::span<const Unchecked> unchecked) {
  BrokenRule where;
  Verifier(shader, where, unchecked).run();
}

bool verify(const Shader &shader, Diagnostics &diagnostics) {
  std::optional<BrokenRule> broken = findBrokenRule(shader);
  if (!broken)
    return true;
  Diagnostic &diagnostic = diagnostics.emplace_back();
  diagnostic.message = "invalid IR: " + broken->message;
  if (broken->variable)
    diagnostic.message += concat(" (variable \"", broken->variable->name(), "\")");
  else if (broken->function)
    diagnostic.message += concat(" (function \"", broken->function->name(), "\")");
  if (broken->instr)
    diagnostic.byteOffset = size_t{broken->instr->wordOffset()} * 4;
  return false;
}

} // namespace spirnir
