// What a driver needs to know of a shader to set up state around it. The execution modes, the
// specialization constants and the capabilities are on Shader itself, and layouts are on Type.
#pragma once

#include "spirnir/Shader.h"

namespace spirnir {

// clang-format off
/// As VkDescriptorType, which also tells dynamic buffers apart.
/// A `push_constant_bank` is in no set: its binding is the number of a bank other than 0.
#define SPIRNIR_DESCRIPTOR_KINDS(X) \
  X(Sampler, "sampler") X(CombinedImageSampler, "combined_image_sampler") \
  X(SampledImage, "sampled_image") X(StorageImage, "storage_image") \
  X(UniformTexelBuffer, "uniform_texel_buffer") X(StorageTexelBuffer, "storage_texel_buffer") \
  X(UniformBuffer, "uniform_buffer") X(StorageBuffer, "storage_buffer") \
  X(InputAttachment, "input_attachment") X(AccelerationStructure, "acceleration_structure") \
  X(PushConstantBank, "push_constant_bank")
SPIRNIR_ENUM(DescriptorKind, SPIRNIR_DESCRIPTOR_KINDS)

/// `discard` is terminate or demote. `derivatives` includes implicit levels of detail.
/// `writes_memory` is about buffers, images and physical pointers.
#define SPIRNIR_SHADER_FEATURES(X) \
  X(Discard, "discard") X(Demote, "demote") X(Derivatives, "derivatives") \
  X(SampleShading, "sample_shading") X(ControlBarrier, "control_barrier") \
  X(WritesMemory, "writes_memory") X(ZeroInitializedShared, "zero_initialized_shared") \
  X(SamplerHeap, "sampler_heap") X(ResourceHeap, "resource_heap")
SPIRNIR_ENUM(ShaderFeature, SPIRNIR_SHADER_FEATURES)
// clang-format on

struct SlotUse {
  Slot slot;
  uint8_t components = 0; ///< A bit for each of its four 32-bit components.
};

struct DescriptorUse {
  uint32_t set = 0;
  uint32_t binding = 0;
  DescriptorKind kind{};
  uint32_t count = 1;    ///< Of array elements; 0 when only the pipeline layout knows.
  Flags<MemoryUse> uses; ///< Empty when only its size or the like is asked for.
  /// The first of those that share the binding. Null if a pass has removed it.
  const Variable *variable = nullptr;
};

/// A scalar or vector that transform feedback captures.
struct XfbOutput {
  uint32_t buffer = 0;
  uint32_t offset = 0;
  uint32_t stride = 0;
  uint32_t stream = 0;
  Slot slot;
  uint32_t component = 0; ///< The first, in 32-bit units. Of a built-in array, the element.
  const Type *type = nullptr;
};

/// What the shader's instructions use, which may be less than it declares. Where a pointer's
/// target is known only at run time, every possible one counts.
struct ShaderInfo {
  /// Each in order of slot.
  std::vector<SlotUse> inputsRead, outputsWritten, outputsRead;
  std::vector<BuiltIn> systemValuesRead;
  /// In order of set and binding.
  std::vector<DescriptorUse> descriptors;
  /// In order of buffer and offset.
  std::vector<XfbOutput> xfbOutputs;

  /// In bytes.
  uint32_t pushConstantOffset = 0, pushConstantSize = 0;
  /// In bytes. Scratch memory counts once lower_explicit_io has laid it out.
  uint32_t sharedSize = 0, scratchSize = 0;
  /// Zero in stages that have no workgroups.
  uint32_t workgroupSize[3] = {};
  /// Those written, or in a fragment shader those read.
  uint32_t clipDistances = 0, cullDistances = 0;
  Flags<ShaderFeature> features;
};

/// Of any shader that verifies. It points into the shader. Empty after an error.
SPIRNIR_API std::optional<ShaderInfo> gatherInfo(const Shader &shader, Diagnostics &diagnostics);

} // namespace spirnir
