// What the C API's opaque types are. A spirnir_shader is a Shader itself.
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

spirnir_buffer *copyToBuffer(std::span<const std::byte> bytes);

} // namespace spirnir::capi
