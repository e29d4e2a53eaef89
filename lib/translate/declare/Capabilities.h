// What a module may declare, and whether it declares what it uses.
#pragma once

#include "spirnir/Translate.h"
#include "translate/scan/Module.h"

#include <algorithm>

namespace spirnir {

/// As Shader::setCapabilities(), for a list that lives as long as the shader.
inline void adoptCapabilities(Shader &shader, std::span<const char *const> names) {
  shader.capabilities_ = names;
}

} // namespace spirnir

namespace spirnir::translator {

struct Context;

/// Gives its name, a literal; fails by name if it is not supported, or if the device lacks it.
const char *requireCapability(spv::Capability capability, Stage stage, const Options &options);
/// Fails by name if it is not supported.
void requireExtension(std::string_view name);

class DeclaredCapabilities {
public:
  explicit DeclaredCapabilities(Context &ctx);

  /// Is told of each OpCapability.
  void add(spv::Capability capability) {
    if (!spellsOut(static_cast<uint32_t>(capability))) {
      all_.push(capability);
      filter_ |= uint64_t{1} << static_cast<uint32_t>(capability) % 64;
    }
  }

  /// Whether the module declares it, or one that implies it.
  bool has(spv::Capability capability);
  bool hasAny(std::span<const spv::Capability> capabilities);

  // These warn, once for each capability, if the module declares none that allows the thing.

  template <spv::GrammarEnum Enum> void use(Enum value) {
    if (spv::needsCapability(value))
      use(value, spv::likeliestCapability(value));
  }
  /// For a value that needs one.
  template <spv::GrammarEnum Enum> void use(Enum value, uint32_t likeliest) {
    if (!spellsOut(likeliest)) [[unlikely]]
      if (auto anyOf = spv::capabilitiesFor(value); !hasAny(anyOf))
        use(spv::name(value), anyOf);
  }
  void use(std::string_view what, std::span<const spv::Capability> anyOf);
  /// A type of 8, 16 or 64 bits.
  void useNumber(bool isFloat, unsigned bitSize);

  /// The narrowest integers that memory may hold, in bytes.
  unsigned narrowestAccess();

private:
  bool spellsOut(uint32_t capability) const {
    return (filter_ >> capability % 64 & 1) &&
           std::ranges::find(all_, static_cast<spv::Capability>(capability)) != all_.end();
  }
  void addImplied();

  Context &ctx_;
  ArenaVector<spv::Capability> all_;
  ArenaVector<spv::Capability> missed_;
  uint64_t filter_ = 0;     ///< Each of `all_` sets a bit.
  bool hasImplied_ = false; ///< Whether `all_` holds more than the module spells out.
};

} // namespace spirnir::translator
