#include "translate/ops/images/Filters.h"
#include "ir/Vendor.h"
#include "translate/declare/ConstantOperands.h"
#include "translate/ops/Intrinsics.h"
#include "translate/ops/images/ImageOperands.h"

namespace spirnir::translator {
namespace {

Image sampledOperand(Context &ctx, Instruction inst, uint32_t operand) {
  Image image(ctx, inst, operand);
  if (!image.sampler)
    fail(ctx.describe(inst[operand]), " must be a sampled image");
  return image;
}

} // namespace

void translateFilter(Context &ctx, Instruction inst, Intrinsic op, BlockMatch match) {
  IntrinsicBuilder builder(ctx, inst, op);
  Flags<Access> access;
  const IntrinsicInfo &entry = info(op);
  for (uint32_t position = 0, operand = 2; position < entry.numSrcs; ++position, ++operand) {
    if (entry.srcs[position].kind != Operand::Kind::Deref) {
      builder.read(operand, 1);
      continue;
    }
    Image image = sampledOperand(ctx, inst, operand);
    builder.add(image.texture).add(image.sampler);
    access |= image.access & Access::NonUniform;
    ++position;
  }
  resultShape(ctx, inst, Number::Float);
  IntrinsicInstr *instr = builder.build({access});
  instr->setAttr(Attr::BlockMatch, AttrValue(match).word);
  ctx.values.define(inst, instr);
}

// Each member of the result is an intrinsic, so those that are not used go away.
void translateFootprint(Context &ctx, Instruction inst) {
  Image image = sampledOperand(ctx, inst, 2);
  ImageOperands operands(inst, 6,
                         ImageBit::Bias | ImageBit::Lod | ImageBit::Grad | ImageBit::MinLod);
  Intrinsic op = operands.has(ImageBit::Lod)    ? Intrinsic::footprint_lod
                 : operands.has(ImageBit::Grad) ? Intrinsic::footprint_grad
                                                : Intrinsic::footprint;
  requireStage(ctx, op);
  unsigned dimensions = image.info().spatialComponents();
  llvm::SmallVector<Instr *, 8> srcs{
      image.texture, image.sampler,
      Image::firstComponents(ctx, ctx.values.number(inst, 3, Number::Float), dimensions),
      ctx.values.uint32(inst, 4)};
  auto add = [&](uint32_t bit, uint32_t index = 0) {
    srcs.push_back(operands.has(bit) ? ctx.values.number(inst, operands[bit] + index, Number::Float)
                                     : ctx.prologue.undef(32, 1));
  };
  if (op == Intrinsic::footprint_grad) {
    add(ImageBit::Grad);
    add(ImageBit::Grad, 1);
  } else {
    add(op == Intrinsic::footprint ? ImageBit::Bias : ImageBit::Lod);
  }
  if (op != Intrinsic::footprint_lod)
    add(ImageBit::MinLod);

  const SpvType &result = ctx.types.result(inst);
  Part parts[std::size(EnumNames<FootprintPart>::all)];
  if (!result.is(SpvType::Kind::Struct) || result.length != std::size(parts))
    fail("the result type ", ctx.describe(inst[0]), " must be a struct of six members");
  for (uint32_t i = 0; i < result.length; ++i) {
    auto part = static_cast<FootprintPart>(i);
    const AttrValue attrs[] = {image.access & Access::NonUniform, part,
                               constantOperand(ctx, inst, 5)};
    Instr *value =
        ctx.builder.intrinsic(op, srcs, attrs, 32, footprintComponents(part, image.info()));
    if (part == FootprintPart::SingleLevel)
      value = ctx.builder.ine(value, ctx.prologue.imm(0));
    parts[i] = ctx.values.adapt(value, result.child(i));
  }
  ctx.values.define(inst, Part::tree(ctx.scratch, parts));
}

} // namespace spirnir::translator
