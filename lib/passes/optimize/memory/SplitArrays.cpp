// split_array_vars: a local that has to stay in memory is cut down to what its dynamic indices
// need. Members, and levels of array that only constants index, become variables of their own. What
// is left are arrays of vectors, which lose the components that nothing reads and the elements that
// no index can reach. One that nothing reads goes.
#include "analysis/Components.h"
#include "analysis/memory/VariableAccesses.h"
#include "analysis/values/ValueFacts.h"
#include "edit/Edit.h"
#include "passes/clean/CleanPasses.h"
#include "passes/optimize/memory/MemoryPasses.h"
#include "support/Failure.h"
#include "support/SparseArray.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <bit>
#include <string>

namespace spirnir {
namespace {

/// A place in the variable's type. All the elements of an array have one.
struct Level {
  SparseArray<Level> parts;
  bool dynamic = false;
  uint32_t length = 0; ///< One more than the largest index.
};

/// What the constant steps of some accesses lead to. One with no parts becomes a variable.
struct Piece {
  SparseArray<Piece> parts;
  uint32_t read = 0; ///< A mask of components.
  Variable *variable = nullptr;
};

class ArraySplitter {
public:
  ArraySplitter(Function &function, const Variable &variable,
                std::span<const VariableAccesses::Entry> accesses, ValueFacts &facts,
                Arena &scratch)
      : function_(function), variable_(variable), accesses_(accesses), facts_(facts),
        scratch_(scratch), builder_(function) {}

  bool run() {
    for (auto [access, function] : accesses_)
      noteLevels(*access);
    for (auto [access, function] : accesses_)
      if (isComponent(*access->deref()))
        pieceOf(*access).read = allOf(access->deref()->parent()->type());
      else if (access->hasResult())
        pieceOf(*access).read |= componentsRead(*access);
    if (std::ranges::none_of(accesses_, [&](auto entry) { return gains(*entry.instr); }))
      return false;
    for (auto [access, function] : accesses_)
      rebuild(*access);
    return true;
  }

private:
  static uint32_t allOf(const Type *vector) { return (1U << vector->numComponents()) - 1; }

  /// Calls `visit(step, level)` for each step down to the vector.
  template <class Visit> void walk(const IntrinsicInstr &access, Visit visit) {
    Level *level = &levels_;
    for (DerefInstr *step : pathTo(access.deref())) {
      if (isComponent(*step))
        return;
      visit(*step, *level);
      level =
          &level->parts.at(step->derefKind() == DerefKind::Struct ? step->member() : 0, scratch_);
    }
  }

  /// An index is signed, and one outside the array is undefined behaviour.
  uint32_t largestIndex(const DerefInstr &step) {
    if (std::optional<uint32_t> known = knownChild(step))
      return *known;
    int64_t last = step.parent()->type()->length() - 1;
    return static_cast<uint32_t>(
        std::clamp<int64_t>(facts_.integer(step.arrayIndex()).smax, 0, last));
  }

  void noteLevels(const IntrinsicInstr &access) {
    walk(access, [&](const DerefInstr &step, Level &level) {
      level.dynamic |= !knownChild(step);
      level.length = std::max(level.length, largestIndex(step) + 1);
    });
  }

  Piece &pieceOf(const IntrinsicInstr &access) {
    Piece *piece = &pieces_;
    walk(access, [&](const DerefInstr &step, const Level &level) {
      if (!level.dynamic)
        piece = &piece->parts.at(*knownChild(step), scratch_);
    });
    return *piece;
  }

  static const Type *vectorOf(const IntrinsicInstr &access) {
    const DerefInstr *deref = access.deref();
    return (isComponent(*deref) ? deref->parent() : deref)->type();
  }

  bool gains(const IntrinsicInstr &access) {
    bool smaller = pieceOf(access).read != allOf(vectorOf(access));
    walk(access, [&](const DerefInstr &step, const Level &level) {
      smaller |= !level.dynamic || level.length < step.parent()->type()->length();
    });
    return smaller;
  }

