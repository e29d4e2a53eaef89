#include "graphics/Fragments.h"

#include "graphics/Attachments.h"

#include "llvm/Support/MathExtras.h"

#include <bit>

namespace spirnir::graphics {
namespace {

using interpret::BatchMask, interpret::BatchOutput, interpret::Port;

uint32_t wordOf(double value) { return std::bit_cast<uint32_t>(static_cast<float>(value)); }

bool wrote(const BatchOutput *output, unsigned lane) {
  return output && output->written >> lane & 1;
}

/// The attachment's format says how to read the bits.
double valueOf(const BatchOutput &output, unsigned lane, const Channel &channel) {
  const unsigned bits = std::min<unsigned>(output.bitSize, 32);
  const uint32_t word = output.words[lane];
  if (!channel.isInteger())
    return bits == 16 ? decodeFloat(word, 16) : std::bit_cast<float>(word);
  return static_cast<double>(channel.isSigned() ? llvm::SignExtend64(word, bits) : int64_t{word});
}

} // namespace

Fragments::Fragments(const DrawCall &draw, const Vertices &vertices, interpret::Job &job,
                     interpret::Outcome &outcome)
    : draw_(draw), vertices_(vertices),
      testsEarly_(!draw.fragmentShader ||
                  draw.fragmentShader->find(ExecutionMode::EarlyFragmentTests)) {
  if (draw.fragmentShader)
    runner_.emplace(*draw.fragmentShader, job, outcome);
}

void Fragments::rasterize(const Triangle &triangle, uint32_t primitiveId) {
  const Triangle::Box &box = triangle.box();
  for (int32_t top = box.top & ~1; top < box.bottom; top += 2)
    for (int32_t left = box.left & ~1; left < box.right; left += 2) {
      BatchMask covered = 0;
      for (int32_t i = 0; i < 4; ++i) {
        const int32_t x = left + i % 2, y = top + i / 2;
        if (triangle.covers(x, y) &&
            (!testsEarly_ || testDepthAndStencil(draw_, x, y, triangle.depth(x + 0.5, y + 0.5),
                                                 triangle.facesFront())))
          covered |= 1 << i;
      }
      if (!covered || !runner_)
        continue;
      if (primitives_.empty() || primitives_.back().id != primitiveId)
        primitives_.push_back({triangle, primitiveId});
      covered_ |= covered << 4 * quads_.size();
      quads_.push_back({static_cast<uint32_t>(primitives_.size() - 1), left, top});
      if (4 * quads_.size() == interpret::kBatchLanes)
        flush();
    }
}

void Fragments::flush() {
  if (quads_.empty())
    return;
  const BatchMask lanes = llvm::maxUIntN(4 * quads_.size());
  const BatchMask kept = testLate(covered_ & ~runner_->run(lanes, lanes & ~covered_, *this));
  for (const auto &[location, image] : draw_.colors)
    writeColors(location, image, kept);
  primitives_.clear();
  quads_.clear();
  covered_ = 0;
}

Fragments::Fragment Fragments::fragment(unsigned lane) const {
  const Quad &quad = quads_[lane / 4];
  const Primitive &primitive = primitives_[quad.primitive];
  return {primitive.triangle, primitive.id, quad.x + static_cast<int32_t>(lane % 2),
          quad.y + static_cast<int32_t>(lane / 2 % 2)};
}

void Fragments::read(const Port &port, interpret::PerLane<uint32_t> &words) {
  const Vertices::Column *column = vertices_.find(port);
  const unsigned corner = port.vertex < 3 ? port.vertex : 0;
  for (unsigned lane = 0; lane < 4 * quads_.size(); ++lane)
    words[lane] =
        column ? (*column)[fragment(lane).triangle.corners()[corner]] : systemValue(port, lane);
}

uint32_t Fragments::systemValue(const Port &port, unsigned lane) const {
  const Fragment at = fragment(lane);
  const double x = at.x + 0.5, y = at.y + 0.5;
  switch (port.builtIn) {
  case BuiltIn::FragCoord:
    if (port.component < 2)
      return wordOf(port.component ? y : x);
    return wordOf(port.component == 2 ? at.depth() : at.triangle.inverseW(x, y));
  case BuiltIn::FrontFacing: return at.triangle.facesFront();
  case BuiltIn::PrimitiveId: return at.primitiveId;
  case BuiltIn::SampleMask: return port.component == 0 && covered_ >> lane & 1;
  case BuiltIn::SamplePosition: return wordOf(0.5);
  case BuiltIn::BaryCoordKHR:
    return wordOf(at.triangle.weights(Interpolation::Smooth, x, y)[port.component % 3]);
  case BuiltIn::BaryCoordNoPerspKHR:
    return wordOf(at.triangle.weights(Interpolation::NoPerspective, x, y)[port.component % 3]);
  default: return 0;
  }
}

std::array<float, 2> Fragments::weights(unsigned lane, Interpolation mode, float x, float y) {
  if (lane / 4 >= quads_.size())
    return {};
  const Fragment at = fragment(lane);
  const Triangle::Weights all = at.triangle.weights(mode, at.x + 0.5 + x, at.y + 0.5 + y);
  return {static_cast<float>(all[1]), static_cast<float>(all[2])};
}

const BatchOutput *Fragments::output(const Port &port) const {
  auto found = runner_->outputs().find(port);
  return found == runner_->outputs().end() ? nullptr : &found->second;
}

BatchMask Fragments::testLate(BatchMask lanes) const {
  const BatchOutput *samples = output({.builtIn = BuiltIn::SampleMask});
  const BatchOutput *depth = output({.builtIn = BuiltIn::FragDepth});
  for (BatchMask rest = lanes; rest; rest &= rest - 1) {
    const unsigned lane = std::countr_zero(rest);
    bool passes = !wrote(samples, lane) || samples->words[lane] & 1;
    if (passes && !testsEarly_ && draw_.depthStencil) {
      const Fragment at = fragment(lane);
      const double z = wrote(depth, lane) ? std::bit_cast<float>(depth->words[lane]) : at.depth();
      passes = testDepthAndStencil(draw_, at.x, at.y, z, at.triangle.facesFront());
    }
    lanes &= ~(BatchMask{!passes} << lane);
  }
  return lanes;
}

void Fragments::writeColors(uint32_t location, const Image &image, BatchMask lanes) const {
  const BatchOutput *sources[2][4];
  for (uint32_t index = 0; index < 2; ++index)
    for (uint32_t i = 0; i < 4; ++i)
      sources[index][i] = output({.location = location, .index = index, .component = i});
  for (; lanes; lanes &= lanes - 1) {
    const unsigned lane = std::countr_zero(lanes);
    ShadedColor shaded;
    for (unsigned i = 0; i < 4; ++i) {
      if (wrote(sources[0][i], lane)) {
        shaded.color[i] = valueOf(*sources[0][i], lane, image.format->first());
        shaded.written |= 1U << i;
      }
      if (wrote(sources[1][i], lane))
        shaded.second[i] = valueOf(*sources[1][i], lane, image.format->first());
    }
    const Fragment at = fragment(lane);
    writeColor(draw_.state, shaded, *image.format, image.texel(at.x, at.y));
  }
}

} // namespace spirnir::graphics
