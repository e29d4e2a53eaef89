// Each vector of a local variable becomes SSA values, unless it is pinned to memory: by a dynamic
// index above it, a volatile access, an initializer, or a use of its variable other than a load or
// store. One walk finds the parts and lists their accesses, and the rest works on that list.
#include "edit/Edit.h"
#include "edit/SsaBuilder.h"
#include "passes/clean/CleanPasses.h"

namespace spirnir {
namespace {

/// A variable, or a member, element or column that constant indices reach.
struct Part {
  Part *parent = nullptr;
  Part *root = nullptr;
  SparseArray<Part *> children;
  const Type *type = nullptr;
  SsaBuilder::Slot slot;
  bool pinned = false;
  bool stillNamed = false; ///< Of a root: a deref of it is left.

  bool isPromoted() const {
    const Part *part = this;
    while (part && !part->pinned)
      part = part->parent;
    return !part;
  }
};

bool isLoadOrStore(const Instr *instr) {
  const auto *intrinsic = dyn_cast<IntrinsicInstr>(instr);
  return intrinsic &&
         (intrinsic->op() == Intrinsic::load_deref || intrinsic->op() == Intrinsic::store_deref);
}

bool isStep(const Instr *instr) {
  const auto *deref = dyn_cast<DerefInstr>(instr);
  return deref &&
         (deref->derefKind() == DerefKind::Array || deref->derefKind() == DerefKind::Struct);
}

bool escapes(const DerefInstr *deref) {
  for (const Use *use = deref->firstUse(); use; use = use->next())
    if (use->position() != 0 || !(isLoadOrStore(use->user()) || isStep(use->user())))
      return true;
  return false;
}

/// The index, where the deref is of one component of a vector.
Instr *componentIndex(const DerefInstr *deref) {
  bool isComponent =
      deref->derefKind() == DerefKind::Array && deref->parent()->type()->is(TypeKind::Vector);
  return isComponent ? deref->arrayIndex() : nullptr;
}

class Promoter {
public:
  Promoter(Function &function, std::span<Part *> roots, Arena &scratch)
      : function_(function), scratch_(scratch), builder_(function), ssa_(function, scratch),
        roots_(roots), parts_(scratch.uninitialized<Part *>(function.numInstrIndices())),
        derefs_(scratch), accesses_(scratch) {}

  bool run() {
    survey();
    for (MemoryAccess &access : accesses_) {
      if (!access.part->isPromoted())
        access.instr = nullptr;
      else if (access.instr->hasResult())
        promoteLoad(access);
      else
        widenStore(access);
    }
    ssa_.finish();
    return eraseLeftovers();
  }

private:
  struct MemoryAccess {
    IntrinsicInstr *instr;
    Part *part;
    Instr *earlierStore; ///< The nearest in the same block, if any.
  };

  void survey() {
    for (const Block *block : function_.blocks())
      for (Instr *instr = block->instrs().front(); instr; instr = instr->next()) {
        if (auto *deref = dyn_cast<DerefInstr>(instr)) {
          if (deref->mode() == Mode::FunctionTemp)
            noteDeref(deref);
        } else if (isLoadOrStore(instr)) {
          if (cast<IntrinsicInstr>(instr)->deref()->mode() == Mode::FunctionTemp)
            noteAccess(cast<IntrinsicInstr>(instr));
        }
      }
  }

  void noteDeref(DerefInstr *deref) {
    Part *part = parts_[deref->index()] = findPart(deref);
    if (!part)
      return;
    derefs_.push(deref);
    if (escapes(deref))
      part->root->pinned = true;
  }

  /// Null below a cast. A deref below a dynamic index gets the array, which is pinned.
  Part *findPart(const DerefInstr *deref) {
    if (deref->derefKind() == DerefKind::Var)
      return rootOf(*deref->variable());
    Part *parent = isStep(deref) ? parts_[deref->src(0)->index()] : nullptr;
    if (!parent || parent->pinned || parent->type->is(TypeKind::Vector))
      return parent;
    if (deref->derefKind() == DerefKind::Struct)
      return childOf(*parent, deref->member());
    const auto *index = dyn_cast<LoadConstInstr>(deref->arrayIndex());
    if (index && static_cast<uint64_t>(index->signedValue()) < parent->type->length())
      return childOf(*parent, static_cast<uint32_t>(index->value()));
    parent->pinned = true;
    return parent;
  }

