// forward_array_copies: a local array that is only a copy of memory that never changes goes, and
// its loads read the original. Front ends make such a copy whenever an array from a uniform buffer
// or an input is passed or indexed as a value.
//
// By now a copy is a load and a store for each element. The paths of those loads must be alike, but
// for one step for each level of the local, whose index is that of the element.
#include "analysis/Cfg.h"
#include "analysis/Components.h"
#include "edit/Edit.h"
#include "ir/Descriptors.h"
#include "ir/Modes.h"
#include "passes/clean/CleanPasses.h"
#include "passes/optimize/memory/FilledArray.h"
#include "passes/optimize/memory/MemoryPasses.h"

#include <algorithm>
#include <optional>

namespace spirnir {
namespace {

bool neverChanges(const IntrinsicInstr &load) {
  constexpr Flags<Access> kUnchanging = Access::NonWritable | Access::Restrict;
  Mode mode = load.deref()->mode();
  return !load.access().has(Access::Volatile | Access::Coherent | Access::MakeVisible) &&
         ((isReadOnly(mode) && mode != Mode::SystemValue) ||
          (load.access() & kUnchanging) == kUnchanging);
}

/// What one element of the local gets.
struct Original {
  IntrinsicInstr *load = nullptr;
  Swizzle swizzle;

  static Original of(const IntrinsicInstr &store) {
    Instr *value = store.src(1);
    Original original{dyn_cast<IntrinsicInstr>(originOf(value).value), {}};
    if (!original.load || original.load->op() != Intrinsic::load_deref ||
        !neverChanges(*original.load) ||
        store.attr(Attr::WriteMask) != (1U << value->numComponents()) - 1)
      return {};
    for (unsigned i = 0; i < value->numComponents(); ++i) {
      AluSrc component = originOf(channel(value, i));
      if (component.value != original.load)
        return {};
      original.swizzle.set(i, component.swizzle[0]);
    }
    return original;
  }
};

bool sameStep(const DerefInstr &a, const DerefInstr &b) {
  if (a.derefKind() != b.derefKind() || a.flags() != b.flags())
    return false;
  return knownChild(a) ? knownChild(a) == knownChild(b)
                       : !knownChild(b) && a.arrayIndex() == b.arrayIndex();
}

bool sameStart(const DerefInstr &a, const DerefInstr &b) {
  return &a == &b || (a.derefKind() == DerefKind::Var && b.derefKind() == DerefKind::Var &&
                      a.variable() == b.variable());
}

class CopiedArray {
public:
  CopiedArray(const FilledArray &array, Arena &scratch)
      : array_(array), originals_(scratch.filled<Original>(array.numElements)) {}

  bool match() {
    if (array_.stores.size() != array_.numElements || array_.numElements < 2)
      return false;
    for (auto [store, element] : array_.stores) {
      Original &original = originals_[element];
      if (original.load || store->block() != array_.stores[0].instr->block())
        return false;
      original = Original::of(*store);
      if (!original.load)
        return false;
    }
    model_ = pathTo(originals_[0].load->deref());
    if (model_.empty() || !findIndexedSteps())
      return false;
    for (uint32_t element = 0; element < array_.numElements; ++element)
      if (!followsModel(element))
        return false;
    return true;
  }

