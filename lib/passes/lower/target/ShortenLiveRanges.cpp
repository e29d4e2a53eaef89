// Two ways to need fewer registers at once.
//
// rematerialize: what costs nothing to make again gets a copy in each block that uses it.
//
// sink: what depends on its sources alone moves down to just before its first use, into ifs but
// never into or out of a loop. That keeps its sources alive for longer, so an instruction moves
// only if they take no more room than its result.
#include "analysis/Cfg.h"
#include "ir/OpTraits.h"
#include "passes/lower/Rewrite.h"
#include "passes/lower/target/TargetPasses.h"

#include <algorithm>

namespace spirnir {
namespace {

/// How long a chain is copied, and how far up the dominator tree a place is looked for.
constexpr unsigned kMaxCopiedDepth = 4, kMaxClimb = 64;

bool isMovable(const IntrinsicInstr &instr, Stage stage) {
  return isPure(instr.op(), stage) && !info(instr.op()).convergent &&
         !instr.access().has(Access::Volatile) && instr.op() != Intrinsic::load_param;
}

class Rematerializer {
public:
  Rematerializer(Function &function, Arena &scratch)
      : function_(function), builder_(function),
        notes_(scratch.filled<Note>(function.numInstrIndices())), originals_(scratch) {}

  bool run() {
    for (Block *block : function_.blocks())
      for (Instr *instr : block->instrs()) {
        if (isa<PhiInstr>(instr))
          continue;
        notes_[instr->index()].depth = depthOf(*instr);
        if (notes_[instr->index()].depth) {
          notes_[instr->index()].isInOneBlock =
              std::ranges::all_of(instr->srcs(), [&](const Use &use) {
                return use.value()->block() == block && notes_[use.value()->index()].isInOneBlock;
              });
          originals_.push(instr);
          continue;
        }
        builder_.setCursorBefore(instr);
        for (Use &use : instr->srcs())
          use.set(valueHere(use.value(), true));
      }
    for (Block *block : function_.blocks())
      for (Instr *instr = block->instrs().front(); instr && isa<PhiInstr>(instr);
           instr = instr->next())
        for (Use &use : instr->srcs()) {
          builder_.setCursor(beforeLeaving(blockOfUse(use)));
          use.set(valueHere(use.value(), false));
        }
    while (progress_ && !originals_.empty())
      if (Instr *instr = originals_.pop(); !instr->hasUses())
        instr->erase();
    return progress_;
  }

private:
  struct Note {
    unsigned depth = 0;        ///< Of the chain that makes it; 0 if it is not free.
    bool isInOneBlock = false; ///< That chain is.
    Instr *copy = nullptr;
  };

  unsigned depthOf(const Instr &instr) const {
    const auto *intrinsic = dyn_cast<IntrinsicInstr>(&instr);
    bool isFree = intrinsic ? isMovable(*intrinsic, function_.shader().stage()) &&
                                  !traits(intrinsic->op()).uses.has(MemoryUse::Read)
                            : isa<LoadConstInstr>(&instr) || isa<UndefInstr>(&instr) ||
                                  isa<DerefInstr>(&instr);
    unsigned deepest = 0;
    for (const Use &use : instr.srcs()) {
      unsigned depth = notes_[use.value()->index()].depth;
      isFree &= depth != 0 && depth < kMaxCopiedDepth;
      deepest = std::max(deepest, depth);
    }
    return isFree ? deepest + 1 : 0;
  }

  /// Calls itself at most kMaxCopiedDepth deep.
  Instr *valueHere(Instr *value, bool reuses) {
    Note &note = notes_[value->index()];
    const Block *here = builder_.cursor().block;
    if (note.depth == 0 || (value->block() == here && note.isInOneBlock))
      return value;
    if (reuses && note.copy && note.copy->block() == here)
      return note.copy;
    llvm::SmallVector<Instr *, 4> srcs;
    for (const Use &use : value->srcs())
      srcs.push_back(valueHere(use.value(), reuses));
    progress_ = true;
    note.copy = copy(*value, srcs);
    note.copy->setFlags(value->flags());
    return note.copy;
  }

  Instr *copy(const Instr &value, llvm::SmallVector<Instr *, 4> srcs) {
    if (const auto *constant = dyn_cast<LoadConstInstr>(&value))
      return builder_.constant(value.bitSize(), constant->values());
    if (const auto *intrinsic = dyn_cast<IntrinsicInstr>(&value)) {
      IntrinsicInstr *again =
          builder_.intrinsic(intrinsic->op(), srcs, {}, value.bitSize(), value.numComponents());
      inherit(again, intrinsic);
      return again;
    }
    srcs.resize(2);
    const auto *deref = dyn_cast<DerefInstr>(&value);
    return deref ? static_cast<Instr *>(builder_.derefLike(deref, srcs[0], srcs[1]))
                 : builder_.undef(value.bitSize(), value.numComponents());
  }

