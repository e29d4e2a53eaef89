// Texture instructions and image intrinsics. Handles are loaded, and combined with their samplers,
// right before each use, as SPIR-V wants.
#include "emit/ops/Instructions.h"
#include "support/Failure.h"

namespace spirnir::emit {
namespace {

namespace operand = spv::ImageOperands;

/// Image operands, which may be added in any order.
class Operands {
public:
  void add(uint32_t bit, ArgList args = {}) {
    mask_ |= bit;
    auto *after = llvm::find_if(args_, [&](const auto &entry) { return entry.first > bit; });
    for (const Arg &arg : args)
      after = args_.insert(after, {bit, arg}) + 1;
  }
  /// Says so where integers are read with another sign than the image's type has.
  void addExtension(Body &body, const Type *image, ScalarKind kind) {
    ScalarKind declared = image->element()->scalarKind();
    if (kind != declared && isInteger(kindOf(kind)) && isInteger(kindOf(declared)) &&
        body.module.isAtLeast(4))
      add(kind == ScalarKind::Int ? operand::SignExtend : operand::ZeroExtend);
  }
  void appendTo(Args &args) const {
    if (mask_)
      args.push_back(mask_);
    for (const auto &entry : args_)
      args.push_back(entry.second);
  }

private:
  uint32_t mask_ = 0;
  llvm::SmallVector<std::pair<uint32_t, Arg>, 6> args_;
};

/// Writes an instruction that gives `count` components of the image's type, and shapes them as the
/// IR's result, with the residency code last if it is sparse.
Value readTexel(Body &body, const Instr &instr, const Type *image, unsigned count, bool sparse,
                Op op, ArgList args) {
  ValueType type = body.types.loaded(image->element()).withComponents(count);
  unsigned wanted = instr.numComponents() - sparse;
  auto trim = [&](Value texel) {
    return body.resize(body.swizzle(texel, {}, wanted), instr.bitSize());
  };
  if (!sparse)
    return trim(body.op(op, type, args));
  Id both = body.op(op, body.types.pair(body.types.of(kUint), body.types.of(type)), args);
  Value texel = trim(body.op(Op::CompositeExtract, type, {both, 1}));
  llvm::SmallVector<Value, kMaxComponents> parts;
  for (unsigned i = 0; i < wanted; ++i)
    parts.push_back(body.component(texel, i));
  Value code = body.resize(body.op(Op::CompositeExtract, kUint, {both, 0}), instr.bitSize());
  parts.push_back(body.convert(code, texel.type));
  return body.construct(parts);
}

bool hasLevels(const ImageInfo &image) {
  return image.dim <= ImageDim::Cube && !image.multisampled;
}

/// Passes may rebuild a deref for each of its uses.
bool isSamePlace(const DerefInstr *a, const DerefInstr *b) {
  for (; a != b; a = a->parent(), b = b->parent()) {
    DerefKind kind = a->derefKind();
    if (kind != b->derefKind() || a->type() != b->type())
      return false;
    if (kind == DerefKind::Var)
      return a->variable() == b->variable();
    if (kind == DerefKind::Struct ? a->member() != b->member()
                                  : kind != DerefKind::Cast && a->arrayIndex() != b->arrayIndex())
      return false;
    if (!a->parent() || !b->parent())
      return a->src(0) == b->src(0);
  }
  return true;
}

Id markedIf(Body &body, Id id, bool nonUniform) {
  if (nonUniform)
    body.module.markNonUniform(id);
  return id;
}

Id loadImage(Body &body, const DerefInstr &texture, bool nonUniform) {
  Id handle = loadHandle(body, texture, nonUniform);
  if (!texture.type()->is(TypeKind::SampledImage))
    return handle;
  return markedIf(body, body.op(Op::Image, body.types.image(texture.type()), {handle}),
                  nonUniform || texture.flags().has(InstrFlag::NonUniform));
}

class TexWriter {
public:
  TexWriter(Body &body, const TexInstr &tex)
      : body_(body), tex_(tex), image_(tex.texture()->type()),
        nonUniform_(tex.flags().has(InstrFlag::NonUniform)) {}

