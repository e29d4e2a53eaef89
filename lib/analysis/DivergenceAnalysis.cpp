// Everything starts uniform, and divergence spreads from its sources through a work list, so each
// value, if and loop is handled once.
//
// It spreads along uses, and from an if to the phis where the paths that it parted meet again:
// after it, or through a break or continue in it, after the loop or at its continue target.
// Invocations that leave a loop in different iterations also make every use outside it of a value
// from inside it divergent.
#include "analysis/DivergenceAnalysis.h"
#include "analysis/Cfg.h"
#include "ir/BuiltIns.h"
#include "support/Failure.h"

#include <bit>
#include <utility>

namespace spirnir {
namespace {

enum class Rule : uint8_t { Uniform, LikeSources, LikeLastSource, Divergent };

/// Whether a load from one place in it gives all the invocations of a subgroup one value.
bool isCommonMemory(const DerefInstr *deref) {
  switch (deref->mode()) {
  case Mode::Uniform:
  case Mode::Ubo:
  case Mode::Ssbo:
  case Mode::PushConst:
  case Mode::Constant:
  case Mode::Shared:
  case Mode::Global:
  case Mode::TaskPayload: return true;
  case Mode::SystemValue: {
    const DerefInstr *root = deref->parent() ? deref->parent() : deref;
    const SystemValue *value = root->derefKind() == DerefKind::Var
                                   ? findSystemValue(root->variable()->io().builtIn)
                                   : nullptr;
    return value && value->sharedBy >= Scope::Subgroup;
  }
  default: return false;
  }
}

/// Whether its sources or attributes take back what its op's traits promise.
bool differsAnyway(const IntrinsicInstr *instr) {
  using enum Intrinsic;
  if (instr->access().has(Access::Volatile))
    return true;
  switch (instr->op()) {
  case reduce: return instr->attr(Attr::ClusterSize) != 0;
  case load_deref: return !isCommonMemory(instr->deref());
  case load_reg: {
    const auto *reg = dyn_cast<IntrinsicInstr>(instr->src(0));
    return !reg || reg->op() != decl_reg || reg->attr(Attr::Divergent);
  }
  case image_deref_load:
  case image_deref_sparse_load: return instr->deref()->type()->image().dim == ImageDim::Subpass;
  default: return false;
  }
}

Rule ruleOf(const IntrinsicInstr *instr) {
  if (instr->op() == Intrinsic::shuffle)
    return Rule::LikeLastSource;
  if (!has(instr->op(), IntrinsicTrait::Uniform | IntrinsicTrait::LikeSources) ||
      differsAnyway(instr))
    return Rule::Divergent;
  return has(instr->op(), IntrinsicTrait::Uniform) ? Rule::Uniform : Rule::LikeSources;
}

/// Whether it has the same value in every iteration of a loop, by its nature.
bool isConstant(const Instr *value) { return value->numSrcs() == 0 && !isa<IntrinsicInstr>(value); }

/// The block in which a use takes effect. A phi reads its source at the end of a predecessor, but
/// after a loop it holds what each invocation left with.
const Block *userBlock(const Use &use) {
  return use.user() ? use.user()->block() : blockOfUse(use);
}

uint32_t positionOf(const Cfg &cfg, const Use &use) {
  return std::max(cfg.position(blockOfUse(use)), cfg.position(userBlock(use)));
}

} // namespace

/// The uses that lie outside the loop of their value, in program order of the values. A tree of
/// maxima finds those that leave a given loop without looking at the others.
class LeavingUses {
public:
  LeavingUses(const Cfg &cfg, Arena &scratch) : uses_(scratch), work_(scratch) {
    firstOfBlock_ = scratch.uninitialized<uint32_t>(cfg.blocks().size());
    for (const Block *block : cfg.blocks()) {
      firstOfBlock_[cfg.position(block)] = uses_.size();
      if (const Loop *loop = cfg.loop(block))
        for (const Instr *value : block->instrs())
          for (const Use *use : value->uses())
            if (!isConstant(value) && positionOf(cfg, *use) >= cfg.position(loop->after()))
              uses_.push(use);
    }
    width_ = std::bit_ceil(uses_.size());
    latest_ = scratch.filled<uint32_t>(2 * width_);
    for (size_t i = 0; i < uses_.size(); ++i)
      latest_[width_ + i] = positionOf(cfg, *uses_[i]);
    for (size_t node = width_ - 1; node > 0; --node)
      update(node);
  }

