#include "passes/lower/opengl/OpenGlPasses.h"
#include "ir/Descriptors.h"
#include "passes/lower/Rewrite.h"
#include "support/Failure.h"

namespace spirnir {

uint32_t firstFreeBinding(const Shader &shader, uint64_t count) {
  uint64_t free = 0;
  // Each block of an array has a binding of its own.
  for (const Variable *variable : shader.variables())
    if (isBufferMode(variable->mode()))
      free = std::max(free, uint64_t{variable->binding()} +
                                std::max(countDescriptors(variable->type()), 1U));
  if (free + count > kNone)
    fail("no binding is left for a new buffer");
  return static_cast<uint32_t>(free);
}

void inlineIfPassed(Shader &shader, Mode mode) {
  for (const Function *function : shader.functions())
    for (const Param &param : function->params())
      if (param.pointee && param.mode == mode) {
        inlineFunctions(shader);
        return;
      }
}

} // namespace spirnir
