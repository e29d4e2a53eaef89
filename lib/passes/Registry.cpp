#include "passes/Registry.h"
#include "support/Failure.h"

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

/// Calls `visit` on each pass of the list, until it returns false.
template <class Visitor> bool forEachPass(std::string_view list, Visitor visit) {
  while (!list.empty()) {
    size_t comma = std::min(list.find(','), list.size());
    std::string_view name = trimSpaces(list.substr(0, comma));
    list.remove_prefix(std::min(comma + 1, list.size()));
    if (name.empty())
      continue;

    std::span<const Pipeline> pipelines = allPipelines();
    if (auto found = std::ranges::find(pipelines, name, &Pipeline::name);
        found != pipelines.end()) {
      if (!std::ranges::all_of(found->steps, visit))
        return false;
      continue;
    }
    std::span<const Pass> passes = allPasses();
    auto found = std::ranges::find(passes, name, &Pass::name);
    if (found == passes.end())
      fail("there is no pass or pipeline named '", name, "'");
    if (!visit(&*found))
      return false;
  }
  return true;
}

} // namespace

void checkPassList(std::string_view list) {
  forEachPass(list, [](const Pass *) { return true; });
}

bool runPassList(Shader &shader, std::string_view list, const LoweringOptions *options,
                 PassObserver *observer) {
  checkPassList(list);
  return forEachPass(list, [&](const Pass *pass) {
    if (observer)
      observer->beforePass(*pass, shader);
    bool progress = pass->run(shader, options);
    return !observer || observer->afterPass(*pass, shader, progress);
  });
}

bool runPasses(Shader &shader, std::string_view list, Diagnostics &diagnostics,
               const LoweringOptions *options) {
  return guarded(diagnostics, [&] { runPassList(shader, list, options); });
}

bool runGuarded(Diagnostics &diagnostics, void (*work)(void *), void *context) {
  return guarded(diagnostics, [&] { work(context); });
}

} // namespace spirnir
