// A shader's variables, taken apart as OpenGL's glGetProgramResource* lists them. A driver merges
// those of its stages by location and binding. Transform feedback is in ShaderInfo.
#pragma once

#include "spirnir/Shader.h"

#include <string>
#include <vector>

namespace spirnir {

/// A scalar, vector, matrix, sampler, image or atomic counter, or one array of them.
struct Resource {
  std::string name; ///< As in "lights[2].color[0]". Empty if the module does not name the variable.
  const Variable *variable = nullptr;
  const Type *type = nullptr; ///< Of one element.
  uint32_t arraySize = 1;     ///< 0 for a runtime array.
  /// Whether an instruction names its variable.
  bool referenced = false;

  /// Of an input, an output or a uniform outside the blocks; else kNone.
  uint32_t location = kNone;
  uint8_t component = 0, index = 0;
  bool patch = false;
  /// Of a sampler or an image that has one: the unit of its first element.
  uint32_t unit = kNone;
  /// Of a loose uniform that has one. The shape is that of the whole resource.
  const Constant *initializer = nullptr;

  /// Its place in uniformBlocks, storageBlocks or atomicCounterBuffers; else kNone.
  uint32_t buffer = kNone;
  /// In bytes. Those of a loose uniform are in the buffer that lower_uniforms_to_ubo makes.
  uint32_t offset = kNone, arrayStride = 0, matrixStride = 0;
  bool rowMajor = false;
  /// Of a buffer variable: the array that is the block's member, which is listed for element 0
  /// only.
  uint32_t topLevelArraySize = 1, topLevelArrayStride = 0;
};

/// Each element of an array of blocks is one. Their members are listed once, with the first.
struct ResourceBuffer {
  std::string name;
  uint32_t binding = 0;
  uint32_t size = 0; ///< In bytes, with one element of a runtime array.
  bool referenced = false;
};

struct Resources {
  /// Loose uniforms, atomic counters, and the members of uniform blocks.
  std::vector<Resource> uniforms;
  std::vector<Resource> bufferVariables, inputs, outputs;
  std::vector<ResourceBuffer> uniformBlocks, storageBlocks, atomicCounterBuffers;
  /// The bytes of the buffer that lower_uniforms_to_ubo makes.
  uint32_t defaultBlockSize = 0;
};

/// Call it before any lowering. The result points into the shader. Empty after an error.
SPIRNIR_API std::optional<Resources> gatherResources(const Shader &shader,
                                                     Diagnostics &diagnostics);

} // namespace spirnir
