#include "passes/Features.h"
#include "passes/clean/CleanPasses.h"
#include "passes/optimize/arithmetic/ArithmeticPasses.h"

#include <utility>

namespace spirnir {
namespace {

Flags<Feature> featuresOfGlobals(const Shader &shader) {
  Flags<Mode> modes;
  bool hasInitializer = false, hasInvariant = false;
  for (const Variable *variable : shader.variables()) {
    modes |= variable->mode();
    hasInitializer |= variable->initializer() != nullptr;
    hasInvariant |= mayBeInvariant(*variable);
  }
  Flags<Feature> features;
  if (modes.has(Mode::ShaderTemp))
    features |= Feature::Privates;
  if (modes.has(Mode::Constant))
    features |= Feature::Arrays;
  if (hasInitializer)
    features |= Feature::Initializers;
  if (hasInvariant)
    features |= Feature::InvariantOutputs;
  return features;
}

} // namespace

Flags<Feature> Features::find() {
  if (std::exchange(numVariablesSeen_, shader_.numVariables()) != shader_.numVariables())
    ofGlobals_ = featuresOfGlobals(shader_);
  const Function *entry = shader_.entryPoint();
  Flags<Feature> features = ofGlobals_;
  if (entry->next())
    features |= Flags(Feature::Calls) | Feature::ControlFlow;
  else if (entry->startBlock()->next() || entry->startBlock()->jump())
    features |= Feature::ControlFlow;
  if (entry->next() || !entry->locals().empty())
    features |= Flags(Feature::Locals) | Feature::Initializers | Feature::Arrays;
  if (mayHaveHints(shader_))
    features |= Feature::Hints;
  if (shader_.mayHave(Intrinsic::copy_deref))
    features |= Feature::Copies;
  if (shader_.stage() == Stage::Kernel)
    features |= Feature::Kernel;
  return features;
}

} // namespace spirnir