  /// Visits and forgets those with a value in the blocks from `first` to before `end`, and a user
  /// from there on.
  template <class Visitor> void take(uint32_t first, uint32_t end, Visitor visit) {
    size_t low = width_ + firstOfBlock_[first], high = width_ + firstOfBlock_[end];
    for (; low < high; low /= 2, high /= 2) {
      if (low % 2)
        work_.push(low++);
      if (high % 2)
        work_.push(--high);
    }
    while (!work_.empty()) {
      size_t node = work_.pop();
      if (latest_[node] < end)
        continue;
      if (node < width_) {
        work_.push(2 * node);
        work_.push(2 * node + 1);
        continue;
      }
      visit(*uses_[node - width_]);
      for (latest_[node] = 0; (node /= 2) > 0;)
        update(node);
    }
  }

private:
  void update(size_t node) { latest_[node] = std::max(latest_[2 * node], latest_[2 * node + 1]); }

  ArenaVector<const Use *> uses_;
  ArenaVector<size_t> work_;
  std::span<uint32_t> firstOfBlock_;
  std::span<uint32_t> latest_; ///< The last position of a user under each node of the tree.
  size_t width_;
};

class DivergenceAnalysis {
public:
  explicit DivergenceAnalysis(const Function &function)
      : scratch_(function.shader().limits().memoryBytes), cfg_(function, scratch_),
        leavingUses_(cfg_, scratch_), constructs_(scratch_.filled<Jumps>(cfg_.blocks().size())) {
    result_.values_.resize(function.numInstrIndices());
    result_.blocks_.resize(function.numBlockIndices(), {.position = kNone});
  }

  Divergence run() {
    findJumps();
    for (const Block *block : cfg_.blocks())
      for (const Instr *instr : block->instrs())
        if (const auto *intrinsic = dyn_cast<IntrinsicInstr>(instr);
            intrinsic && ruleOf(intrinsic) == Rule::Divergent)
          markValue(instr);
    while (!uses_.empty())
      spreadTo(*uses_.pop());
    describeBlocks();
    return std::move(result_);
  }

private:
  /// For an if: the jumps in it that leave it for the loop around it. For a loop: those in its
  /// body.
  struct Jumps {
    Flags<JumpKind> kinds;
    bool continuesApart = false;
  };
  Jumps &jumpsOf(const CfNode *construct) {
    return constructs_[cfg_.position(cast<Construct>(construct)->after())];
  }

  // A construct's blocks come before the block after it, so its jumps are all known by then.
  void findJumps() {
    for (const Block *block : cfg_.blocks()) {
      const auto *loop = dyn_cast<Loop>(block->parent());
      if (!block->parent() || (loop && block->list() == &loop->continueList()))
        continue;
      Flags<JumpKind> &kinds = jumpsOf(block->parent()).kinds;
      if (block->jump())
        kinds |= block->jump()->jumpKind();
      if (const auto *branch = dyn_cast<If>(block->prev()))
        kinds |= jumpsOf(branch).kinds;
    }
  }

  void markValue(const Instr *value) {
    if (!value->hasResult() || result_.values_[value->index()])
      return;
    result_.values_[value->index()] = true;
    for (const Use *use : value->uses())
      uses_.push(use);
  }

  void spreadTo(const Use &use) {
    if (use.isCondition())
      return markIf(use.userIf());
    const auto *intrinsic = dyn_cast<IntrinsicInstr>(use.user());
    Rule rule = intrinsic ? ruleOf(intrinsic) : Rule::LikeSources;
    if (rule == Rule::LikeSources ||
        (rule == Rule::LikeLastSource && use.position() + 1 == use.user()->numSrcs()))
      markValue(use.user());
  }