  void redirect(Builder &builder, IntrinsicInstr *load) const {
    builder.setCursorBefore(load);
    DerefPath path = pathTo(load->deref());
    DerefInstr *deref = model_[0]->parent();
    for (size_t i = 0; i < model_.size(); ++i) {
      Instr *index = model_[i]->numSrcs() > 1 ? model_[i]->arrayIndex() : nullptr;
      deref = builder.derefLike(model_[i], deref,
                                levels_[i] == kNone ? index : path[levels_[i]]->arrayIndex());
    }
    const Original &original = originals_[0];
    Instr *value = builder.load(deref, original.load->access());
    value->setFlags(original.load->flags());
    value = builder.materialize({value, original.swizzle, array_.vector->numComponents()});
    if (isComponent(*load->deref()))
      value = builder.extractComponent(value, load->deref()->arrayIndex());
    replaceInstr(load, value);
  }

private:
  /// The next element of each level shows which step goes with that level.
  bool findIndexedSteps() {
    levels_.assign(model_.size(), kNone);
    uint32_t stride = array_.numElements;
    for (uint32_t level = 0; level < array_.lengths.size(); ++level) {
      stride /= array_.lengths[level];
      if (array_.lengths[level] == 1)
        continue;
      DerefPath next = pathTo(originals_[stride].load->deref());
      auto [step, other] = std::ranges::mismatch(
          model_, next, [](const DerefInstr *a, const DerefInstr *b) { return sameStep(*a, *b); });
      if (step == model_.end() || (*step)->derefKind() != DerefKind::Array ||
          selectsBuffer(**step) || isComponent(**step) || levels_[step - model_.begin()] != kNone)
        return false;
      levels_[step - model_.begin()] = level;
    }
    return true;
  }

  bool followsModel(uint32_t element) const {
    llvm::SmallVector<uint32_t, 4> indices(array_.lengths.size());
    for (size_t level = indices.size(), rest = element; level-- > 0; rest /= array_.lengths[level])
      indices[level] = rest % array_.lengths[level];
    const Original &original = originals_[element], &first = originals_[0];
    DerefPath path = pathTo(original.load->deref());
    if (path.size() != model_.size() || !sameStart(*path[0]->parent(), *model_[0]->parent()) ||
        !original.swizzle.matches(first.swizzle, array_.vector->numComponents()) ||
        original.load->access() != first.load->access() ||
        original.load->flags() != first.load->flags())
      return false;
    for (size_t i = 0; i < path.size(); ++i)
      if (levels_[i] == kNone ? !sameStep(*path[i], *model_[i])
                              : !isElement(*path[i], indices[levels_[i]]))
        return false;
    return true;
  }

  static bool isElement(const DerefInstr &step, uint32_t index) {
    return step.derefKind() == DerefKind::Array && constantOf(step.arrayIndex()) == index;
  }

  const FilledArray &array_;
  std::span<Original> originals_;         ///< By element.
  DerefPath model_;                       ///< The path of the first element's load.
  llvm::SmallVector<uint32_t, 6> levels_; ///< For each of its steps, the local's level or kNone.
};

bool forwardCopies(Function &function, VariableAccesses &accesses, Arena &scratch) {
  std::optional<Cfg> cfg;
  std::optional<Dominance> dominance;
  Builder builder(function);
  bool progress = false;
  for (Variable *local : function.locals()) {
    std::optional<FilledArray> array = FilledArray::of(local, accesses, 1, scratch);
    if (!array)
      continue;
    CopiedArray copy(*array, scratch);
    if (!copy.match())
      continue;
    // The copy comes before every load, and so do the indices that it was made with.
    if (!dominance)
      dominance.emplace(cfg.emplace(function, scratch), scratch);
    std::span<const VariableAccesses::Entry> loads =
        accesses.of(local).subspan(array->stores.size());
    if (!std::ranges::all_of(loads, [&](VariableAccesses::Entry load) {
          return load.instr->hasResult() &&
                 dominance->dominates(array->stores[0].instr->block(), load.instr->block());
        }))
      continue;
    for (auto [load, owner] : loads)
      copy.redirect(builder, load);
    for (auto [store, element] : array->stores)
      store->erase();
    accesses.eraseUnusedDerefs(local);
    function.locals().remove(local);
    progress = true;
  }
  return progress;
}

} // namespace

bool forwardArrayCopies(Shader &shader, LocalAccesses &locals) {
  if (!hasLocals(shader))
    return false;
  Scratch<> scratch(shader.limits().memoryBytes);
  VariableAccesses &accesses = locals.get();
  bool progress = runOnFunctions(
      shader, [&](Function &function) { return forwardCopies(function, accesses, scratch); });
  if (progress)
    checkInstructionLimit(shader);
  return progress;
}

} // namespace spirnir
