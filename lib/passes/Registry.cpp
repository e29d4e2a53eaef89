#include "passes/Registry.h"
#include "passes/clean/CleanPasses.h"
#include "spirnir/Lowering.h"
#include "support/Failure.h"

#include <llvm/ADT/SmallVector.h>

#include <algorithm>

namespace spirnir {
namespace {

std::string_view trimSpaces(std::string_view text) {
  while (text.starts_with(' '))
    text.remove_prefix(1);
  while (text.ends_with(' '))
    text.remove_suffix(1);
  return text;
}

/// A pass, or else a pipeline's steps.
struct Named {
  const Pass *pass;
  std::span<const Pass *const> steps;
};

Named findNamed(std::string_view name, bool followsPipeline) {
  for (const Pipeline &pipeline : allPipelines())
    if (pipeline.name == name)
      return {nullptr, pipeline.steps.subspan(followsPipeline ? pipeline.numOptionalSteps : 0)};
  if (const Pass *pass = findPass(name))
    return {pass, {}};
  fail("there is no pass or pipeline named '", name, "'");
}

llvm::SmallVector<Named, 8> resolve(std::string_view list) {
  llvm::SmallVector<Named, 8> all;
  bool followsPipeline = false;
  while (!list.empty()) {
    size_t comma = std::min(list.find(','), list.size());
    if (std::string_view name = trimSpaces(list.substr(0, comma)); !name.empty()) {
      all.push_back(findNamed(name, followsPipeline));
      followsPipeline |= !all.back().pass;
    }
    list.remove_prefix(std::min(comma + 1, list.size()));
  }
  return all;
}

Flags<Feature> featuresOf(const Shader &shader) {
  const Function *entry = shader.entryPoint();
  Flags<Feature> features;
  if (entry->next())
    features = Flags(Feature::Calls) | Feature::ControlFlow | Feature::Locals;
  else if (entry->startBlock()->next() || entry->startBlock()->jump())
    features = Feature::ControlFlow;
  if (!entry->locals().empty())
    features |= Feature::Locals;
  if (mayHaveHints(shader))
    features |= Feature::Hints;
  if (shader.mayHave(Intrinsic::copy_deref))
    features |= Feature::Copies;
  if (shader.stage() == Stage::Kernel)
    features |= Feature::Kernel;
  return features;
}

bool runSteps(Shader &shader, std::span<const Pass *const> steps, PassOptions &options,
              PassObserver *observer) {
  // By pass, how many changes there had been when it last ran, counted from 1.
  uint8_t changesSeen[kMaxPasses] = {}, changes = 1;
  assert(steps.size() < UINT8_MAX && "the changes cannot be counted");
  const Pass *first = allPasses().data();
  bool leavesOutLowerings = !options.target && steps.size() > 1;
  Flags<Feature> features = featuresOf(shader);
  for (const Pass *pass : steps) {
    // An observer is told of a step even if it has nothing to do.
    if (!pass->needs.without(features).empty() && !observer) {
      assert(!pass->run(shader, options) && "the pass had something to do");
      continue;
    }
    if (changesSeen[pass - first] == changes ||
        (leavesOutLowerings && pass->traits.has(PassTrait::NeedsTarget)))
      continue;
    if (observer)
      observer->beforePass(*pass, shader);
    bool progress = pass->run(shader, options);
    if (observer && !observer->afterPass(*pass, shader, progress))
      return false;
    if (progress) {
      ++changes;
      features = featuresOf(shader);
    }
    options.isClean = pass->traits.has(PassTrait::Cleans) || (options.isClean && !progress);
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
  return std::ranges::all_of(resolve(list), [&](const Named &named) {
    return runSteps(shader, named.pass ? std::span(&named.pass, 1) : named.steps, passOptions,
                    observer);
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
