// The loop that runs a wave's steps. All its state is in the wave, so it can stop at a barrier.
#include "interpret/Observer.h"
#include "interpret/Wave.h"
#include "interpret/ops/Ops.h"

#include <utility>

namespace spirnir::interpret {
namespace {

constexpr uint32_t kTripsPerTurn = 256;

} // namespace

Pause Wave::resume() {
  if (function_)
    returnTo(*function_);
  else
    enter(*machine_.shader.entryPoint());

  Word *const words = words_;
  const Step *const steps = program_.steps.data();
  uint32_t trips = 0;
  for (const Step *next = steps + next_;;) {
    const Step &step = *next++;
    // The commonest step gets a branch of its own to predict.
    if (step.kind == Step::Kind::Compute) {
      step.kernel(active_, words + step.to, words + step.a, words + step.b, words + step.c);
      continue;
    }
    switch (step.kind) {
    case Step::Kind::Copy: loops_.copy(active_, words + step.to, words + step.a, step.b); continue;
    case Step::Kind::Run:
      blame(step.instr);
      runInstr(*this, *step.instr);
      if (!std::exchange(atBarrier_, false))
        continue;
      next_ = next - steps;
      return Pause::Barrier;
    case Step::Kind::Point: point(step); continue;
    case Step::Kind::Count: count(step); continue;

    case Step::Kind::If:
      masks_[step.to] = loops_.find(active_, words + step.a, 0);
      active_ &= ~masks_[step.to];
      break;
    case Step::Kind::Else: std::swap(active_, masks_[step.to]); break;
    case Step::Kind::Wait: masks_[step.to] |= std::exchange(active_, 0); continue;
    case Step::Kind::Halt: halt(active_); continue;
    case Step::Kind::Resume: active_ |= std::exchange(masks_[step.to], 0); break;
    case Step::Kind::Repeat:
      active_ |= std::exchange(masks_[step.to], 0);
      if (!active_)
        continue;
      next = steps + step.a;
      if (++trips < kTripsPerTurn)
        continue;
      next_ = step.a;
      return Pause::Yielded;
    case Step::Kind::Call:
      returns_.push_back(next - steps);
      enter(*step.function);
      next = steps + next_;
      continue;
    case Step::Kind::GoOn: returnTo(*step.function); break;
    case Step::Kind::Return:
      active_ |= std::exchange(masks_[step.to], 0);
      if (returns_.empty())
        return Pause::Ended;
      next = steps + returns_.back();
      returns_.pop_back();
      continue;
    default: observe(step); continue;
    }
    if (!active_)
      next = steps + step.skip;
  }
}

void Wave::returnTo(const Function &function) {
  machine_.site.function = function_ = &function;
  values_ = program_.routines[function.index()].values.data();
}

void Wave::enter(const Function &function) {
  returnTo(function);
  next_ = program_.routines[function.index()].entry;
  machine_.site.instr = nullptr;
  machine_.budget.step();
  for (const Variable *local : program_.routines[function.index()].initialized)
    initialize(*local, active_);
}

void Wave::blame(const Instr *instr) {
  machine_.site.instr = instr;
  machine_.site.invocation = invocation(Lanes{active_}.first());
}

void Wave::count(const Step &step) {
  if (std::exchange(counted_, active_) != active_)
    numCounted_ = Lanes{active_}.count();
  const uint64_t cost = uint64_t{step.a} * numCounted_;
  if (!machine_.budget.allows(cost))
    blame(step.instr);
  machine_.budget.step(cost);
}

void Wave::point(const Step &step) {
  for (unsigned lane : Lanes{active_})
    set(cellsOf(step.instr), lane, scalar(step.instr, lane));
}

void Wave::observe(const Step &step) {
  if (!observer_)
    return;
  if (step.kind == Step::Kind::Copied)
    return observer_->copied(*this, step.to, step.a);
  if (step.kind == Step::Kind::Branching) {
    blame(step.branch->condition());
    return observer_->branching(*this, *step.branch);
  }
  blame(step.instr);
  if (step.kind == Step::Kind::Before)
    observer_->before(*this, *step.instr, step.a);
  else
    observer_->after(*this, *step.instr);
}

} // namespace spirnir::interpret
