#include "graphics/Sampling.h"

#include "support/Failure.h"

#include <bit>
#include <cmath>

namespace spirnir::graphics {
namespace {

using Vector3 = std::array<double, 3>;
using Index3 = std::array<int64_t, 3>;

/// How a face of a cube lies: the axes and signs of its s, t and major directions.
struct CubeFace {
  std::array<unsigned, 3> axis;
  Vector3 sign;

  Vector3 toFace(const Vector3 &v) const {
    return {v[axis[0]] * sign[0], v[axis[1]] * sign[1], v[axis[2]] * sign[2]};
  }
  Vector3 fromFace(const Vector3 &v) const {
    Vector3 direction{};
    for (unsigned i = 0; i < 3; ++i)
      direction[axis[i]] = v[i] * sign[i];
    return direction;
  }
};

constexpr CubeFace kCubeFaces[] = {{{2, 1, 0}, {-1, -1, 1}}, {{2, 1, 0}, {1, -1, -1}},
                                   {{0, 2, 1}, {1, 1, 1}},   {{0, 2, 1}, {1, -1, -1}},
                                   {{0, 1, 2}, {1, -1, 1}},  {{0, 1, 2}, {-1, -1, -1}}};

/// A tie goes to z, then to y.
unsigned selectFace(const Vector3 &direction) {
  unsigned axis = 2;
  for (unsigned other : {1U, 0U})
    if (std::fabs(direction[other]) > std::fabs(direction[axis]))
      axis = other;
  return 2 * axis + (direction[axis] < 0);
}

/// From 0 to 1 across the face.
Vector3 project(const Vector3 &onFace) {
  return {onFace[0] / onFace[2] / 2 + 0.5, onFace[1] / onFace[2] / 2 + 0.5, 0};
}

/// Anything may come in as a coordinate, but an index must fit an integer.
double tamed(double value) { return std::isnan(value) ? 0 : std::clamp(value, -0x1p40, 0x1p40); }
int64_t floorOf(double value) { return static_cast<int64_t>(std::floor(tamed(value))); }

int64_t wrap(AddressMode mode, int64_t i, int64_t size) {
  auto modulo = [](int64_t a, int64_t b) { return (a % b + b) % b; };
  auto mirror = [](int64_t n) { return n >= 0 ? n : -1 - n; };
  switch (mode) {
  case AddressMode::Repeat: return modulo(i, size);
  case AddressMode::MirroredRepeat: return size - 1 - mirror(modulo(i, 2 * size) - size);
  case AddressMode::ClampToEdge: return std::clamp<int64_t>(i, 0, size - 1);
  case AddressMode::MirrorClampToEdge: return std::min(mirror(i), size - 1);
  default: return i;
  }
}

void accumulate(Color &sum, const Color &color, double weight) {
  for (unsigned i = 0; i < 4; ++i)
    sum[i] += color[i] * weight;
}

class Lookup {
public:
  Lookup(const Image &image, const Sampler &sampler, const interpret::TexRequest &request)
      : image_(image), sampler_(sampler), request_(request),
        isCube_(request.image.dim == ImageDim::Cube),
        axes_(isCube_ ? 2 : request.image.spatialComponents()), position_(vector(TexSrc::Coord)),
        steps_{vector(TexSrc::Ddx), vector(TexSrc::Ddy)}, offset_(offset(TexSrc::Offset)) {
    if (request.image.arrayed && request.info.op != TexOp::Lod) {
      const int64_t last = image.layers / (isCube_ ? 6 : 1) - 1;
      const float layer = request.real(TexSrc::Coord, request.image.spatialComponents());
      layer_ = std::clamp<int64_t>(floorOf(std::nearbyint(layer)), 0, last) * (isCube_ ? 6 : 1);
    }
    if (isCube_)
      moveToFace();
  }

