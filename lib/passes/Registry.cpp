#include "passes/Registry.h"
#include "spirnir/Lowering.h"
#include "support/Failure.h"

#include <llvm/ADT/SmallVector.h>

#include <algorithm>
#include <utility>

namespace spirnir {
namespace {

std::string_view trimSpaces(std::string_view text) {
  while (text.starts_with(' '))
    text.remove_prefix(1);
  while (text.ends_with(' '))
    text.remove_suffix(1);
  return text;
}

/// A pass, or else a pipeline.
struct Named {
  const Pass *pass;
  const Pipeline *pipeline;
};

Named findNamed(std::string_view name) {
  for (const Pipeline &pipeline : allPipelines())
    if (pipeline.name == name)
      return {nullptr, &pipeline};
  if (const Pass *pass = findPass(name))
    return {pass, nullptr};
  fail("there is no pass or pipeline named '", name, "'");
}

llvm::SmallVector<Named, 8> resolve(std::string_view list) {
  llvm::SmallVector<Named, 8> all;
  while (!list.empty()) {
    size_t comma = std::min(list.find(','), list.size());
    if (std::string_view name = trimSpaces(list.substr(0, comma)); !name.empty())
      all.push_back(findNamed(name));
    list.remove_prefix(std::min(comma + 1, list.size()));
  }
  return all;
}

enum class Step : uint8_t { Idle, Progress, Stopped };

Step runPass(Shader &shader, const Pass &pass, PassOptions &options, PassObserver *observer) {
  if (observer)
    observer->beforePass(pass, shader);
  bool progress = pass.run(shader, options);
  if (observer && !observer->afterPass(pass, shader, progress))
    return Step::Stopped;
  options.isClean = pass.traits.has(PassTrait::Cleans) || (options.isClean && !progress);
  return progress ? Step::Progress : Step::Idle;
}

bool runSteps(Shader &shader, std::span<const Pass *const> steps, Features &features,
              PassOptions &options, PassObserver *observer) {
  // By pass, how many changes there had been when it last ran, counted from 1.
  uint8_t changesSeen[kMaxPasses] = {}, changes = 1;
  assert(steps.size() < UINT8_MAX && "the changes cannot be counted");
  const Pass *first = allPasses().data();
  Flags<Feature> present = features.find();
  for (const Pass *pass : steps) {
    // An observer is told of a step even if it has nothing to do.
    if (!pass->needs.without(present).empty() && !observer) {
      assert(!pass->run(shader, options) && "the pass had something to do");
      continue;
    }
    if (changesSeen[pass - first] == changes ||
        (!options.target && pass->traits.has(PassTrait::NeedsTarget)))
      continue;
    Step step = runPass(shader, *pass, options, observer);
    if (step == Step::Stopped)
      return false;
    if (step == Step::Progress) {
      ++changes;
      present = features.find();
    }
    changesSeen[pass - first] = changes;
  }
  return true;
}

} // namespace

void checkPassList(std::string_view list) { resolve(list); }

bool runPassList(Shader &shader, std::string_view list, const LoweringOptions *options,
                 PassObserver *observer, const Target *target) {
  static constexpr LoweringOptions kDefaults;
  PassOptions passOptions{options ? *options : kDefaults, target};
  Features features(shader);
  bool followsPipeline = false;
  return std::ranges::all_of(resolve(list), [&](Named named) {
    if (named.pass)
      return runPass(shader, *named.pass, passOptions, observer) != Step::Stopped;
    size_t start = std::exchange(followsPipeline, true) ? named.pipeline->numOptionalSteps : 0;
    return runSteps(shader, named.pipeline->steps.subspan(start), features, passOptions, observer);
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
