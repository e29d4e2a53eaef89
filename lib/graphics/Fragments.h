// Shades the quads that triangles cover, a batch at a time. A batch may span triangles; its
// fragments reach the attachments in the order of the draw.
#pragma once

#include "graphics/Triangle.h"

namespace spirnir::graphics {

class Fragments final : interpret::BatchInputs {
public:
  Fragments(const DrawCall &draw, const Vertices &vertices, interpret::Job &job,
            interpret::Outcome &outcome);

  void rasterize(const Triangle &triangle, uint32_t primitiveId);
  /// Finishes the quads that are waiting for a full batch.
  void flush();

private:
  struct Primitive {
    Triangle triangle;
    uint32_t id;
  };
  struct Quad {
    uint32_t primitive; ///< In primitives_.
    int32_t x, y;
  };
  /// One lane's part of a quad.
  struct Fragment {
    const Triangle &triangle;
    uint32_t primitiveId;
    int32_t x, y;

    double depth() const { return triangle.depth(x + 0.5, y + 0.5); }
  };

  Fragment fragment(unsigned lane) const;
  void read(const interpret::Port &port, interpret::PerLane<uint32_t> &words) override;
  std::array<float, 2> weights(unsigned lane, Interpolation mode, float x, float y) override;
  uint32_t systemValue(const interpret::Port &port, unsigned lane) const;
  const interpret::BatchOutput *output(const interpret::Port &port) const;
  interpret::BatchMask testLate(interpret::BatchMask lanes) const;
  void writeColors(uint32_t location, const Image &image, interpret::BatchMask lanes) const;

  const DrawCall &draw_;
  const Vertices &vertices_;
  std::optional<interpret::BatchRunner> runner_;
  bool testsEarly_;
  std::vector<Primitive> primitives_;
  std::vector<Quad> quads_;
  interpret::BatchMask covered_ = 0;
};

} // namespace spirnir::graphics
