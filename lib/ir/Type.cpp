#include "spirnir/Type.h"
#include "support/Failure.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace spirnir {

/// Every scalar and plain vector, so that no shader pays for making them.
struct BasicTypes {
  static constexpr unsigned kKinds = std::size(EnumNames<ScalarKind>::all), kSizes = 4;
  struct Cell : Type {};
  Cell types[kKinds][kSizes][4];

  static constexpr unsigned sizeIndex(unsigned bitSize) { return bitSize == 64 ? 3 : bitSize / 16; }
  static constexpr bool exists(ScalarKind kind, unsigned bitSize) {
    switch (kind) {
    case ScalarKind::Bool: return bitSize == 1;
    case ScalarKind::BFloat: return bitSize == 16;
    case ScalarKind::FloatE4M3:
    case ScalarKind::FloatE5M2: return bitSize == 8;
    default:
      return bitSize == 16 || bitSize == 32 || bitSize == 64 ||
             (bitSize == 8 && kind != ScalarKind::Float);
    }
  }

  constexpr explicit BasicTypes(const BasicTypes *self) {
    for (unsigned kind = 0; kind < kKinds; ++kind)
      for (unsigned size = 0; size < kSizes; ++size)
        for (unsigned count = 1; count <= 4; ++count) {
          Type &type = types[kind][size][count - 1];
          type.kind_ = count == 1 ? TypeKind::Scalar : TypeKind::Vector;
          type.scalarKind_ = static_cast<ScalarKind>(kind);
          type.bitSize_ = type.scalarKind_ == ScalarKind::Bool ? 1 : 8 << size;
          type.plainData_ = true;
          type.length_ = type.numComponents_ = static_cast<uint8_t>(count);
          type.numLocations_ = type.bitSize_ == 64 && count > 2 ? 2 : 1;
          type.element_ = count == 1 ? nullptr : &self->types[kind][size][0];
        }
  }
};

namespace {

constinit const BasicTypes kBasicTypes(&kBasicTypes);

uint32_t saturate(uint64_t count) {
  return static_cast<uint32_t>(std::min<uint64_t>(count, UINT32_MAX));
}

uint64_t mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 32;
}

uint64_t mix(uint64_t hash, std::string_view text) {
  for (char byte : text)
    hash = hash * 33 + static_cast<uint8_t>(byte);
  return mix(hash, text.size());
}

uint64_t mix(uint64_t hash, const InterfaceInfo &io) {
  hash = mix(mix(hash, io.location), uint64_t{io.xfbOffset} << 32 | io.xfbStride);
  hash = mix(mix(hash, io.xfbBuffer), io.flags.bits() << 8 | static_cast<unsigned>(io.builtIn));
  return mix(hash, io.component | io.index << 8U | io.stream << 16U);
}

/// Of all but a struct's members.
uint64_t shallowHash(const Type &type) {
  uint64_t hash = mix(static_cast<uint64_t>(type.kind()), type.length());
  if (type.is(TypeKind::Struct))
    return hash;
  hash = mix(mix(hash, type.stride()), reinterpret_cast<uintptr_t>(type.element()));
  if (type.is(TypeKind::CooperativeMatrix))
    hash = mix(hash, type.cooperativeMatrix().rows << 16U | type.cooperativeMatrix().columns);
  return hash;
}

/// Below 64, and quick to work out.
unsigned filterPosition(const Type &type) {
  const Type *part =
      type.is(TypeKind::Struct) ? type.length() ? type.child(0) : nullptr : type.element();
  uint64_t sum = reinterpret_cast<uintptr_t>(part) + static_cast<uint64_t>(type.kind()) +
                 (uint64_t{type.length() + type.stride()} << 32);
  return mix(sum, 0) >> 58;
}

uint64_t fullHash(const Type &type, std::string_view name) {
  uint64_t hash = shallowHash(type);
  if (!type.is(TypeKind::Struct))
    return hash;
  for (const Member &member : type.members()) {
    hash = mix(mix(hash, reinterpret_cast<uintptr_t>(member.type)), member.name);
    hash = mix(hash, uint64_t{member.offset} << 32 | member.access.bits() << 1 |
                         unsigned{member.relaxedPrecision});
    if (member.io && *member.io != InterfaceInfo())
      hash = mix(hash, *member.io);
  }
  return mix(hash, name);
}

