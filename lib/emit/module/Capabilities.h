// The capabilities and extensions of the module being written. They follow from what it uses; what
// the shaders declared only chooses between alternatives.
#pragma once

#include "spirnir/Shader.h"
#include "spirv/Grammar.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

#include <set>

namespace spirnir::emit {

using spv::Capability;

class Capabilities {
public:
  Capabilities(std::span<const Shader *const> shaders, uint32_t version);

  /// Whether the shaders' modules had it, directly or by implication.
  bool declared(Capability capability) const { return contains(declared_, capability); }
  /// Of an extension of spirv/Dialects.h.
  bool declared(std::string_view extension) const { return dialects_.contains(extension); }
  /// Likewise, but IR that names no capability at all may use any.
  bool permits(Capability capability) const { return declared_.empty() || declared(capability); }

  void require(Capability capability);
  /// Prefers one that is required already, then the first that was declared, then the first.
  void requireAny(llvm::ArrayRef<Capability> alternatives);
  /// For those that no validator asks for, so that modules in the wild lack them.
  void requireIfPermitted(Capability capability) {
    if (permits(capability))
      require(capability);
  }
  void requireExtension(std::string_view name);

  /// Requires what the grammar asks for an opcode or an enumerant, and returns it.
  template <spv::GrammarEnum Enum> Enum use(Enum value) {
    satisfy(spv::requirements(value), spv::name(value));
    return value;
  }

  llvm::ArrayRef<Capability> required() const { return required_; }
  llvm::ArrayRef<std::string_view> extensions() const { return extensions_; }
  bool isRequired(Capability capability) const { return contains(enabled_, capability); }

private:
  using Set = llvm::SmallVector<Capability, 16>;
  static bool contains(const Set &set, Capability capability);
  static void addWithImplied(Set &set, Capability capability);
  void satisfy(const spv::Requirements &needs, std::string_view name);
  void requireVersionOrExtension(const spv::Requirements &needs, std::string_view name);

  uint32_t version_;
  Set declared_;
  Set required_;
  Set enabled_; ///< The required ones, and those that they imply.
  llvm::SmallVector<std::string_view, 8> extensions_;
  std::set<std::string_view> dialects_;
};

} // namespace spirnir::emit
