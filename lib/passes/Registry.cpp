#include "passes/Registry.h"
#include "spirnir/Lowering.h"
#include "support/Failure.h"

#include <algorithm>
#include <bitset>

namespace spirnir {
namespace {

std::string_view trimSpaces(std::string_view text) {
  while (text.starts_with(' '))
    text.remove_prefix(1);
  while (text.ends_with(' '))
    text.remove_suffix(1);
  return text;
}

/// Calls `visit` on the steps of each name of the list, until it returns false.
template <class Visitor> bool forEachName(std::string_view list, Visitor visit) {
  while (!list.empty()) {
    size_t comma = std::min(list.find(','), list.size());
    std::string_view name = trimSpaces(list.substr(0, comma));
    list.remove_prefix(std::min(comma + 1, list.size()));
    if (name.empty())
      continue;

    std::span<const Pipeline> pipelines = allPipelines();
    if (auto found = std::ranges::find(pipelines, name, &Pipeline::name);
        found != pipelines.end()) {
      if (!visit(found->steps))
        return false;
      continue;
    }
    std::span<const Pass> passes = allPasses();
    auto found = std::ranges::find(passes, name, &Pass::name);
    if (found == passes.end())
      fail("there is no pass or pipeline named '", name, "'");
    if (const Pass *only = &*found; !visit(std::span(&only, 1)))
      return false;
  }
  return true;
}

bool runSteps(Shader &shader, std::span<const Pass *const> steps, const PassOptions &options,
              PassObserver *observer) {
  std::bitset<kMaxPasses> isUpToDate;
  const Pass *first = allPasses().data();
  for (const Pass *pass : steps) {
    if (isUpToDate[pass - first] || (pass->needsTarget && !options.target && steps.size() > 1))
      continue;
    if (observer)
      observer->beforePass(*pass, shader);
    bool progress = pass->run(shader, options);
    if (observer && !observer->afterPass(*pass, shader, progress))
      return false;
    if (progress)
      isUpToDate.reset();
    isUpToDate[pass - first] = true;
  }
  return true;
}

} // namespace

void checkPassList(std::string_view list) {
  forEachName(list, [](std::span<const Pass *const>) { return true; });
}

bool runPassList(Shader &shader, std::string_view list, const LoweringOptions *options,
                 PassObserver *observer, const Target *target) {
  static constexpr LoweringOptions kDefaults;
  checkPassList(list);
  return forEachName(list, [&](std::span<const Pass *const> steps) {
    return runSteps(shader, steps, {options ? *options : kDefaults, target}, observer);
  });
}

bool runPasses(Shader &shader, std::string_view list, Diagnostics &diagnostics,
               const LoweringOptions *options) {
  return runPasses(shader, list, diagnostics, options, nullptr);
}

bool runPasses(Shader &shader, std::string_view list, Diagnostics &diagnostics,
               const LoweringOptions *options, const Target *target) {
  return guarded(diagnostics, [&] { runPassList(shader, list, options, nullptr, target); });
}

PassOutcome applyPasses(Shader &shader, std::string_view list, Diagnostics &diagnostics,
                        const LoweringOptions *options) {
  struct ChangeObserver final : PassObserver {
    PassOutcome outcome = PassOutcome::Unchanged;
    bool afterPass(const Pass & /*pass*/, const Shader & /*shader*/, bool progress) override {
      if (progress)
        outcome = PassOutcome::Changed;
      return true;
    }
  } observer;
  bool done = guarded(diagnostics, [&] { runPassList(shader, list, options, &observer); });
  return done ? observer.outcome : PassOutcome::Failed;
}

bool runGuarded(Diagnostics &diagnostics, void (*work)(void *), void *context) {
  return guarded(diagnostics, [&] { work(context); });
}

} // namespace spirnir