  Value write() {
    ValueType type = body_.typeOf(tex_);
    switch (tex_.op()) {
    case TexOp::Txs:
      if (!hasLevels(image_->image()))
        return body_.op(Op::ImageQuerySize, type, {image()});
      return body_.op(Op::ImageQuerySizeLod, type,
                      {image(), has(TexSrc::Lod) ? src(TexSrc::Lod) : body_.uint(0)});
    case TexOp::QueryLevels: return body_.op(Op::ImageQueryLevels, type, {image()});
    case TexOp::TextureSamples: return body_.op(Op::ImageQuerySamples, type, {image()});
    case TexOp::Lod: return body_.op(Op::ImageQueryLod, type, {sampledImage(), coordinate()});
    case TexOp::FragmentMaskFetch:
      return body_.op(Op::FragmentMaskFetchAMD, type, {image(), coordinate()});
    case TexOp::FragmentFetch:
      return readTexel(body_, tex_, image_, 4, false, Op::FragmentFetchAMD,
                       {image(), coordinate(), src(TexSrc::MsIndex)});
    default: return sample();
    }
  }

private:
  bool has(TexSrc role) const { return tex_.find(role) != nullptr; }
  Value src(TexSrc role) {
    Value value =
        body_.src(*llvm::find_if(tex_.srcs(), [&](const Use &use) { return use.role() == role; }));
    // Vulkan wants 32 bits of all but the coordinates of a half-float image.
    return role == TexSrc::Coord && image_->element()->bitSize() == 16 ? value
                                                                       : body_.resize(value, 32);
  }
  Id image() { return loadImage(body_, *tex_.texture(), nonUniform_); }

  Id sampledImage() {
    if (tex_.usesDerivatives() && body_.context.shader.stage() != Stage::Fragment &&
        !body_.context.shader.find(ExecutionMode::DerivativeGroupQuadsKHR) &&
        !body_.context.shader.find(ExecutionMode::DerivativeGroupLinearKHR))
      fail(tex_.op(), " needs derivatives, which this shader does not have");
    return loadSampledImage(body_, *tex_.texture(), *cast<DerefInstr>(tex_.find(TexSrc::Sampler)),
                            nonUniform_);
  }

  Value coordinate() {
    Value coordinate = src(TexSrc::Coord);
    if (!has(TexSrc::Projector))
      return coordinate;
    if (image_->image().arrayed || image_->image().dim == ImageDim::Cube)
      fail("SPIR-V cannot project the coordinate of a cube or an array");
    return body_.op(Op::CompositeConstruct,
                    coordinate.type.withComponents(coordinate.type.components + 1),
                    {coordinate, body_.resize(src(TexSrc::Projector), coordinate.type.bitSize)});
  }

  Op opcode() const {
    bool sparse = tex_.texInfo().sparse, compares = has(TexSrc::Comparator);
    if (!has(TexSrc::Sampler))
      return sparse ? Op::ImageSparseFetch : Op::ImageFetch;
    if (tex_.op() == TexOp::Tg4 && compares)
      return sparse ? Op::ImageSparseDrefGather : Op::ImageDrefGather;
    if (tex_.op() == TexOp::Tg4)
      return sparse ? Op::ImageSparseGather : Op::ImageGather;
    if (sparse && has(TexSrc::Projector))
      fail("SPIR-V has no sparse sampling with a projector");
    // The eight sampling opcodes count in binary: explicit level, comparison, projection.
    bool isExplicit = tex_.op() == TexOp::Txl || tex_.op() == TexOp::Txd;
    Op first = sparse ? Op::ImageSparseSampleImplicitLod : Op::ImageSampleImplicitLod;
    return static_cast<Op>(static_cast<unsigned>(first) + isExplicit + 2 * compares +
                           4 * has(TexSrc::Projector));
  }