  Variable *declare(const IntrinsicInstr &access, uint32_t read) {
    constexpr size_t kMaxName = 64;
    std::string name(variable_.name().substr(0, kMaxName));
    bool relaxed = variable_.relaxedPrecision();
    llvm::SmallVector<uint32_t, 4> lengths;
    walk(access, [&](const DerefInstr &step, const Level &level) {
      if (level.dynamic)
        return lengths.push_back(level.length);
      if (step.derefKind() == DerefKind::Struct)
        relaxed |= step.parent()->type()->members()[step.member()].relaxedPrecision;
      if (!name.empty() && name.size() < kMaxName)
        name += concat("_", *knownChild(step));
    });
    const Type *type = vectorOf(access);
    if (type->is(TypeKind::Vector))
      type = Type::get(type->scalarKind(), type->bitSize(), std::popcount(read));
    for (uint32_t length : llvm::reverse(lengths))
      type = function_.shader().types().array(type, length);
    Variable *variable = function_.shader().createLocal(function_, type, name);
    variable->setRelaxedPrecision(relaxed);
    return variable;
  }

  void rebuild(IntrinsicInstr &access) {
    Piece &piece = pieceOf(access);
    builder_.setCursorBefore(&access);
    bool component = isComponent(*access.deref());
    uint32_t kept =
        access.hasResult() || component ? piece.read : piece.read & access.attr(Attr::WriteMask);
    if (kept == 0) {
      if (access.hasUses())
        access.replaceAllUsesWith(builder_.undef(access.bitSize(), access.numComponents()));
      return access.erase();
    }
    if (!piece.variable)
      piece.variable = declare(access, piece.read);
    DerefInstr *deref = builder_.derefVar(piece.variable);
    walk(access, [&](const DerefInstr &step, const Level &level) {
      if (level.dynamic)
        deref = builder_.derefArray(deref, step.arrayIndex());
    });
    if (component)
      deref = builder_.derefArray(deref, access.deref()->arrayIndex());
    if (component || piece.read == allOf(vectorOf(access))) {
      access.use(0).set(deref);
      access.setAttr(Attr::Align, 0);
    } else {
      narrow(access, deref, piece.read);
    }
  }

  /// Replaces the access with one of the given components alone.
  void narrow(IntrinsicInstr &access, DerefInstr *deref, uint32_t read) {
    Swizzle toNarrow = Swizzle::splat(0), toWide;
    unsigned count = 0;
    uint32_t mask = 0;
    for (unsigned i = 0; read >> i; ++i)
      if (read >> i & 1) {
        toNarrow.set(i, count);
        toWide.set(count, i);
        mask |= (access.attr(Attr::WriteMask) >> i & 1) << count++;
      }
    if (access.hasResult()) {
      Instr *load = builder_.load(deref, access.access());
      load->setFlags(access.flags());
      return replaceInstr(&access, builder_.materialize({load, toNarrow, access.numComponents()}));
    }
    builder_.store(deref, builder_.materialize({access.src(1), toWide, count}), mask,
                   access.access());
    access.erase();
  }

  Function &function_;
  const Variable &variable_;
  std::span<const VariableAccesses::Entry> accesses_;
  ValueFacts &facts_;
  Arena &scratch_;
  Builder builder_;
  Level levels_;
  Piece pieces_;
};

} // namespace

bool splitArrayVars(Shader &shader, LocalAccesses &locals) {
  if (!hasLocals(shader))
    return false;
  Scratch<> scratch(shader.limits().memoryBytes);
  VariableAccesses &accesses = locals.get();
  bool progress = runOnFunctions(shader, [&](Function &function) {
    ValueFacts facts(function, scratch);
    bool changed = false;
    for (Variable *local : function.locals())
      if (!accesses.escapes(local) && !accesses.hasVolatileAccess(local) && !local->initializer() &&
          local->type()->isAggregate() && local->type()->isPlainData() &&
          ArraySplitter(function, *local, accesses.of(local), facts, scratch).run()) {
        accesses.eraseUnusedDerefs(local);
        function.locals().remove(local);
        changed = true;
      }
    return changed;
  });
  if (progress)
    checkInstructionLimit(shader);
  return progress;
}

} // namespace spirnir