  Color run() const {
    const bool gathers = request_.info.op == TexOp::Tg4;
    const double unclamped = levelOfDetail();
    const double lod =
        std::min<double>(std::max<double>({unclamped, sampler_.minLod, minLod()}), sampler_.maxLod);
    double level = std::clamp<double>(tamed(lod), 0, image_.levels - 1);
    if (sampler_.mipFilter == Filter::Nearest || gathers)
      level = std::ceil(level + 0.5) - 1;
    if (request_.info.op == TexOp::Lod)
      return {level, unclamped};
    const auto lower = static_cast<uint32_t>(level);
    if (gathers)
      return gather(request_.has(TexSrc::Lod) || request_.has(TexSrc::Bias) ? lower : 0);

    const Filter filter = lod <= 0 ? sampler_.magFilter : sampler_.minFilter;
    if (level == lower)
      return filtered(filter, lower);
    Color sum{};
    accumulate(sum, filtered(filter, lower), 1 - (level - lower));
    accumulate(sum, filtered(filter, lower + 1), level - lower);
    return sum;
  }

private:
  Vector3 vector(TexSrc role) const {
    Vector3 result{};
    for (unsigned i = 0; request_.has(role) && i < request_.image.spatialComponents(); ++i)
      result[i] = request_.real(role, i);
    return result;
  }

  Index3 offset(TexSrc role) const {
    Index3 result{};
    for (unsigned i = 0; request_.has(role) && !isCube_ && i < axes_; ++i)
      result[i] = request_.integer(role, i);
    return result;
  }

  double minLod() const {
    return request_.has(TexSrc::MinLod) ? request_.real(TexSrc::MinLod) : -INFINITY;
  }

  void moveToFace() {
    face_ = selectFace(position_);
    const Vector3 at = kCubeFaces[face_].toFace(position_);
    position_ = project(at);
    for (Vector3 &step : steps_) {
      const Vector3 along = kCubeFaces[face_].toFace(step);
      for (unsigned i = 0; i < 2; ++i)
        step[i] = (at[2] * along[i] - at[i] * along[2]) / (2 * at[2] * at[2]);
    }
  }

  double levelOfDetail() const {
    const double bias =
        sampler_.lodBias + (request_.has(TexSrc::Bias) ? request_.real(TexSrc::Bias) : 0);
    if (request_.has(TexSrc::Lod))
      return request_.real(TexSrc::Lod) + bias;
    double longest = 0;
    for (const Vector3 &step : steps_) {
      double square = 0;
      for (unsigned i = 0; i < axes_; ++i)
        square += step[i] * image_.extent[i] * step[i] * image_.extent[i];
      longest = std::max(longest, square);
    }
    return std::log2(longest) / 2 + bias;
  }

  double inTexels(unsigned axis, uint32_t level) const {
    return tamed(position_[axis] * (sampler_.normalized ? image_.extentAt(axis, level) : 1));
  }

  Color filtered(Filter filter, uint32_t level) const {
    Index3 low{};
    Vector3 fraction{};
    for (unsigned i = 0; i < axes_; ++i) {
      const double at = inTexels(i, level) - (filter == Filter::Linear ? 0.5 : 0);
      low[i] = floorOf(at) + offset_[i];
      fraction[i] = at - std::floor(at);
      if (isCube_ && filter == Filter::Nearest)
        low[i] = wrap(AddressMode::ClampToEdge, low[i], image_.extentAt(i, level));
    }
    if (filter == Filter::Nearest)
      return texel(low, level);
    Color sum{};
    for (unsigned corner = 0; corner < 1U << axes_; ++corner) {
      Index3 at = low;
      double weight = 1;
      for (unsigned i = 0; i < axes_; ++i) {
        at[i] += corner >> i & 1;
        weight *= corner >> i & 1 ? fraction[i] : 1 - fraction[i];
      }
      if (weight != 0) // An infinite neighbour must not make a NaN.
        accumulate(sum, texel(at, level), weight);
    }
    return sum;
  }

