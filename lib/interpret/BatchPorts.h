// The inputs and outputs of a batch, a row of words for each port.
#pragma once

#include "interpret/Budget.h"
#include "interpret/Interpreter.h"

namespace spirnir::interpret {

/// The invocations of a batch are its lanes. In a fragment shader, each four in a row are a quad:
/// top left, top right, bottom left, bottom right. Quads may come from different triangles.
inline constexpr unsigned kBatchLanes = 64;
using BatchMask = uint64_t;
template <class T> using PerLane = std::array<T, kBatchLanes>;

/// What a batch reads. Lanes that do not run may be given anything.
class BatchInputs {
public:
  /// Fills in a port's word for each lane; they start as zero. It is asked once a batch, and only
  /// for what the shader reads. The subgroup built-ins and HelperInvocation are never asked for.
  ///
  /// In a fragment shader, a `port.vertex` of 0, 1 or 2 asks for what that corner of the triangle
  /// wrote, and kNone for the flat value or a system value such as FragCoord.
  virtual void read(const Port &port, PerLane<uint32_t> &words) = 0;

  /// The weights of corners 1 and 2 at an offset from the centre of a lane's pixel. The mode is
  /// Smooth or NoPerspective. Only a fragment shader asks.
  virtual std::array<float, 2> weights(unsigned /*lane*/, Interpolation /*mode*/, float /*x*/,
                                       float /*y*/) {
    return {};
  }

protected:
  ~BatchInputs() = default;
};

/// What a batch wrote to one port.
struct BatchOutput {
  ScalarKind kind = ScalarKind::Uint;
  uint8_t bitSize = 32;
  BatchMask written = 0;
  PerLane<uint32_t> words{};
};

/// The interpreter's side of both.
class BatchPorts {
public:
  void start(BatchInputs &source);

  BatchInputs &source() const { return *source_; }
  const PerLane<uint32_t> &input(const Port &port, Budget &budget);
  BatchOutput &output(const Port &port, Budget &budget);
  const std::map<Port, BatchOutput> &outputs() const { return outputs_; }

private:
  struct Input {
    bool isCurrent = false;
    PerLane<uint32_t> words;
  };

  BatchInputs *source_ = nullptr;
  std::map<Port, Input> inputs_;
  std::map<Port, BatchOutput> outputs_;
};

} // namespace spirnir::interpret
