// The builder's short sequences of ALU ops.
#include "spirnir/Builder.h"

#include <algorithm>
#include <bit>

namespace spirnir {
namespace {

/// The ops that join components into one of `wide` bits, and split it again.
std::pair<AluOp, AluOp> packingOps(unsigned wide, unsigned narrow) {
  using enum AluOp;
  if (wide == 16)
    return {pack_16_2x8, unpack_16_2x8};
  if (wide == 32)
    return narrow == 8 ? std::pair(pack_32_4x8, unpack_32_4x8)
                       : std::pair(pack_32_2x16, unpack_32_2x16);
  return narrow == 16 ? std::pair(pack_64_4x16, unpack_64_4x16)
                      : std::pair(pack_64_2x32, unpack_64_2x32);
}

} // namespace

Instr *Builder::materialize(AluSrc src) {
  if (src.numComponents == src.value->numComponents() && src.swizzle.matches({}, src.numComponents))
    return src.value;
  return alu(AluOp::mov, src.value->bitSize(), src.numComponents, {&src, 1});
}

Instr *Builder::vec(std::span<const AluSrc> components) {
  auto count = static_cast<unsigned>(components.size());
  Instr *first = components[0].value;
  // Four steps whatever the count, so that there is no branch to predict.
  Swizzle lanes;
  bool mixed = false;
#pragma GCC unroll 4
  for (unsigned i = 0; i < 4; ++i) {
    const AluSrc &component = components[std::min(i, count - 1)];
    mixed |= component.value != first;
    lanes.set(i, component.swizzle[0]);
  }
  if (!mixed)
    return materialize({first, lanes, count});
  static_assert(static_cast<int>(AluOp::vec2) == 1 && static_cast<int>(AluOp::vec4) == 3);
  return alu(static_cast<AluOp>(count - 1), first->bitSize(), count, components);
}

Instr *Builder::fdot(AluSrc a, AluSrc b) {
  constexpr AluOp kByWidth[] = {AluOp::fmul, AluOp::fdot2, AluOp::fdot3, AluOp::fdot4};
  return alu(kByWidth[a.numComponents - 1], {a, b});
}

Instr *Builder::convert(Instr *value, ScalarKind from, ScalarKind to, unsigned bitSize) {
  if (value->bitSize() == bitSize && (from == ScalarKind::Float) == (to == ScalarKind::Float))
    return value;
  return alu(conversionOp(from, to, bitSize).value_or(AluOp::mov), {value});
}

Instr *Builder::bitcast(Instr *value, unsigned bitSize) {
  unsigned oldSize = value->bitSize();
  if (oldSize == bitSize)
    return value;
  unsigned wide = std::max(oldSize, bitSize), narrow = std::min(oldSize, bitSize);
  unsigned ratio = wide / narrow, count = value->numComponents() * oldSize / bitSize;
  auto [pack, unpack] = packingOps(wide, narrow);
  AluSrc components[4];
  Instr *pieces = nullptr;
  for (unsigned i = 0; i < count; ++i) {
    if (bitSize == wide) {
      Swizzle lanes;
      for (unsigned k = 0; k < ratio; ++k)
        lanes.set(k, i * ratio + k);
      components[i] = alu(pack, {AluSrc(value, lanes, ratio)});
      continue;
    }
    if (i % ratio == 0)
      pieces = alu(unpack, {channel(value, i / ratio)});
    components[i] = channel(pieces, i % ratio);
  }
  return vec({components, count});
}

Instr *Builder::extractComponent(Instr *vector, Instr *index) {
  unsigned count = vector->numComponents();
  if (auto *known = dyn_cast<LoadConstInstr>(index))
    return materialize(channel(vector, known->value() < count ? known->value() : 0));
  AluSrc result = channel(vector, 0);
  for (unsigned i = 1; i < count; ++i)
    result = bcsel(ieq(index, immInt(i, index->bitSize())), channel(vector, i), result);
  return materialize(result);
}

Instr *Builder::insertComponent(Instr *vector, Instr *scalar, Instr *index) {
  unsigned count = vector->numComponents();
  if (auto *known = dyn_cast<LoadConstInstr>(index)) {
    AluSrc components[4];
    for (unsigned i = 0; i < count; ++i)
      components[i] = i == known->value() ? AluSrc(scalar) : channel(vector, i);
    return vec({components, count});
  }
  constexpr uint64_t kLanes[] = {0, 1, 2, 3};
  return bcsel(ieq(index, constant(index->bitSize(), {kLanes, count})), scalar, vector);
}

} // namespace spirnir
