// What a target asks of variables: copies of inputs and outputs, selects for dynamic indices, and
// one array for the clip and cull distances.
#include "passes/lower/LowerPasses.h"
#include "passes/lower/Rewrite.h"
#include "passes/lower/target/TargetPasses.h"

#include <algorithm>

namespace spirnir {
namespace {

Flags<Mode> interfaceModes(bool inputs, bool outputs) {
  return (inputs ? Flags(Mode::ShaderIn) : Flags<Mode>()) |
         (outputs ? Flags(Mode::ShaderOut) : Flags<Mode>());
}

} // namespace

bool lowerIoToTemporaries(Shader &shader, const Target &target) {
  const TargetOptions &options = target.options();
  return lowerIoToTemporaries(shader,
                              interfaceModes(options.inputTemporaries, options.outputTemporaries));
}

bool lowerIndirectDerefs(Shader &shader, const Target &target) {
  const TargetOptions &options = target.options();
  Flags<Mode> modes = interfaceModes(options.selectInputs, options.selectOutputs);
  if (modes.empty() && options.selectLocalWords == 0)
    return false;
  bool progress = lowerVarCopies(shader);
  progress |= !modes.empty() && lowerIndirectDerefs(shader, {.modes = modes});
  if (options.selectLocalWords != 0 &&
      lowerIndirectDerefs(shader, {.modes = Mode::FunctionTemp | Mode::ShaderTemp,
                                   .maxWords = options.selectLocalWords})) {
    lowerVarsToSsa(shader);
    progress = true;
  }
  return progress;
}

// Each variable is only told where it starts in the array, and lower_io does the rest. An element
// is then a component, which no offset can reach, so dynamic indices become selects.
bool combineClipCullDistances(Shader &shader, const Target &target) {
  if (!target.options().combineDistances)
    return false;
  constexpr Flags<Mode> kModes = Mode::ShaderIn | Mode::ShaderOut;
  bool progress = lowerVariableInitializers(shader);
  progress |= lowerVarCopies(shader);
  progress |= lowerIndirectDerefs(shader, {.modes = kModes, .only = isDistance});
  Scratch<> scratch(shader.limits().memoryBytes);
  VariableAccesses accesses(shader, kModes, scratch, isAccessOrInterpolation);
  for (Mode mode : {Mode::ShaderIn, Mode::ShaderOut}) {
    uint64_t next = 0;
    for (BuiltIn builtIn : {BuiltIn::ClipDistance, BuiltIn::CullDistance}) {
      uint64_t start = next;
      for (Variable *variable : shader.variables()) {
        const Type *type = variable->slotType(shader.stage());
        if (variable->mode() != mode || variable->io().builtIn != builtIn ||
            accesses.of(variable).empty() || accesses.escapes(variable) ||
            !type->is(TypeKind::Array) || !type->element()->is(TypeKind::Scalar) ||
            start + type->length() >= kNone)
          continue;
        progress |= variable->io().location != start;
        variable->io().location = static_cast<uint32_t>(start);
        next = std::max(next, start + type->length());
      }
    }
  }
  return progress;
}

} // namespace spirnir