bool equalMembers(const Member &a, const Member &b) {
  return a.type == b.type && a.offset == b.offset && a.access == b.access &&
         a.relaxedPrecision == b.relaxedPrecision && std::strcmp(a.name, b.name) == 0 &&
         (a.io == b.io || (a.io ? *a.io : InterfaceInfo()) == (b.io ? *b.io : InterfaceInfo()));
}

} // namespace

const Type *Type::get(ScalarKind kind, unsigned bitSize, unsigned components) {
  if (!BasicTypes::exists(kind, bitSize) || components < 1 || components > 4)
    return nullptr;
  return &kBasicTypes
              .types[static_cast<size_t>(kind)][BasicTypes::sizeIndex(bitSize)][components - 1];
}

struct TypeTable::Entry {
  Type type;
  Entry *next;
};

/// For two of one kind, length and stride.
bool TypeTable::equal(const Type &a, const Type &b, std::string_view nameOfB) {
  if (a.is(TypeKind::Struct))
    return a.block_ == b.block_ && a.name() == nameOfB &&
           std::ranges::equal(a.members(), b.members(), equalMembers);
  if (a.element_ != b.element_ || a.mode_ != b.mode_ || a.rowMajor_ != b.rowMajor_)
    return false;
  if (a.hasImageInfo())
    return a.image_ == b.image_;
  if (a.is(TypeKind::CooperativeMatrix))
    return a.cooperativeMatrix_ == b.cooperativeMatrix_;
  return (!a.is(TypeKind::TensorLayout) && !a.is(TypeKind::TensorView)) || a.tensor_ == b.tensor_;
}

// Most shaders have a handful of types, which are found sooner by looking than by hashing names.
constexpr uint32_t kUnhashedTypes = 24;

void TypeTable::rehash() {
  std::span<Entry *> old(buckets_, bucketMask_ + 1);
  size_t count = std::bit_ceil(size_) * size_t{2};
  buckets_ = arena_.filled<Entry *>(count).data();
  bucketMask_ = static_cast<uint32_t>(count - 1);
  for (Entry *entry : old)
    while (entry) {
      const Type &type = entry->type;
      Entry *&bucket =
          buckets_[fullHash(type, type.is(TypeKind::Struct) ? type.name() : "") & bucketMask_];
      Entry *next = std::exchange(entry->next, bucket);
      bucket = std::exchange(entry, next);
    }
}

const Type *TypeTable::intern(Type &key, std::string_view name) {
  Entry *&bucket = buckets_[bucketMask_ ? fullHash(key, name) & bucketMask_ : 0];
  uint64_t bit = uint64_t{1} << filterPosition(key);
  for (Entry *entry = filter_ & bit ? bucket : nullptr; entry; entry = entry->next)
    if (const Type &type = entry->type; ((type.kind_ == key.kind_) & (type.length_ == key.length_) &
                                         (type.stride_ == key.stride_)) &&
                                        equal(type, key, name))
      return &entry->type;

  if (key.depth_ > std::min(maxDepth_, UINT16_MAX - 1U))
    failLimit("the nesting of a type", "type-nesting", maxDepth_);
  if (key.is(TypeKind::Struct)) {
    std::span<Member> members = arena_.uninitialized<Member>(key.length_);
    for (size_t i = 0; i < members.size(); ++i) {
      // Field by field, since copying a member that was just written stalls.
      const Member &from = key.members_[i];
      bool plain = !from.io || *from.io == InterfaceInfo();
      new (&members[i]) Member{*from.name ? arena_.copy(from.name) : "",
                               from.type,
                               plain ? nullptr : arena_.make<InterfaceInfo>(*from.io),
                               from.offset,
                               from.access,
                               from.relaxedPrecision};
    }
    key.members_ = members.data();
    key.name_ = arena_.copy(name);
  }
  filter_ |= bit;
  Entry *entry = bucket = new (arena_.allocate(sizeof(Entry))) Entry{key, bucket};
  if (++size_ > std::max(bucketMask_, kUnhashedTypes))
    rehash();
  return &entry->type;
}