  Color gather(uint32_t level) const {
    constexpr Index3 kFootprint[] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    Color result{};
    for (unsigned k = 0; k < 4; ++k) {
      const auto role = static_cast<TexSrc>(static_cast<unsigned>(TexSrc::GatherOffset0) + k);
      Index3 at = request_.has(role) ? offset(role) : kFootprint[k];
      for (unsigned i = 0; i < 2; ++i)
        at[i] += floorOf(inTexels(i, level) - 0.5) + offset_[i];
      result[k] = texel(at, level)[request_.has(TexSrc::Comparator) ? 0 : request_.info.component];
    }
    return result;
  }

  Color texel(Index3 at, uint32_t level) const {
    if (isCube_)
      return cubeTexel(at[0], at[1], level);
    for (unsigned i = 0; i < axes_; ++i)
      at[i] = wrap(sampler_.address[i], at[i], image_.extentAt(i, level));
    return read(image_.texel(at[0], at[1], axes_ == 3 ? at[2] : layer_, level));
  }

  /// Past an edge lies the next face. Past a corner lies the mean of the three that meet there.
  Color cubeTexel(int64_t x, int64_t y, uint32_t level) const {
    const int64_t size = image_.extentAt(0, level);
    auto inside = [&](int64_t i) { return wrap(AddressMode::ClampToEdge, i, size); };
    if (x != inside(x) && y != inside(y)) {
      Color sum{};
      for (auto [i, j] : {std::pair(inside(x), inside(y)), {x, inside(y)}, {inside(x), y}})
        accumulate(sum, cubeTexel(i, j, level), 1.0 / 3);
      return sum;
    }
    auto centre = [&](int64_t i) { return static_cast<double>(2 * i + 1 - size) / size; };
    const Vector3 direction = kCubeFaces[face_].fromFace({centre(x), centre(y), 1});
    const unsigned face = selectFace(direction);
    const Vector3 at = project(kCubeFaces[face].toFace(direction));
    return read(image_.texel(inside(floorOf(at[0] * size)), inside(floorOf(at[1] * size)),
                             layer_ + face, level));
  }

  /// Null is the border.
  Color read(const uint8_t *bytes) const {
    const TexelFormat &format = *image_.format;
    Color color = {0, 0, 0, 1};
    if (bytes)
      color = format.decode(bytes);
    for (unsigned i = 0; !bytes && i < 4; ++i)
      if (format.channels[i].bits)
        color[i] = sampler_.border >=
                   (i == 3 ? BorderColor::FloatOpaqueBlack : BorderColor::FloatOpaqueWhite);
    if (!format.isColor())
      color = {color[format.hasDepth ? TexelFormat::kDepth : TexelFormat::kStencil], 0, 0, 1};
    if (!request_.has(TexSrc::Comparator))
      return color;
    // With a sampler that does not compare, the result is undefined, and any will do.
    float reference = request_.real(TexSrc::Comparator);
    if (format.first().numeric == Numeric::Unorm)
      reference = std::clamp(reference, 0.0F, 1.0F);
    return {holds(sampler_.compareOp, reference, static_cast<float>(color[0])) ? 1.0 : 0, 0, 0, 1};
  }

  const Image &image_;
  const Sampler &sampler_;
  const interpret::TexRequest &request_;
  bool isCube_;
  unsigned axes_; ///< That are filtered.
  Vector3 position_;
  std::array<Vector3, 2> steps_;
  Index3 offset_;
  int64_t layer_ = 0;
  unsigned face_ = 0;
};

} // namespace

Components sample(const Image &image, const Sampler &sampler,
                  const interpret::TexRequest &request) {
  const bool integers = image.format->isInteger() && request.info.op != TexOp::Lod;
  if (integers && image.format->first().bits == 64)
    fail("an image of format ", image.format->name, " can be fetched from, but not sampled");
  const Color color = Lookup(image, sampler, request).run();
  Components result{};
  for (unsigned i = 0; i < 4; ++i)
    result[i] = integers ? static_cast<uint64_t>(std::llrint(color[i]))
                         : std::bit_cast<uint32_t>(static_cast<float>(color[i]));
  return result;
}

} // namespace spirnir::graphics
