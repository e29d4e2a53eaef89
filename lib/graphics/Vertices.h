// The front of the pipeline: fetching attributes, running the vertex shader, and assembling
// triangles. A vertex is known by its position in the draw, and is shaded once for each.
#pragma once

#include "graphics/DrawCall.h"
#include "interpret/Batch.h"

namespace spirnir::graphics {

/// The vertices of a triangle. The first is the provoking one.
using Corners = std::array<uint32_t, 3>;

bool isTriangles(Topology topology);
std::vector<Corners> assemble(const DrawCall &draw);

class Vertices final : interpret::BatchInputs {
public:
  /// One output word of every vertex.
  using Column = std::vector<uint32_t>;

  Vertices(const DrawCall &draw, interpret::Job &job, interpret::Outcome &outcome);

  /// Replaces the outputs with those of an instance, counted from the draw's first.
  void shade(uint32_t instance);

  /// Null if no vertex wrote it.
  const Column *find(interpret::Port port) const;
  /// The components of a built-in that some vertex wrote, in order.
  std::vector<const Column *> columnsOf(BuiltIn builtIn) const;

private:
  void read(const interpret::Port &port, interpret::PerLane<uint32_t> &words) override;
  uint32_t systemValue(BuiltIn builtIn, uint32_t vertexIndex) const;
  uint32_t attribute(const VertexStream &stream, uint32_t word, uint32_t vertexIndex) const;

  const DrawCall &draw_;
  interpret::BatchRunner runner_;
  std::map<interpret::Port, Column> outputs_;
  std::vector<uint32_t> halfLocations_; ///< Where the shader reads 16-bit floats.
  uint32_t instance_ = 0;
  /// Of the batch that is running.
  interpret::BatchMask lanes_ = 0;
  interpret::PerLane<uint32_t> vertexIndices_{};
};

} // namespace spirnir::graphics
