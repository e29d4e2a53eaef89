#include "analysis/info/DefaultBlock.h"
#include "ir/OpenGl.h"
#include "support/Failure.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace spirnir {

DefaultBlock::DefaultBlock(const Shader &shader, Arena &scratch)
    : layout(scratch, {.opaqueSize = {}, .std140 = true}) {
  for (Variable *variable : shader.variables())
    if (isLooseUniform(*variable) && layout.size(variable->type()))
      uniforms.push_back({variable, 0});
  std::ranges::stable_sort(uniforms, {},
                           [](Uniform uniform) { return uniform.variable->io().location; });
  for (Uniform &uniform : uniforms) {
    const Type *type = uniform.variable->type();
    uint64_t offset = llvm::alignTo(size, layout.alignment(type));
    if (offset + layout.size(type) >= MemoryLayout::kTooLarge)
      fail("with \"", uniform.variable->name(), "\", the loose uniforms need 4 GiB or more");
    uniform.offset = static_cast<uint32_t>(offset);
    size = static_cast<uint32_t>(offset + layout.size(type));
  }
}

} // namespace spirnir
