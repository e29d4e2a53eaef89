// What a shader may have, of the things that can be told at a glance.
#pragma once

#include "spirnir/Shader.h"

namespace spirnir {

enum class Feature : uint8_t {
  ControlFlow,
  Calls,
  Locals,
  Hints,
  Copies,
  Kernel,
  Privates,
  Initializers, ///< A variable that has one, or any local.
  Arrays,       ///< A table of constants, or any local.
  InvariantOutputs,
};

class Features {
public:
  explicit Features(const Shader &shader) : shader_(shader) {}

  /// As the shader is now. No pass gives a feature to a global variable that it did not make, so
  /// those are looked at again only when there are new ones.
  Flags<Feature> find();

private:
  const Shader &shader_;
  uint32_t numVariablesSeen_ = 0;
  Flags<Feature> ofGlobals_;
};

} // namespace spirnir
