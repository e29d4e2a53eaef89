#include "graphics/Triangle.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>
#include <cmath>

namespace spirnir::graphics {
namespace {

constexpr int64_t kSubpixels = 256;
/// In pixels. Within it, an edge function fits 64 bits.
constexpr double kGuardBand = 1 << 20;

Triangle::Weights valuesAt(const Vertices::Column *column, const Corners &corners) {
  Triangle::Weights values{};
  for (unsigned i = 0; column && i < 3; ++i)
    values[i] = std::bit_cast<float>((*column)[corners[i]]);
  return values;
}

double dot(const Triangle::Weights &a, const Triangle::Weights &b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/// The first pixel whose centre is not before the coordinate, within a framebuffer's extent.
int32_t firstPixelFrom(double coordinate, uint32_t extent) {
  return static_cast<int32_t>(std::clamp<double>(std::ceil(coordinate - 0.5), 0, extent));
}

} // namespace

std::optional<Triangle> Triangle::setUp(const DrawCall &draw, const Vertices &vertices,
                                        Corners corners) {
  for (const Vertices::Column *column : vertices.columnsOf(BuiltIn::CullDistance))
    if (llvm::all_of(valuesAt(column, corners), [](double distance) { return distance < 0; }))
      return std::nullopt;

  auto position = [&](uint32_t component) {
    return valuesAt(vertices.find({.builtIn = BuiltIn::Position, .component = component}), corners);
  };
  Triangle triangle;
  triangle.corners_ = corners;
  triangle.z_ = position(2);
  triangle.w_ = position(3);
  const Viewport &view = triangle.viewport_ = draw.state.viewportOrWhole();
  const Weights x = position(0), y = position(1), &w = triangle.w_;
  std::array<Point, 3> points{};
  for (unsigned i = 0; i < 3; ++i)
    points[i] = {(x[i] + w[i]) * view.width / 2 + view.x * w[i],
                 (y[i] + w[i]) * view.height / 2 + view.y * w[i], w[i]};
  if (!triangle.invert(points))
    return std::nullopt;
  triangle.facesFront_ ^= draw.state.frontFace == FrontFace::Clockwise;
  if (draw.state.cullMode == CullMode::FrontAndBack ||
      draw.state.cullMode == (triangle.facesFront_ ? CullMode::Front : CullMode::Back))
    return std::nullopt;

  triangle.outline(points, draw.state);
  if (triangle.pieces_.empty())
    return std::nullopt;
  for (const Vertices::Column *column : vertices.columnsOf(BuiltIn::ClipDistance))
    triangle.clipDistances_.push_back(valuesAt(column, corners));
  triangle.clipsDepth_ = !draw.state.depth.clamp;
  if (draw.state.depth.bias && draw.depthStencil && draw.depthStencil->format->hasDepth)
    triangle.bias_ = triangle.depthBias(draw);
  return triangle;
}

bool Triangle::invert(const std::array<Point, 3> &points) {
  for (unsigned i = 0; i < 3; ++i) {
    const Point &a = points[(i + 1) % 3], &b = points[(i + 2) % 3];
    inverse_[i] = {a.y * b.w - a.w * b.y, a.w * b.x - a.x * b.w, a.x * b.y - a.y * b.x};
  }
  const double determinant =
      inverse_[0].x * points[0].x + inverse_[0].y * points[0].y + inverse_[0].w * points[0].w;
  if (!std::isnormal(determinant))
    return false;
  for (Point &row : inverse_)
    row = {row.x / determinant, row.y / determinant, row.w / determinant};
  facesFront_ = determinant < 0; // The y axis points down.
  return true;
}

void Triangle::outline(const std::array<Point, 3> &points, const PipelineState &state) {
  llvm::SmallVector<Point, 8> polygon(points.begin(), points.end());
  for (unsigned side = 0; side < 4; ++side) {
    auto inside = [&](const Point &p) {
      return kGuardBand * p.w + (side & 1 ? 1 : -1) * (side & 2 ? p.y : p.x);
    };
    llvm::SmallVector<Point, 8> kept;
    for (size_t i = 0; i < polygon.size(); ++i) {
      Point in = polygon[i], out = polygon[(i + 1) % polygon.size()];
      if (inside(in) >= 0)
        kept.push_back(in);
      else // Always from the inner end, so that two triangles cut a shared edge alike.
        std::swap(in, out);
      if (inside(in) < 0 || inside(out) >= 0)
        continue;
      const double t = inside(in) / (inside(in) - inside(out));
      kept.push_back(
          {std::lerp(in.x, out.x, t), std::lerp(in.y, out.y, t), std::lerp(in.w, out.w, t)});
    }
    polygon = kept;
  }

  llvm::SmallVector<std::array<int64_t, 2>, 8> snapped;
  double left = kGuardBand, top = kGuardBand, right = -kGuardBand, bottom = -kGuardBand;
  for (const Point &p : polygon) {
    if (!(p.w > 0))
      continue;
    const double x = std::clamp(p.x / p.w, -kGuardBand, kGuardBand);
    const double y = std::clamp(p.y / p.w, -kGuardBand, kGuardBand);
    snapped.push_back({std::llrint(x * kSubpixels), std::llrint(y * kSubpixels)});
    left = std::min(left, x - 1), right = std::max(right, x + 1);
    top = std::min(top, y - 1), bottom = std::max(bottom, y + 1);
  }
  for (size_t i = 2; i < snapped.size(); ++i)
    addPiece({snapped[0], snapped[i - 1], snapped[i]});

  const auto [viewLeft, viewRight] = std::minmax({viewport_.x, viewport_.x + viewport_.width});
  const auto [viewTop, viewBottom] = std::minmax({viewport_.y, viewport_.y + viewport_.height});
  box_ = {firstPixelFrom(std::max<double>(left, viewLeft), state.width),
          firstPixelFrom(std::max<double>(top, viewTop), state.height),
          firstPixelFrom(std::min<double>(right, viewRight), state.width),
          firstPixelFrom(std::min<double>(bottom, viewBottom), state.height)};
}

void Triangle::addPiece(std::array<std::array<int64_t, 2>, 3> snapped) {
  auto &[a, b, c] = snapped;
  const int64_t area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
  if (area == 0)
    return;
  if (area < 0)
    std::swap(b, c);
  std::array<Edge, 3> &edges = pieces_.emplace_back();
  for (unsigned i = 0; i < 3; ++i) {
    const auto &from = snapped[i], &to = snapped[(i + 1) % 3];
    const int64_t alongX = from[1] - to[1], alongY = to[0] - from[0];
    const bool isTopOrLeft = alongX > 0 || (alongX == 0 && alongY > 0);
    edges[i] = {alongX * kSubpixels, alongY * kSubpixels,
                alongX * (kSubpixels / 2 - from[0]) + alongY * (kSubpixels / 2 - from[1]) -
                    !isTopOrLeft};
  }
}

double Triangle::depthBias(const DrawCall &draw) const {
  const double range = viewport_.maxDepth - viewport_.minDepth;
  const double slope =
      std::max(std::fabs(dot(z_, {inverse_[0].x, inverse_[1].x, inverse_[2].x}) * range),
               std::fabs(dot(z_, {inverse_[0].y, inverse_[1].y, inverse_[2].y}) * range));
  // The least difference that the attachment resolves, anywhere in the triangle's range.
  const Channel &channel = draw.depthStencil->format->first();
  double unit = channel.decode(1);
  if (channel.isFloat()) {
    double deepest = 0x1p-126;
    for (unsigned i = 0; i < 3; ++i)
      deepest = std::max(deepest, std::min(z_[i] / w_[i] * range + viewport_.minDepth, 1.0));
    unit = std::ldexp(1, std::ilogb(deepest) - 23);
  }
  const DepthState &state = draw.state.depth;
  const double bias = slope * state.biasSlope + unit * state.biasConstant;
  if (state.biasClamp == 0)
    return bias;
  return state.biasClamp > 0 ? std::min<double>(bias, state.biasClamp)
                             : std::max<double>(bias, state.biasClamp);
}

bool Triangle::covers(int32_t x, int32_t y) const {
  auto admits = [&](const Edge &edge) {
    return edge.perColumn * x + edge.perRow * y + edge.constant >= 0;
  };
  if (x < box_.left || x >= box_.right || y < box_.top || y >= box_.bottom ||
      llvm::none_of(pieces_, [&](const auto &edges) { return llvm::all_of(edges, admits); }))
    return false;
  const Weights at = homogeneous(x + 0.5, y + 0.5);
  const auto z = static_cast<float>(dot(at, z_));
  return (!clipsDepth_ || (z >= 0 && z <= 1)) &&
         llvm::all_of(clipDistances_, [&](const Weights &values) { return dot(at, values) >= 0; });
}

Triangle::Weights Triangle::homogeneous(double x, double y) const {
  Weights result{};
  for (unsigned i = 0; i < 3; ++i)
    result[i] = inverse_[i].x * x + inverse_[i].y * y + inverse_[i].w;
  return result;
}

Triangle::Weights Triangle::weights(Interpolation mode, double x, double y) const {
  Weights result = homogeneous(x, y);
  const double w = 1 / dot(result, {1, 1, 1});
  for (unsigned i = 0; i < 3; ++i)
    result[i] *= mode == Interpolation::NoPerspective ? w_[i] : w;
  return result;
}

double Triangle::inverseW(double x, double y) const { return dot(homogeneous(x, y), {1, 1, 1}); }

float Triangle::unbiasedDepth(double x, double y) const {
  return static_cast<float>(dot(homogeneous(x, y), z_) * (viewport_.maxDepth - viewport_.minDepth) +
                            viewport_.minDepth);
}

} // namespace spirnir::graphics
