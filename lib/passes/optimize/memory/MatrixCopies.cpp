// forward_matrix_copies: cooperative matrices are not SSA values, so each load and store of one is
// a copy between variables. What reads a copy reads the original instead while that is unchanged,
// and a copy that nothing reads any more goes. What is made only to be copied is made in place.
//
// No op is left writing a variable that it also reads, unless it did before.
#include "analysis/Cfg.h"
#include "analysis/memory/VariableAccesses.h"
#include "ir/OpTraits.h"
#include "passes/clean/CleanPasses.h"
#include "passes/optimize/memory/MemoryPasses.h"

#include <algorithm>
#include <optional>

namespace spirnir {
namespace {

bool holdsMatrices(const Variable *local) {
  return local->type()->withoutArrays()->is(TypeKind::CooperativeMatrix);
}

/// What is known of a local. Times count the instructions in program order.
struct MatrixHistory {
  uint32_t numReads = 0, numWrites = 0;
  uint32_t lastWrite = 0, lastUse = 0;
  IntrinsicInstr *writer = nullptr; ///< The latest.
};

class MatrixCopyForwarder {
public:
  MatrixCopyForwarder(Function &function, const VariableAccesses &accesses,
                      std::span<MatrixHistory> histories, Arena &scratch)
      : function_(function), accesses_(accesses), histories_(histories), scratch_(scratch),
        times_(scratch.uninitialized<uint32_t>(function.numInstrIndices())), users_(scratch) {}

  bool run() {
    survey();
    replay([&](IntrinsicInstr &instr) { readOriginals(instr); });
    for (size_t i = users_.size(); i-- > 0;)
      if (IntrinsicInstr &copy = *users_[i];
          isCopy(copy) && historyOf(copy.src(0))->numReads == 0) {
        --historyOf(copy.src(1))->numReads;
        erase(copy);
      }
    replay([&](IntrinsicInstr &instr) { makeInPlace(instr); });
    return progress_;
  }

private:
  /// Null unless it is a deref of a local of matrices that only intrinsics use.
  MatrixHistory *historyOf(const Instr *pointer) const {
    const auto *deref = dyn_cast<DerefInstr>(pointer);
    const Variable *local =
        deref && deref->mode() == Mode::FunctionTemp ? deref->rootVariable() : nullptr;
    return local && holdsMatrices(local) && !accesses_.escapes(local) && !local->initializer()
               ? &histories_[local->index()]
               : nullptr;
  }
  static bool isWhole(const Instr *pointer) {
    return cast<DerefInstr>(pointer)->derefKind() == DerefKind::Var;
  }

  bool isCopy(const IntrinsicInstr &instr) const {
    return instr.block() && instr.op() == Intrinsic::copy_deref &&
           instr.deref(0)->type() == instr.deref(1)->type() &&
           !(instr.access() | instr.flagsAttr<Access>(Attr::SrcAccess)).has(Access::Volatile) &&
           historyOf(instr.src(0)) && historyOf(instr.src(1));
  }

  /// Calls `visit(use, history, uses)`.
  template <class Visit> void forEachMatrix(const IntrinsicInstr &instr, Visit visit) const {
    for (Use &use : instr.srcs())
      if (MatrixHistory *history = historyOf(use.value()))
        visit(use, *history, usesOf(instr.op(), use.position()));
  }

  void survey() {
    uint32_t time = 0;
    for (const Block *block : function_.blocks())
      for (Instr *instr : block->instrs()) {
        times_[instr->index()] = ++time;
        auto *intrinsic = dyn_cast<IntrinsicInstr>(instr);
        if (!intrinsic)
          continue;
        forEachMatrix(*intrinsic, [&](Use &, MatrixHistory &history, Flags<MemoryUse> uses) {
          history.numReads += uses.has(MemoryUse::Read);
          history.numWrites += uses.has(MemoryUse::Write);
          if (users_.empty() || users_.back() != intrinsic)
            users_.push(intrinsic);
        });
      }
  }

