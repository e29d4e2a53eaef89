// Changing a shader: the library's passes by name, passes of one's own, and copies.
#pragma once

#include "spirnir/Builder.h"

namespace spirnir {

struct LoweringOptions;
class Target;

/// Runs passes and pipelines from a list such as "driver" or "inline_functions,dce". The shader
/// must verify, and does so afterwards. Null options are the defaults.
///
/// False after an error, which is then the last diagnostic. An unknown name leaves the shader as it
/// was; after any other error it is fit only to be destroyed.
SPIRNIR_API bool runPasses(Shader &shader, std::string_view list, Diagnostics &diagnostics,
                           const LoweringOptions *options = nullptr);
/// The same for a target, which may be null: `backend` then leaves only its ALU ops, and
/// `performance` makes none that it lacks.
SPIRNIR_API bool runPasses(Shader &shader, std::string_view list, Diagnostics &diagnostics,
                           const LoweringOptions *options, const Target *target);

enum class PassOutcome : uint8_t { Failed, Unchanged, Changed };

/// As runPasses(), and says whether any of the passes changed the shader.
SPIRNIR_API PassOutcome applyPasses(Shader &shader, std::string_view list, Diagnostics &diagnostics,
                                    const LoweringOptions *options = nullptr);

/// A copy that shares nothing with the original. Null after an error.
SPIRNIR_API ShaderPtr clone(const Shader &shader, Diagnostics &diagnostics);

/// Runs code that makes shaders, IR or types. Those calls leave by a private exception when the
/// shader passes a limit or memory runs out. This catches it, adds the error and returns false; the
/// shader is then fit only to be destroyed.
SPIRNIR_API bool runGuarded(Diagnostics &diagnostics, void (*work)(void *), void *context);
template <class Work> bool runGuarded(Diagnostics &diagnostics, Work work) {
  return runGuarded(diagnostics, [](void *context) { (*static_cast<Work *>(context))(); }, &work);
}

/// A pass of one's own: calls `bool visit(Builder &, Instr *)` on each instruction in program
/// order, with the cursor before it, and returns whether any call returned true.
///
/// The visitor may erase the instruction, and build instructions and control flow at the cursor.
/// What it builds is not visited.
template <class Visitor> bool rewriteInstrs(Function &function, Visitor &&visit) {
  Builder builder(function);
  bool progress = false;
  for (Block *block : function.blocks())
    for (Instr *instr : block->instrs()) {
      builder.setCursorBefore(instr);
      progress |= visit(builder, instr);
    }
  return progress;
}

template <class Visitor> bool rewriteInstrs(Shader &shader, Visitor &&visit) {
  bool progress = false;
  for (Function *function : shader.functions())
    progress |= rewriteInstrs(*function, visit);
  return progress;
}

} // namespace spirnir
