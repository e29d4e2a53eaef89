// Links a whole pipeline. Each pair of stages is first matched. Constants and duplicates then
// travel from the first stage to the last, and what is dead from the last to the first, with the
// stages cleaned up in between, so that one sweep each way reaches the ends.
#include "passes/Registry.h"
#include "passes/link/InterfaceSide.h"
#include "spirnir/Link.h"
#include "support/Failure.h"

#include <algorithm>

namespace spirnir {
namespace {

/// None of these changes a value, so linking does not either.
constexpr std::string_view kPrepare =
    "driver,promote_outputs,optimize_memory,shrink_vectors,optimize";
constexpr std::string_view kCleanUp = "optimize,optimize_memory,shrink_vectors,optimize";

/// Whether bounds will be checked is not known yet.
void clean(Shader &shader, std::string_view passes) {
  LoweringOptions options;
  options.ssbo.robust = options.shared.robust = options.scratch.robust = true;
  runPassList(shader, passes, &options);
}

void pack(Shader &producer, Shader &consumer) {
  if (!packVaryings(producer, consumer))
    return;
  clean(producer, kCleanUp);
  clean(consumer, kCleanUp);
}

void shrinkInterfaces(std::span<Shader *const> stages) {
  for (Shader *shader : stages)
    clean(*shader, kPrepare);
  for (size_t i = 1; i < stages.size(); ++i) {
    if (carryConstants(*stages[i - 1], *stages[i]))
      clean(*stages[i], kCleanUp);
    if (i + 1 < stages.size())
      pack(*stages[i - 1], *stages[i]);
  }
  for (size_t i = stages.size() - 1; i > 0; --i) {
    if (removeUnreadVaryings(*stages[i - 1], *stages[i]))
      clean(*stages[i - 1], kCleanUp);
    pack(*stages[i - 1], *stages[i]);
  }
}

uint32_t countOutputSlots(Shader &shader) {
  return countSlots(InterfaceSide(shader, Mode::ShaderOut));
}

bool linkInOrder(std::span<Shader *const> stages, Diagnostics &diagnostics,
                 std::vector<StageLink> &pairs) {
  bool matched = true;
  pairs.resize(stages.size() - 1);
  for (size_t i = pairs.size(); i-- > 0;) {
    StageLink &pair = pairs[i];
    pair.producer = stages[i];
    pair.consumer = stages[i + 1];
    pair.slotsBefore = countOutputSlots(*stages[i]);
    matched &= linkStages(*stages[i], *stages[i + 1], diagnostics, &pair.varyings);
  }
  if (matched)
    shrinkInterfaces(stages);
  for (size_t i = 0; i < pairs.size(); ++i)
    pairs[i].slotsAfter = countOutputSlots(*stages[i]);
  return matched;
}

} // namespace

bool linkShaders(std::span<Shader *const> shaders, Diagnostics &diagnostics,
                 std::vector<StageLink> *links) {
  std::vector<StageLink> pairs;
  bool linked = false;
  guarded(diagnostics, [&] {
    std::vector<Shader *> stages(shaders.begin(), shaders.end());
    std::ranges::stable_sort(stages, {}, [](const Shader *shader) {
      return std::pair(shader->stage() == Stage::Fragment, shader->stage());
    });
    linked = stages.size() < 2 || linkInOrder(stages, diagnostics, pairs);
  });
  if (links)
    *links = std::move(pairs);
  return linked;
}

} // namespace spirnir
