// How a subgroup walks the tree. The walk is a stack of levels and not a recursion, so it can stop
// at a barrier, and any depth is safe.
#include "interpret/Subgroup.h"

#include <utility>

namespace spirnir::interpret {
namespace {

constexpr uint32_t kTripsPerTurn = 256;

} // namespace

Pause Subgroup::resume() {
  if (!block_)
    enterFunction(nullptr);
  machine_.site.function = &functionOf(levels_[levels_.back().frame]);
  pause_.reset();
  while (!pause_) {
    if (active_ && next_) {
      const Instr &instr = *next_;
      next_ = instr.next();
      execute(instr);
    } else if (active_ && block_->next()) {
      enterConstruct(*cast<Construct>(block_->next()));
    } else if (const auto *branch = dyn_cast<If>(levels_.back().node)) {
      leaveIf(*branch);
    } else if (const auto *loop = dyn_cast<Loop>(levels_.back().node)) {
      leaveLoop(*loop);
    } else {
      leaveFunction();
    }
  }
  return *pause_;
}

void Subgroup::startBlock(const Block *block, LaneMask lanes) {
  block_ = block;
  active_ = lanes;
  next_ = lanes ? block->firstNonPhi() : nullptr;
  machine_.budget.step(Lanes{lanes}.count());
}

/// Lanes take the values of their phis as they leave a block, since they do nothing else until they
/// enter the next.
void Subgroup::followEdge(const Block *to, LaneMask lanes) {
  if (!lanes)
    return;
  const Instr *end = to->firstNonPhi();
  incoming_.clear();
  for (const Instr *phi = to->instrs().front(); phi != end; phi = phi->next()) {
    machine_.budget.step(Lanes{lanes}.count() + phi->numSrcs() / 16);
    const Instr *source = cast<PhiInstr>(phi)->incoming(block_);
    for (unsigned lane : Lanes{lanes})
      incoming_.push_back(read(source, lane));
  }
  auto value = incoming_.begin();
  for (const Instr *phi = to->instrs().front(); phi != end; phi = phi->next()) {
    for (unsigned lane : Lanes{lanes})
      write(phi, lane, *value++);
    trace(*phi, lanes);
  }
}

void Subgroup::enterConstruct(const Construct &node) {
  Level level{.node = &node, .loop = levels_.back().loop, .frame = levels_.back().frame};
  if (const auto *branch = dyn_cast<If>(&node)) {
    for (unsigned lane : Lanes{active_})
      if (!scalar(branch->condition(), lane))
        level.waiting |= laneBit(lane);
    followEdge(branch->elseList().firstBlock(), level.waiting);
  } else {
    level.loop = levels_.size();
  }
  levels_.push_back(level);
  LaneMask entering = active_ & ~level.waiting;
  followEdge(node.firstList().firstBlock(), entering);
  startBlock(node.firstList().firstBlock(), entering);
}

void Subgroup::leaveIf(const If &node) {
  Level &level = levels_.back();
  followEdge(node.after(), active_);
  level.finished |= active_;
  if (level.waiting)
    return startBlock(node.elseList().firstBlock(), std::exchange(level.waiting, 0));
  startBlock(node.after(), level.finished);
  levels_.pop_back();
}

void Subgroup::leaveLoop(const Loop &loop) {
  Level &level = levels_.back();
  const Block *next = level.inContinue ? loop.header() : loop.continueTarget();
  followEdge(next, active_);
  if (LaneMask going = active_ | std::exchange(level.waiting, 0)) {
    level.inContinue = next != loop.header();
    if (++trips_ % kTripsPerTurn == 0)
      pause_ = Pause::Yielded;
    return startBlock(next, going);
  }
  startBlock(loop.after(), level.finished);
  levels_.pop_back();
}

void Subgroup::jump(JumpKind kind) {
  Level &level = levels_[kind == JumpKind::Return ? levels_.back().frame : levels_.back().loop];
  if (kind == JumpKind::Continue) {
    followEdge(cast<Loop>(level.node)->continueTarget(), active_);
    level.waiting |= active_;
  } else if (kind != JumpKind::Halt) {
    if (kind == JumpKind::Break)
      followEdge(level.node->after(), active_);
    level.finished |= active_;
  }
  active_ = 0;
}

const Function &Subgroup::functionOf(const Level &frame) const {
  return frame.call ? *frame.call->callee() : *machine_.shader.entryPoint();
}

const Function &Subgroup::caller() const {
  return functionOf(levels_[levels_[levels_.back().frame - 1].frame]);
}

void Subgroup::enterFunction(const CallInstr *call) {
  levels_.push_back({.call = call, .frame = levels_.size()});
  const Function &function = functionOf(levels_.back());
  slots_ = machine_.slotsOf(function);
  for (const Variable *local : function.locals()) {
    machine_.budget.step();
    forEachLane([&](unsigned lane) { machine_.initialize(*local, invocation(lane)); });
  }
  machine_.site.function = &function;
  machine_.site.instr = nullptr;
  startBlock(function.startBlock(), active_);
}

void Subgroup::leaveFunction() {
  const Level &level = levels_.back();
  if (!level.call) {
    pause_ = Pause::Ended;
    return;
  }
  machine_.site.function = &caller();
  machine_.site.instr = level.call;
  slots_ = machine_.slotsOf(caller());
  active_ |= level.finished;
  block_ = level.call->block();
  next_ = level.call->next();
  levels_.pop_back();
}

} // namespace spirnir::interpret
