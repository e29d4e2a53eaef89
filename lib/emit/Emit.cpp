// Writes SPIR-V from the IR. For each shader:
//
//  1. Legalize rewrites a copy, where the IR says something that SPIR-V cannot.
//  2. Survey finds the facts that shape types and storage classes.
//  3. Variables declares the globals, through Types.
//  4. Inference proposes a type for each SSA value, from the Signatures of the instructions.
//  5. ControlFlow walks each function, and the writers of Instructions.h fill its Body.
//
// Module collects the words, and Capabilities what they need.
#include "spirnir/Emit.h"
#include "emit/ops/Instructions.h"
#include "emit/prepare/Legalize.h"
#include "ir/OpenGl.h"
#include "support/Failure.h"

#include <llvm/ADT/StringSet.h>

namespace spirnir {
namespace emit {
namespace {

spv::ExecutionModel modelOf(const Survey &survey) {
  using enum spv::ExecutionModel;
  if (survey.isNvMesh)
    return survey.stage == Stage::Task ? TaskNV : MeshNV;
  static constexpr spv::ExecutionModel kByStage[] = {Vertex,
                                                     TessellationControl,
                                                     TessellationEvaluation,
                                                     Geometry,
                                                     Fragment,
                                                     GLCompute,
                                                     TaskEXT,
                                                     MeshEXT,
                                                     RayGenerationKHR,
                                                     AnyHitKHR,
                                                     ClosestHitKHR,
                                                     MissKHR,
                                                     IntersectionKHR,
                                                     CallableKHR};
  return kByStage[static_cast<size_t>(survey.stage)];
}

spv::ExecutionMode toSpirv(ExecutionMode mode) {
  static constexpr spv::ExecutionMode kByMode[] = {
#define SPIRNIR_EXECUTION_MODE(id, ...) spv::ExecutionMode::id,
#include "spirnir/ExecutionModes.def"
  };
  return kByMode[static_cast<size_t>(mode)];
}

void writeExecutionMode(Context &context, Id entry, const ExecutionModeEntry &mode) {
  Words operands{entry, context.capabilities.use(toSpirv(mode.mode))};
  if (!isForOpenGl(context.shader) && (mode.mode == ExecutionMode::OriginLowerLeft ||
                                       mode.mode == ExecutionMode::PixelCenterInteger))
    fail("SPIR-V for Vulkan has no execution mode ", mode.mode, kTryOpenGl);
  if (mode.mode == ExecutionMode::FPFastMathDefault) {
    operands.append(
        {context.types.of({Kind::Float, mode.operands[0]}), context.types.uint(mode.operands[1])});
    return context.module.add(Section::ExecutionModes, Op::ExecutionModeId, operands);
  }
  operands.append(mode.operands, mode.operands + numOperands(mode.mode));
  context.module.add(Section::ExecutionModes, Op::ExecutionMode, operands);
}

void writeExecutionModes(Context &context, Id entry) {
  const Shader &shader = context.shader;
  for (const ExecutionModeEntry &mode : shader.executionModes())
    writeExecutionMode(context, entry, mode);
  if (shader.stage() == Stage::Compute && !shader.find(ExecutionMode::LocalSize))
    fail("a compute shader needs the execution mode LocalSize");

  // Vulkan wants these said, though they leave no choice.
  auto imply = [&](ExecutionMode mode) {
    if (!shader.find(mode))
      writeExecutionMode(context, entry, {mode});
  };
  if (shader.stage() == Stage::Fragment && !shader.find(ExecutionMode::OriginLowerLeft))
    imply(ExecutionMode::OriginUpperLeft);
  for (const Variable *variable : shader.variables())
    if (variable->io().builtIn == BuiltIn::FragDepth && context.survey.isUsed[variable->index()])
      imply(ExecutionMode::DepthReplacing);
}

void writeShader(Module &module, const Shader &shader) {
  Context context(module, shader);
  for (const Function *function : shader.functions())
    context.functions[function->index()] = module.newId();
  Id entry = context.functions[shader.entryPoint()->index()];

  // The stage's capability comes first, since it settles many choices between others.
  Words entryPoint{context.capabilities.use(modelOf(context.survey)), entry};
  appendString(entryPoint, shader.name());
  entryPoint.append(declareGlobals(context));
  module.add(Section::EntryPoints, Op::EntryPoint, entryPoint);
  writeExecutionModes(context, entry);

  Inference inference(context);
  for (const Function *function : shader.functions())
    writeFunction(context, inference, *function);
  writeCallbacks(context, inference);
  context.types.finish();
}

std::vector<uint32_t> writeModule(std::span<const Shader *const> shaders) {
  if (shaders.empty())
    fail("a module needs at least one shader");
  for (const Shader *shader : shaders)
    if (shader->stage() == Stage::Kernel)
      fail("writing an OpenCL kernel as SPIR-V is not supported");
  Module module(shaders);
  llvm::StringSet<> entryPoints;
  for (const Shader *shader : shaders) {
    if (!entryPoints.insert(concat(shader->stage(), " ", shader->name())).second)
      fail("a module cannot hold two ", shader->stage(), " shaders named \"", shader->name(), "\"");
    ShaderPtr legal = legalize(*shader, module.capabilities());
    writeShader(module, legal ? *legal : *shader);
  }
  // These allow ray flags and kinds of geometry, which are known only at run time.
  for (Capability capability :
       {Capability::RayTraversalPrimitiveCullingKHR, Capability::RayTracingOpacityMicromapEXT,
        Capability::RayTracingSpheresGeometryNV,
        Capability::RayTracingLinearSweptSpheresGeometryNV})
    if (module.capabilities().declared(capability))
      module.capabilities().require(capability);
  return module.finish();
}

} // namespace
} // namespace emit

std::vector<uint32_t> emitSpirv(std::span<const Shader *const> shaders, Diagnostics &diagnostics) {
  std::vector<uint32_t> words;
  guarded(diagnostics, [&] { words = emit::writeModule(shaders); });
  return words;
}

} // namespace spirnir
