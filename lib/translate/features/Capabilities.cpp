// Which capabilities and extensions a module may declare.
#include "spirnir/Capabilities.h"
#include "translate/features/Features.h"

#include <algorithm>

namespace spirnir {
namespace {

constexpr Capability kCapabilities[] = {
#define SPIRNIR_CAPABILITY(id) {static_cast<uint32_t>(spv::Capability::id), #id},
#include "translate/features/Supported.def"
};
constexpr std::string_view kExtensions[] = {
#define SPIRNIR_EXTENSION(id) #id,
#include "translate/features/Supported.def"
};
static_assert(std::ranges::is_sorted(kCapabilities, {}, &Capability::number));
static_assert(std::ranges::is_sorted(kExtensions));

bool isSupported(spv::Capability capability) {
  switch (capability) {
#define SPIRNIR_CAPABILITY(id) case spv::Capability::id:
#include "translate/features/Supported.def"
    return true;
  default: return false;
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

void checkCapability(spv::Capability capability, const Options &options) {
  if (capability == spv::Capability::Kernel || capability == spv::Capability::Addresses)
    fail("the capability ", spv::name(capability),
         " is not supported: it is for OpenCL kernels, not Vulkan shaders");
  if (!isSupported(capability))
    translator::failUnsupported("the capability ", capability);
  if (options.capabilities && !deviceHas(*options.capabilities, capability))
    fail("the device lacks the capability ", spv::name(capability));
}

} // namespace

std::span<const Capability> supportedCapabilities() { return kCapabilities; }
std::span<const std::string_view> supportedExtensions() { return kExtensions; }

void translator::checkSupported(Context &ctx, Instruction inst) {
  if (inst.op() == Op::Capability)
    checkCapability(inst.as<spv::Capability>(0), ctx.options);
  else if (inst.op() == Op::ExtInstImport)
    importedSet(inst);
  else if (!std::ranges::binary_search(kExtensions, inst.string(0)))
    fail("the extension ", inst.string(0), " is not supported");
}

} // namespace spirnir