  /// Shows each user the histories as they are just before it.
  template <class Visit> void replay(Visit visit) {
    for (const Variable *local : function_.locals()) {
      MatrixHistory &history = histories_[local->index()];
      history = {history.numReads, history.numWrites};
    }
    for (IntrinsicInstr *instr : users_) {
      if (instr->block())
        visit(*instr);
      if (instr->block())
        forEachMatrix(*instr, [&](Use &, MatrixHistory &history, Flags<MemoryUse> uses) {
          history.lastUse = times_[instr->index()];
          if (uses.has(MemoryUse::Write)) {
            history.lastWrite = history.lastUse;
            history.writer = instr;
          }
        });
    }
  }

  bool dominates(const Instr *above, const Instr *below) {
    if (!dominance_)
      dominance_.emplace(cfg_.emplace(function_, scratch_), scratch_);
    return dominance_->dominates(above->block(), below->block());
  }

  // Across blocks, both must be like SSA values: written once, before all that reads them.
  bool isStillEqual(const MatrixHistory &copy, const MatrixHistory &original, const Instr *reader) {
    if (original.lastWrite >= copy.lastWrite)
      return false;
    return copy.writer->block() == reader->block() ||
           (copy.numWrites == 1 && original.numWrites == 1 && original.writer &&
            dominates(original.writer, copy.writer) && dominates(copy.writer, reader));
  }

  void readOriginals(IntrinsicInstr &instr) {
    forEachMatrix(instr, [&](Use &use, MatrixHistory &copy, Flags<MemoryUse> uses) {
      if (uses != MemoryUse::Read || !isWhole(use.value()) || !copy.writer ||
          !isCopy(*copy.writer) || !isWhole(copy.writer->src(0)))
        return;
      MatrixHistory &original = *historyOf(copy.writer->src(1));
      bool overwrites = false;
      forEachMatrix(instr, [&](Use &, const MatrixHistory &other, Flags<MemoryUse> otherUses) {
        overwrites |= &other == &original && otherUses.has(MemoryUse::Write);
      });
      if (overwrites || !isStillEqual(copy, original, &instr))
        return;
      use.set(copy.writer->src(1));
      --copy.numReads;
      ++original.numReads;
      progress_ = true;
    });
  }

  void makeInPlace(IntrinsicInstr &copy) {
    if (!isCopy(copy) || !isWhole(copy.src(1)))
      return;
    MatrixHistory &to = *historyOf(copy.src(0)), &from = *historyOf(copy.src(1));
    IntrinsicInstr *maker = from.writer;
    if (from.numReads != 1 || from.numWrites != 1 || !maker || maker->block() != copy.block() ||
        historyOf(maker->src(0)) != &from || !isWhole(maker->src(0)) ||
        std::max(to.lastUse, times_[copy.src(0)->index()]) >= from.lastWrite)
      return;
    maker->use(0).set(copy.src(0));
    to.lastUse = to.lastWrite = from.lastWrite;
    to.writer = maker;
    erase(copy);
  }

  void erase(IntrinsicInstr &copy) {
    copy.erase();
    progress_ = true;
  }

  Function &function_;
  const VariableAccesses &accesses_;
  std::span<MatrixHistory> histories_; ///< By variable.
  Arena &scratch_;
  std::span<uint32_t> times_; ///< By instruction.
  ArenaVector<IntrinsicInstr *> users_;
  std::optional<Cfg> cfg_;
  std::optional<Dominance> dominance_;
  bool progress_ = false;
};

} // namespace

bool forwardMatrixCopies(Shader &shader) {
  if (std::ranges::none_of(shader.functions(), [](const Function *function) {
        return std::ranges::any_of(function->locals(), holdsMatrices);
      }))
    return false;
  Scratch<> scratch(shader.limits().memoryBytes);
  VariableAccesses accesses(shader, Mode::FunctionTemp, scratch, [](Intrinsic) { return true; });
  std::span<MatrixHistory> histories = scratch.filled<MatrixHistory>(shader.numVariables());
  return runOnFunctions(shader, [&](Function &function) {
    return MatrixCopyForwarder(function, accesses, histories, scratch).run();
  });
}

} // namespace spirnir
