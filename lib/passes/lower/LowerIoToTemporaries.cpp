// lower_io_to_temporaries: the shader works on private copies of its inputs and outputs, which then
// become SSA values. Inputs are read once at the start. Outputs are written once, at each exit or
// before each emitted vertex, and never read. Only the parts that the shader touches are copied.
//
// Per-vertex arrays stay, and so do the outputs that invocations share.
#include "analysis/Components.h"
#include "passes/lower/LowerPasses.h"
#include "passes/lower/Rewrite.h"
#include "support/SparseArray.h"

#include <algorithm>

namespace spirnir {
namespace {

/// The vectors of one variable that need copying.
class Footprint {
public:
  /// Those that are stored, of an output; those that are loaded, of an input.
  Footprint(const Variable *variable, const VariableAccesses &accesses, Arena &scratch)
      : vectors_(scratch) {
    bool isOutput = variable->mode() == Mode::ShaderOut;
    Node root;
    for (auto [access, function] : accesses.of(variable)) {
      if (access->op() != (isOutput ? Intrinsic::store_deref : Intrinsic::load_deref)) {
        repeats_ |= isOutput;
        continue;
      }
      Node *node = &root;
      DerefInstr *deref = access->deref();
      uint32_t mask = isOutput ? access->attr(Attr::WriteMask) : 0xf;
      if (isComponent(*deref)) {
        mask = knownChild(*deref) ? 1U << *knownChild(*deref) : 0xf;
        deref = deref->parent();
      }
      for (const DerefInstr *step : pathTo(deref)) {
        isDynamic_ |= !knownChild(*step);
        node = &node->children.at(knownChild(*step).value_or(kNone), scratch);
      }
      repeats_ |= node->vector != kNone;
      if (node->vector == kNone) {
        node->vector = static_cast<uint32_t>(vectors_.size());
        vectors_.push({deref, 0});
      }
      vectors_[node->vector].mask |= mask;
    }
  }

  bool isDynamic() const { return isDynamic_; }
  /// Whether an output is read, or a part of it is stored in several places.
  bool repeats() const { return repeats_; }

