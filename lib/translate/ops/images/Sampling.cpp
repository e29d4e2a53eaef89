// Sampling, fetching, gathering and queries: each is one texture instruction.
#include "ir/Evaluate.h"
#include "translate/memory/Pointers.h"
#include "translate/ops/Intrinsics.h"
#include "translate/ops/images/ImageOperands.h"
#include "translate/ops/images/Images.h"

#include <algorithm>

namespace spirnir::translator {
namespace {

constexpr uint32_t kImage = 2, kCoordinate = 3;

Flags<Access> nonUniformity(Flags<InstrFlag> flags) {
  return flags.has(InstrFlag::NonUniform) ? Access::NonUniform : Flags<Access>();
}

/// Gathers the sources. Whether they fit the op and one another is the IR's rule.
class TexBuilder {
public:
  // NOLINTNEXTLINE(*-member-init): the sources are set as they are added.
  TexBuilder(Context &ctx, Instruction inst, const Image &image, TexOp op)
      : ctx_(ctx), inst_(inst), image_(image) {
    add(TexSrc::Texture, image.texture);
    if (!(TexOp::Tex | TexOp::Txl | TexOp::Tg4 | TexOp::Lod).has(op))
      return;
    if (!image.sampler)
      fail(ctx.describe(inst[kImage]), " must be a sampled image");
    add(TexSrc::Sampler, image.sampler);
    addresses_ = Number::Float;
  }

  void add(TexSrc role, Instr *value) { srcs_[numSrcs_++] = {role, value}; }
  void read(TexSrc role, uint32_t operand, Number kind) {
    add(role, ctx_.values.number(inst_, operand, kind));
  }

  void readCoordinate(unsigned count, bool projects = false) {
    // A kernel may sample at a texel's number, which stands for its centre.
    bool isTexel = ctx_.isKernel() && addresses_ == Number::Float &&
                   ctx_.values.typeOf(inst_, kCoordinate).shape.number == Number::Integer;
    Instr *coordinate =
        ctx_.values.number(inst_, kCoordinate, isTexel ? Number::Integer : addresses_);
    if (isTexel)
      coordinate = centreOf(coordinate);
    add(TexSrc::Coord, Image::firstComponents(ctx_, coordinate, count));
    if (!projects)
      return;
    if (coordinate->numComponents() == count)
      fail("a projective coordinate needs ", count + 1, " components");
    add(TexSrc::Projector, ctx_.builder.materialize(channel(coordinate, count)));
  }

  void readOperands(const ImageOperands &operands) {
    auto optional = [&](uint32_t bit, TexSrc role, Number kind) {
      if (operands.has(bit))
        read(role, operands[bit], kind);
    };
    optional(ImageBit::Bias, TexSrc::Bias, Number::Float);
    optional(ImageBit::Lod, TexSrc::Lod, addresses_);
    if (operands.has(ImageBit::Grad)) {
      read(TexSrc::Ddx, operands[ImageBit::Grad], Number::Float);
      read(TexSrc::Ddy, operands[ImageBit::Grad] + 1, Number::Float);
    }
    optional(ImageBit::ConstOffset, TexSrc::Offset, Number::Integer);
    optional(ImageBit::Offset, TexSrc::Offset, Number::Integer);
    optional(ImageBit::Sample, TexSrc::MsIndex, Number::Integer);
    optional(ImageBit::MinLod, TexSrc::MinLod, Number::Float);
    for (uint32_t bit : {ImageBit::ConstOffsets, ImageBit::Offsets})
      if (operands.has(bit))
        readGatherOffsets(operands[bit]);
  }

  TexInstr *build(TexInfo info, unsigned bitSize, unsigned numComponents) {
    TexInstr *tex = ctx_.builder.tex(info, {srcs_, numSrcs_}, bitSize, numComponents);
    if (image_.access.has(Access::NonUniform))
      tex->setFlags(InstrFlag::NonUniform);
    if (ctx_.stage() != Stage::Fragment && tex->usesDerivatives())
      requireDerivatives(ctx_);
    return tex;
  }

private:
  /// A layer is rounded to the nearest, so it has no half added.
  Instr *centreOf(Instr *texel) {
    uint64_t halves[4] = {};
    std::fill_n(halves, image_.info().spatialComponents(), encodeFloat(0.5, 32));
    Instr *corner = ctx_.builder.i2f32(texel);
    return ctx_.builder.fadd(corner, ctx_.builder.constant(32, {halves, texel->numComponents()}));
  }

  void readGatherOffsets(uint32_t operand) {
    const Value &offsets = ctx_.values[inst_[operand]];
    if (!offsets.type->is(SpvType::Kind::Array) || offsets.type->length != 4 ||
        offsets.type->element->shape.number != Number::Integer)
      fail(ctx_.describe(inst_[operand]), " must be an array of four integer vectors");
    for (unsigned i = 0; i < 4; ++i)
      add(static_cast<TexSrc>(static_cast<unsigned>(TexSrc::GatherOffset0) + i),
          ctx_.values.leaf(offsets.part.element(i), *offsets.type->element));
  }

