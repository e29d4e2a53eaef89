#include "graphics/Vertices.h"

#include "support/Failure.h"

#include "llvm/ADT/STLExtras.h"

namespace spirnir::graphics {
namespace {

using interpret::kBatchLanes, interpret::Port;

bool restartsAt(const DrawCall &draw, uint32_t vertex) {
  return draw.range.indexed && draw.state.primitiveRestart && draw.indices[vertex] == UINT32_MAX;
}

void assembleRun(Topology topology, uint32_t begin, uint32_t end, std::vector<Corners> &triangles) {
  // With adjacency, every other vertex is only for a geometry shader.
  const uint32_t step = topology >= Topology::TriangleListWithAdjacency ? 2 : 1;
  const bool isList =
      topology == Topology::TriangleList || topology == Topology::TriangleListWithAdjacency;
  bool isOdd = false;
  for (uint32_t i = begin; i + 3 * step <= end; i += isList ? 3 * step : step, isOdd = !isOdd) {
    if (topology == Topology::TriangleFan)
      triangles.push_back({i + 1, i + 2, begin});
    else if (isOdd && !isList)
      triangles.push_back({i, i + 2 * step, i + step});
    else
      triangles.push_back({i, i + step, i + 2 * step});
  }
}

} // namespace

bool isTriangles(Topology topology) { return name(topology).starts_with("triangle"); }

std::vector<Corners> assemble(const DrawCall &draw) {
  std::vector<Corners> triangles;
  for (uint32_t begin = 0, end = 0; end <= draw.range.count; ++end)
    if (end == draw.range.count || restartsAt(draw, end))
      assembleRun(draw.range.topology, std::exchange(begin, end + 1), end, triangles);
  return triangles;
}

Vertices::Vertices(const DrawCall &draw, interpret::Job &job, interpret::Outcome &outcome)
    : draw_(draw), runner_(*draw.vertexShader, job, outcome) {
  for (const Variable *variable : draw.vertexShader->variables()) {
    const Type *type = variable->type()->withoutArrays();
    if (variable->mode() != Mode::ShaderIn || type->bitSize() != 16)
      continue;
    for (const VertexStream &stream : draw.streams)
      if (!stream.format->isInteger() &&
          stream.location - variable->io().location < variable->type()->numLocations())
        halfLocations_.push_back(stream.location);
  }
}

void Vertices::shade(uint32_t instance) {
  instance_ = instance;
  const DrawRange &range = draw_.range;
  for (uint32_t start = 0; start < range.count; start += kBatchLanes) {
    const uint32_t count = std::min(kBatchLanes, range.count - start);
    lanes_ = 0;
    for (uint32_t lane = 0; lane < count; ++lane) {
      const uint32_t vertex = start + lane;
      vertexIndices_[lane] = range.indexed ? draw_.indices[vertex] : range.first + vertex;
      lanes_ |= interpret::BatchMask{!restartsAt(draw_, start + lane)} << lane;
    }
    if (!lanes_)
      continue;
    runner_.run(lanes_, 0, *this);
    const size_t limit = draw_.vertexShader->limits().memoryBytes;
    if (runner_.outputs().size() * range.count * sizeof(uint32_t) > limit)
      failLimit("the memory for the draw's vertices", "memory-bytes", limit);
    for (const auto &[port, output] : runner_.outputs()) {
      Column &column = outputs_.try_emplace(port, range.count).first->second;
      for (uint32_t lane = 0; lane < count; ++lane)
        column[start + lane] = output.written >> lane & 1 ? output.words[lane] : 0;
    }
  }
}

const Vertices::Column *Vertices::find(Port port) const {
  port.invocation = 0;
  port.vertex = kNone;
  auto found = outputs_.find(port);
  return found == outputs_.end() ? nullptr : &found->second;
}

std::vector<const Vertices::Column *> Vertices::columnsOf(BuiltIn builtIn) const {
  std::vector<const Column *> columns;
  for (auto at = outputs_.lower_bound({.builtIn = builtIn});
       at != outputs_.end() && at->first.builtIn == builtIn; ++at)
    columns.push_back(&at->second);
  return columns;
}

void Vertices::read(const Port &port, interpret::PerLane<uint32_t> &words) {
  // A 64-bit attribute of three or four components runs on into the next location.
  auto stream = llvm::find_if(draw_.streams, [&](const VertexStream &candidate) {
    return port.location - candidate.location <= (candidate.format->bytes > 16 ? 1U : 0U);
  });
  for (uint32_t lane = 0; lane < kBatchLanes; ++lane) {
    if (!(lanes_ >> lane & 1))
      continue;
    if (port.builtIn != BuiltIn::None)
      words[lane] = systemValue(port.builtIn, vertexIndices_[lane]);
    else if (stream != draw_.streams.end())
      words[lane] = attribute(*stream, (port.location - stream->location) * 4 + port.component,
                              vertexIndices_[lane]);
  }
}

uint32_t Vertices::systemValue(BuiltIn builtIn, uint32_t vertexIndex) const {
  const uint32_t baseVertex = draw_.range.indexed ? 0 : draw_.range.first;
  switch (builtIn) {
  case BuiltIn::VertexIndex: return vertexIndex;
  case BuiltIn::VertexId: return vertexIndex - baseVertex;
  case BuiltIn::BaseVertex: return baseVertex;
  case BuiltIn::InstanceIndex: return draw_.range.firstInstance + instance_;
  case BuiltIn::InstanceId: return instance_;
  case BuiltIn::BaseInstance: return draw_.range.firstInstance;
  default: return 0;
  }
}

uint32_t Vertices::attribute(const VertexStream &stream, uint32_t word,
                             uint32_t vertexIndex) const {
  const uint64_t element = stream.perInstance ? draw_.range.firstInstance + instance_ : vertexIndex;
  const TexelFormat &format = *stream.format;
  const uint8_t *bytes = stream.bytes.subspan(element * stream.stride, format.bytes).data();
  if (format.first().bits == 64) {
    const Channel &channel = format.channels[word / 2];
    return channel.bits ? channel.extract(bytes) >> word % 2 * 32 : 0;
  }
  if (llvm::is_contained(halfLocations_, stream.location))
    return encodeFloat(format.decode(bytes)[word], 16);
  return format.load(bytes)[word];
}

} // namespace spirnir::graphics
