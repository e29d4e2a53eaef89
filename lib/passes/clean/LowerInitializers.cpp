// An initializer becomes stores: a local's at the start of its function, and any other at the start
// of the entry point.
#include "edit/LeafWalker.h"
#include "passes/clean/CleanPasses.h"

namespace spirnir {
namespace {

/// Other invocations may already be using memory that they share, so storing to it would race.
bool belongsToOneInvocation(const Variable &variable, Stage stage) {
  switch (variable.mode()) {
  case Mode::FunctionTemp:
  case Mode::ShaderTemp: return true;
  case Mode::ShaderOut: return stage != Stage::TessCtrl && stage != Stage::Mesh;
  default: return false;
  }
}

void storeLeaf(Builder &builder, const Assignment &leaf) {
  static constexpr uint64_t kZeros[4] = {};
  const Type *type = leaf.to->type();
  Instr *value = builder.constant(type->bitSize(), leaf.constant->isZero()
                                                       ? std::span(kZeros, type->numComponents())
                                                       : leaf.constant->components());
  builder.store(leaf.to, value, 0xf, leaf.toAccess.without(Access::NonWritable));
}

bool lowerList(const List<Variable> &variables, Function &function, LeafWalker &walker) {
  std::optional<Builder> builder;
  for (Variable *variable : variables) {
    if (!variable->initializer() || !belongsToOneInvocation(*variable, function.shader().stage()))
      continue;
    if (!builder)
      builder.emplace(function, Cursor::afterPhis(function.startBlock()));
    // A constant table is read-only but for its initializer, which is now a write like any other.
    variable->setAccess(variable->access().without(Access::NonWritable));
    walker.walk(*builder,
                {.to = builder->derefVar(variable),
                 .constant = variable->initializer(),
                 .toAccess = variable->access()},
                [&](const Assignment &leaf) { storeLeaf(*builder, leaf); });
    variable->setInitializer(nullptr);
  }
  return builder.has_value();
}

bool lowerInitializers(Shader &shader, bool localsOnly) {
  Scratch<1024> scratch(shader.limits().memoryBytes);
  LeafWalker walker(shader.limits(), scratch);
  bool progress = runOnFunctions(
      shader, [&](Function &function) { return lowerList(function.locals(), function, walker); });
  if (!localsOnly)
    progress |= lowerList(shader.variables(), *shader.entryPoint(), walker);
  if (progress)
    walker.finish(shader);
  return progress;
}

} // namespace

bool lowerVariableInitializers(Shader &shader) { return lowerInitializers(shader, false); }
bool lowerLocalInitializers(Shader &shader) { return lowerInitializers(shader, true); }

} // namespace spirnir
