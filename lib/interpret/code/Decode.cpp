// Flattens each function's tree of ifs and loops. Lanes that branch apart wait for each other at
// the end of the if, at the loop's continue target and exit, and at the end of the call: maximal
// reconvergence. They take the values of phis as they leave a block, since they do nothing else
// until they enter the next.
#include "interpret/code/ValueDecoder.h"
#include "ir/OpTraits.h"

namespace spirnir::interpret {
namespace {

class FlowDecoder {
public:
  FlowDecoder(Machine &machine, Program &program)
      : program_(program), steps_(program.steps), values_(machine, program),
        observed_(machine.observer != nullptr) {}

  void decode(const Function &function) {
    function_ = &function;
    values_.start(function);
    findEdges(function);
    program_.routines[function.index()].entry = steps_.size();
    open_ = {{.mask = program_.numMasks++}};
    for (const Block *block : function.blocks()) {
      decodeBlock(*block);
      if (block->next())
        enter(*cast<Construct>(block->next()));
      else
        leaveList(*block);
    }
  }

private:
  using Kind = Step::Kind;

  /// The function, or a construct that is being decoded.
  struct Open {
    /// Where lanes wait to leave it. The one after a loop's is for its continue target.
    uint32_t mask;
    uint32_t loopMask = kNone; ///< Of the innermost loop.
    uint32_t start = 0;        ///< A loop's first step, or the first of an else branch.
    size_t firstSkip = 0;      ///< Where its list's steps start in skips_.
  };

  void findEdges(const Function &function) {
    leaving_.assign(function.numBlockIndices(), {});
    entering_.assign(function.numBlockIndices(), {});
    for (const Block *block : function.blocks())
      for (const Instr *phi = block->instrs().front(); phi && isa<PhiInstr>(phi); phi = phi->next())
        for (const Use &use : phi->srcs()) {
          const Block *from = cast<PhiInstr>(phi)->predecessor(use.position());
          // Only once the if has parted the lanes is it known which edge they take.
          if (dyn_cast<If>(from->next()))
            entering_[block->index()].push_back(&use);
          else
            leaving_[from->index()].push_back(&use);
        }
  }

  void observe(Kind kind, const Instr *instr) {
    if (observed_)
      steps_.push_back({.kind = kind, .instr = instr});
  }

  void followEdge(const std::vector<const Use *> &incoming) {
    values_.followEdge(incoming);
    for (const Use *use : incoming)
      observe(Kind::After, use->user());
  }

  void decodeInstr(const Instr &instr) {
    const size_t before = steps_.size();
    observe(Kind::Before, &instr);
    values_.decode(instr);
    if (observed_)
      steps_[before].a = steps_.back().kind == Kind::Compute || steps_.back().kind == Kind::Run;
    const auto *call = dyn_cast<CallInstr>(&instr);
    const bool calls = call && !call->isClosure();
    if (calls)
      steps_.push_back({.kind = Kind::Call, .function = call->callee()});
    if (calls || has(&instr, IntrinsicTrait::Discards))
      addSkipping({.kind = Kind::GoOn, .function = function_});
    observe(Kind::After, &instr);
  }

  /// Adds a step that may leave no lane active.
  void addSkipping(const Step &step) {
    skips_.push_back(steps_.size());
    steps_.push_back(step);
  }

  void decodeBlock(const Block &block) {
    const size_t count = steps_.size();
    const Instr *first = block.firstNonPhi();
    const bool isHeader = dyn_cast<Loop>(block.parent()) && !block.prev();
    // Whatever takes time is charged for, but the path through an empty branch stays short.
    const bool isCharged = first != block.jump() || block.next() || isHeader;
    if (isCharged)
      steps_.push_back({.kind = Kind::Count, .instr = first});
    followEdge(entering_[block.index()]);
    uint32_t cost = 1 + entering_[block.index()].size() + leaving_[block.index()].size();
    for (const Instr *instr = first; instr != block.jump(); instr = instr->next(), ++cost)
      decodeInstr(*instr);
    if (isCharged)
      steps_[count].a = cost;
    followEdge(leaving_[block.index()]);
    if (const JumpInstr *jump = block.jump())
      decodeJump(jump->jumpKind());
  }

  void decodeJump(JumpKind kind) {
    const uint32_t mask = kind == JumpKind::Return
                              ? open_.front().mask
                              : open_.back().loopMask + (kind == JumpKind::Continue);
    steps_.push_back({.kind = kind == JumpKind::Halt ? Kind::Halt : Kind::Wait, .to = mask});
  }

  void enter(const Construct &node) {
    Open open{program_.numMasks++, open_.back().loopMask, static_cast<uint32_t>(steps_.size()),
              skips_.size()};
    if (const auto *branch = dyn_cast<If>(&node)) {
      if (observed_)
        steps_.push_back({.kind = Kind::Branching, .branch = branch});
      addSkipping(
          {.kind = Kind::If, .to = open.mask, .a = values_.cellsOf(branch->condition()).low});
    } else {
      open.loopMask = open.mask;
      ++program_.numMasks;
    }
    open_.push_back(open);
  }

  void leaveList(const Block &last) {
    Open &open = open_.back();
    const auto *owner = cast<Construct>(last.parent());
    const bool goesOn = owner && last.list() == &owner->firstList() && !owner->secondList().empty();
    if (!goesOn && dyn_cast<If>(owner) && steps_.size() == open.start) {
      steps_.pop_back(); // Nothing follows the Else.
      skips_.pop_back();
    }
    for (; skips_.size() > open.firstSkip; skips_.pop_back())
      steps_[skips_.back()].skip = steps_.size();

    if (!owner) {
      steps_.push_back({.kind = Kind::Return, .to = open.mask});
    } else if (goesOn && isa<If>(owner)) {
      addSkipping({.kind = Kind::Else, .to = open.mask});
      open.start = steps_.size();
    } else if (goesOn) {
      addSkipping({.kind = Kind::Resume, .to = open.mask + 1});
    } else {
      if (isa<Loop>(owner))
        steps_.push_back({.kind = Kind::Repeat, .to = open.mask + 1, .a = open.start});
      addSkipping({.kind = Kind::Resume, .to = open.mask});
      open_.pop_back();
    }
  }

  Program &program_;
  std::vector<Step> &steps_;
  ValueDecoder values_;
  bool observed_;
  const Function *function_ = nullptr;
  std::vector<Open> open_;
  std::vector<uint32_t> skips_; ///< The steps whose `skip` is not known yet.
  /// By block: the sources of phis to take at its end, and at its start.
  std::vector<std::vector<const Use *>> leaving_, entering_;
};

} // namespace

Program Program::decode(Machine &machine) {
  Program program;
  program.routines.resize(machine.shader.numFunctions());
  FlowDecoder decoder(machine, program);
  for (const Function *function : machine.shader.functions())
    decoder.decode(*function);
  return program;
}

} // namespace spirnir::interpret
