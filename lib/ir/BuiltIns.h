// The columns of the tables of built-ins and execution modes.
#pragma once

#include "ir/OpTraits.h"
#include "spirnir/Shader.h"

namespace spirnir {

// clang-format off
/// - patch, per_primitive: it is so, in the stages that have such things, decorated or not.
/// - indices: it says which vertices a mesh's primitives have.
/// - heap: it is a variable of mode `uniform` and type void, which a cast gives a shape.
/// - shades_samples: its static use makes a fragment shader run for each sample.
/// - interpolated: a system value that can be interpolated like an input.
/// - has_default: a stage may read it though the stage before does not write it.
/// - implicit: gl_PerVertex declares it whether or not the shader has it.
/// - single: a mesh has one, and not one for each vertex or primitive.
#define SPIRNIR_BUILT_IN_TRAITS(X) \
  X(Patch, "patch") X(PerPrimitive, "per_primitive") X(Indices, "indices") X(Heap, "heap") \
  X(ShadesSamples, "shades_samples") X(Interpolated, "interpolated") X(HasDefault, "has_default") \
  X(Implicit, "implicit") X(Single, "single")
SPIRNIR_ENUM(BuiltInTrait, SPIRNIR_BUILT_IN_TRAITS)
// clang-format on

/// Of one vertex or primitive.
struct BuiltInType {
  ScalarKind kind = ScalarKind::Int; ///< Int stands for either signedness.
  uint8_t components = 1;
  TypeKind around = TypeKind::Void; ///< An Array or a Matrix of those, or Void for neither.
};

struct SystemValue {
  Intrinsic op;
  BuiltIn builtIn;
  Scope sharedBy; ///< The invocations that all see one value.
};

/// Whether it has any of the traits. BuiltIn::None has none.
bool has(BuiltIn builtIn, Flags<BuiltInTrait> any);
BuiltInType typeOfBuiltIn(BuiltIn builtIn);

/// Null when the built-in is no system value, or the intrinsic reads none.
const SystemValue *findSystemValue(BuiltIn builtIn);
const SystemValue *findSystemValue(Intrinsic op);

/// Whether a system value stays the same while an invocation of the stage runs.
inline bool isFixed(BuiltIn builtIn, Stage stage) {
  const SystemValue *value = findSystemValue(builtIn);
  return value && isPure(value->op, stage);
}

/// The mode of a built-in that a stage reads or writes; empty when the stage cannot.
std::optional<Mode> builtInMode(BuiltIn builtIn, Stage stage, bool output);

/// As Variable::slot().
Slot slotOf(const InterfaceInfo &io, Mode mode, Stage stage);

/// Whether it is a fragment shader with an input that makes it run for each sample. For Vulkan, an
/// entry point statically uses all of its interface.
bool declaresSampleShading(const Shader &shader);

bool hasExecutionMode(Stage stage, ExecutionMode mode);

/// An input of a geometry shader that is an output as well, with no instruction to copy it.
inline bool isPassedThrough(const Variable &variable) {
  return variable.mode() == Mode::ShaderIn && variable.io().flags.has(IoFlag::Passthrough);
}

inline bool isInterfaceMode(Mode mode) {
  return mode == Mode::ShaderIn || mode == Mode::ShaderOut || mode == Mode::SystemValue;
}

} // namespace spirnir
