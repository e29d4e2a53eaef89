// A small back end for the CPU: it optimizes a compute shader and lowers it for the target `tiny`,
// builds LLVM IR, and runs that with ORC, one invocation after another. It has no barriers,
// subgroups or images.
//
// It sees spirnir only through the installed headers. docs/back-end.md walks through it.
#pragma once

#include <spirnir/Shader.h>

#include <array>
#include <map>
#include <stdexcept>

namespace cpu {

/// What the back end cannot compile, or the library refused.
struct Error : std::runtime_error {
  using runtime_error::runtime_error;
  explicit Error(const spirnir::Diagnostics &diagnostics)
      : runtime_error(diagnostics.back().message) {}
};

using Bytes = std::vector<std::byte>;

struct Dispatch {
  std::array<uint32_t, 3> groups = {1, 1, 1};
  /// By set and binding, then by element.
  std::map<std::pair<uint32_t, uint32_t>, std::vector<Bytes>> buffers;
  Bytes pushConstants;
};

/// Lowers the shader, compiles it and runs it on the dispatch's buffers.
void run(spirnir::Shader &shader, Dispatch &dispatch);

} // namespace cpu