  Part *rootOf(const Variable &variable) {
    Part *&root = roots_[variable.index()];
    if (!root) {
      root = scratch_.make<Part>();
      root->root = root;
      root->type = variable.type();
      root->pinned = variable.initializer() != nullptr;
      if (variable.relaxedPrecision())
        root->slot.phiFlags = InstrFlag::RelaxedPrecision;
    }
    return root;
  }

  Part *childOf(Part &parent, uint32_t index) {
    Part *&child = parent.children.at(index, scratch_);
    if (!child) {
      const Type *type = parent.type;
      child = scratch_.make<Part>(Part{.parent = &parent, .root = parent.root});
      child->type = type->child(index);
      child->slot.phiFlags = parent.slot.phiFlags;
      if (type->is(TypeKind::Struct) && type->members()[index].relaxedPrecision)
        child->slot.phiFlags = InstrFlag::RelaxedPrecision;
    }
    return child;
  }

  void noteAccess(IntrinsicInstr *instr) {
    Part *part = parts_[instr->src(0)->index()];
    if (!part)
      return;
    part->pinned |= instr->access().has(Access::Volatile);
    part->slot.setShape(part->type->bitSize(), part->type->numComponents());
    accesses_.push({instr, part, part->slot.lastDefinitionIn(instr->block())});
    if (!instr->hasResult())
      ssa_.define(part->slot, instr->block(), instr);
  }

  Instr *valueBefore(const MemoryAccess &access) {
    return access.earlierStore ? access.earlierStore->src(1)
                               : ssa_.valueAtStart(access.part->slot, access.instr->block());
  }

  void promoteLoad(const MemoryAccess &load) {
    Instr *value = valueBefore(load);
    if (Instr *index = componentIndex(load.instr->deref())) {
      builder_.setCursorBefore(load.instr);
      value = builder_.extractComponent(value, index);
    }
    load.instr->replaceAllUsesWith(value);
  }

  /// Makes the stored value the whole vector, as it is after the store.
  void widenStore(const MemoryAccess &store) {
    Use &value = store.instr->use(1);
    Instr *index = componentIndex(store.instr->deref());
    unsigned count = value.value()->numComponents();
    uint32_t mask = store.instr->attr(Attr::WriteMask);
    if (!index && mask == (1U << count) - 1)
      return;

    Instr *old = valueBefore(store);
    builder_.setCursorBefore(store.instr);
    if (index)
      return value.set(builder_.insertComponent(old, value.value(), index));
    AluSrc components[4];
    for (unsigned i = 0; i < count; ++i)
      components[i] = channel(mask >> i & 1 ? value.value() : old, i);
    value.set(builder_.vec({components, count}));
  }

  bool eraseLeftovers() {
    bool progress = false;
    for (const MemoryAccess &access : accesses_)
      if (access.instr) {
        access.instr->erase();
        progress = true;
      }
    while (!derefs_.empty()) {
      DerefInstr *deref = derefs_.pop();
      if (deref->hasUses()) {
        parts_[deref->index()]->root->stillNamed = true;
      } else {
        deref->erase();
        progress = true;
      }
    }
    for (Variable *local : function_.locals())
      if (const Part *root = roots_[local->index()]; !root || !root->stillNamed) {
        function_.locals().remove(local);
        progress = true;
      }
    return progress;
  }

  Function &function_;
  Arena &scratch_;
  Builder builder_;
  SsaBuilder ssa_;
  std::span<Part *> roots_; ///< By variable.
  std::span<Part *> parts_; ///< By instruction; set only for derefs of mode function_temp.
  ArenaVector<DerefInstr *> derefs_;
  ArenaVector<MemoryAccess> accesses_;
};

} // namespace

bool lowerVarsToSsa(Shader &shader) {
  Scratch<32768> scratch(shader.limits().memoryBytes);
  std::span<Part *> roots;
  return runOnFunctions(shader, [&](Function &function) {
    if (function.locals().empty())
      return false;
    if (roots.empty())
      roots = scratch.filled<Part *>(shader.numVariables());
    return Promoter(function, roots, scratch).run();
  });
}

} // namespace spirnir
