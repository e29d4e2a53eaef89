// The types of variables and derefs, with the layout that their memory asks for.
#include "emit/module/RayDialects.h"
#include "emit/module/Types.h"
#include "emit/module/Variables.h"
#include "ir/Walks.h"
#include "support/Failure.h"

namespace spirnir::emit {
namespace {

void requireImageShape(Capabilities &capabilities, const ImageInfo &image, bool storage) {
  using enum Capability;
  switch (image.dim) {
  case ImageDim::Dim1D: return capabilities.require(storage ? Image1D : Sampled1D);
  case ImageDim::Rect: return capabilities.require(storage ? ImageRect : SampledRect);
  case ImageDim::Buffer: return capabilities.require(storage ? ImageBuffer : SampledBuffer);
  case ImageDim::Subpass: return capabilities.require(InputAttachment);
  case ImageDim::Tile: return capabilities.require(TileImageColorReadAccessEXT);
  case ImageDim::Cube:
    if (image.arrayed && storage)
      capabilities.require(ImageCubeArray);
    else if (image.arrayed)
      capabilities.requireIfPermitted(SampledCubeArray);
    return;
  default:
    if (storage && image.multisampled)
      capabilities.require(StorageImageMultisample);
    if (storage && image.multisampled && image.arrayed)
      capabilities.require(ImageMSArray);
  }
}

/// Vulkan lets only a block that is the whole interface variable place its members, and the IR
/// splits those. So the members must lie where they would anyway.
void checkMemberLocations(const Type *type) {
  std::optional<uint64_t> next;
  for (const Member &member : type->members()) {
    if (member.io && member.io->location != kNone) {
      if (next && *next != member.io->location)
        fail("SPIR-V for Vulkan cannot give member \"", member.name, "\" a location of its own");
      next = member.io->location;
    }
    if (next)
      *next += member.type->numLocations();
  }
}

} // namespace

Types::Layout Types::layoutOf(Mode mode) const {
  switch (mode) {
  case Mode::ShaderIn:
  case Mode::ShaderOut: return Layout::Interface;
  case Mode::Uniform:
  case Mode::Image: return survey_.hasHeap ? Layout::Heap : Layout::None;
  case Mode::Shared: return survey_.sharedIsExplicit ? Layout::Explicit : Layout::None;
  case Mode::TaskPayload: return survey_.isNvMesh ? Layout::Explicit : Layout::None;
  case Mode::Ssbo: return bufferBlocks_ ? Layout::BufferBlock : Layout::Explicit;
  case Mode::Ubo:
  case Mode::PushConst:
  case Mode::Global:
  case Mode::ShaderRecord: return Layout::Explicit;
  default: return Layout::None;
  }
}

MemoryType Types::inMemory(const Type *root, Mode mode) {
  Key rootKey = keyOf(root, layoutOf(mode));
  if (auto known = memoryTypes_.find(rootKey); known != memoryTypes_.end())
    return known->second;

  struct Item {
    const Type *type;
    Layout layout;
  };
  walkPartsFirst(
      Item{root, layoutOf(mode)},
      [&](Item whole, auto visit) {
        bool isPointer = whole.type->is(TypeKind::Pointer);
        Layout inner = isPointer ? layoutOf(whole.type->mode()) : whole.layout;
        forEachPart(whole.type, [&](const Type *part) { visit({part, inner}); });
      },
      [&](Item item) { return memoryTypes_.contains(keyOf(item.type, item.layout)); },
      [&](Item item) {
        MemoryType declared = declare(item.type, item.layout);
        memoryTypes_[keyOf(item.type, item.layout)] = declared;
      });
  return memoryTypes_[rootKey];
}

MemoryType Types::declare(const Type *type, Layout layout) {
  if (type->isValue())
    return declareValue(type, layout);
  if (type->is(TypeKind::Array))
    return declareArray(type, layout);
  if (type->is(TypeKind::Struct))
    return declareStruct(type, layout);
  if (!type->is(TypeKind::Matrix))
    return {declareOpaque(type)};
  if (type->scalarKind() < ScalarKind::Float)
    fail("SPIR-V has no matrices of ", type->scalarKind());
  MemoryType matrix = memoryTypes_[keyOf(type->element(), layout)];
  matrix.id = module_.unique(Op::TypeMatrix, 0, {matrix.id, type->length()});
  return matrix;
}

MemoryType Types::declareValue(const Type *type, Layout layout) {
  ValueType value = loaded(type);
  if (value.kind == Kind::Bool && layout >= Layout::Explicit)
    fail("a boolean has no size, so it cannot be in memory with explicit layout");
  if (value.isPointer())
    requireVariablePointers(value.mode);
  return {of(value), smallOf(value), static_cast<uint8_t>((value.bitSize + 7) / 8),
          value.kind == Kind::Bool};
}

MemoryType Types::declareArray(const Type *type, Layout layout) {
  MemoryType array = memoryTypes_[keyOf(type->element(), layout)];
  const Type *leaf = type->withoutArrays();
  // An array of blocks is one of descriptors, which lie in no buffer.
  bool hasStride = layout >= Layout::Heap && !leaf->isBlock();
  uint32_t stride = hasStride ? type->stride() : 0;
  if (hasStride && !stride && layout >= Layout::Explicit)
    fail("an array in memory with explicit layout needs a stride");
  bool ofDescriptors = stride && layout == Layout::Heap && !leaf->isPlainData();
  Id strideConstant = ofDescriptors ? uint(stride) : 0;
  array.id = type->length()
                 ? module_.uniqueStrided(Op::TypeArray, {array.id, uint(type->length())}, stride,
                                         strideConstant)
                 : module_.uniqueStrided(Op::TypeRuntimeArray, {array.id}, stride, strideConstant);
  return array;
}

void Types::decorateMatrix(Target member, const Type *type) {
  const Type *matrix = type->withoutArrays();
  if (!matrix->is(TypeKind::Matrix))
    return;
  if (!matrix->stride())
    fail("a matrix in memory with explicit layout needs a stride");
  module_.decorate(member, matrix->isRowMajor() ? Decoration::RowMajor : Decoration::ColMajor);
  module_.decorate(member, Decoration::MatrixStride, {matrix->stride()});
}

Id Types::pointerToHolder(const Type *type) {
  Id member = inMemory(type, Mode::Global).id, id = module_.newId();
  module_.add(Section::Globals, Op::TypeStruct, {id, member});
  // Only a block can end in a runtime array.
  if (type->is(TypeKind::Array) && type->length() == 0)
    module_.decorate(id, Decoration::Block);
  module_.decorate({id, 0}, Decoration::Offset, {0});
  decorateMatrix({id, 0}, type);
  return forwardPointer(id);
}

MemoryType Types::declareStruct(const Type *type, Layout layout) {
  MemoryType result{module_.newId()};
  Words operands{result.id};
  bool hasOffsets = layout >= Layout::Explicit || (layout == Layout::Heap && type->hasLayout());
  module_.name(result.id, type->name());
  if (type->isBlock() && layout != Layout::None)
    module_.decorate(result.id,
                     layout == Layout::BufferBlock ? Decoration::BufferBlock : Decoration::Block);
  if (layout == Layout::Interface)
    checkMemberLocations(type);

  for (uint32_t i = 0; i < type->length(); ++i) {
    const Member &member = type->members()[i];
    MemoryType part = memoryTypes_[keyOf(member.type, layout)];
    operands.push_back(part.id);
    result.small |= part.small;
    result.hasBoolean |= part.hasBoolean;
    result.largestScalar = std::max(result.largestScalar, part.largestScalar);

    Target target(result.id, i);
    module_.name(target, member.name);
    if (member.relaxedPrecision)
      module_.decorate(target, Decoration::RelaxedPrecision);
    if (member.io && layout == Layout::Interface)
      decorateVarying(module_, target, *member.io);
    if (!hasOffsets) {
      decorateAccess(module_, target, member.access & (Access::Coherent | Access::Volatile));
      continue;
    }
    if (member.offset == kNone)
      fail("member \"", member.name, "\" is in memory with explicit layout, and needs an offset");
    module_.decorate(target, Decoration::Offset, {member.offset});
    decorateMatrix(target, member.type);
    decorateAccess(module_, target, member.access.without(Access::Aliased));
  }
  module_.add(Section::Globals, Op::TypeStruct, operands);
  return result;
}

Id Types::image(const Type *type) {
  const ImageInfo &info = type->image();
  bool storage = type->is(TypeKind::Image);
  ValueType texel = loaded(type->element());
  requireImageShape(capabilities_, info, storage);
  if (texel.bitSize == 64)
    capabilities_.require(Capability::Int64ImageEXT);
  if (texel.bitSize == 16)
    capabilities_.require(Capability::Float16ImageAMD);
  spv::Dim dim =
      info.dim == ImageDim::Tile ? spv::Dim::TileImageDataEXT : static_cast<spv::Dim>(info.dim);
  return module_.unique(Op::TypeImage, 0,
                        {of(texel), dim, info.shadow, info.arrayed, info.multisampled,
                         storage ? 2U : 1U,
                         capabilities_.use(static_cast<spv::ImageFormat>(info.format))});
}

Id Types::declareOpaque(const Type *type) {
  auto declared = [&](Op op, WordList operands = {}) { return module_.unique(op, 0, operands); };
  switch (type->kind()) {
  case TypeKind::Texture:
  case TypeKind::Image: return image(type);
  case TypeKind::SampledImage: return sampledImage(type);
  case TypeKind::Sampler: return declared(Op::TypeSampler);
  case TypeKind::AccelerationStructure:
    capabilities_.requireAny(
        {Capability::RayQueryKHR, Capability::RayTracingKHR, Capability::RayTracingNV});
    return declared(Op::TypeAccelerationStructureKHR);
  case TypeKind::BufferDescriptor: return declared(Op::TypeBufferEXT, {storageClass(type->mode())});
  case TypeKind::RayQuery: return declared(Op::TypeRayQueryKHR);
  case TypeKind::HitObject:
    return declared(hasNvHitObjects(capabilities_) ? Op::TypeHitObjectNV : Op::TypeHitObjectEXT);
  case TypeKind::CooperativeMatrix: {
    const CooperativeMatrixInfo &info = type->cooperativeMatrix();
    ValueType element = loaded(type->element());
    requireArithmetic(element);
    if (element.kind > Kind::Float)
      capabilities_.require(element.kind == Kind::BFloat ? Capability::BFloat16CooperativeMatrixKHR
                                                         : Capability::Float8CooperativeMatrixEXT);
    spv::Scope scope =
        info.scope == Scope::Workgroup ? spv::Scope::Workgroup : spv::Scope::Subgroup;
    if (info.use == MatrixUse::Any)
      return declared(Op::TypeCooperativeMatrixNV, {of(element), uint(static_cast<uint32_t>(scope)),
                                                    uint(info.rows), uint(info.columns)});
    return declared(Op::TypeCooperativeMatrixKHR,
                    {of(element), uint(static_cast<uint32_t>(scope)), uint(info.rows),
                     uint(info.columns), uint(static_cast<uint32_t>(info.use))});
  }
  case TypeKind::TensorLayout:
    return declared(Op::TypeTensorLayoutNV,
                    {uint(type->tensor().dimensions), uint(type->tensor().clampMode)});
  case TypeKind::TensorView: {
    const TensorInfo &info = type->tensor();
    Words operands{uint(info.dimensions), constant(kBool, {info.hasDimensions})};
    for (uint8_t axis : llvm::ArrayRef(info.permutation).take_front(info.dimensions))
      operands.push_back(uint(axis));
    return declared(Op::TypeTensorViewNV, operands);
  }
  default: fail("void is the type of no object");
  }
}

} // namespace spirnir::emit
