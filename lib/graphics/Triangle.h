// One triangle on the screen: the pixels that it covers, and its weights and depth anywhere.
//
// Coverage comes from corners snapped to 1/256 of a pixel, under the top-left rule. All else comes
// from the triangle's own homogeneous coordinates, so clipping makes no vertex that needs outputs.
// Only a guard band is cut geometrically; the depth range and clip distances are tested per pixel.
#pragma once

#include "graphics/Vertices.h"

#include "llvm/ADT/SmallVector.h"

namespace spirnir::graphics {

class Triangle {
public:
  using Weights = std::array<double, 3>;
  /// Its last row and column are `bottom - 1` and `right - 1`.
  struct Box {
    int32_t left, top, right, bottom;
  };

  /// Empty if it is culled, or has no area on the screen.
  static std::optional<Triangle> setUp(const DrawCall &draw, const Vertices &vertices,
                                       Corners corners);

  const Corners &corners() const { return corners_; }
  bool facesFront() const { return facesFront_; }
  const Box &box() const { return box_; }
  bool covers(int32_t x, int32_t y) const;

  /// These take framebuffer coordinates, where a pixel's centre ends in .5.
  Weights weights(Interpolation mode, double x, double y) const;
  double inverseW(double x, double y) const;
  /// In the viewport's range, with the depth bias.
  double depth(double x, double y) const { return unbiasedDepth(x, y) + bias_; }

private:
  /// In the framebuffer, before the division by w.
  struct Point {
    double x, y, w;
  };
  /// Not negative at the centres of the pixels on its inner side.
  struct Edge {
    int64_t perColumn, perRow, constant;
  };

  bool invert(const std::array<Point, 3> &points);
  void outline(const std::array<Point, 3> &points, const PipelineState &state);
  void addPiece(std::array<std::array<int64_t, 2>, 3> snapped);
  double depthBias(const DrawCall &draw) const;
  /// The perspective weights over w.
  Weights homogeneous(double x, double y) const;
  float unbiasedDepth(double x, double y) const;

  Corners corners_{};
  bool facesFront_ = true, clipsDepth_ = true;
  Box box_{};
  Viewport viewport_;
  std::array<Point, 3> inverse_{};
  Weights z_{}, w_{};
  double bias_ = 0;
  llvm::SmallVector<Weights, 1> clipDistances_;
  llvm::SmallVector<std::array<Edge, 3>, 1> pieces_;
};

} // namespace spirnir::graphics
