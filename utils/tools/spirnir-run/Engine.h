// What runs a test's shaders. Each command finds its buffers and images in the test's resources,
// and leaves its results there. `line` is the command's, for errors.
#pragma once

#include "Session.h"

#include <memory>

namespace spirnir::runner {

class Engine {
public:
  virtual ~Engine() = default;

  virtual llvm::Error dispatch(const Dispatch &dispatch, uint32_t line,
                               interpret::Outcome &outcome) = 0;
  /// The indices are those of the draw's range. It has at least one vertex and one instance.
  virtual llvm::Error draw(const Draw &draw, std::span<const uint32_t> indices, uint32_t line) = 0;
  /// A resource has no room for several samples, so those live in the engine.
  virtual llvm::Error clearSamples(uint32_t resource, const graphics::Color &color,
                                   uint32_t line) = 0;
};

/// Both may fail().
std::unique_ptr<Engine> makeInterpreterEngine(Session &session);
std::unique_ptr<Engine> makeDeviceEngine(Session &session);

} // namespace spirnir::runner
