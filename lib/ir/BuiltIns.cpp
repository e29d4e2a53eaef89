#include "ir/BuiltIns.h"
#include "ir/OpRows.h"

#include <llvm/ADT/SmallPtrSet.h>

#include <array>
#include <vector>

namespace spirnir {
namespace {

// The words of the column `type`.
// NOLINTBEGIN(readability-identifier-naming)
constexpr BuiltInType Bools(uint8_t count) { return {ScalarKind::Bool, count}; }
constexpr BuiltInType Ints(uint8_t count) { return {ScalarKind::Int, count}; }
constexpr BuiltInType Floats(uint8_t count) { return {ScalarKind::Float, count}; }
constexpr BuiltInType ArrayOf(BuiltInType type) {
  return {type.kind, type.components, TypeKind::Array};
}
constexpr BuiltInType MatrixOf(BuiltInType type) {
  return {type.kind, type.components, TypeKind::Matrix};
}
// NOLINTEND(readability-identifier-naming)

/// Looks into no struct twice.
bool hasSampleMember(const Type *root, llvm::SmallPtrSetImpl<const Type *> &seen) {
  std::vector<const Type *> structs{root};
  for (size_t next = 0; next < structs.size(); ++next)
    for (const Member &member : structs[next]->members()) {
      if (member.io && member.io->flags.has(IoFlag::Sample))
        return true;
      const Type *inner = member.type->withoutArrays();
      if (inner->is(TypeKind::Struct) && seen.insert(inner).second)
        structs.push_back(inner);
    }
  return false;
}

struct BuiltInRow {
  Flags<Stage> readers, writers;
  Flags<BuiltInTrait> traits;
  BuiltInType type;
};

constexpr BuiltInRow kBuiltInRows[] = {
    {},
#define SPIRNIR_BUILT_IN_ROW(id, input, output, readers, writers, type, traits)                    \
  [] {                                                                                             \
    using rows::None, rows::stagesOf;                                                              \
    using enum BuiltInTrait;                                                                       \
    return BuiltInRow{stagesOf(readers), stagesOf(writers), traits, type};                         \
  }(),
#include "spirnir/BuiltIns.def"
};

const BuiltInRow &rowOf(BuiltIn builtIn) { return kBuiltInRows[static_cast<size_t>(builtIn)]; }

constexpr SystemValue kSystemValues[] = {
#define SPIRNIR_INTRINSIC(...)
#define SPIRNIR_SYSTEM_VALUE(id, builtIn, srcs, properties, scope)                                 \
  {Intrinsic::id, BuiltIn::builtIn, Scope::scope},
#include "spirnir/Intrinsics.def"
};

/// By one of the two keys: the place in kSystemValues plus one, or 0.
template <class Key> constexpr auto indexSystemValues(Key SystemValue::*key) {
  static_assert(std::size(kSystemValues) < UINT8_MAX);
  std::array<uint8_t, std::size(EnumNames<Key>::all)> places{};
  for (size_t i = 0; i < std::size(kSystemValues); ++i)
    places[static_cast<size_t>(kSystemValues[i].*key)] = static_cast<uint8_t>(i + 1);
  return places;
}

const SystemValue *systemValueAt(uint8_t place) {
  return place ? &kSystemValues[place - 1] : nullptr;
}

} // namespace

bool has(BuiltIn builtIn, Flags<BuiltInTrait> any) { return rowOf(builtIn).traits.has(any); }

BuiltInType typeOfBuiltIn(BuiltIn builtIn) { return rowOf(builtIn).type; }

const SystemValue *findSystemValue(BuiltIn builtIn) {
  static constexpr auto kPlaces = indexSystemValues(&SystemValue::builtIn);
  return systemValueAt(kPlaces[static_cast<size_t>(builtIn)]);
}

const SystemValue *findSystemValue(Intrinsic op) {
  static constexpr auto kPlaces = indexSystemValues(&SystemValue::op);
  return static_cast<size_t>(op) < kPlaces.size() ? systemValueAt(kPlaces[static_cast<size_t>(op)])
                                                  : nullptr;
}

std::optional<Mode> builtInMode(BuiltIn builtIn, Stage stage, bool output) {
  const BuiltInRow &row = rowOf(builtIn);
  if (!(output ? row.writers : row.readers).has(stage))
    return std::nullopt;
  if (output)
    return Mode::ShaderOut;
  return findSystemValue(builtIn) ? Mode::SystemValue : Mode::ShaderIn;
}

bool declaresSampleShading(const Shader &shader) {
  if (shader.stage() != Stage::Fragment)
    return false;
  llvm::SmallPtrSet<const Type *, 4> seen;
  for (const Variable *variable : shader.variables()) {
    if (variable->mode() != Mode::ShaderIn && variable->mode() != Mode::SystemValue)
      continue;
    const Type *inner = variable->type()->withoutArrays();
    if (variable->io().flags.has(IoFlag::Sample) ||
        has(variable->io().builtIn, BuiltInTrait::ShadesSamples) ||
        (inner->is(TypeKind::Struct) && seen.insert(inner).second && hasSampleMember(inner, seen)))
      return true;
  }
  return false;
}

bool hasExecutionMode(Stage stage, ExecutionMode mode) {
  static constexpr Flags<Stage> kStages[] = {
#define SPIRNIR_EXECUTION_MODE(id, operands, stages) rows::stagesOf(stages),
#include "spirnir/ExecutionModes.def"
  };
  return kStages[static_cast<size_t>(mode)].has(stage);
}

} // namespace spirnir