  void addOffsets(Operands &operands) {
    if (has(TexSrc::Offset)) {
      Value offset = src(TexSrc::Offset);
      if (!offset.isConstant)
        body_.capabilities.require(Capability::ImageGatherExtended);
      operands.add(offset.isConstant ? operand::ConstOffset : operand::Offset, {offset});
    }
    if (!has(TexSrc::GatherOffset0))
      return;
    body_.capabilities.require(Capability::ImageGatherExtended);
    Words offsets;
    bool constant = true;
    for (TexSrc role : {TexSrc::GatherOffset0, TexSrc::GatherOffset1, TexSrc::GatherOffset2,
                        TexSrc::GatherOffset3}) {
      Value offset = body_.resize(body_.get(tex_.find(role), Kind::Int), 32);
      offsets.push_back(offset.id);
      constant &= offset.isConstant;
    }
    Id type = body_.module.unique(Op::TypeArray, 0,
                                  {body_.types.of({Kind::Int, 32, 2}), body_.types.uint(4)});
    if (constant)
      operands.add(operand::ConstOffsets,
                   {body_.module.unique(Op::ConstantComposite, type, offsets)});
    else
      operands.add(operand::Offsets,
                   {body_.op(Op::CompositeConstruct, type, Args(offsets.begin(), offsets.end()))});
  }

  Value sample() {
    bool gathers = tex_.op() == TexOp::Tg4, compares = has(TexSrc::Comparator);
    Operands operands;
    for (auto [role, bit] : {std::pair(TexSrc::Bias, operand::Bias),
                             {TexSrc::Lod, operand::Lod},
                             {TexSrc::MsIndex, operand::Sample},
                             {TexSrc::MinLod, operand::MinLod}})
      if (has(role) && (role != TexSrc::Lod || hasLevels(image_->image())))
        operands.add(bit, {src(role)});
    if (has(TexSrc::Ddx))
      operands.add(operand::Grad, {src(TexSrc::Ddx), src(TexSrc::Ddy)});
    if (has(TexSrc::MinLod))
      body_.capabilities.require(Capability::MinLod);
    if (gathers && (has(TexSrc::Bias) || has(TexSrc::Lod)))
      body_.capabilities.require(Capability::ImageGatherBiasLodAMD);
    addOffsets(operands);
    operands.addExtension(body_, image_, tex_.texInfo().resultKind);

    Args args{has(TexSrc::Sampler) ? sampledImage() : image(), coordinate()};
    if (compares)
      args.push_back(src(TexSrc::Comparator));
    else if (gathers)
      args.push_back(body_.uint(tex_.texInfo().component));
    operands.appendTo(args);
    return readTexel(body_, tex_, image_, compares && !gathers ? 1 : 4, tex_.texInfo().sparse,
                     opcode(), args);
  }

