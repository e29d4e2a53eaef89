// The memory passes together, as the `performance` pipeline runs them.
#include "analysis/memory/MemoryEvents.h"
#include "analysis/memory/VariableAccesses.h"
#include "passes/clean/CleanPasses.h"
#include "passes/lower/LowerPasses.h"
#include "passes/optimize/memory/MemoryPasses.h"

namespace spirnir {
namespace {

/// An array of more 32-bit words, or one that needs more selects, is cheaper in memory.
constexpr uint32_t kMaxSelectedWords = 16, kMaxSelects = 32;
/// Past this, a table of constants is cheaper as read-only data.
constexpr uint32_t kSelectsForALoad = 6;

/// Every target can select among these.
bool holdsWords(const Variable *variable) {
  return variable->type()->withoutArrays()->bitSize() == 32;
}

template <class Pass>
bool runOnEvents(Shader &shader, const LoweringOptions &options, bool isThorough, Pass pass) {
  return runOnFunctions(shader, [&](Function &function) {
    Flags<Space> spaces = isThorough ? kWritable : findPromisingSpaces(function);
    if (spaces.empty())
      return false;
    Scratch<16384> scratch(shader.limits().memoryBytes);
    MemoryEvents events(function, options, scratch, spaces);
    return pass(function, events, scratch);
  });
}

} // namespace

bool forwardLoads(Shader &shader, const LoweringOptions &options) {
  return runOnEvents(shader, options, true, [](auto &...state) { return forwardLoads(state...); });
}

bool removeDeadStores(Shader &shader, const LoweringOptions &options) {
  return runOnEvents(shader, options, true,
                     [](auto &...state) { return removeDeadStores(state...); });
}

bool optimizeMemory(Shader &shader, const LoweringOptions &options) {
  return runOnEvents(shader, options, false, [](auto &...state) {
    bool progress = forwardLoads(state...);
    return removeDeadStores(state...) || progress;
  });
}

bool optimizeArrays(Shader &shader, const Target *target) {
  LocalAccesses locals(shader);
  if (!hasLocals(shader))
    return promoteConstantArrays(shader, locals);
  auto select = [&](uint32_t maxSelects) {
    IndirectVariables which{Mode::FunctionTemp, kMaxSelectedWords, maxSelects,
                            target ? holdsWords : nullptr};
    return hasLocals(shader) && lowerIndirectDerefs(shader, which, locals.get());
  };
  bool progress = locals.after(splitArrayVars(shader, locals));
  progress |= locals.after(forwardArrayCopies(shader, locals));
  progress |= locals.after(select(kSelectsForALoad));
  if (progress)
    locals.after(lowerVarsToSsa(shader));
  progress |= locals.after(promoteConstantArrays(shader, locals));
  progress |= locals.after(forwardMatrixCopies(shader));
  if (!select(kMaxSelects))
    return progress;
  lowerVarsToSsa(shader);
  return true;
}

} // namespace spirnir
