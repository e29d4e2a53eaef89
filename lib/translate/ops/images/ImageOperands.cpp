#include "translate/ops/images/ImageOperands.h"

namespace spirnir::translator {

Image::Image(Context &ctx, Instruction inst, uint32_t operand) {
  const Value &value = ctx.values[inst[operand]];
  if (const auto *pair = value.part.as<SampledImageNode>()) {
    *this = Image(ctx, inst[operand], pair->texture, value.access);
    sampler = pair->sampler;
    return;
  }
  bool isHandle = value.type->is(SpvType::Kind::Handle);
  *this = Image(ctx, inst[operand],
                isHandle ? dyn_cast<DerefInstr>(ctx.values.leaf(value)) : nullptr, value.access);
  if (value.type->simple()->is(TypeKind::SampledImage))
    sampler = texture;
}

Image::Image(Context &ctx, uint32_t id, DerefInstr *deref, Flags<Access> qualifiers)
    : texture(deref), access(qualifiers), isUntyped(ctx.isKernel()) {
  if (!deref || !deref->type()->hasImageInfo())
    fail(ctx.describe(id), " must be an image");
  ctx.values.result.keepOperandsPrecise();
  if (deref->flags().has(InstrFlag::NonUniform))
    access |= Access::NonUniform;
}

Instr *Image::firstComponents(Context &ctx, Instr *coordinate, unsigned count) {
  if (coordinate->numComponents() == count)
    return coordinate;
  if (coordinate->numComponents() < count)
    fail("the coordinate has ", counted(coordinate->numComponents(), "component"), ", and needs ",
         count);
  return ctx.builder.materialize({coordinate, {}, count});
}

ImageOperands::ImageOperands(Instruction inst, uint32_t operand, uint32_t allowed)
    : mask_(inst.has(operand) ? inst[operand] : 0), first_(operand + 1) {
  if (uint32_t refused = mask_ & ~allowed)
    fail("this instruction cannot have bit ", std::countr_zero(refused), " of the image operands");
}

uint32_t ImageOperands::operator[](uint32_t bit) const {
  constexpr uint32_t kWithoutOperand = ImageBit::NonPrivateTexel | ImageBit::VolatileTexel |
                                       ImageBit::SignExtend | ImageBit::ZeroExtend |
                                       ImageBit::Nontemporal;
  uint32_t earlier = mask_ & (bit - 1) & ~kWithoutOperand;
  return first_ + std::popcount(earlier) + ((earlier & ImageBit::Grad) != 0);
}

ScalarKind ImageOperands::texelKind(const Image &image, Shape texel) const {
  ScalarKind declared = image.isUntyped && texel.number == Number::Integer
                            ? ScalarKind::Uint
                            : image.texture->type()->element()->scalarKind();
  bool isFloat = declared == ScalarKind::Float;
  if (texel.number != (isFloat ? Number::Float : Number::Integer))
    fail("the texel must be made of ", isFloat ? "floats" : "integers", ", as its image is");
  if (!has(ImageBit::SignExtend | ImageBit::ZeroExtend))
    return declared;
  if (isFloat || (has(ImageBit::SignExtend) && has(ImageBit::ZeroExtend)))
    fail("only an integer texel can have SignExtend or ZeroExtend, and only one of them");
  return has(ImageBit::SignExtend) ? ScalarKind::Int : ScalarKind::Uint;
}

Shape texelShape(Context &ctx, Instruction inst, bool sparse) {
  if (!sparse)
    return ctx.types.result(inst).shape;
  auto [code, texel] = resultPair(ctx, inst);
  if (code.shape.number != Number::Integer || code.shape.components != 1)
    fail("the first member of the result must be an integer, for the residency code");
  return texel.shape;
}

void defineTexel(Context &ctx, Instruction inst, Instr *value, bool sparse) {
  value->setFlags(value->flags() | (ctx.values.result.flags() & InstrFlag::RelaxedPrecision));
  if (!sparse)
    return ctx.values.define(inst, value);
  Builder &b = ctx.builder;
  unsigned count = value->numComponents() - 1;
  Instr *code = b.convert(b.materialize(channel(value, count)), ScalarKind::Uint, ScalarKind::Uint,
                          resultPair(ctx, inst).first.shape.bitSize);
  definePair(ctx, inst, code, b.materialize({value, {}, count}));
}

} // namespace spirnir::translator
