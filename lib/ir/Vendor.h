// The shapes of what the vendors' intrinsics work on.
#pragma once

#include "spirnir/Type.h"

namespace spirnir {

/// Each has 32 bits. `single_level` is 0 or 1.
inline unsigned footprintComponents(FootprintPart part, const ImageInfo &image) {
  if (part == FootprintPart::Anchor || part == FootprintPart::Offset)
    return image.spatialComponents();
  return part == FootprintPart::Mask ? 2 : 1;
}

inline bool isPacked(ComponentType type) {
  return type == ComponentType::I8Packed || type == ComponentType::U8Packed;
}

/// Of one number, packed or not.
inline const Type *scalarOf(ComponentType type) {
  using enum ScalarKind;
  static constexpr std::pair<ScalarKind, unsigned> kByType[] = {
      {Float, 16}, {Float, 32}, {Float, 64}, {Int, 8},       {Int, 16},
      {Int, 32},   {Int, 64},   {Uint, 8},   {Uint, 16},     {Uint, 32},
      {Uint, 64},  {Int, 8},    {Uint, 8},   {FloatE4M3, 8}, {FloatE5M2, 8}};
  auto [kind, bitSize] = kByType[static_cast<size_t>(type)];
  return Type::get(kind, bitSize);
}

} // namespace spirnir
