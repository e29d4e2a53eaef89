#include "emit/module/Capabilities.h"
#include "spirv/Dialects.h"
#include "support/Failure.h"

#include <algorithm>

namespace spirnir::emit {
Capabilities::Capabilities(std::span<const Shader *const> shaders, uint32_t version)
    : version_(version) {
  for (const Shader *shader : shaders)
    for (const char *name : shader->capabilities())
      if (std::optional<Capability> known = spv::fromName<Capability>(name))
        addWithImplied(declared_, *known);
      else if (spv::isDialect(name))
        dialects_.insert(name);
  require(Capability::Shader);
}

bool Capabilities::contains(const Set &set, Capability capability) {
  return llvm::is_contained(set, capability);
}

void Capabilities::addWithImplied(Set &set, Capability capability) {
  if (contains(set, capability))
    return;
  set.push_back(capability);
  for (Capability implied : spv::impliedCapabilities(capability))
    addWithImplied(set, implied);
}

void Capabilities::require(Capability capability) {
  if (contains(required_, capability))
    return;
  required_.push_back(capability);
  addWithImplied(enabled_, capability);
  requireVersionOrExtension(spv::requirements(capability), spv::name(capability));
}

void Capabilities::requireAny(llvm::ArrayRef<Capability> alternatives) {
  if (llvm::any_of(alternatives, [&](Capability each) { return isRequired(each); }))
    return;
  const Capability *known =
      llvm::find_if(alternatives, [&](Capability each) { return declared(each); });
  require(known != alternatives.end() ? *known : alternatives.front());
}

void Capabilities::requireExtension(std::string_view name) {
  for (auto [later, forerunner] : spv::kNvForerunners)
    if (name == later && dialects_.contains(forerunner))
      name = forerunner;
  if (!llvm::is_contained(extensions_, name))
    extensions_.push_back(name);
}

void Capabilities::satisfy(const spv::Requirements &needs, std::string_view name) {
  if (needs.capabilities.empty())
    return requireVersionOrExtension(needs, name);
  // The grammar lists OpenCL's and a vendor's alternatives among the common ones.
  Set alternatives(needs.capabilities.begin(), needs.capabilities.end());
  std::stable_partition(alternatives.begin(), alternatives.end(), [](Capability each) {
    return each != Capability::Kernel && each != Capability::Addresses &&
           !spv::name(each).ends_with("NV");
  });
  requireAny(alternatives);
  // A capability from another extension brings the entry along by itself.
  if (llvm::none_of(alternatives, [&](Capability each) {
        std::string_view extension = spv::requirements(each).extension;
        return isRequired(each) && !extension.empty() && extension != needs.extension;
      }))
    requireVersionOrExtension(needs, name);
}

void Capabilities::requireVersionOrExtension(const spv::Requirements &needs,
                                             std::string_view name) {
  if (needs.coreVersion && needs.coreVersion <= version_)
    return;
  if (!needs.extension.empty())
    requireExtension(needs.extension);
  else if (needs.coreVersion)
    fail(name, " needs SPIR-V 1.", needs.coreVersion >> 8 & 0xff, ", but the shader is for 1.",
         version_ >> 8 & 0xff);
}

} // namespace spirnir::emit
