/// The SPIR-V grammar: an enum for each kind of value, a namespace of constants for each bit mask,
/// and what the grammar says about each opcode and enumerant.
///
/// The data is generated from the installed SPIRV-Headers and Supplement.txt. Enumerators have the
/// grammar's names, without an opcode's "Op" (`Op::Load`), and with the kind in front of a leading
/// digit (`Dim::Dim2D`). Every function here accepts any value, known or not.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace spirnir::spv {

/// The rows of one enum in the generated table, which are sorted by value.
struct RowRange {
  uint16_t first;
  uint16_t count;
};

#include "spirv/GrammarEnums.inc"

template <typename Enum>
concept GrammarEnum = requires(Enum value) { rowsOf(value); };

/// What a module must declare to use an opcode or an enumerant.
struct Requirements {
  /// Any one of these is enough. For a capability: all the ones that it directly implies.
  std::span<const Capability> capabilities;
  /// The extension that adds it; empty where there is none or only its capability names one.
  std::string_view extension;
  /// The first version, as in a module's header, that has it in its core; 0 if none has.
  uint32_t coreVersion = 0;
};

/// The form of an opcode's instructions, held so that pass 1 need not unpack it.
struct OpInfo {
  static constexpr uint16_t kUnknown = UINT16_MAX;

  /// The fewest that the grammar allows. For an unknown opcode, more than any instruction has.
  uint16_t minOperands;
  /// Which word is the result's ID, or 0. The result's type, if it has one, comes before.
  uint8_t resultWord;
  /// All ones if it has a result.
  int8_t resultMask;

  bool known() const { return minOperands != kUnknown; }
  bool hasResult() const { return resultWord != 0; }
  bool hasType() const { return resultWord == 2; }
};

namespace detail {
std::string_view name(RowRange range, uint32_t value);
std::optional<uint32_t> fromName(RowRange range, std::string_view name);
Requirements requirements(RowRange range, uint32_t value);
std::span<const Capability> capabilities(RowRange range, uint32_t value);
[[gnu::visibility("hidden")]] extern const OpInfo opInfos[opcodeLimit];
} // namespace detail

/// The name as a disassembler prints it ("OpLoad", "2D"); empty for an unknown value.
template <GrammarEnum Enum> std::string_view name(Enum value) {
  return detail::name(rowsOf(value), static_cast<uint32_t>(value));
}

/// The inverse of `name`, by a linear search.
template <GrammarEnum Enum> std::optional<Enum> fromName(std::string_view name) {
  std::optional<uint32_t> value = detail::fromName(rowsOf(Enum{}), name);
  return value ? std::optional(static_cast<Enum>(*value)) : std::nullopt;
}

template <GrammarEnum Enum> Requirements requirements(Enum value) {
  return detail::requirements(rowsOf(value), static_cast<uint32_t>(value));
}

/// Those of requirements(), for less work.
template <GrammarEnum Enum> std::span<const Capability> capabilitiesFor(Enum value) {
  return detail::capabilities(rowsOf(value), static_cast<uint32_t>(value));
}

/// The extension that a module of `spirvVersion` must declare to use `value`; empty if none.
template <GrammarEnum Enum> std::string_view extensionFor(Enum value, uint32_t spirvVersion) {
  Requirements needs = requirements(value);
  return needs.coreVersion && needs.coreVersion <= spirvVersion ? "" : needs.extension;
}

/// The capabilities that declaring `capability` declares too. They may imply more in turn.
inline std::span<const Capability> impliedCapabilities(Capability capability) {
  return capabilitiesFor(capability);
}

inline const OpInfo &info(Op op) {
  static constexpr OpInfo kUnknown{OpInfo::kUnknown};
  return static_cast<uint32_t>(op) < opcodeLimit ? detail::opInfos[static_cast<size_t>(op)]
                                                 : kUnknown;
}

} // namespace spirnir::spv