const Type *TypeTable::stridedVector(const Type *vector, uint32_t stride) {
  if (stride == 0)
    return Type::get(vector->scalarKind_, vector->bitSize_, vector->length_);
  Type key = *vector;
  key.stride_ = stride;
  key.hasLayout_ = true;
  return intern(key);
}

const Type *TypeTable::matrix(const Type *column, unsigned columns, uint32_t stride,
                              bool rowMajor) {
  Type key = *column;
  key.kind_ = TypeKind::Matrix;
  key.numComponents_ = 1;
  key.depth_ = 1;
  key.length_ = key.numLeaves_ = columns;
  key.numLocations_ = columns * column->numLocations_;
  key.stride_ = stride;
  key.hasLayout_ = stride != 0;
  key.rowMajor_ = rowMajor && stride != 0;
  key.element_ = stridedVector(column, key.rowMajor_ ? stride : 0);
  return intern(key);
}

const Type *TypeTable::array(const Type *element, uint32_t length, uint32_t stride) {
  Type key;
  key.kind_ = TypeKind::Array;
  key.depth_ = element->depth_ + 1;
  key.length_ = length;
  key.stride_ = stride;
  key.hasLayout_ = stride != 0 || element->hasLayout_;
  key.plainData_ = length != 0 && element->plainData_;
  key.numLeaves_ = saturate(uint64_t{element->numLeaves_} * std::max(length, 1U));
  key.numLocations_ = saturate(uint64_t{element->numLocations_} * std::max(length, 1U));
  key.element_ = element;
  return intern(key);
}

const Type *TypeTable::structure(std::string_view name, std::span<const Member> members,
                                 bool block) {
  Type key;
  key.kind_ = TypeKind::Struct;
  key.block_ = block;
  key.length_ = static_cast<uint32_t>(members.size());
  key.members_ = members.data();
  uint64_t leaves = 0, locations = 0;
  unsigned depth = 0;
  bool hasLayout = false, plainData = true;
  for (const Member &member : members) {
    leaves += member.type->numLeaves_;
    locations += member.type->numLocations_;
    depth = std::max(depth, member.type->depth());
    hasLayout |= member.offset != kNone || member.type->hasLayout_;
    plainData &= member.type->plainData_;
  }
  key.depth_ = static_cast<uint16_t>(depth + 1);
  key.hasLayout_ = hasLayout;
  key.plainData_ = plainData;
  key.numLeaves_ = saturate(leaves);
  key.numLocations_ = saturate(locations);
  return intern(key, name);
}

const Type *TypeTable::pointer(Mode mode, const Type *pointee) {
  Type key;
  key.kind_ = TypeKind::Pointer;
  key.bitSize_ = 64;
  key.plainData_ = true;
  key.mode_ = mode;
  if (mode != Mode::Global) {
    key.element_ = pointee;
    key.depth_ = pointee->depth_ + 1;
  }
  return intern(key);
}

const Type *TypeTable::image(TypeKind kind, const Type *scalar, ImageInfo info) {
  Type key;
  key.kind_ = kind;
  key.element_ = scalar;
  key.image_ = info;
  return intern(key);
}

const Type *TypeTable::cooperativeMatrix(const Type *scalar, CooperativeMatrixInfo info) {
  Type key;
  key.kind_ = TypeKind::CooperativeMatrix;
  key.element_ = scalar;
  key.cooperativeMatrix_ = info;
  return intern(key);
}

const Type *TypeTable::tensor(TypeKind kind, TensorInfo info) {
  Type key;
  key.kind_ = kind;
  key.tensor_ = info;
  return intern(key);
}

const Type *TypeTable::bufferDescriptor(Mode mode) {
  Type key;
  key.kind_ = TypeKind::BufferDescriptor;
  key.mode_ = mode;
  return intern(key);
}

const Type *TypeTable::opaque(TypeKind kind) {
  Type key;
  key.kind_ = kind;
  return intern(key);
}

} // namespace spirnir
