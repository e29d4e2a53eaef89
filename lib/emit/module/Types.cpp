// The types of values and pointers, constants, and the capabilities of small scalars.
#include "emit/module/Types.h"
#include "emit/module/RayDialects.h"
#include "ir/Walks.h"
#include "support/Failure.h"

namespace spirnir::emit {
namespace {

constexpr Small kSmallScalars[] = {Small::Int8, Small::Int16, Small::Float16};

Capability arithmeticCapability(Small small) {
  constexpr Capability kBySmall[] = {Capability::Int8, Capability::Int16, Capability::Float16};
  return kBySmall[static_cast<size_t>(small)];
}

/// Any of these, or else the arithmetic capability, lets the scalar be in the memory.
llvm::SmallVector<Capability, 3> storageCapabilities(Small small, Mode mode) {
  using enum Capability;
  bool bytes = small == Small::Int8;
  switch (mode) {
  case Mode::Ssbo:
  case Mode::Global: return {bytes ? StorageBuffer8BitAccess : StorageBuffer16BitAccess};
  case Mode::Ubo:
    return {bytes ? UniformAndStorageBuffer8BitAccess : UniformAndStorageBuffer16BitAccess};
  case Mode::PushConst: return {bytes ? StoragePushConstant8 : StoragePushConstant16};
  case Mode::Shared:
    return {bytes ? WorkgroupMemoryExplicitLayout8BitAccessKHR
                  : WorkgroupMemoryExplicitLayout16BitAccessKHR};
  case Mode::ShaderIn:
  case Mode::ShaderOut:
    if (!bytes)
      return {StorageInputOutput16};
    [[fallthrough]];
  default: return {};
  }
}

} // namespace

Types::Types(Module &module, const Survey &survey)
    : module_(module), capabilities_(module.capabilities()), survey_(survey),
      untypedPointers_(survey.reinterprets ||
                       capabilities_.declared(Capability::UntypedPointersKHR)),
      // The StorageBuffer class is an extension before 1.3, which some others build on.
      bufferBlocks_(!module.isAtLeast(3) && !survey.bufferPointersEscape && !untypedPointers_ &&
                    !capabilities_.declared(Capability::VariablePointersStorageBuffer) &&
                    !capabilities_.permits(Capability::StorageBuffer8BitAccess)) {
  for (Small small : kSmallScalars)
    if (!capabilities_.permits(arithmeticCapability(small)))
      storageOnly_ |= small;
}

Flags<Small> Types::smallOf(ValueType type) {
  if (isInteger(type.kind) && type.isSmall())
    return type.bitSize == 8 ? Small::Int8 : Small::Int16;
  return type.kind == Kind::Float && type.bitSize == 16 ? Small::Float16 : Flags<Small>();
}

void Types::requireArithmetic(Flags<Small> small) {
  for (Small each : kSmallScalars)
    if (small.has(each))
      capabilities_.require(arithmeticCapability(each));
}

void Types::requireConvertible(ValueType pointer) {
  if (!pointer.isPointer() || !pointer.pointee)
    return;
  // The type of a pointer hides scalars that the shader may only store.
  if (Flags<Small> small = inMemory(pointer.pointee, pointer.mode).small; !isStorageOnly(small))
    requireArithmetic(small);
}

void Types::requireStorage(Flags<Small> small, Mode mode) {
  if (mode == Mode::Shared && !survey_.sharedIsExplicit)
    return requireArithmetic(small);
  for (Small each : kSmallScalars) {
    if (!small.has(each))
      continue;
    auto storage = storageCapabilities(each, mode);
    if (!storage.empty() && (capabilities_.permits(storage[0]) || isStorageOnly(each)))
      capabilities_.require(storage[0]);
    else
      requireArithmetic(each);
  }
}

void Types::finish() {
  for (Small small : kSmallScalars) {
    if (!declaredSmall_.has(small))
      continue;
    llvm::SmallVector<Capability, 8> alternatives{arithmeticCapability(small)};
    for (Mode mode : {Mode::Ssbo, Mode::Ubo, Mode::PushConst, Mode::Shared, Mode::ShaderIn})
      alternatives.append(storageCapabilities(small, mode));
    capabilities_.requireAny(alternatives);
  }
}

Id Types::scalar(Kind kind, unsigned bitSize) {
  auto encoded = [&](Capability capability, spv::FPEncoding encoding) {
    capabilities_.require(capability);
    return module_.unique(Op::TypeFloat, 0, {bitSize, encoding});
  };
  declaredSmall_ |= smallOf({kind, bitSize});
  if (bitSize == 64)
    capabilities_.require(kind == Kind::Float ? Capability::Float64 : Capability::Int64);
  switch (kind) {
  case Kind::Bool: return module_.unique(Op::TypeBool, 0, {});
  case Kind::Float: return module_.unique(Op::TypeFloat, 0, {bitSize});
  case Kind::BFloat: return encoded(Capability::BFloat16TypeKHR, spv::FPEncoding::BFloat16KHR);
  case Kind::FloatE4M3: return encoded(Capability::Float8EXT, spv::FPEncoding::Float8E4M3EXT);
  case Kind::FloatE5M2: return encoded(Capability::Float8EXT, spv::FPEncoding::Float8E5M2EXT);
  default: return module_.unique(Op::TypeInt, 0, {bitSize, kind == Kind::Int});
  }
}

Id Types::forwardPointer(Id structure) {
  Id &id = forwardPointers_[structure];
  if (!id) {
    spv::StorageClass storage = storageClass(Mode::Global);
    module_.add(Section::Globals, Op::TypeForwardPointer, {id = module_.newId(), storage});
    module_.add(Section::Globals, Op::TypePointer, {id, storage, structure});
  }
  return id;
}

Id Types::of(ValueType type) {
  if (type.isPointer() && !type.pointee)
    return untypedPointer(storageClass(type.mode));
  if (type.isPointer()) {
    MemoryType pointee = inMemory(type.pointee, type.mode);
    bool isOpaque = type.mode == Mode::Global && type.pointee->is(TypeKind::Struct) &&
                    isStorageOnly(pointee.small);
    return isOpaque ? forwardPointer(pointee.id) : pointer(type.mode, pointee.id);
  }
  if (type.kind == Kind::Halves)
    return of(kUintPair);
  if (isOpen(type.kind) || !Type::get(static_cast<ScalarKind>(type.kind), type.bitSize))
    fail("SPIR-V has no type for what is done here with a value of ", type.bitSize, " bits");
  Id &id =
      values_[static_cast<size_t>(type.kind)][std::min(type.bitSize / 16, 3)][type.components - 1];
  if (id)
    return id;
  if (type.components == 1)
    return id = scalar(type.kind, type.bitSize);
  if (type.components <= 4)
    return id = module_.unique(Op::TypeVector, 0, {of(type.scalar()), type.components});
  return id = module_.unique(Op::TypeArray, 0, {of(type.scalar()), uint(type.components)});
}

spv::StorageClass Types::storageClass(Mode mode) {
  using enum spv::StorageClass;
  auto use = [&](spv::StorageClass storage) { return capabilities_.use(storage); };
  switch (mode) {
  case Mode::FunctionTemp: return Function;
  case Mode::ShaderTemp:
  case Mode::Constant: return Private;
  case Mode::ShaderIn:
  case Mode::SystemValue: return Input;
  case Mode::ShaderOut: return Output;
  case Mode::Uniform:
  case Mode::Image: return UniformConstant;
  case Mode::Ubo: return Uniform;
  case Mode::Ssbo:
    if (bufferBlocks_)
      return Uniform;
    if (!module_.isAtLeast(3))
      capabilities_.requireExtension("SPV_KHR_storage_buffer_storage_class");
    return StorageBuffer;
  case Mode::PushConst: return PushConstant;
  case Mode::Shared: return Workgroup;
  case Mode::Global: return use(PhysicalStorageBuffer);
  case Mode::TaskPayload:
    if (survey_.isNvMesh)
      return survey_.stage == Stage::Task ? Output : Input;
    return use(TaskPayloadWorkgroupEXT);
  case Mode::RayPayload: return use(RayPayloadKHR);
  case Mode::IncomingRayPayload: return use(IncomingRayPayloadKHR);
  case Mode::CallableData: return use(CallableDataKHR);
  case Mode::IncomingCallableData: return use(IncomingCallableDataKHR);
  case Mode::RayHitAttrib: return use(HitAttributeKHR);
  case Mode::ShaderRecord: return use(ShaderRecordBufferKHR);
  case Mode::HitObjectAttrib:
    return use(hasNvHitObjects(capabilities_) ? HitObjectAttributeNV : HitObjectAttributeEXT);
  case Mode::TileImage: return use(TileImageEXT);
  case Mode::AtomicCounter: return use(AtomicCounter);
  case Mode::Generic: fail("only a kernel has generic pointers");
  }
  return Function;
}

ValueType Types::variablePointer(Mode mode, const Type *pointee) const {
  if (mode == Mode::Global) {
    bool known = pointee && !pointee->is(TypeKind::Void);
    return ValueType::pointer(mode, known ? pointee : Type::get(ScalarKind::Uint, 32));
  }
  return ValueType::pointer(mode, untypedPointers_ && hasExplicitLayout(mode) ? nullptr : pointee);
}

ValueType Types::loaded(const Type *type) const {
  if (type->is(TypeKind::Pointer))
    return variablePointer(type->mode(), type->element());
  return {kindOf(type->scalarKind()), type->bitSize(), type->numComponents()};
}

void Types::requireVariablePointers(Mode mode) {
  // The lesser capability cannot choose between two buffers.
  if (mode == Mode::Ssbo && !capabilities_.permits(Capability::VariablePointers))
    capabilities_.require(Capability::VariablePointersStorageBuffer);
  else if (mode == Mode::Ssbo || mode == Mode::Shared)
    capabilities_.require(Capability::VariablePointers);
  else if (mode != Mode::Global)
    fail("SPIR-V has no variable pointers into ", mode, " memory");
}

Id Types::constant(ValueType type, llvm::ArrayRef<uint64_t> components) {
  uint64_t first = components[0];
  if (type.kind == Kind::Halves)
    return constant(kUintPair, {first & UINT32_MAX, first >> 32});
  Id typeId = of(type);
  requireArithmetic(type);
  if (type.components > 1) {
    Words parts;
    for (unsigned i = 0; i < type.components; ++i)
      parts.push_back(constant(type.scalar(), {components[i % components.size()]}));
    return module_.unique(Op::ConstantComposite, typeId, parts);
  }
  if (type.kind == Kind::Bool)
    return module_.unique(first ? Op::ConstantTrue : Op::ConstantFalse, typeId, {});
  // The bits above a narrow literal repeat its sign if its type has one, and else are zero.
  unsigned unused = 64 - type.bitSize;
  first <<= unused;
  first = type.kind == Kind::Int ? static_cast<uint64_t>(static_cast<int64_t>(first) >> unused)
                                 : first >> unused;
  Word literal[] = {static_cast<uint32_t>(first), static_cast<uint32_t>(first >> 32)};
  return module_.unique(Op::Constant, typeId, {literal, type.bitSize == 64 ? 2U : 1U});
}

Id Types::initializer(const Constant *root, const Type *rootType, Mode mode) {
  struct Item {
    const Constant *value;
    const Type *type;
  };
  auto slot = [&](Item item) -> Id & {
    return initializers_[{item.value, inMemory(item.type, mode).id}];
  };
  auto parts = [](Item whole, auto visit) {
    uint32_t index = 0;
    forEachPart(whole.value,
                [&](const Constant *element) { visit({element, whole.type->child(index++)}); });
  };
  auto declare = [&](Item item) {
    auto [value, type] = item;
    if (type->is(TypeKind::Pointer) && (type->mode() == Mode::Global || !value->isZero()))
      fail("SPIR-V has no constant for this pointer in an initializer");
    if (value->isZero())
      return module_.unique(Op::ConstantNull, inMemory(type, mode).id, {});
    if (value->isValue())
      return constant(loaded(type), {value->components().data(), value->components().size()});
    Words elements;
    parts(item, [&](Item element) { elements.push_back(slot(element)); });
    return module_.unique(Op::ConstantComposite, inMemory(type, mode).id, elements);
  };
  requireArithmetic(inMemory(rootType, mode).small);
  walkPartsFirst(
      Item{root, rootType}, parts, [&](Item item) { return slot(item) != 0; },
      [&](Item item) { slot(item) = declare(item); });
  return slot({root, rootType});
}

} // namespace spirnir::emit