  Body &body_;
  const TexInstr &tex_;
  const Type *image_;
  bool nonUniform_;
};

Id imageOf(Body &body, const IntrinsicInstr &instr) {
  return loadHandle(body, *instr.deref(), instr.access().has(Access::NonUniform));
}

/// The operands of a read or a write, whose level is its last source.
Operands texelOperands(Body &body, const IntrinsicInstr &instr, Direction direction) {
  const Type *type = instr.deref()->type();
  bool reads = direction == Direction::Read;
  if (type->image().format == ImageFormat::Unknown && type->image().dim != ImageDim::Subpass)
    body.capabilities.requireIfPermitted(reads ? Capability::StorageImageReadWithoutFormat
                                               : Capability::StorageImageWriteWithoutFormat);
  Operands operands;
  if (type->image().multisampled)
    operands.add(operand::Sample, {body.src(instr, 2)});
  const Use &level = instr.srcs().back();
  if (const auto *known = dyn_cast<LoadConstInstr>(level.value());
      hasLevels(type->image()) && (known ? known->value() != 0 : !isa<UndefInstr>(level.value()))) {
    body.capabilities.require(Capability::ImageReadWriteLodAMD);
    operands.add(operand::Lod, {body.src(level)});
  }

  Coherence coherence(body, instr.access(), instr.attr<Scope>(Attr::MemoryScope), direction);
  if (coherence.scope.id)
    operands.add(reads ? operand::MakeTexelVisible : operand::MakeTexelAvailable,
                 {coherence.scope});
  if (coherence.isNonPrivate)
    operands.add(operand::NonPrivateTexel);
  if (instr.access().has(Access::Volatile) && body.module.hasVulkanMemoryModel())
    operands.add(operand::VolatileTexel);
  if (instr.access().has(Access::NonTemporal) && body.module.isAtLeast(6))
    operands.add(operand::Nontemporal);
  operands.addExtension(body, type, instr.attr<ScalarKind>(Attr::TexelKind));
  return operands;
}

Value writeRead(Body &body, const IntrinsicInstr &instr, bool sparse) {
  // Vulkan lets an input attachment be read only at the constant (0, 0), which is the fragment.
  bool isAttachment = instr.deref()->type()->image().dim == ImageDim::Subpass;
  Args args{imageOf(body, instr),
            isAttachment ? body.constant({Kind::Int, 32, 2}, {0}) : body.src(instr, 1)};
  texelOperands(body, instr, Direction::Read).appendTo(args);
  return readTexel(body, instr, instr.deref()->type(), 4, sparse,
                   sparse ? Op::ImageSparseRead : Op::ImageRead, args);
}

Value writeWrite(Body &body, const IntrinsicInstr &instr) {
  Args args{imageOf(body, instr), body.src(instr, 1),
            body.resize(body.src(instr, 3), instr.deref()->type()->element()->bitSize())};
  texelOperands(body, instr, Direction::Write).appendTo(args);
  body.effect(Op::ImageWrite, args);
  return {};
}

/// The sample is the last source, and undefined where the shader gave none.
Value readAttachment(Body &body, const IntrinsicInstr &instr, Op op) {
  Args args;
  if (instr.numSrcs() > 1)
    args.push_back(imageOf(body, instr));
  if (const Use &sample = instr.srcs().back(); !isa<UndefInstr>(sample.value()))
    args.push_back(body.src(sample));
  return body.op(op, body.typeOf(instr), args);
}

} // namespace

Id loadSampledImage(Body &body, const DerefInstr &texture, const DerefInstr &sampler,
                    bool nonUniform) {
  if (sampler.type()->is(TypeKind::SampledImage)) {
    if (!isSamePlace(&sampler, &texture))
      fail("SPIR-V cannot take the sampler out of a sampled image");
    return loadHandle(body, texture, nonUniform);
  }
  Id both = body.op(Op::SampledImage, body.types.sampledImage(texture.type()),
                    {loadImage(body, texture, nonUniform), loadHandle(body, sampler, nonUniform)});
  return markedIf(body, both,
                  nonUniform || (texture.flags() | sampler.flags()).has(InstrFlag::NonUniform));
}

Value writeTex(Body &body, const TexInstr &tex) { return TexWriter(body, tex).write(); }

Value texelPointer(Body &body, const IntrinsicInstr &instr) {
  Types &types = body.types;
  const Type *type = instr.deref()->type();
  Value image = pointerForAccess(body, *instr.deref(), instr.access());
  Args args{image, body.src(instr, 1),
            type->image().multisampled ? body.src(instr, 2) : body.uint(0)};
  Id pointer;
  if (image.type.pointee) {
    Id texel = types.of(types.loaded(type->element()));
    pointer =
        body.op(Op::ImageTexelPointer,
                body.module.unique(Op::TypePointer, 0, {spv::StorageClass::Image, texel}), args);
  } else {
    args.insert(args.begin(), types.image(type));
    pointer = body.op(Op::UntypedImageTexelPointerEXT,
                      types.untypedPointer(spv::StorageClass::Image), args);
  }
  if (instr.access().has(Access::NonUniform))
    body.module.markNonUniform(pointer);
  return {pointer, false, {}};
}

Written writeImageIntrinsic(Body &body, const IntrinsicInstr &instr) {
  using enum Intrinsic;
  switch (instr.op()) {
  case image_deref_load: return writeRead(body, instr, false);
  case image_deref_sparse_load: return writeRead(body, instr, true);
  case image_deref_store: return writeWrite(body, instr);
  case image_deref_size:
    return body.op(Op::ImageQuerySize, body.typeOf(instr), {imageOf(body, instr)});
  case image_deref_samples:
    return body.op(Op::ImageQuerySamples, body.typeOf(instr), {imageOf(body, instr)});
  case load_tile_color: return readAttachment(body, instr, Op::ColorAttachmentReadEXT);
  case load_tile_depth: return readAttachment(body, instr, Op::DepthAttachmentReadEXT);
  case load_tile_stencil: return readAttachment(body, instr, Op::StencilAttachmentReadEXT);
  default: return std::nullopt;
  }
}

} // namespace spirnir::emit
