// Every pass and pipeline, by name.
#include "passes/DriverPasses.h"
#include "passes/Registry.h"

#include <algorithm>

namespace spirnir {
namespace {

template <bool (*Run)(Shader &)> bool plain(Shader &shader, const LoweringOptions * /*options*/) {
  return Run(shader);
}

// clang-format off
constexpr Pass kPasses[] = {
    {"remove_dead_variables", "Removes local and private variables that nothing reads", plain<removeDeadVariables>},
};
// clang-format on

/// A name that is not in the table does not compile.
template <class... Names> consteval auto steps(Names... names) {
  return std::array{&kPasses[std::ranges::find(kPasses, names, &Pass::name) - kPasses]...};
}

constexpr auto kDriver = steps("remove_dead_variables");

constexpr Pipeline kPipelines[] = {
    {"driver", "One function in SSA form, cleaned up; derefs and the interface stay", kDriver},
};

} // namespace

std::span<const Pass> allPasses() { return kPasses; }
std::span<const Pipeline> allPipelines() { return kPipelines; }

} // namespace spirnir
