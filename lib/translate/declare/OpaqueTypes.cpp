#include "translate/declare/OpaqueTypes.h"
#include "translate/declare/ConstantOperands.h"

namespace spirnir::translator {
namespace {

using Kind = SpvType::Kind;

const SpvType &numberType(Context &ctx, uint32_t id) {
  const SpvType &type = ctx.types[id];
  if (!type.is(Kind::Scalar) || type.shape.number == Number::Bool)
    fail(ctx.describe(id), " must be an integer or float type");
  return type;
}

uint32_t inRange(uint32_t value, uint32_t least, uint32_t most, const char *what) {
  if (value < least || value > most)
    fail(what, " must be from ", least, " to ", most, ", not ", value);
  return value;
}

ImageDim imageDim(spv::Dim dim) {
  switch (dim) {
  case spv::Dim::Dim1D: return ImageDim::Dim1D;
  case spv::Dim::Dim2D: return ImageDim::Dim2D;
  case spv::Dim::Dim3D: return ImageDim::Dim3D;
  case spv::Dim::Cube: return ImageDim::Cube;
  case spv::Dim::Rect: return ImageDim::Rect;
  case spv::Dim::Buffer: return ImageDim::Buffer;
  case spv::Dim::SubpassData: return ImageDim::Subpass;
  case spv::Dim::TileImageDataEXT: return ImageDim::Tile;
  default: failUnsupported("the image dimension ", dim);
  }
}

void readPermutation(Context &ctx, Instruction inst, TensorInfo &view) {
  unsigned seen = 0;
  for (unsigned i = 0; i < view.dimensions; ++i) {
    uint32_t from = constantOperand(ctx, inst, 3 + i);
    if (from >= view.dimensions || (seen >> from & 1))
      fail("a tensor view must name each of its dimensions once");
    seen |= 1U << from;
    view.permutation[i] = static_cast<uint8_t>(from);
  }
}

} // namespace

// A kernel's image has no sampled type: each access says what it reads. Its access qualifier says
// whether it is a texture.
void declareImage(Context &ctx, Instruction inst) {
  const SpvType *scalar = ctx.isKernel() ? nullptr : &numberType(ctx, inst[1]);
  if (scalar && (scalar->shape.number == Number::SmallFloat || scalar->shape.bitSize < 16))
    fail("an image cannot have the sampled type ", ctx.describe(inst[1]));
  if (inst[7] >= std::size(EnumNames<ImageFormat>::all))
    failUnsupported("the image format ", inst.as<spv::ImageFormat>(7));
  ImageInfo image{.dim = imageDim(inst.as<spv::Dim>(2)),
                  .format = inst.as<ImageFormat>(7),
                  .arrayed = inRange(inst[4], 0, 1, "an image's Arrayed") == 1,
                  .multisampled = inRange(inst[5], 0, 1, "an image's MS") == 1,
                  .shadow = inRange(inst[3], 0, 2, "an image's Depth") == 1};
  ctx.capabilities.use(inst.as<spv::Dim>(2));
  ctx.capabilities.use(inst.as<spv::ImageFormat>(7));
  bool storage = ctx.isKernel() ? inst.has(8) && inst.as<spv::AccessQualifier>(8) !=
                                                     spv::AccessQualifier::ReadOnly
                                : inRange(inst[6], 1, 2, "in Vulkan, an image's Sampled") == 2;
  if (!storage && (ImageDim::Subpass | ImageDim::Tile).has(image.dim))
    fail("the Sampled of an attachment must be 2");
  const Type *type =
      ctx.shader.types().image(storage ? TypeKind::Image : TypeKind::Texture,
                               scalar ? scalar->simple() : Type::get(ScalarKind::Float, 32), image);
  ctx.types.declareSimple(inst, Kind::Handle, type).element = scalar;
}

void declareSampledImage(Context &ctx, Instruction inst) {
  const SpvType &image = ctx.types[inst[1]];
  if (!image.is(Kind::Handle) || !image.simple()->is(TypeKind::Texture))
    fail(ctx.describe(inst[1]), " must be an image type whose Sampled is 1");
  const Type *type = ctx.shader.types().image(TypeKind::SampledImage, image.simple()->element(),
                                              image.simple()->image());
  ctx.types.declareSimple(inst, Kind::Handle, type).element = image.element;
}

void declareBuffer(Context &ctx, Instruction inst) {
  auto storage = inst.as<spv::StorageClass>(1);
  if (storage != spv::StorageClass::Uniform && storage != spv::StorageClass::StorageBuffer)
    fail("a buffer descriptor is for Uniform or StorageBuffer, not ", spv::describe(storage));
  Mode mode = storage == spv::StorageClass::Uniform ? Mode::Ubo : Mode::Ssbo;
  ctx.types.declareSimple(inst, Kind::Handle, ctx.shader.types().bufferDescriptor(mode));
}

void declareCooperativeMatrix(Context &ctx, Instruction inst) {
  const SpvType &scalar = numberType(ctx, inst[1]);
  auto extent = [&](uint32_t operand, const char *what) {
    return static_cast<uint16_t>(inRange(constantOperand(ctx, inst, operand), 1, UINT16_MAX, what));
  };
  CooperativeMatrixInfo matrix{
      .rows = extent(3, "the number of rows"),
      .columns = extent(4, "the number of columns"),
      .scope = readScope(ctx, inst[2]),
      .use = inst.op() == Op::TypeCooperativeMatrixNV
                 ? MatrixUse::Any
                 : static_cast<MatrixUse>(inRange(constantOperand(ctx, inst, 5), 0, 2, "the use"))};
  if (matrix.scope != Scope::Subgroup && matrix.scope != Scope::Workgroup)
    fail("the scope of a cooperative matrix must be Subgroup or Workgroup");
  const Type *type = ctx.shader.types().cooperativeMatrix(scalar.simple(), matrix);
  ctx.types.declareSimple(inst, Kind::Stored, type).element = &scalar;
}

void declareTensor(Context &ctx, Instruction inst, TypeKind kind) {
  TensorInfo tensor;
  tensor.dimensions = static_cast<uint8_t>(
      inRange(constantOperand(ctx, inst, 1), 1, std::size(tensor.permutation), "a tensor's Dim"));
  uint32_t detail = constantOperand(ctx, inst, 2);
  if (kind == TypeKind::TensorLayout) {
    constexpr auto kLastMode = static_cast<uint32_t>(spv::TensorClampMode::RepeatMirrored);
    tensor.clampMode = static_cast<uint8_t>(inRange(detail, 0, kLastMode, "the clamp mode"));
  } else {
    tensor.hasDimensions = detail != 0;
    readPermutation(ctx, inst, tensor);
  }
  ctx.types.declareSimple(inst, Kind::Stored, ctx.shader.types().tensor(kind, tensor));
}

void declareOpaque(Context &ctx, Instruction inst, Kind kind, TypeKind irKind) {
  ctx.types.declareSimple(inst, kind, ctx.shader.types().opaque(irKind));
}

} // namespace spirnir::translator
