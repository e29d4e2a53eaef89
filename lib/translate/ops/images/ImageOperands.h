// What sampling and storage image instructions have in common.
#pragma once

#include "translate/values/Operands.h"

namespace spirnir::translator {

namespace ImageBit = spv::ImageOperands;

/// An image, with its sampler if it has one. A combined image is its own sampler.
struct Image {
  Image(Context &ctx, Instruction inst, uint32_t operand);
  Image(Context &ctx, uint32_t id, DerefInstr *deref, Flags<Access> qualifiers);

  const ImageInfo &info() const { return texture->type()->image(); }
  /// The first components of a coordinate, which may have more than the image needs.
  static Instr *firstComponents(Context &ctx, Instr *coordinate, unsigned count);

  DerefInstr *texture = nullptr;
  DerefInstr *sampler = nullptr;
  Flags<Access> access;   ///< With NonUniform if either deref has it.
  bool isUntyped = false; ///< A kernel's, whose texels are whatever an access takes them for.
};

/// The optional mask of an image instruction, and the operands that its bits bring.
class ImageOperands {
public:
  /// Fails on a bit that is not allowed.
  ImageOperands(Instruction inst, uint32_t operand, uint32_t allowed);

  bool has(uint32_t bits) const { return (mask_ & bits) != 0; }
  /// Where the operand of a bit that is set stands.
  uint32_t operator[](uint32_t bit) const;
  /// How the bits of a texel of this shape are read.
  ScalarKind texelKind(const Image &image, Shape texel) const;

  /// The bits that any access to texels may have.
  static constexpr uint32_t kCommon = ImageBit::Sample | ImageBit::Lod | ImageBit::NonPrivateTexel |
                                      ImageBit::VolatileTexel | ImageBit::Nontemporal |
                                      ImageBit::SignExtend | ImageBit::ZeroExtend;

private:
  uint32_t mask_;
  uint32_t first_;
};

/// Of the result, which for a sparse instruction is a residency code and then the texel.
Shape texelShape(Context &ctx, Instruction inst, bool sparse);
/// The value of a sparse instruction has the code as its last component.
void defineTexel(Context &ctx, Instruction inst, Instr *value, bool sparse);

} // namespace spirnir::translator