  /// Invocations can come to the block by different edges from `firstPredecessor` on.
  void markPhis(const Block *block, uint32_t firstPredecessor = 0) {
    for (const Instr *instr : block->instrs()) {
      const auto *phi = dyn_cast<PhiInstr>(instr);
      if (!phi)
        break;
      const Instr *only = nullptr;
      for (unsigned i = 0; i < phi->numSrcs(); ++i) {
        const Block *from = phi->predecessor(i);
        if (!cfg_.isReachable(from) || cfg_.position(from) < firstPredecessor)
          continue;
        if (only && only != phi->src(i))
          markValue(phi);
        only = phi->src(i);
      }
    }
  }

  /// False if it was marked already.
  bool markConstruct(const Construct *node) {
    if (std::exchange(result_.blocks_[node->after()->index()].afterDivergence, true))
      return false;
    markPhis(node->after());
    return true;
  }

  void markIf(const If *branch) {
    const Loop *loop = cfg_.loop(branch->after());
    if (!markConstruct(branch) || !loop)
      return;
    Flags<JumpKind> kinds = jumpsOf(branch).kinds;
    if (kinds.has(JumpKind::Continue) && !std::exchange(jumpsOf(loop).continuesApart, true)) {
      markPhis(loop->continueTarget(), cfg_.position(loop->header()));
      // Those that continue miss any break that the others take.
      kinds |= jumpsOf(loop).kinds;
    }
    if (kinds.has(JumpKind::Break) && markConstruct(loop) && repeats(loop))
      leavingUses_.take(cfg_.position(loop->header()), cfg_.position(loop->after()),
                        [&](const Use &use) { uses_.push(&use); });
  }

  bool repeats(const Loop *loop) const {
    return std::ranges::any_of(cfg_.predecessors(loop->header()), [&](const Block *from) {
      return from != loop->before() && cfg_.isReachable(from);
    });
  }

  void describeBlocks() {
    for (const Block *block : cfg_.blocks()) {
      Divergence::BlockFacts &facts = result_.blocks_[block->index()];
      facts.position = cfg_.position(block);
      const Loop *loop = cfg_.loop(block);
      if (!loop)
        continue;
      const Block *like = block == loop->header() ? loop->before() : loop->header();
      facts.uniformUpTo = result_.blocks_[like->index()].uniformUpTo;
      if (block == loop->header() && result_.blocks_[loop->after()->index()].afterDivergence &&
          repeats(loop))
        facts.uniformUpTo = cfg_.position(loop->after()) - 1;
    }
  }

  Scratch<> scratch_;
  Cfg cfg_;
  LeavingUses leavingUses_;
  std::span<Jumps> constructs_;             ///< By the position of the block after each.
  ArenaVector<const Use *> uses_{scratch_}; ///< Divergent ones, still to be followed.
  Divergence result_;
};

Divergence analyzeDivergence(const Function &function) {
  return DivergenceAnalysis(function).run();
}

std::optional<Divergence> Divergence::analyze(const Function &function, Diagnostics &diagnostics) {
  std::optional<Divergence> result;
  guarded(diagnostics, [&] { result = analyzeDivergence(function); });
  return result;
}

bool Divergence::isDivergent(const Instr &value) const {
  return value.index() >= values_.size() || values_[value.index()];
}

bool Divergence::isDivergent(const Use &use) const {
  uint32_t from = use.value()->block()->index();
  uint32_t read = blockOfUse(use)->index(), user = userBlock(use)->index();
  if (isDivergent(*use.value()) || std::max({from, read, user}) >= blocks_.size())
    return true;
  return !isConstant(use.value()) &&
         std::max(blocks_[read].position, blocks_[user].position) > blocks_[from].uniformUpTo;
}

bool Divergence::isDivergent(const Construct &construct) const {
  return std::max(construct.after()->index(), construct.firstList().lastBlock()->index()) >=
             blocks_.size() ||
         blocks_[construct.after()->index()].afterDivergence;
}

} // namespace spirnir
