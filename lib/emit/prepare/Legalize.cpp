#include "emit/prepare/Legalize.h"
#include "analysis/Cfg.h"
#include "emit/module/Survey.h"
#include "ir/BuiltIns.h"
#include "ir/OpenGl.h"
#include "passes/Registry.h"
#include "passes/clean/CleanPasses.h"
#include "support/Failure.h"

namespace spirnir::emit {
namespace {

/// SPIR-V's "memory object declaration".
bool isWholeObject(const DerefInstr *deref) {
  return deref->derefKind() == DerefKind::Var ||
         (deref->derefKind() == DerefKind::Cast &&
          isIntrinsic(deref->src(0), Intrinsic::load_param));
}

bool canPass(const DerefInstr *argument, const Capabilities &capabilities) {
  switch (argument->mode()) {
  case Mode::Global: return true;
  case Mode::FunctionTemp:
  case Mode::Constant:
  case Mode::ShaderTemp: return isWholeObject(argument);
  case Mode::Ssbo: return capabilities.declared(Capability::VariablePointersStorageBuffer);
  case Mode::Shared:
    return capabilities.declared(Capability::VariablePointers) ||
           (isWholeObject(argument) && !argument->type()->hasLayout());
  case Mode::Uniform:
  case Mode::Image:
    while (argument->derefKind() == DerefKind::Array)
      argument = argument->parent();
    return isWholeObject(argument) && !argument->type()->is(TypeKind::Void);
  default: return false;
  }
}

/// A halt that follows none of the intrinsics that end the invocation by themselves.
bool endsInBareHalt(const Block &block) {
  const JumpInstr *jump = block.jump();
  return jump && jump->jumpKind() == JumpKind::Halt && !has(jump->prev(), IntrinsicTrait::Halts);
}

bool needsInlining(const Function &function, const Capabilities &capabilities) {
  bool halts = false;
  for (const Block *block : function.blocks()) {
    halts |= endsInBareHalt(*block);
    for (const Instr *instr : block->instrs())
      if (isa<CallInstr>(instr))
        for (const Use &use : instr->srcs())
          if (auto *deref = dyn_cast<DerefInstr>(use.value());
              deref && !canPass(deref, capabilities))
            return true;
  }
  // Only a return from the entry point ends an invocation quietly.
  if (!halts || &function == function.shader().entryPoint())
    return false;
  Scratch<> scratch(function.shader().limits().memoryBytes);
  Cfg cfg(function, scratch);
  return llvm::any_of(cfg.blocks(), [&](const Block *block) {
    return cfg.isReachable(block) && endsInBareHalt(*block);
  });
}

/// No variable of SPIR-V may point to a descriptor, as the result of a function that gives one
/// does.
bool holdsDescriptorPointer(const Function *function) {
  for (const Variable *local : function->locals())
    if (const Type *type = local->type();
        type->is(TypeKind::Pointer) &&
        (type->mode() == Mode::Uniform || type->mode() == Mode::Image))
      return true;
  return false;
}

/// A pointer that leads nowhere, into memory where SPIR-V has only pointers that lead somewhere.
bool isUndefinedPointer(const Instr *instr, const Capabilities &capabilities) {
  const auto *deref = dyn_cast<DerefInstr>(instr);
  if (!deref || deref->derefKind() != DerefKind::Cast || !isa<UndefInstr>(deref->src(0)) ||
      deref->type()->is(TypeKind::AccelerationStructure))
    return false;
  switch (deref->mode()) {
  case Mode::Global: return false;
  case Mode::Ssbo: return !capabilities.permits(Capability::VariablePointersStorageBuffer);
  case Mode::Shared: return !capabilities.permits(Capability::VariablePointers);
  default: return true;
  }
}

bool hasUndefinedPointer(const Function &function, const Capabilities &capabilities) {
  for (const Block *block : function.blocks())
    for (const Instr *instr : block->instrs())
      if (isUndefinedPointer(instr, capabilities))
        return true;
  return false;
}

/// To go through such a pointer is undefined behaviour, so the accesses may go. No call is left.
void dropUndefinedAccesses(Function &function, const Capabilities &capabilities) {
  std::vector<bool> isUndefined(function.numInstrIndices());
  auto usesUndefined = [&](const Instr *instr) {
    return llvm::any_of(instr->srcs(), [&](const Use &use) {
      return isa<DerefInstr>(use.value()) && isUndefined[use.value()->index()];
    });
  };
  rewriteInstrs(function, [&](Builder &builder, Instr *instr) {
    if (isa<DerefInstr>(instr)) {
      isUndefined[instr->index()] = isUndefinedPointer(instr, capabilities) || usesUndefined(instr);
    } else if ((isa<IntrinsicInstr>(instr) || isa<TexInstr>(instr)) && usesUndefined(instr)) {
      if (instr->hasResult())
        instr->replaceAllUsesWith(builder.undef(instr->bitSize(), instr->numComponents()));
      instr->erase();
    }
    return true;
  });
}

/// Whether the API has no input variable for the system value.
bool isDerived(const Variable &variable, const Shader &shader) {
  BuiltIn builtIn = variable.io().builtIn;
  return builtIn == BuiltIn::WorkgroupSize || builtIn == BuiltIn::VertexId ||
         (builtIn == BuiltIn::InstanceId && shader.stage() == Stage::Vertex &&
          !isForOpenGl(shader));
}

Instr *loadSystemValue(Builder &builder, BuiltIn builtIn) {
  Shader &shader = builder.shader();
  for (Variable *variable : shader.variables())
    if (variable->io().builtIn == builtIn)
      return builder.load(builder.derefVar(variable));
  Variable *variable = shader.createVariable(Mode::SystemValue, Type::get(ScalarKind::Int, 32), "");
  variable->io().builtIn = builtIn;
  return builder.load(builder.derefVar(variable));
}

Instr *derive(Builder &builder, BuiltIn builtIn) {
  if (builtIn == BuiltIn::WorkgroupSize) {
    const ExecutionModeEntry *size = builder.shader().find(ExecutionMode::LocalSize);
    if (!size)
      fail("WorkgroupSize needs the execution mode LocalSize");
    const uint64_t extent[] = {size->operands[0], size->operands[1], size->operands[2]};
    return builder.constant(32, extent);
  }
  bool vertex = builtIn == BuiltIn::VertexId;
  Instr *index = loadSystemValue(builder, vertex ? BuiltIn::VertexIndex : BuiltIn::InstanceIndex);
  Instr *base = loadSystemValue(builder, vertex ? BuiltIn::BaseVertex : BuiltIn::BaseInstance);
  return builder.isub(index, base);
}

/// Makes each such variable a private one, which the entry point sets first.
void deriveSystemValues(Shader &shader) {
  Function &entry = *shader.entryPoint();
  Builder builder(entry, Cursor::afterPhis(entry.startBlock()));
  for (Variable *variable : shader.variables()) {
    if (!isDerived(*variable, shader))
      continue;
    Instr *value = derive(builder, variable->io().builtIn);
    const Type *type = variable->type();
    if (!type->isValue() || type->bitSize() != value->bitSize() ||
        type->numComponents() != value->numComponents())
      fail(variable->io().builtIn, " has the wrong type");
    variable->io() = {};
    variable->setMode(Mode::ShaderTemp);
    builder.store(builder.derefVar(variable), value);
  }
  rewriteInstrs(shader, [](Builder &, Instr *instr) {
    auto *deref = dyn_cast<DerefInstr>(instr);
    if (deref && deref->mode() == Mode::SystemValue && deref->derefKind() != DerefKind::Cast)
      deref->setMode(deref->parent() ? deref->parent()->mode() : deref->variable()->mode());
    return true;
  });
}

} // namespace

ShaderPtr legalize(const Shader &shader, const Capabilities &capabilities) {
  bool inlines = false, promotes = false, drops = false, derives = false;
  for (const Function *function : shader.functions()) {
    inlines = inlines || needsInlining(*function, capabilities);
    promotes |= holdsDescriptorPointer(function);
    drops = drops || hasUndefinedPointer(*function, capabilities);
  }
  for (const Variable *variable : shader.variables())
    derives |= isDerived(*variable, shader);
  bool hidesSampleShading = shader.sampleShading() && !declaresSampleShading(shader);
  if (!inlines && !promotes && !drops && !derives && !hidesSampleShading && !mayHaveHints(shader))
    return nullptr;

  Diagnostics diagnostics;
  ShaderPtr copy = clone(shader, diagnostics);
  if (!copy)
    throw Failure{std::move(diagnostics.back())};
  removeHints(*copy);
  if (inlines || promotes || drops)
    runPassList(*copy, promotes || drops ? "driver" : "inline_functions");
  if (drops) {
    for (Function *function : copy->functions())
      dropUndefinedAccesses(*function, capabilities);
    runPassList(*copy, "driver");
  }
  if (copy->sampleShading() && !declaresSampleShading(*copy)) {
    Function &entry = *copy->entryPoint();
    Builder builder(entry, Cursor::afterPhis(entry.startBlock()));
    loadSystemValue(builder, BuiltIn::SampleId);
  }
  if (derives)
    deriveSystemValues(*copy);
  return copy;
}

} // namespace spirnir::emit
