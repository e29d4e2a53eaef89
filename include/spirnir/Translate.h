// SPIR-V in, IR out. Any bytes are safe: the result is IR that verifies, or an error.
#pragma once

#include "spirnir/Shader.h"

namespace spirnir {

/// The value for a specialization constant. One for an ID that the module lacks is ignored.
struct Specialization {
  enum class Kind : uint8_t {
    Bytes,    ///< `size` little-endian bytes, as VkSpecializationInfo gives them.
    Unsigned, ///< A number, converted to the constant's type if it fits.
    Signed,   ///< Likewise, in two's complement.
    Real,     ///< The bits of a double, rounded to the constant's float type.
  };
  uint32_t id = 0;
  Kind kind = Kind::Bytes;
  uint32_t size = 4;
  uint64_t bits = 0;
};

struct Options {
  /// These select the entry point. Whatever is left out, exactly one must match.
  std::optional<std::string> entryPoint;
  std::optional<Stage> stage;
  /// Of several for one ID, the last counts.
  std::vector<Specialization> specializations;

  /// The SPIR-V numbers of the capabilities that the device has. All, when left out.
  std::optional<std::vector<uint32_t>> capabilities;
  /// How many locations the device has for this stage.
  uint32_t maxInputLocations = kNone;
  uint32_t maxOutputLocations = kNone;
  /// When not 0, SubgroupSize is this constant.
  uint32_t subgroupSize = 0;
  /// Makes a fragment shader's ViewIndex a flat input rather than a system value.
  bool viewIndexIsInput = false;
  /// What OpConstantSizeOfEXT gives: the device's descriptor sizes in a heap.
  uint32_t samplerDescriptorSize = 32;
  uint32_t imageDescriptorSize = 64;
  uint32_t bufferDescriptorSize = 64;

  /// Makes warnings errors.
  bool strict = false;
  Limits limits;
};

struct EntryPoint {
  std::string name;
  Stage stage;
};

/// The module may be in either byte order and at any address; nothing of it is kept. Null after an
/// error, which is then the last diagnostic.
SPIRNIR_API ShaderPtr translate(std::span<const std::byte> module, const Options &options,
                                Diagnostics &diagnostics);

/// The same, under the rules of the given API. With none, as translate() has it, a module with the
/// Kernel capability is for OpenCL, and any other for Vulkan.
SPIRNIR_API ShaderPtr translateFor(std::optional<Environment> environment,
                                   std::span<const std::byte> module, const Options &options,
                                   Diagnostics &diagnostics);

/// Every entry point that the options select, in module order; empty after an error. The module is
/// read once, so each costs only what it reaches.
SPIRNIR_API std::vector<ShaderPtr> translateEach(std::optional<Environment> environment,
                                                 std::span<const std::byte> module,
                                                 const Options &options, Diagnostics &diagnostics);

/// In module order. Empty after an error.
SPIRNIR_API std::vector<EntryPoint> listEntryPoints(std::span<const std::byte> module,
                                                    Diagnostics &diagnostics,
                                                    const Limits &limits = {});

} // namespace spirnir
