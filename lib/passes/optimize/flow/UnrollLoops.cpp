// Unrolls the loops whose trips TripCounter can bound, inner ones first.
//
// The body is copied once for each trip, the last only up to the test that ends it. Where that test
// is known on every trip it is left out, and a loop with no other exit becomes straight code. Any
// other breaks stay, in a loop of one trip around the copies, for `remove_jumps` to turn into ifs
// once `simplify` has dropped those that constants decide.
#include "analysis/TripCount.h"
#include "passes/clean/CleanPasses.h"
#include "passes/optimize/flow/FlowPasses.h"
#include "passes/optimize/flow/JumpRemover.h"
#include "passes/optimize/flow/LoopExits.h"
#include "passes/optimize/flow/TripCopier.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace spirnir {
namespace {

/// The trips of one loop, and the instructions that they leave once constants are folded.
struct UnrollLimit {
  uint32_t trips, work;
};
constexpr UnrollLimit kPlainLoop = {32, 1024};
/// An array that leaves memory for registers is worth more code.
constexpr UnrollLimit kLoopOverLocal = {64, 4096};
constexpr UnrollLimit kMarkedLoop = {1024, 16384};
/// How many instructions and blocks may be copied for each that the limits above let stay.
constexpr uint32_t kCopiesPerWork = 8;
/// All the copies in a function: so many, and so many more for each instruction that it ever had.
constexpr uint64_t kBaseGrowth = 1 << 17, kGrowthPerInstr = 4;

class Unroller {
public:
  explicit Unroller(FlowEditor &editor)
      : editor_(editor), function_(editor.function()), counter_(function_, editor.scratch()),
        remover_(editor), exits_(editor), copier_(function_, editor.scratch()),
        cloner_(copier_.cloner()), carried_(editor.scratch()), leaving_(editor.scratch()) {
    uint64_t everMade = 0, limit = function_.shader().limits().instructions;
    for (const Function *function : function_.shader().functions())
      everMade += function->numInstrIndices();
    room_ = std::min(kBaseGrowth + kGrowthPerInstr * function_.numInstrIndices(),
                     limit - std::min(limit, everMade));
  }

  bool visit(FlowEditor::Nested at) {
    auto *loop = cast<Loop>(at.node);
    std::optional<TripCount> count = worthwhileCount(*loop);
    if (!count)
      return false;
    JumpRemover::Continues continues = remover_.removeContinues(at, true);
    if (continues == JumpRemover::Continues::Kept)
      return false;
    if (continues == JumpRemover::Continues::Removed)
      count = worthwhileCount(*loop);
    const bool unrolls = count && editor_.goesOn(loop->body()) && reserve(*loop, *count);
    if (unrolls) {
      unroll(loop, *count);
      freedLocal_ |= count->indexesLocal;
    }
    return unrolls || continues == JumpRemover::Continues::Removed;
  }

  /// Whether an index into a local has become a constant.
  bool freedLocal() const { return freedLocal_; }

private:
  /// A source of a phi after the loop.
  struct Leaving {
    Block *from;
    Instr *value;
  };

  static UnrollLimit limitFor(const Loop &loop, bool indexesLocal) {
    if (loop.hint() == Hint::Always)
      return kMarkedLoop;
    return indexesLocal ? kLoopOverLocal : kPlainLoop;
  }

  std::optional<TripCount> worthwhileCount(const Loop &loop) {
    if (loop.hint() == Hint::Never || endsInBreak(loop))
      return std::nullopt;
    UnrollLimit most = limitFor(loop, !function_.locals().empty());
    std::optional<TripCount> count =
        counter_.count(loop, {most.trips + 1, most.work, most.work * kCopiesPerWork});
    if (!count)
      return std::nullopt;
    // Copies of an inner loop would save next to nothing.
    if (count->holdsLoop && !count->steersLoop && !count->indexesLocal && count->headerRuns > 2 &&
        loop.hint() != Hint::Always)
      return std::nullopt;
    UnrollLimit limit = limitFor(loop, count->indexesLocal);
    return count->headerRuns <= limit.trips + 1 && count->work <= limit.work ? count : std::nullopt;
  }

  /// Takes the copies out of the function's room, if they fit and can be made.
  bool reserve(const Loop &loop, const TripCount &count) {
    const uint64_t allowed =
        std::min<uint64_t>(room_, limitFor(loop, count.indexesLocal).work * kCopiesPerWork);
    const auto perTrip = static_cast<uint32_t>(allowed / count.headerRuns);
    if (!exits_.scan(loop, perTrip) || exits_.breaks().empty())
      return false;
    const bool isStraight = becomesStraight(count);
    uint64_t size = exits_.blocks().size();
    for (const PhiInstr *phi : phisOf(loop.after()))
      size += phi->numSrcs();
    for (const Block *block : exits_.blocks())
      for (const Instr *instr : block->instrs()) {
        if (++size > perTrip || (!isStraight && resistsPhis(*instr)))
          return false;
        if (!isStraight && exits_.isUsedOutside(*instr))
          size += exits_.breaks().size();
      }
    if (size > perTrip || (exits_.breaks().size() + 1) * count.headerRuns > Instr::kMaxSrcs)
      return false;
    room_ -= size * count.headerRuns;
    return true;
  }

  /// The break of `if (c) break`, either way round; null for any other if.
  static Block *plainExit(const If *test) {
    const JumpInstr *jump = test ? loneJump(*test) : nullptr;
    return jump && jump->jumpKind() == JumpKind::Break ? jump->block() : nullptr;
  }

  bool becomesStraight(const TripCount &count) const {
    return exits_.breaks().size() == 1 && count.isAlwaysDecided && plainExit(count.lastTest);
  }

