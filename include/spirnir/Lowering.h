// How the passes of the `backend` pipeline lower a shader. runPasses() takes these options.
#pragma once

#include "spirnir/Builder.h"

namespace spirnir {

/// How a lowered access says where it goes.
enum class AddressFormat : uint8_t {
  IndexOffset, ///< For buffers: a 32-bit index and a 32-bit offset, as load_ssbo takes them.
  Offset32,    ///< For other memory: a 32-bit offset, as load_shared takes it.
  Global64,    ///< For any: the memory's base address plus the offset, as load_global takes it.
  Deref,       ///< Leaves the memory's derefs as they are.
};

struct MemoryOptions {
  AddressFormat format = AddressFormat::Offset32;
  /// The power of two that the memory's base address is a multiple of.
  uint32_t baseAlignment = 16;
  /// Out of bounds, loads and atomics give zero, and nothing is written.
  bool robust = false;
};

/// An element of a binding.
struct Descriptor {
  uint32_t set = 0;
  uint32_t binding = 0;
  /// 32 bits. Arrays of arrays are flattened, and a binding that is no array has element 0.
  Instr *index = nullptr;
  const Variable *variable = nullptr;
  /// Whether the index may differ between invocations.
  bool nonUniform = false;
};

/// Where a driver keeps things. The defaults suit one that decides during instruction selection.
class LoweringCallbacks {
public:
  /// Builds, at the cursor, a buffer's 32-bit index or an opaque object's 32- or 64-bit handle.
  /// With null, a buffer gets a vulkan_resource_index and an object keeps its variable.
  virtual Instr *descriptor(Builder & /*builder*/, const Descriptor & /*descriptor*/) {
    return nullptr;
  }

  /// The driver location of a slot of an input or output; the slots after it in the variable are
  /// taken to follow it. With kNone, the slots in use are numbered in order from zero.
  virtual uint32_t driverLocation(const Variable & /*variable*/, Slot /*slot*/) { return kNone; }

  /// Whether lower_alu_to_scalar should leave this instruction whole.
  virtual bool keepVector(const AluInstr & /*alu*/) { return false; }

protected:
  ~LoweringCallbacks() = default;
};

struct LoweringOptions {
  MemoryOptions ubo{AddressFormat::IndexOffset, 4};
  MemoryOptions ssbo{AddressFormat::IndexOffset, 4};
  MemoryOptions pushConstants;
  MemoryOptions shared;
  /// For the local and private variables that are left, and for constant data.
  MemoryOptions scratch;
  /// For physical pointers and the shader record: Global64 or Deref.
  AddressFormat global = AddressFormat::Global64;

  LoweringCallbacks *callbacks = nullptr;
};

/// After lower_explicit_io: copies as much as fits of what load_constant reads, and returns the
/// size of all of it.
SPIRNIR_API size_t copyConstantData(const Shader &shader, std::span<uint8_t> bytes);

} // namespace spirnir
