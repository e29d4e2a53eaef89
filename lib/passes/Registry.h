// The passes and pipelines by name. Everything here may fail(), so call it under guarded().
#pragma once

#include "passes/Features.h"
#include "spirnir/Passes.h"

namespace spirnir {

struct PassOptions {
  const LoweringOptions &lowering;
  const Target *target; ///< Null for none.
  /// Nothing has changed since `optimize` or `simplify` ran.
  bool isClean = false;
};

enum class PassTrait : uint8_t {
  NeedsTarget, ///< Without a target it has nothing to do, and a pipeline leaves it out.
  Cleans,      ///< It leaves `optimize` nothing to do.
};

struct Pass {
  std::string_view name;
  std::string_view description;
  /// Returns whether the shader changed.
  bool (*run)(Shader &shader, const PassOptions &options);
  /// It has nothing to do in a shader that lacks any of these. Most shaders are so small that
  /// calling every pass to find that out would take 2% of the time of `performance`.
  Flags<Feature> needs;
  Flags<PassTrait> traits;
};

/// A step that has run before in the pipeline is left out if nothing has changed since.
struct Pipeline {
  std::string_view name;
  std::string_view description;
  std::span<const Pass *const> steps;
  /// So many of the first steps take a shader into SSA form, which no pass undoes. They are left
  /// out when an earlier pipeline of the list has run.
  size_t numOptionalSteps = 0;
};

inline constexpr size_t kMaxPasses = 128;
std::span<const Pass> allPasses();
std::span<const Pipeline> allPipelines();
/// Null if there is none of that name.
const Pass *findPass(std::string_view name);

/// Is told of each pass that runs. A pipeline is seen as its steps.
class PassObserver {
public:
  virtual void beforePass(const Pass & /*pass*/, const Shader & /*shader*/) {}
  /// Returning false stops the run.
  virtual bool afterPass(const Pass &pass, const Shader &shader, bool progress) = 0;

protected:
  ~PassObserver() = default;
};

/// Fails at the first name that is neither a pass nor a pipeline. Names are separated by commas,
/// spaces around them are ignored, and the list may be empty.
void checkPassList(std::string_view list);

/// Checks the list, then runs it. False if the observer stopped it.
bool runPassList(Shader &shader, std::string_view list, const LoweringOptions *options = nullptr,
                 PassObserver *observer = nullptr, const Target *target = nullptr);

} // namespace spirnir