  void unroll(Loop *loop, const TripCount &count) {
    if (const Block *exit = plainExit(count.lastTest))
      editor_.dissolvePhisAfter(
          count.lastTest, branchOf(*count.lastTest, exit->list() != &count.lastTest->thenList()));
    for (Block *block : llvm::reverse(exits_.blocks()))
      for (Instr *instr : block->instrs().reversed())
        exits_.close(*instr);

    const bool isStraight = becomesStraight(count);
    CfList copies(nullptr);
    copyTrips(*loop, count, copies);
    if (!isStraight)
      editor_.at(Cursor::atEnd(copies.lastBlock()), loop->wordOffset()).jump(JumpKind::Break);
    rebuildExitPhis(*loop);
    eraseBody(*loop);

    Block *first = loop->before(), *last = loop->after();
    if (isStraight) {
      moveNodes(copies.firstBlock(), *loop->list(), loop);
      removeConstruct(loop);
    } else {
      first = copies.firstBlock();
      last = copies.lastBlock();
      moveNodes(first, loop->body());
      loop->setHint(Hint::None);
    }
    mergeRun(first, last);
  }

  /// Leaves blocks side by side, and in `leaving_` the sources of the phis after the loop.
  void copyTrips(const Loop &loop, const TripCount &count, CfList &copies) {
    const Block *latch = loop.body().lastBlock(), *exit = plainExit(count.lastTest);
    copier_.start(loop);
    leaving_.clear();
    for (uint32_t trip = 1; trip <= count.headerRuns; ++trip) {
      carryOver(loop, trip == 1 ? loop.before() : latch);
      const bool isLast = trip == count.headerRuns;
      const If *skipped = exit && (isLast || count.isAlwaysDecided) ? count.lastTest : nullptr;
      cloner_.cloneRegion(loop.header(), skipped ? skipped->before() : latch, function_, copies);
      if (skipped && !isLast)
        cloner_.cloneRegion(skipped->after(), latch, function_, copies);
      for (const Block *from : exits_.breaks())
        if (!skipped || (isLast ? exits_.position(from) < exits_.position(exit) : from != exit))
          noteLeaving(loop, from, cloner_.copyOf(from));
    }
    // With no plain exit, nothing comes to the end of the last trip.
    noteLeaving(loop, exit, copies.lastBlock());
  }

  /// The header's phis all take their values at once.
  void carryOver(const Loop &loop, const Block *from) {
    carried_.clear();
    for (const PhiInstr *phi : phisOf(loop.header()))
      carried_.push(cloner_.copyOf(editor_.incoming(*phi, from)));
    Instr **value = carried_.begin();
    for (const PhiInstr *phi : phisOf(loop.header()))
      cloner_.map(phi, *value++);
  }

  void noteLeaving(const Loop &loop, const Block *original, Block *copy) {
    for (const PhiInstr *phi : phisOf(loop.after()))
      leaving_.push({copy, cloner_.copyOf(editor_.incoming(*phi, original))});
  }

  void rebuildExitPhis(const Loop &loop) {
    const auto phis = phisOf(loop.after());
    const auto numPhis = static_cast<size_t>(std::distance(phis.begin(), phis.end()));
    size_t column = 0;
    for (PhiInstr *phi : phis) {
      const size_t numExits = leaving_.size() / numPhis;
      Instr *merged = leaving_[column].value;
      if (numExits > 1) {
        PhiInstr *wider = editor_.at(Cursor::before(phi), phi->wordOffset())
                              .phi(numExits, phi->bitSize(), phi->numComponents());
        wider->setFlags(phi->flags());
        for (unsigned i = 0; i < numExits; ++i) {
          auto [from, value] = leaving_[i * numPhis + column];
          wider->setIncoming(i, from, value);
        }
        merged = wider;
      }
      replaceInstr(phi, merged);
      ++column;
    }
  }

  void eraseBody(const Loop &loop) {
    for (Block *block : exits_.blocks()) {
      for (Instr *instr : block->instrs())
        instr->erase();
      if (auto *branch = dyn_cast<If>(block->next()))
        branch->conditionUse().set(nullptr);
    }
    for (CfNode *node : loop.body())
      loop.body().remove(node);
  }

  /// Merges the blocks that stand side by side between two of a list. Backwards, each moves once.
  static void mergeRun(const Block *first, Block *last) {
    for (Block *block = last; block != first;) {
      auto *head = dyn_cast<Block>(block->prev());
      if (!head) {
        block = cast<Construct>(block->prev())->before();
        continue;
      }
      mergeBlocks(head, block);
      if (head == first)
        break;
    }
  }

  FlowEditor &editor_;
  Function &function_;
  TripCounter counter_;
  JumpRemover remover_;
  LoopExits exits_;
  TripCopier copier_;
  BodyCloner &cloner_;
  ArenaVector<Instr *> carried_;
  ArenaVector<Leaving> leaving_; ///< A row for each exit, a column for each phi.
  uint64_t room_ = 0;
  bool freedLocal_ = false;
};

} // namespace

bool unrollLoops(Shader &shader) {
  bool freedLocal = false;
  bool unrolled = FlowEditor::runOnLoops(shader, [&](FlowEditor &editor) {
    std::optional<Unroller> unroller;
    bool progress = false;
    for (FlowEditor::Nested at : llvm::reverse(editor.constructs()))
      if (isa<Loop>(at.node) && at.depth < editor.maxDepth())
        progress |= (unroller ? *unroller : unroller.emplace(editor)).visit(at);
    freedLocal |= unroller && unroller->freedLocal();
    return progress;
  });
  // Left to `simplify`, this would cost it a second round.
  if (freedLocal)
    lowerVarsToSsa(shader);
  return unrolled;
}

} // namespace spirnir
