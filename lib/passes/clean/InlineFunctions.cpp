// Inlining goes from the entry point down, so each instruction of the result is made once. The call
// graph first tells how many instances of each function there will be: that gives the size before
// any work is done, and lets the last instance take the body itself instead of a copy.
#include "edit/BodyCloner.h"
#include "edit/Edit.h"
#include "passes/clean/CleanPasses.h"
#include "passes/clean/Simplify.h"
#include "support/Failure.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace spirnir {
namespace {

bool isInContinueConstruct(const CfNode *node) {
  for (; node; node = node->parent())
    if (const auto *loop = dyn_cast<Loop>(node->parent());
        loop && node->list() == &loop->continueList())
      return true;
  return false;
}

class Inliner {
public:
  explicit Inliner(Shader &shader)
      : shader_(shader), entry_(*shader.entryPoint()), scratch_(shader.limits().memoryBytes),
        summaries_(scratch_.filled<Summary>(shader.numFunctions(), Summary(scratch_))),
        locals_(scratch_.filled<Variable *>(shader.numVariables())),
        cloner_({.variables = locals_}, scratch_), callersFirst_(scratch_), pending_(scratch_) {}

  bool run() {
    summarizeReachable();
    countInstances();
    keepHaltsOutOfContinueConstructs();
    // A root that is also called is copied into its callers before it changes.
    bool progress = false;
    for (Function *function : callersFirst_)
      if (summary(*function).isRoot)
        progress |= inlineInto(*function);
    for (Function *function : shader_.functions())
      if (!summary(*function).isRoot) {
        shader_.functions().remove(function);
        progress = true;
      }
    return progress;
  }

private:
  struct Summary {
    explicit Summary(Arena &scratch) : calls(scratch), params(scratch) {}
    ArenaVector<CallInstr *> calls;
    ArenaVector<IntrinsicInstr *> params;
    uint64_t size = 0;      ///< Its instructions, blocks and locals.
    uint64_t instances = 0; ///< Those still to be made.
    uint32_t callSites = 0;
    bool halts = false;
    bool isRoot = false; ///< It stays: the entry point, or the callee of a closure.
  };

  Summary &summary(const Function &function) { return summaries_[function.index()]; }

  void summarizeReachable() {
    ArenaVector<Function *> work(scratch_);
    for (work.push(&entry_); !work.empty();) {
      Function &function = *work.pop();
      if (&function != &entry_) {
        dissolvePhis(function, function.startBlock());
        lowerReturns(function);
      }
      summarize(function, summary(function));
      for (const CallInstr *call : summary(function).calls)
        if (summary(*call->callee()).callSites++ == 0)
          work.push(call->callee());
    }
  }

  static void summarize(const Function &function, Summary &result) {
    auto size = static_cast<uint64_t>(std::ranges::distance(function.locals()));
    for (const Block *block : function.blocks()) {
      size += block->prev() != nullptr;
      result.halts |= endsIn(block, JumpKind::Halt);
      for (Instr *instr = block->instrs().front(); instr; instr = instr->next(), ++size)
        if (auto *call = dyn_cast<CallInstr>(instr))
          result.calls.push(call);
        else if (auto *param = dyn_cast<IntrinsicInstr>(instr);
                 param && param->op() == Intrinsic::load_param)
          result.params.push(param);
    }
    result.size = size;
  }

  void countInstances() {
    uint64_t sizeBefore = 0, sizeAfter = 0;
    summary(entry_).isRoot = true;
    callersFirst_.push(&entry_);
    for (size_t i = 0; i < callersFirst_.size(); ++i) { // NOLINT(modernize-loop-convert): it grows.
      Summary &caller = summary(*callersFirst_[i]);
      caller.instances = llvm::SaturatingAdd<uint64_t>(caller.instances, caller.isRoot);
      sizeBefore += caller.size;
      sizeAfter = llvm::SaturatingMultiplyAdd(caller.size, caller.instances, sizeAfter);
      for (const CallInstr *call : caller.calls) {
        Summary &callee = summary(*call->callee());
        if (call->isClosure())
          callee.isRoot = true;
        else
          callee.instances = llvm::SaturatingAdd(callee.instances, caller.instances);
        if (--callee.callSites == 0)
          callersFirst_.push(call->callee());
      }
    }
    uint32_t limit = shader_.limits().instructions;
    if (sizeAfter > std::max<uint64_t>(limit, sizeBefore))
      failLimit("the size of the shader with its calls inlined", "instructions", limit);
  }

