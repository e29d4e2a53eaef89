// Which capabilities and extensions a module may declare.
#include "spirnir/Capabilities.h"
#include "support/FindByName.h"
#include "translate/Context.h"
#include "translate/declare/Capabilities.h"

#include <algorithm>
#include <array>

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

/// Null unless it is supported.
const char *supportedName(spv::Capability capability) {
  switch (capability) {
#define SPIRNIR_CAPABILITY(id)                                                                     \
  case spv::Capability::id: return #id;
#include "translate/declare/Supported.def"
  default: return nullptr;
  }
}

bool isForKernels(spv::Capability capability) {
  switch (capability) {
#define SPIRNIR_KERNEL_CAPABILITY(id) case spv::Capability::id:
#include "translate/declare/Supported.def"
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

} // namespace

std::span<const Capability> supportedCapabilities() { return kCapabilities; }
std::span<const std::string_view> supportedExtensions() { return kExtensions; }

const char *translator::requireCapability(spv::Capability capability, Stage stage,
                                          const Options &options) {
  if (capability == spv::Capability::Shader && stage != Stage::Kernel && !options.capabilities)
    return "Shader";
  const char *name = supportedName(capability);
  if (!name)
    failUnsupported("the capability ", capability);
  if (stage == Stage::Kernel ? implies(capability, spv::Capability::Shader)
                             : isForKernels(capability))
    fail("the capability ", name, " is not supported: it is for ",
         stage == Stage::Kernel ? "shaders, not OpenCL kernels" : "OpenCL kernels, not shaders");
  if (options.capabilities && !deviceHas(*options.capabilities, capability))
    fail("the device lacks the capability ", name);
  return name;
}

void translator::requireExtension(std::string_view name) {
  if (!findByName<kExtensions>(name))
    fail("the extension ", name, " is not supported");
}

namespace translator {
namespace {

using Cap = spv::Capability;
// A capability for storage allows the type, if only for loads, stores and conversions.
constexpr spv::Capability kFor8Bits[] = {Cap::Int8, Cap::StorageBuffer8BitAccess,
                                         Cap::StoragePushConstant8,
                                         Cap::WorkgroupMemoryExplicitLayout8BitAccessKHR};
constexpr spv::Capability kFor16Bits[] = {Cap::Int16, Cap::StorageBuffer16BitAccess,
                                          Cap::StoragePushConstant16, Cap::StorageInputOutput16,
                                          Cap::WorkgroupMemoryExplicitLayout16BitAccessKHR};

} // namespace

DeclaredCapabilities::DeclaredCapabilities(Context &ctx)
    : ctx_(ctx), all_(ctx.scratch, 8), missed_(ctx.scratch) {}

void DeclaredCapabilities::addImplied() {
  hasImplied_ = true;
  // The list grows as it is read, since what is implied may imply more.
  uint32_t next = 0;
  while (next < all_.size())
    for (spv::Capability implied : spv::impliedCapabilities(all_[next++]))
      add(implied);
}

bool DeclaredCapabilities::has(spv::Capability capability) { return hasAny({&capability, 1}); }

bool DeclaredCapabilities::hasAny(std::span<const spv::Capability> capabilities) {
  auto found = [&] { return std::ranges::find_first_of(all_, capabilities) != all_.end(); };
  if (found())
    return true;
  if (!hasImplied_)
    addImplied();
  return found();
}

void DeclaredCapabilities::use(std::string_view what, std::span<const spv::Capability> anyOf) {
  if (anyOf.empty() || hasAny(anyOf) || std::ranges::count(missed_, anyOf[0]))
    return;
  missed_.push(anyOf[0]);
  ctx_.warn(ctx_.builder.wordOffset(), what, " needs the capability ", spv::name(anyOf[0]),
            anyOf.size() > 1 ? " or one like it" : "", ", which the module does not declare");
}

void DeclaredCapabilities::useNumber(bool isFloat, unsigned bitSize) {
  if (bitSize == 64)
    return use("a 64-bit type", std::array{isFloat ? Cap::Float64 : Cap::Int64});
  if (bitSize == 8)
    return use("an 8-bit type", kFor8Bits);
  if (!isFloat)
    return use("a 16-bit type", kFor16Bits);
  if (!hasAny(std::span(kFor16Bits).subspan(1)))
    use("a 16-bit type", std::array{Cap::Float16, Cap::Float16Buffer});
}

unsigned DeclaredCapabilities::narrowestAccess() {
  return ctx_.isKernel() || hasAny(kFor8Bits) ? 1 : hasAny(kFor16Bits) ? 2 : 4;
}

} // namespace translator

} // namespace spirnir