  Function &function_;
  Builder builder_;
  std::span<Note> notes_;
  ArenaVector<Instr *> originals_;
  bool progress_ = false;
};

class Sinker {
public:
  Sinker(Function &function, Arena &scratch)
      : function_(function), cfg_(function, scratch), dominance_(cfg_, scratch),
        anchors_(scratch.uninitialized<uint32_t>(function.numInstrIndices())), instrs_(scratch),
        fronts_(scratch), ends_(scratch.uninitialized<uint32_t>(function.numBlockIndices())) {}

  bool run() {
    for (Block *block : cfg_.blocks()) {
      for (Instr *instr : block->instrs()) {
        anchors_[instr->index()] = static_cast<uint32_t>(fronts_.size());
        fronts_.push(instr);
        if (cfg_.isReachable(block) && isWorthSinking(*instr))
          instrs_.push(instr);
      }
      if (!block->jump())
        fronts_.push(nullptr);
      ends_[block->index()] = static_cast<uint32_t>(fronts_.size() - 1);
    }
    bool progress = false;
    while (!instrs_.empty())
      progress |= sink(instrs_.pop());
    return progress;
  }

private:
  bool isWorthSinking(const Instr &instr) const {
    const auto *intrinsic = dyn_cast<IntrinsicInstr>(&instr);
    if (isa<PhiInstr>(&instr) || isa<TexInstr>(&instr) || isa<CallInstr>(&instr) ||
        !instr.hasUses() || (intrinsic && !isMovable(*intrinsic, function_.shader().stage())))
      return false;
    // A comparison belongs next to its use on any hardware, and a copy is soon coalesced.
    if ((isa<AluInstr>(&instr) && instr.bitSize() == 1) || has(&instr, AluTrait::Copy))
      return true;
    unsigned bits = 0;
    for (const Use &use : instr.srcs())
      if (const Instr *src = use.value();
          std::ranges::any_of(src->srcs(), isVariable) || isa<PhiInstr>(src))
        bits += src->bitSize() * src->numComponents();
    return bits <= instr.bitSize() * instr.numComponents();
  }

  static bool isVariable(const Use &use) { return !isa<LoadConstInstr>(use.value()); }

  static Block *blockThatNeeds(const Use &use) {
    Block *block = blockOfUse(use);
    return dyn_cast<PhiInstr>(use.user()) ? beforeLeaving(block).block : block;
  }

  /// The last that dominates every use, in the same loop.
  Block *chooseBlock(const Instr &instr) const {
    Block *block = nullptr;
    for (const Use *use : instr.uses())
      if (Block *needs = blockThatNeeds(*use);
          !block || cfg_.position(needs) < cfg_.position(block))
        block = needs;
    unsigned steps = 0;
    auto climb = [&] {
      block = ++steps < kMaxClimb && cfg_.isReachable(block) ? dominance_.immediateDominator(block)
                                                             : instr.block();
    };
    for (const Use *use : instr.uses())
      while (block != instr.block() && !dominance_.dominates(block, blockThatNeeds(*use)))
        climb();
    while (block != instr.block() &&
           (cfg_.loop(block) != cfg_.loop(instr.block()) || !cfg_.isReachable(block)))
      climb();
    // The climb from after a loop may end at the break of its continue construct.
    return beforeLeaving(block).block;
  }

  bool sink(Instr *instr) {
    Block *block = chooseBlock(*instr);
    uint32_t anchor = ends_[block->index()];
    for (const Use *use : instr->uses())
      if (const Instr *user = use->user(); user && user->block() == block && !isa<PhiInstr>(user))
        anchor = std::min(anchor, anchors_[user->index()]);
    // Nothing comes between a halt and the intrinsic that it belongs to.
    if (anchor == ends_[block->index()] && endsIn(block, JumpKind::Halt))
      return false;
    Instr *&front = fronts_[anchor];
    bool moves = instr->block() != block || instr->next() != front;
    if (moves)
      instr->moveTo(block, front);
    front = instr;
    anchors_[instr->index()] = anchor;
    return moves;
  }

  Function &function_;
  Cfg cfg_;
  Dominance dominance_;
  /// An anchor is an instruction that has not moved, or a block's end; they are numbered in program
  /// order. What sinks goes before all that has already gathered in front of its anchor.
  std::span<uint32_t> anchors_;
  ArenaVector<Instr *> instrs_;
  ArenaVector<Instr *> fronts_; ///< By anchor.
  std::span<uint32_t> ends_;    ///< By block.
};

} // namespace

bool rematerialize(Shader &shader, const Target &target) {
  return target.options().rematerialize && lowerFunctions(shader, [&](Function &function) {
           Scratch<> scratch(shader.limits().memoryBytes);
           return Rematerializer(function, scratch).run();
         });
}

bool sinkInstrs(Shader &shader, const Target &target) {
  return target.options().sink && runOnFunctions(shader, [&](Function &function) {
           Scratch<> scratch(shader.limits().memoryBytes);
           return Sinker(function, scratch).run();
         });
}

} // namespace spirnir
