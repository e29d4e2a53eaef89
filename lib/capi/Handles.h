// What the C API's opaque types are. A spirnir_shader is a Shader itself, and a spirnir_target a
// Target.
#pragma once

#include "spirnir/Translate.h"
#include "spirnir/spirnir.h"

struct spirnir_options {
  spirnir::Options options;
  std::optional<spirnir::Environment> environment;
};

struct spirnir_diagnostics {
  spirnir::Diagnostics owned;
  /// These point into `owned`.
  std::vector<spirnir_diagnostic> views;
};

struct spirnir_buffer {
  /// Words, so that a module is aligned. The byte after the contents is zero.
  std::vector<uint32_t> storage;
  size_t size;
};

namespace spirnir::capi {

/// Runs the work; if memory runs out, gives null or false instead of an exception.
template <class Work> auto unlessOutOfMemory(Work work) -> decltype(work()) {
  try {
    return work();
  } catch (const std::bad_alloc &) {
    return {};
  }
}

/// The list for a C caller; null when it is empty.
spirnir_diagnostics *wrap(Diagnostics diagnostics);

/// Runs `work(Diagnostics &)`, and hands what it says to the caller, if the caller asked.
template <class Work> auto reporting(spirnir_diagnostics **out, Work work) {
  Diagnostics diagnostics;
  auto result = unlessOutOfMemory([&] { return work(diagnostics); });
  if (out)
    *out = wrap(std::move(diagnostics));
  return result;
}

/// By the bit's position in VkShaderStageFlagBits.
inline constexpr Stage kVulkanStages[] = {
    Stage::Vertex,     Stage::TessCtrl, Stage::TessEval,     Stage::Geometry, Stage::Fragment,
    Stage::Compute,    Stage::Task,     Stage::Mesh,         Stage::RayGen,   Stage::AnyHit,
    Stage::ClosestHit, Stage::Miss,     Stage::Intersection, Stage::Callable};

spirnir_slot wrap(Slot slot);

spirnir_buffer *copyToBuffer(std::span<const std::byte> bytes);

} // namespace spirnir::capi
