// The continue construct goes to the end of the body. Where `continue` would then skip it, the body
// goes in a loop of one trip, whose end is where invocations met before too.
#include "analysis/Cfg.h"
#include "edit/BreakRelay.h"
#include "edit/Edit.h"
#include "passes/clean/CleanPasses.h"

#include <algorithm>

namespace spirnir {
namespace {

class ContinueLowering {
public:
  ContinueLowering(Function &function, Arena &scratch)
      : function_(function), cfg_(function, scratch), builder_(function),
        relay_(function, scratch) {}

  /// Inner loops come first, which keeps what the graph says of the outer ones true.
  bool run() {
    uint32_t firstNewInstr = function_.numInstrIndices();
    bool progress = false;
    for (size_t i = cfg_.blocks().size(); i-- > 0;)
      if (auto *loop = dyn_cast<Loop>(cfg_.blocks()[i]->next());
          loop && loop->hasContinueConstruct()) {
        lower(loop);
        progress = true;
      }
    if (progress)
      relay_.finish([&](const JumpInstr *jump) { return jump->index() < firstNewInstr; });
    return progress;
  }

private:
  void lower(Loop *loop) {
    Block *target = loop->continueTarget();
    std::span<Block *const> continuing = cfg_.predecessors(target);
    if (continuing.size() == 1 && continuing[0] == loop->body().lastBlock())
      appendToBody(loop);
    else if (!target->next() && target->instrs().empty())
      dropEmpty(loop, continuing);
    else
      wrapBody(loop, continuing);
  }

  void appendToBody(Loop *loop) {
    Block *end = loop->body().lastBlock(), *target = loop->continueTarget();
    if (end->jump())
      end->jump()->erase();
    dissolvePhis(function_, target);
    moveNodes(target, loop->body());
    mergeBlocks(end, target);
  }

  /// Each block that went to the construct now gives the header what the construct did.
  void dropEmpty(Loop *loop, std::span<Block *const> continuing) {
    Block *target = loop->continueTarget();
    loop->continueList().remove(target);
    for (Instr *instr : loop->header()->instrs()) {
      auto *phi = dyn_cast<PhiInstr>(instr);
      if (!phi)
        break;
      PhiInstr *wider = phiLike(phi, Cursor::before(phi), continuing.size() + 1);
      wider->setIncoming(0, loop->before(), phi->incoming(loop->before()));
      for (unsigned i = 0; i < continuing.size(); ++i)
        wider->setIncoming(i + 1, continuing[i], phi->incoming(target));
      replaceInstr(phi, wider);
    }
  }

  void wrapBody(Loop *loop, std::span<Block *const> continuing) {
    Block *oldHeader = loop->header(), *target = loop->continueTarget();
    auto isInBody = [&](const Block *block) {
      return cfg_.position(block) < cfg_.position(target);
    };
    for (Block *block : continuing)
      setJump(builder_, block, JumpKind::Break);

    Block *header = function_.createBlock();
    while (auto *phi = dyn_cast<PhiInstr>(oldHeader->instrs().front()))
      phi->moveTo(header);
    Loop *wrapper = function_.createLoop(loop->wordOffset());
    moveNodes(oldHeader, wrapper->body());
    loop->body().append(header);
    loop->body().append(wrapper);
    moveNodes(target, loop->body());

    if (!std::ranges::any_of(cfg_.predecessors(loop->after()), isInBody))
      return;
    // What the body's breaks gave a phi after the loop now goes through one after the wrapper.
    Block *relayed = relay_.addAfter(wrapper);
    for (auto *phi = dyn_cast<PhiInstr>(loop->after()->instrs().front()); phi;
         phi = dyn_cast<PhiInstr>(phi->next())) {
      PhiInstr *inner = phiLike(phi, Cursor::atStart(wrapper->after()), phi->numSrcs());
      for (unsigned i = 0; i < phi->numSrcs(); ++i) {
        inner->setIncoming(i, phi->predecessor(i), phi->src(i));
        if (isInBody(phi->predecessor(i)))
          phi->setIncoming(i, relayed, inner);
      }
    }
  }

  PhiInstr *phiLike(const PhiInstr *model, Cursor place, size_t numSrcs) {
    builder_.setCursor(place);
    builder_.setWordOffset(model->wordOffset());
    PhiInstr *phi = builder_.phi(numSrcs, model->bitSize(), model->numComponents());
    phi->setFlags(model->flags());
    return phi;
  }

  Function &function_;
  Cfg cfg_;
  Builder builder_;
  BreakRelay relay_;
};

} // namespace

bool lowerContinueConstructs(Function &function) {
  Scratch<> scratch(function.shader().limits().memoryBytes);
  if (!ContinueLowering(function, scratch).run())
    return false;
  checkNestingLimit(function, scratch);
  return true;
}

bool lowerContinueConstructs(Shader &shader) {
  return runOnFunctions(shader,
                        [](Function &function) { return lowerContinueConstructs(function); });
}

} // namespace spirnir
