// lower_indirect_derefs: an access with dynamic indices becomes one for each element that it can
// reach. A load selects among them. A store to private memory writes each element its old or its
// new value; a store to an output, which others may be writing too, goes under an if for each.
//
// The vertex of a per-vertex array and the component of a vector stay dynamic.
#include "analysis/memory/VariableAccesses.h"
#include "ir/BuiltIns.h"
#include "passes/lower/LowerPasses.h"
#include "passes/lower/Rewrite.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace spirnir {
namespace {

class IndirectAccess {
public:
  IndirectAccess(IntrinsicInstr *access, const Variable *variable, Stage stage)
      : access_(access), path_(pathTo(access->deref())) {
    for (size_t i = variable->isArrayed(stage); i < path_.size(); ++i)
      if (!knownChild(*path_[i]) && !isComponent(*path_[i])) {
        dynamic_.push_back(i);
        count_ = llvm::SaturatingMultiply<uint64_t>(count_, lengthAt(i));
      }
  }

  bool isIndirect() const { return !dynamic_.empty(); }
  /// The scalar selects that it would take.
  uint64_t cost() const {
    return isIndirect() ? llvm::SaturatingMultiply<uint64_t>(
                              count_, access_->deref()->type()->numComponents())
                        : 0;
  }

  void lower(Builder &builder) {
    builder.setCursorBefore(access_);
    Instr *result = nullptr;
    for (uint64_t element = 0; element < count_; ++element) {
      Instr *chosen = nullptr;
      DerefInstr *deref = derefOf(builder, element, chosen);
      if (access_->hasResult()) {
        Instr *value = repeat(builder, deref);
        result = result ? builder.bcsel(chosen, value, result) : value;
      } else if (deref->mode() == Mode::ShaderOut) {
        If *branch = builder.pushIf(chosen);
        repeat(builder, deref);
        builder.pop(branch);
      } else {
        Instr *value = builder.bcsel(chosen, access_->src(1), builder.load(deref));
        repeat(builder, deref)->use(1).set(value);
      }
    }
    if (result)
      access_->replaceAllUsesWith(result);
    access_->erase();
  }

private:
  uint32_t lengthAt(size_t step) const { return path_[step]->parent()->type()->length(); }

  /// Also builds the condition under which the access means that element.
  DerefInstr *derefOf(Builder &builder, uint64_t element, Instr *&chosen) const {
    DerefInstr *deref = path_[dynamic_[0]]->parent();
    for (size_t i = dynamic_[0]; i < path_.size(); ++i) {
      Instr *index = path_[i]->numSrcs() > 1 ? path_[i]->arrayIndex() : nullptr;
      if (llvm::is_contained(dynamic_, i)) {
        uint64_t position = element % lengthAt(i);
        element /= lengthAt(i);
        Instr *wide = arrayIndexAs(builder, path_[i], std::max(index->bitSize(), 32U));
        index = builder.immInt(position, wide->bitSize());
        Instr *matches = builder.ieq(wide, index);
        chosen = chosen ? builder.iand(chosen, matches) : matches;
      }
      deref = builder.derefLike(path_[i], deref, index);
    }
    return deref;
  }

  IntrinsicInstr *repeat(Builder &builder, DerefInstr *deref) const {
    IntrinsicInstr *copy = cloneIntrinsic(builder, access_);
    copy->use(0).set(deref);
    return copy;
  }

  IntrinsicInstr *access_;
  DerefPath path_;
  llvm::SmallVector<size_t, 4> dynamic_; ///< Positions in the path.
  uint64_t count_ = 1;
};

/// Of 32 bits. A leaf of a struct is taken to be as wide as any can be.
uint64_t wordsIn(const Type *type) {
  const Type *leaf = type->withoutArrays();
  leaf = leaf->is(TypeKind::Matrix) ? leaf->element() : leaf;
  unsigned words = leaf->isValue() ? leaf->numComponents() * (leaf->bitSize() == 64 ? 2 : 1) : 4;
  return uint64_t{type->numLeaves()} * words;
}

} // namespace

bool lowerIndirectDerefs(Shader &shader, const IndirectVariables &which) {
  Scratch<> scratch(shader.limits().memoryBytes);
  VariableAccesses accesses(shader, which.modes, scratch, isAccessOrInterpolation);
  return lowerIndirectDerefs(shader, which, accesses);
}

bool lowerIndirectDerefs(Shader &shader, const IndirectVariables &which,
                         VariableAccesses &accesses) {
  uint64_t spent = 0;
  auto lowerVariable = [&](const Variable *variable) {
    if (accesses.escapes(variable) || (which.only && !which.only(variable)) ||
        !variable->type()->isPlainData() ||
        (accesses.hasVolatileAccess(variable) && !isInterfaceMode(variable->mode())) ||
        wordsIn(variable->slotType(shader.stage())) > which.maxWords)
      return;
    uint64_t cost = 0;
    for (auto [access, function] : accesses.of(variable))
      cost = llvm::SaturatingAdd(cost, IndirectAccess(access, variable, shader.stage()).cost());
    if (cost == 0 || (cost > which.maxSelects && which.maxSelects != kNone))
      return;
    spent = llvm::SaturatingAdd(spent, cost);
    if (uint32_t limit = shader.limits().instructions; spent > limit) {
      if (which.maxSelects != kNone)
        return;
      failLimit("the size of the lowered shader", "instructions", limit);
    }
    for (auto [access, function] : accesses.of(variable))
      if (IndirectAccess indirect(access, variable, shader.stage()); indirect.isIndirect()) {
        Builder builder(*function);
        indirect.lower(builder);
      }
    accesses.eraseUnusedDerefs(variable);
  };
  for (const Variable *variable : shader.variables())
    if (which.modes.has(variable->mode()))
      lowerVariable(variable);
  for (const Function *function : shader.functions())
    for (const Variable *local : function->locals())
      lowerVariable(local);
  return checkGrowth(shader, spent != 0);
}

} // namespace spirnir
