#include "binary/TypeReader.h"

namespace spirnir::binary {

const Type *TypeReader::optionalType() {
  uint64_t reference = in_.number();
  for (; reference == kDefinitionFollows; reference = in_.number())
    types_.push(defineType());
  return typeAt(reference);
}

const Constant *TypeReader::optionalConstant() {
  uint64_t reference = in_.number();
  for (; reference == kDefinitionFollows; reference = in_.number())
    constants_.push(defineConstant());
  return constantAt(reference);
}

const Type *TypeReader::typeAt(uint64_t reference) const {
  if (reference == kAbsent)
    return nullptr;
  uint64_t number = reference - kFirstReference;
  if (number >= kNumBasicTypes) {
    in_.require(number - kNumBasicTypes < types_.size(), "a type is used before its definition");
    return types_[number - kNumBasicTypes];
  }
  in_.require(number >> 4 < std::size(EnumNames<ScalarKind>::all), Input::kUnknown);
  auto kind = static_cast<ScalarKind>(number >> 4);
  unsigned bitSize = kind == ScalarKind::Bool ? 1 : kBitSizes[2 + (number >> 2 & 3)];
  return present(Type::get(kind, bitSize, (number & 3) + 1));
}

const Constant *TypeReader::constantAt(uint64_t reference) const {
  if (reference == kAbsent)
    return nullptr;
  in_.require(reference - kFirstReference < constants_.size(),
              "a constant is used before its definition");
  return constants_[reference - kFirstReference];
}

const Type *TypeReader::part(TypeKind kind) {
  const Type *type = part();
  in_.require(type->is(kind), "a type is made of the wrong kind of part");
  return type;
}

const Type *TypeReader::defineType() {
  TypeTable &table = shader_.types();
  switch (auto kind = static_cast<TypeKind>(in_.read<uint8_t>())) {
  case TypeKind::Vector: {
    const Type *vector = part(TypeKind::Vector);
    return table.stridedVector(vector, in_.read<uint32_t>());
  }
  case TypeKind::Matrix: return defineMatrix();
  case TypeKind::Array: {
    const Type *element = part();
    auto length = in_.read<uint32_t>();
    return table.array(element, length, in_.read<uint32_t>());
  }
  case TypeKind::Struct: return defineStruct();
  case TypeKind::Pointer: {
    auto mode = in_.read<Mode>();
    const Type *pointee = typeAt(in_.number());
    return table.pointer(mode, mode == Mode::Global ? pointee : present(pointee));
  }
  case TypeKind::Texture:
  case TypeKind::SampledImage:
  case TypeKind::Image: {
    const Type *scalar = part(TypeKind::Scalar);
    return table.image(kind, scalar, in_.read<ImageInfo>());
  }
  case TypeKind::BufferDescriptor: return table.bufferDescriptor(in_.read<Mode>());
  case TypeKind::CooperativeMatrix: {
    const Type *scalar = part(TypeKind::Scalar);
    return table.cooperativeMatrix(scalar, in_.read<CooperativeMatrixInfo>());
  }
  case TypeKind::TensorLayout:
  case TypeKind::TensorView: return defineTensor(kind);
  case TypeKind::Void:
  case TypeKind::Sampler:
  case TypeKind::AccelerationStructure:
  case TypeKind::RayQuery:
  case TypeKind::HitObject: return table.opaque(kind);
  default: in_.refuse(Input::kUnknown);
  }
}

const Type *TypeReader::defineMatrix() {
  TypeTable &table = shader_.types();
  const Type *column = table.stridedVector(part(TypeKind::Vector), 0);
  auto columns = in_.read<uint32_t>();
  in_.require(columns >= 2 && columns <= 4, "a matrix has 2 to 4 columns");
  auto stride = in_.read<uint32_t>();
  return table.matrix(column, columns, stride, in_.read<bool>());
}

const Type *TypeReader::defineStruct() {
  std::string_view structName = name();
  bool isBlock = in_.read<bool>();
  std::span<Member> members = scratch_.uninitialized<Member>(in_.count());
  for (Member &member : members) {
    member = in_.read<Member>();
    member.type = part();
    if (std::string_view memberName = name(); !memberName.empty())
      member.name = scratch_.copy(memberName);
    if (auto io = in_.read<InterfaceInfo>(); io != InterfaceInfo())
      member.io = scratch_.make<InterfaceInfo>(io);
  }
  return shader_.types().structure(structName, members, isBlock);
}

const Type *TypeReader::defineTensor(TypeKind kind) {
  auto tensor = in_.read<TensorInfo>();
  for (uint8_t &dimension : tensor.permutation)
    dimension = in_.read<uint8_t>();
  in_.require(tensor.dimensions >= 1 && tensor.dimensions <= std::size(tensor.permutation),
              "a tensor has 1 to 5 dimensions");
  TensorInfo asLayout{.dimensions = tensor.dimensions, .clampMode = tensor.clampMode};
  in_.require(kind == TypeKind::TensorLayout ? tensor == asLayout : tensor.clampMode == 0,
              "a tensor is both a layout and a view");
  return shader_.types().tensor(kind, tensor);
}

const Constant *TypeReader::defineConstant() {
  if (in_.read<bool>()) {
    std::span<uint64_t> components = scratch_.uninitialized<uint64_t>(in_.count());
    for (uint64_t &component : components)
      component = in_.number();
    return shader_.createConstant(components);
  }
  std::span<const Constant *> elements = scratch_.uninitialized<const Constant *>(in_.count());
  for (const Constant *&element : elements)
    element = present(constantAt(in_.number()));
  return shader_.createConstant(elements);
}

} // namespace spirnir::binary