  Context &ctx_;
  Instruction inst_;
  const Image &image_;
  Number addresses_ = Number::Integer; ///< What the coordinate and the level are made of.
  unsigned numSrcs_ = 0;
  /// Invalid input can give each role twice.
  TexSource srcs_[2 * std::size(EnumNames<TexSrc>::all)];
};

TexOp refine(TexOp op, const ImageOperands &operands) {
  if (op == TexOp::Tex && operands.has(ImageBit::Bias))
    return TexOp::Txb;
  if (op == TexOp::Txl && operands.has(ImageBit::Grad))
    return TexOp::Txd;
  return op == TexOp::Txf && operands.has(ImageBit::Sample) ? TexOp::TxfMs : op;
}

uint8_t gatheredComponent(Context &ctx, Instruction inst, uint32_t operand) {
  uint32_t component = constantOperand(ctx, inst, operand);
  if (component > 3)
    fail("a gather cannot read component ", component);
  return static_cast<uint8_t>(component);
}

void queryStorageImage(Context &ctx, Instruction inst, const Image &image, TexOp op) {
  bool isSize = op == TexOp::Txs;
  defineInteger(
      ctx, inst,
      ctx.builder.intrinsic(isSize ? Intrinsic::image_deref_size : Intrinsic::image_deref_samples,
                            {image.texture}, {image.access}, 32,
                            isSize ? image.info().sizeComponents() : 1));
}

/// Whether an image is what the result type says, but for its Depth, which means nothing.
void requireResult(Context &ctx, Instruction inst, TypeKind kind, const Image &image) {
  const SpvType &result = ctx.types.result(inst);
  if (result.is(SpvType::Kind::Handle) && result.simple()->is(kind)) {
    const ImageInfo &wanted = result.simple()->image(), &actual = image.info();
    if (wanted.dim == actual.dim && wanted.arrayed == actual.arrayed &&
        wanted.multisampled == actual.multisampled)
      return;
  }
  fail("the result type ", ctx.describe(inst[0]), " does not fit ", ctx.describe(inst[kImage]));
}

} // namespace

void translateSampledImage(Context &ctx, Instruction inst) {
  Image image(ctx, inst, kImage);
  requireResult(ctx, inst, TypeKind::SampledImage, image);
  const Value &sampler = ctx.values[inst[3]];
  if (!sampler.type->is(SpvType::Kind::Handle) || !sampler.type->simple()->is(TypeKind::Sampler))
    fail(ctx.describe(inst[3]), " must be a sampler");
  auto *pair = ctx.scratch.make<SampledImageNode>();
  pair->texture = image.texture;
  pair->sampler = derefOperand(ctx, inst, 3);
  ctx.values.define(inst, pair,
                    image.access | (sampler.access & Access::NonUniform) |
                        nonUniformity(pair->sampler->flags() | ctx.values.result.flags()));
}

// A combined image stands for its own texture.
void translateImageOfSampledImage(Context &ctx, Instruction inst) {
  Image image(ctx, inst, kImage);
  requireResult(ctx, inst, TypeKind::Texture, image);
  Flags<Access> access = image.access | nonUniformity(ctx.values.result.flags());
  if (access.has(Access::NonUniform))
    ctx.qualifiers.noteDuties(ctx.builder.function(), image.texture, Access::NonUniform);
  ctx.values.define(inst, Part(image.texture), access);
}

void translateSampling(Context &ctx, Instruction inst, TexOp op, unsigned variant) {
  bool sparse = variant & kSampleSparse;
  Image image(ctx, inst, kImage);
  TexBuilder tex(ctx, inst, image, op);
  tex.readCoordinate(image.info().coordComponents(), variant & kSampleProjective);

  TexInfo info{.sparse = sparse};
  uint32_t next = kCoordinate + 1;
  if (variant & kSampleCompare)
    tex.read(TexSrc::Comparator, next++, Number::Float);
  else if (op == TexOp::Tg4)
    info.component = gatheredComponent(ctx, inst, next++);
  else if (op == TexOp::FragmentFetch)
    tex.read(TexSrc::MsIndex, next++, Number::Integer);

  // Nothing writes a texture while it is sampled, so the memory model's bits change nothing.
  ImageOperands operands(inst, next,
                         ImageOperands::kCommon | ImageBit::Bias | ImageBit::Grad |
                             ImageBit::ConstOffset | ImageBit::Offset | ImageBit::ConstOffsets |
                             ImageBit::Offsets | ImageBit::MinLod);
  tex.readOperands(operands);
  Shape texel = texelShape(ctx, inst, sparse);
  info.op = refine(op, operands);
  info.resultKind = operands.texelKind(image, texel);
  if (ctx.isKernel() && texel.components == 1) // Of a depth image.
    return ctx.values.define(inst, ctx.builder.mov(channel(tex.build(info, texel.bitSize, 4), 0)));
  defineTexel(ctx, inst, tex.build(info, texel.bitSize, texel.components + sparse), sparse);
}

void translateImageQuery(Context &ctx, Instruction inst, TexOp op) {
  Image image(ctx, inst, kImage);
  // A kernel's images have only level 0.
  bool hasLevel = inst.op() == Op::ImageQuerySizeLod;
  if (image.texture->type()->is(TypeKind::Image) && (!hasLevel || ctx.isKernel()) &&
      (TexOp::Txs | TexOp::TextureSamples).has(op))
    return queryStorageImage(ctx, inst, image, op);

  TexBuilder tex(ctx, inst, image, op);
  if (op == TexOp::Lod) {
    tex.readCoordinate(image.info().spatialComponents());
    unsigned bitSize = resultShape(ctx, inst, Number::Float).bitSize;
    return ctx.values.define(inst, tex.build({op, ScalarKind::Float}, bitSize, 2));
  }
  if (op == TexOp::FragmentMaskFetch)
    tex.readCoordinate(image.info().coordComponents());
  if (hasLevel)
    tex.read(TexSrc::Lod, 3, Number::Integer);
  resultShape(ctx, inst, Number::Integer);
  ScalarKind kind = ctx.types.result(inst).simple()->scalarKind();
  unsigned count = op == TexOp::Txs ? image.info().sizeComponents() : 1;
  defineInteger(ctx, inst, tex.build({op, kind}, 32, count));
}

} // namespace spirnir::translator
