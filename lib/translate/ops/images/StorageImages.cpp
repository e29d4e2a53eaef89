// Reading and writing storage images, input attachments and tile images.
#include "translate/memory/Pointers.h"
#include "translate/ops/Intrinsics.h"
#include "translate/ops/images/ImageOperands.h"
#include "translate/ops/images/Images.h"

namespace spirnir::translator {
namespace {

Instr *texelCoordinate(Context &ctx, Instruction inst, uint32_t operand, const Image &image) {
  Instr *coordinate = Image::firstComponents(ctx, ctx.values.number(inst, operand, Number::Integer),
                                             image.info().texelComponents());
  return ctx.builder.convert(coordinate, ScalarKind::Int, ScalarKind::Int, 32);
}

/// Where and how OpImageRead or OpImageWrite reaches its texel.
struct TexelAccess {
  /// `scopeBit` is MakeTexelVisible or MakeTexelAvailable.
  TexelAccess(Context &ctx, Instruction inst, uint32_t imageOperand, uint32_t maskOperand,
              uint32_t scopeBit)
      : image(ctx, inst, imageOperand),
        operands(inst, maskOperand, ImageOperands::kCommon | scopeBit),
        coordinate(texelCoordinate(ctx, inst, imageOperand + 1, image)), access(image.access) {
    if (operands.has(ImageBit::Sample) != image.info().multisampled)
      fail("the image operand Sample goes with a multisampled image, and only with one");
    sample = operands.has(ImageBit::Sample) ? ctx.values.uint32(inst, operands[ImageBit::Sample])
                                            : ctx.prologue.undef(32, 1);
    level = operands.has(ImageBit::Lod) ? ctx.values.uint32(inst, operands[ImageBit::Lod])
                                        : ctx.prologue.imm(0);
    if (operands.has(scopeBit))
      scope = readScope(ctx, inst[operands[scopeBit]]);

    constexpr std::pair<uint32_t, Access> kQualifiers[] = {
        {ImageBit::MakeTexelAvailable, Access::MakeAvailable},
        {ImageBit::MakeTexelVisible, Access::MakeVisible},
        {ImageBit::NonPrivateTexel, Access::NonPrivate},
        {ImageBit::VolatileTexel, Access::Volatile},
        {ImageBit::Nontemporal, Access::NonTemporal},
    };
    for (auto [bit, qualifier] : kQualifiers)
      if (operands.has(bit))
        access |= qualifier;
  }

  Image image;
  ImageOperands operands;
  Instr *coordinate;
  Instr *sample = nullptr;
  Instr *level = nullptr;
  Flags<Access> access;
  Scope scope = Scope::None;
};

void requireWritable(const Image &image) {
  if ((ImageDim::Subpass | ImageDim::Tile).has(image.info().dim))
    fail("an attachment can only be read");
}

} // namespace

void translateImageRead(Context &ctx, Instruction inst, bool sparse) {
  if (ctx.isKernel() && !sparse && Image(ctx, inst, 2).texture->type()->is(TypeKind::Texture))
    return translateSampling(ctx, inst, TexOp::Txf, 0);
  TexelAccess at(ctx, inst, 2, 4, ImageBit::MakeTexelVisible);
  if (at.image.info().dim == ImageDim::Tile)
    fail("only OpColorAttachmentReadEXT reads a tile image");
  if (at.image.info().dim == ImageDim::Subpass && ctx.stage() != Stage::Fragment)
    fail(ctx.stage(), " shaders have no input attachments");
  Shape texel = texelShape(ctx, inst, sparse);
  Instr *value = ctx.builder.intrinsic(
      sparse ? Intrinsic::image_deref_sparse_load : Intrinsic::image_deref_load,
      {at.image.texture, at.coordinate, at.sample, at.level},
      {at.access, at.scope, at.operands.texelKind(at.image, texel)}, texel.bitSize,
      texel.components + sparse);
  defineTexel(ctx, inst, value, sparse);
}

void translateImageWrite(Context &ctx, Instruction inst) {
  TexelAccess at(ctx, inst, 0, 3, ImageBit::MakeTexelAvailable);
  requireWritable(at.image);
  ScalarKind kind = at.operands.texelKind(at.image, ctx.values.typeOf(inst, 2).shape);
  ctx.builder.intrinsic(
      Intrinsic::image_deref_store,
      {at.image.texture, at.coordinate, at.sample, ctx.values.leaf(inst, 2), at.level},
      {at.access, at.scope, kind});
}

// Nothing is built until an atomic uses the pointer.
void translateTexelPointer(Context &ctx, Instruction inst) {
  const SpvType &result = ctx.types.result(inst);
  if (!result.is(SpvType::Kind::Pointer) || result.storage != spv::StorageClass::Image)
    fail("the result type ", ctx.describe(inst[0]), " must be a pointer of storage class Image");
  bool untyped = inst.op() == Op::UntypedImageTexelPointerEXT;
  uint32_t operand = untyped ? 3 : 2;
  Pointer pointer = untyped ? pointerOperand(ctx, inst, operand, ctx.types[inst[2]])
                            : pointerOperand(ctx, inst, operand);
  Image image(ctx, inst[operand], pointer.deref, accessOf(pointer));
  requireWritable(image);

  auto *texel = ctx.scratch.make<TexelPointerNode>();
  texel->image = image.texture;
  texel->coord = texelCoordinate(ctx, inst, operand + 1, image);
  texel->sample = ctx.values.uint32(inst, operand + 2);
  if (ctx.values.result.flags().has(InstrFlag::NonUniform))
    image.access |= Access::NonUniform;
  ctx.values.define(inst, texel, image.access);
}

void translateTileRead(Context &ctx, Instruction inst, Intrinsic op) {
  auto sample = [&](uint32_t operand) {
    return inst.has(operand) ? ctx.values.uint32(inst, operand) : ctx.prologue.undef(32, 1);
  };
  if (op != Intrinsic::load_tile_color)
    return IntrinsicBuilder(ctx, inst, op).add(sample(2)).define();
  requireStage(ctx, op);
  Image image(ctx, inst, 2);
  Shape texel = ctx.types.result(inst).shape;
  ImageOperands(inst, inst.numOperands(), 0).texelKind(image, texel);
  ctx.values.define(inst, ctx.builder.intrinsic(op, {image.texture, sample(3)}, {}, texel.bitSize,
                                                texel.components));
}

} // namespace spirnir::translator
