// Where OpenGL's loose uniforms lie once they are a uniform buffer: in order of location, under
// std140. The samplers and images among them take no room.
#pragma once

#include "ir/MemoryLayout.h"

#include <vector>

namespace spirnir {

struct DefaultBlock {
  struct Uniform {
    Variable *variable;
    uint32_t offset;
  };

  /// Fails past 32 bits.
  DefaultBlock(const Shader &shader, Arena &scratch);

  MemoryLayout layout;
  /// Those that have numbers.
  std::vector<Uniform> uniforms;
  uint32_t size = 0;
};

} // namespace spirnir