  void keepHaltsOutOfContinueConstructs() {
    for (size_t i = callersFirst_.size(); i-- > 0;) {
      Summary &caller = summary(*callersFirst_[i]);
      bool mustLower = false;
      for (const CallInstr *call : caller.calls)
        if (!call->isClosure() && summary(*call->callee()).halts) {
          caller.halts = true;
          mustLower = mustLower || isInContinueConstruct(call->block());
        }
      if (mustLower)
        lowerContinueConstructs(*callersFirst_[i]);
    }
  }

  bool inlineInto(Function &root) {
    root_ = &root;
    const ArenaVector<CallInstr *> &calls = summary(root).calls;
    for (size_t i = calls.size(); i-- > 0;)
      pending_.push(calls[i]);
    // In program order, splitting a block at each of its calls moves an instruction once.
    bool progress = false;
    while (!pending_.empty())
      if (CallInstr *call = pending_.pop(); !call->isClosure()) {
        inlineCall(call);
        progress = true;
      }
    mergeAdjacentBlocks(root);
    checkNestingLimit(root, scratch_);
    return progress;
  }

  void inlineCall(CallInstr *call) {
    Function &callee = *call->callee();
    Summary &facts = summary(callee);
    bool isLast = --facts.instances == 0;
    CfList copy(nullptr);
    if (isLast)
      takeOver(callee);
    else
      makeCopy(callee, copy);

    auto instance = [&]<class T>(T *instr) {
      return isLast ? instr : cast<T>(cloner_.copyOf(instr));
    };
    for (IntrinsicInstr *param : facts.params)
      bind(instance(param), call->src(param->attr(Attr::ParamIndex)));
    for (size_t i = facts.calls.size(); i-- > 0;)
      pending_.push(instance(facts.calls[i]));
    splice(isLast ? callee.body() : copy, call);
    call->erase();
  }

  void takeOver(Function &callee) {
    for (Variable *local : callee.locals()) {
      callee.locals().remove(local);
      root_->locals().append(local);
    }
    for (Block *block : callee.blocks()) {
      root_->adopt(block);
      for (Instr *instr = block->instrs().front(); instr; instr = instr->next())
        root_->adopt(instr);
    }
  }

  void makeCopy(const Function &callee, CfList &copy) {
    for (const Variable *local : callee.locals()) {
      locals_[local->index()] = shader_.createLocal(*root_, local->type(), local->name());
      copyQualifiers(*local, *locals_[local->index()]);
    }
    cloner_.clone(callee, *root_, copy);
  }

  /// The casts that typed a pointer parameter go too, so that its variable no longer escapes.
  static void bind(IntrinsicInstr *param, Instr *argument) {
    while (Use *use = param->firstUse()) {
      use->set(argument);
      if (auto *deref = dyn_cast<DerefInstr>(use->user()); deref && isRedundantCast(*deref))
        replaceInstr(deref, argument);
    }
    param->erase();
  }

  void splice(CfList &body, CallInstr *call) {
    Builder builder(*root_);
    builder.setCursorBefore(call);
    // A halt has to end its list.
    if (body.lastBlock()->jump())
      builder.pushIf(builder.immBool(true));
    auto [tail, position] = builder.cursor();

    if (body.firstBlock() == body.lastBlock()) {
      for (Instr *instr : body.firstBlock()->instrs())
        instr->moveTo(tail, position);
      return;
    }
    Block *head = root_->createBlock();
    while (tail->instrs().front() != position)
      tail->instrs().front()->moveTo(head);
    tail->list()->insertBefore(tail, head);
    moveNodes(body.firstBlock(), *tail->list(), tail);
  }

  Shader &shader_;
  Function &entry_;
  Function *root_ = nullptr; ///< The one being inlined into.
  Scratch<> scratch_;
  std::span<Summary> summaries_;
  std::span<Variable *> locals_; ///< What stands for a callee's local in its latest copy.
  BodyCloner cloner_;
  ArenaVector<Function *> callersFirst_;
  ArenaVector<CallInstr *> pending_;
};

} // namespace

bool inlineFunctions(Shader &shader) {
  if (!shader.entryPoint()->next())
    return false;
  // A local is initialized at each call, which its new function's start would not do.
  bool progress = lowerLocalInitializers(shader);
  return Inliner(shader).run() || progress;
}

} // namespace spirnir
