#include "graphics/Draw.h"

#include "graphics/Fragments.h"
#include "support/Failure.h"

namespace spirnir::graphics {
namespace {

void refuseWhatIsLacking(const DrawCall &draw) {
  auto lacks = [](const auto &...what) {
    fail("the interpreter has no ", what..., "; try --device");
  };
  if (!isTriangles(draw.range.topology))
    lacks("topology ", draw.range.topology, ", only triangles");
  if (draw.state.polygonMode != PolygonMode::Fill)
    lacks("polygon mode ", draw.state.polygonMode, ", only filled triangles");
  bool multisampled = draw.depthStencil && draw.depthStencil->samples > 1;
  for (const auto &[location, image] : draw.colors)
    multisampled |= image.samples > 1;
  if (multisampled)
    lacks("multisampling");
}

} // namespace

void draw(const DrawCall &draw, interpret::Job &job, interpret::Outcome &outcome) {
  refuseWhatIsLacking(draw);
  Vertices vertices(draw, job, outcome);
  Fragments fragments(draw, vertices, job, outcome);
  const std::vector<Corners> primitives = assemble(draw);
  for (uint32_t instance = 0; instance < draw.range.instances; ++instance) {
    vertices.shade(instance);
    for (uint32_t id = 0; id < primitives.size() && !draw.state.rasterizerDiscard; ++id)
      if (std::optional<Triangle> triangle = Triangle::setUp(draw, vertices, primitives[id]))
        fragments.rasterize(*triangle, id);
    fragments.flush();
  }
}

} // namespace spirnir::graphics
