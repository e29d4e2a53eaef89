// Which capabilities and extensions a module may declare.
#include "spirnir/Capabilities.h"
#include "translate/declare/Capabilities.h"
#include "translate/declare/ExtendedSets.h"

#include <algorithm>

namespace spirnir {
namespace {

constexpr Capability kCapabilities[] = {
#define SPIRNIR_CAPABILITY(id) {static_cast<uint32_t>(spv::Capability::id), #id},
#include "translate/declare/Supported.def"
};
constexpr std::string_view kExtensions[] = {
#define SPIRNIR_EXTENSION(id) #id,
#include "translate/declare/Supported.def"
};
static_assert(std::ranges::is_sorted(kCapabilities, {}, &Capability::number));
static_assert(std::ranges::is_sorted(kExtensions));

/// Empty unless it is supported.
std::string_view supportedName(spv::Capability capability) {
  switch (capability) {
#define SPIRNIR_CAPABILITY(id)                                                                     \
  case spv::Capability::id: return #id;
#include "translate/declare/Supported.def"
  default: return {};
  }
}

/// The grammar bounds the depth.
bool implies(spv::Capability declared, spv::Capability wanted) {
  return declared == wanted ||
         std::ranges::any_of(spv::impliedCapabilities(declared),
                             [&](spv::Capability implied) { return implies(implied, wanted); });
}

bool deviceHas(std::span<const uint32_t> device, spv::Capability wanted) {
  return std::ranges::count(device, static_cast<uint32_t>(wanted)) ||
         std::ranges::any_of(device, [&](uint32_t number) {
           return implies(static_cast<spv::Capability>(number), wanted);
         });
}

} // namespace

std::span<const Capability> supportedCapabilities() { return kCapabilities; }
std::span<const std::string_view> supportedExtensions() { return kExtensions; }

std::string_view translator::requireCapability(spv::Capability capability, const Options &options) {
  std::string_view name = supportedName(capability);
  if (name.empty()) {
    if (capability == spv::Capability::Kernel || capability == spv::Capability::Addresses)
      fail("the capability ", spv::name(capability),
           " is not supported: it is for OpenCL kernels, not Vulkan shaders");
    failUnsupported("the capability ", capability);
  }
  if (options.capabilities && !deviceHas(*options.capabilities, capability))
    fail("the device lacks the capability ", name);
  return name;
}

void translator::requireExtension(Instruction inst) {
  if (inst.op() == Op::ExtInstImport)
    importedSet(inst);
  else if (!std::ranges::binary_search(kExtensions, inst.string(0)))
    fail("the extension ", inst.string(0), " is not supported");
}

} // namespace spirnir
