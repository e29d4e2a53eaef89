// Variables and their decorations.
#pragma once

#include "emit/module/Duties.h"
#include "emit/module/Types.h"

namespace spirnir::emit {

/// What the writers of one shader's variables and functions share.
struct Context {
  Context(Module &module, const Shader &shader)
      : module(module), capabilities(module.capabilities()), shader(shader), survey(shader),
        duties(shader), types(module, survey), variables(shader.numVariables()),
        functions(shader.numFunctions()), elementBudget(shader.limits().aggregateElements) {}

  Module &module;
  Capabilities &capabilities;
  const Shader &shader;
  Survey survey;
  Duties duties;
  Types types;
  /// By index.
  std::vector<Id> variables, functions;
  /// The functions still to be written for closures, with the intrinsic that takes each.
  std::vector<std::pair<Id, const IntrinsicInstr *>> callbacks;
  /// How many more elements copies may be taken apart into.
  uint32_t elementBudget;
};

/// Declares the variables outside functions, and returns those that the entry point lists.
Words declareGlobals(Context &context);
void declareLocal(Context &context, const Variable &variable);

/// The number by which NV ray tracing names a payload or callable data.
inline uint32_t nvPayloadLocation(const Variable &variable) { return variable.index(); }

/// Interpolation, transform feedback and the like: all but the location and the built-in.
void decorateVarying(Module &module, Target target, const InterfaceInfo &io);
void decorateAccess(Module &module, Target target, Flags<Access> access);

} // namespace spirnir::emit
