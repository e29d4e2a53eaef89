#include "passes/Registry.h"
#include "spirnir/Lowering.h"
#include "support/Failure.h"

#include <llvm/ADT/SmallVector.h>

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

/// A pass, or else a pipeline's steps.
struct Named {
  const Pass *pass;
  std::span<const Pass *const> steps;
};

Named findNamed(std::string_view name, bool followsPipeline) {
  for (const Pipeline &pipeline : allPipelines())
    if (pipeline.name == name)
      return {nullptr, pipeline.steps.subspan(followsPipeline ? pipeline.numOptionalSteps : 0)};
  for (const Pass &pass : allPasses())
    if (pass.name == name)
      return {&pass, {}};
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

bool runSteps(Shader &shader, std::span<const Pass *const> steps, const PassOptions &options,
              PassObserver *observer) {
  std::bitset<kMaxPasses> ranSinceChange;
  const Pass *first = allPasses().data();
  bool leavesOutLowerings = !options.target && steps.size() > 1;
  for (const Pass *pass : steps) {
    if (ranSinceChange[pass - first] || (leavesOutLowerings && pass->needsTarget))
      continue;
    if (observer)
      observer->beforePass(*pass, shader);
    bool progress = pass->run(shader, options);
    if (observer && !observer->afterPass(*pass, shader, progress))
      return false;
    if (progress)
      ranSinceChange.reset();
    ranSinceChange[pass - first] = true;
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