  void copy(Builder &builder, Variable *to, Variable *from) const {
    if (isDynamic_) {
      Instr *target = builder.derefVar(to);
      builder.intrinsic(Intrinsic::copy_deref, {target, builder.derefVar(from)});
      return;
    }
    for (auto [model, mask] : vectors_) {
      DerefInstr *target = builder.derefVar(to), *source = builder.derefVar(from);
      for (const DerefInstr *step : pathTo(model)) {
        Instr *index = step->numSrcs() > 1 ? builder.immInt(*knownChild(*step)) : nullptr;
        target = builder.derefLike(step, target, index);
        source = builder.derefLike(step, source, index);
      }
      builder.store(target, builder.load(source), mask);
    }
  }

private:
  struct Node {
    SparseArray<Node> children;
    uint32_t vector = kNone;
  };
  struct Vector {
    DerefInstr *model;
    uint32_t mask;
  };
  ArenaVector<Vector> vectors_;
  bool isDynamic_ = false, repeats_ = false;
};

/// A place where the outputs must hold their values.
struct Flush {
  Function *function;
  Cursor cursor;
};

std::span<const Flush> findFlushes(const Shader &shader, Arena &scratch) {
  ArenaVector<Flush> flushes(scratch);
  bool emits = shader.stage() == Stage::Geometry;
  for (Function *function : shader.functions()) {
    bool isEntry = function == shader.entryPoint();
    for (Block *block : function->blocks()) {
      if (emits) {
        for (Instr *instr : block->instrs())
          if (auto *emit = dyn_cast<IntrinsicInstr>(instr);
              emit && emit->op() == Intrinsic::emit_vertex)
            flushes.push({function, Cursor::before(emit)});
        continue;
      }
      const JumpInstr *jump = block->jump();
      bool ends = jump ? endsIn(block, JumpKind::Return) : block == function->body().lastBlock();
      if ((isEntry && ends) ||
          (endsIn(block, JumpKind::Halt) && !has(jump->prev(), IntrinsicTrait::Halts)))
        flushes.push({function, Cursor::atEnd(block)});
    }
  }
  return flushes.from(0);
}

/// The members of a struct may have streams of their own.
bool isFlushed(const Variable &output, const Flush &flush) {
  const auto *emit = dyn_cast<IntrinsicInstr>(flush.cursor.instr);
  return !emit || emit->attr(Attr::Stream) == output.io().stream ||
         output.type()->withoutArrays()->is(TypeKind::Struct);
}

/// Once a shader is cleaned up, each variable has one deref_var, in the first block.
bool mayRepeatOutput(const Instr *instr) {
  const auto *deref = dyn_cast<DerefInstr>(instr);
  return deref && deref->mode() == Mode::ShaderOut && deref->hasUses() &&
         (deref->firstUse()->next() || !deref->type()->isValue());
}

bool moveToTemporaries(Shader &shader, Flags<Mode> modes, bool onlyRepeated) {
  if ((Stage::TessCtrl | Stage::Mesh).has(shader.stage()))
    modes = modes.without(Mode::ShaderOut);
  if (modes.empty())
    return false;
  Scratch<> scratch(shader.limits().memoryBytes);
  VariableAccesses accesses(shader, modes, scratch, isAccessOrInterpolation);
  std::optional<std::span<const Flush>> flushes;
  bool progress = false;
  for (Variable *variable : shader.variables()) {
    if (!modes.has(variable->mode()) || accesses.escapes(variable) || variable->initializer() ||
        accesses.of(variable).size() <= (onlyRepeated ? 1U : 0U) ||
        variable->isArrayed(shader.stage()) || accesses.hasVolatileAccess(variable))
      continue;
    Footprint footprint(variable, accesses, scratch);
    if (onlyRepeated && (!footprint.repeats() || footprint.isDynamic()))
      continue;
    if (!flushes)
      flushes = findFlushes(shader, scratch);
    // Copies at many exits would be more code than they save.
    if (onlyRepeated && flushes->size() > accesses.of(variable).size())
      continue;

    Variable *temporary =
        shader.createVariable(Mode::ShaderTemp, variable->type(), variable->name());
    temporary->setRelaxedPrecision(variable->relaxedPrecision());
    if (variable->mode() == Mode::ShaderIn) {
      Builder builder(*shader.entryPoint(), Cursor::afterPhis(shader.entryPoint()->startBlock()));
      footprint.copy(builder, temporary, variable);
    } else {
      for (const Flush &flush : *flushes)
        if (Builder builder(*flush.function, flush.cursor); isFlushed(*variable, flush))
          footprint.copy(builder, variable, temporary);
    }
    for (auto [access, function] : accesses.of(variable))
      if (isLoadOrStore(access->op())) {
        Builder builder(*function);
        builder.setCursorBefore(access);
        access->use(0).set(rebuildPath(builder, access->deref(), temporary));
      }
    accesses.eraseUnusedDerefs(variable);
    progress = true;
    checkInstructionLimit(shader);
  }
  if (!progress)
    return false;
  lowerVarCopies(shader);
  lowerGlobalVarsToLocal(shader);
  lowerVarsToSsa(shader);
  return true;
}

} // namespace

bool lowerIoToTemporaries(Shader &shader, Flags<Mode> modes) {
  if (modes.empty())
    return false;
  bool progress = lowerVariableInitializers(shader);
  progress |= lowerVarCopies(shader);
  return moveToTemporaries(shader, modes, false) || progress;
}

// In one block, forwarding and dead stores do as well. In a geometry shader every vertex stores
// each output again.
bool promoteOutputs(Shader &shader) {
  const Block *start = shader.entryPoint()->startBlock();
  return start->next() && shader.stage() != Stage::Geometry &&
         std::ranges::any_of(start->instrs(), mayRepeatOutput) &&
         moveToTemporaries(shader, Mode::ShaderOut, true);
}

} // namespace spirnir
