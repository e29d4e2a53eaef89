// Makes the IR type for a SPIR-V type, in the flavor that its memory calls for.
#include "ir/Walks.h"
#include "translate/Context.h"
#include "translate/declare/Decorations.h"

#include <algorithm>

namespace spirnir::translator {
namespace {

using Kind = SpvType::Kind;

/// A struct's member while its decorations are read.
struct MemberDecl : Qualifiers {
  const char *name = "";
  uint32_t offset = kNone;
  uint32_t matrixStride = kNone;
  std::optional<bool> rowMajor;
};

class StructReader {
public:
  StructReader(Context &ctx, const SpvType &type, std::span<MemberDecl> members)
      : ctx_(ctx), type_(type), members_(members) {}

  void read(const Decoration &decoration) {
    if (decoration.member >= members_.size())
      failAt(decoration.inst, ctx_.describe(type_.id), " has no member ", decoration.member);
    MemberDecl &member = members_[decoration.member];
    if (decoration.isMemberName()) {
      member.name = decoration.inst.text(2);
      return;
    }
    switch (decoration.kind()) {
    case spv::Decoration::Offset: return setOnce(member.offset, decoration.operand(), decoration);
    case spv::Decoration::OffsetIdEXT:
      return setOnce(member.offset, ctx_.values.constant(decoration.operand()), decoration);
    case spv::Decoration::MatrixStride:
      return setOnce(member.matrixStride, decoration.operand(), decoration);
    case spv::Decoration::RowMajor:
    case spv::Decoration::ColMajor: {
      bool rowMajor = decoration.kind() == spv::Decoration::RowMajor;
      if (member.rowMajor == !rowMajor)
        failTwoLayouts(decoration, "RowMajor and ColMajor");
      member.rowMajor = rowMajor;
      return;
    }
    default: member.read(decoration);
    }
  }

private:
  void setOnce(uint32_t &field, uint64_t value, const Decoration &decoration) const {
    if (value >= kNone)
      failAt(decoration.inst, spv::name(decoration.kind()), " ", value, " is too large");
    if (field != kNone && field != value)
      failTwoLayouts(decoration, concat(spv::name(decoration.kind()), " ", value, " and ", field));
    field = static_cast<uint32_t>(value);
  }
  [[noreturn]] void failTwoLayouts(const Decoration &decoration, const std::string &both) const {
    failAt(decoration.inst, describe(decoration), " has two layouts, with ", both,
           ": each layout needs a type of its own");
  }
  std::string describe(const Decoration &decoration) const {
    return concat("member ", decoration.member, " of ", ctx_.describe(type_.id));
  }

  Context &ctx_;
  const SpvType &type_;
  std::span<MemberDecl> members_;
};

/// A matrix's layout is on the member that holds it, however many arrays lie between.
const Type *withMatrixLayout(Context &ctx, const SpvType &declared, uint32_t stride,
                             bool rowMajor) {
  ArenaVector<const SpvType *> arrays(ctx.scratch);
  const SpvType *matrix = &declared;
  for (; matrix->isArray(); matrix = matrix->element)
    arrays.push(matrix);
  TypeTable &table = ctx.shader.types();
  const Type *type = table.matrix(matrix->element->simple(), matrix->length, stride, rowMajor);
  while (!arrays.empty()) {
    const SpvType *array = arrays.pop();
    type = table.array(type, array->length, array->stride);
  }
  return type;
}

/// What the member's layout lacks, or null.
const char *missingLayout(const MemberDecl &decl, const SpvType &type) {
  if (decl.offset == kNone)
    return "has no Offset";
  const SpvType *inner = &type;
  for (; inner->isArray(); inner = inner->element)
    if (!inner->stride)
      return "has no ArrayStride";
  if (inner->is(Kind::Matrix) && (decl.matrixStride == kNone || decl.matrixStride == 0))
    return "has no MatrixStride";
  return inner->shape.number == Number::Bool ? "is a boolean, which has no size" : nullptr;
}

/// Just past the last byte of its last part. What padding follows that is free for another member.
uint64_t endOfMember(const Member &member) {
  uint64_t end = member.offset;
  const Type *type = member.type;
  for (; type->isAggregate() && type->length(); type = type->child(type->length() - 1)) {
    uint64_t last = type->length() - 1;
    end += type->is(TypeKind::Struct)
               ? type->members().back().offset
               : last * (type->isRowMajor() ? type->bitSize() / 8 : type->stride());
  }
  unsigned bytes = type->bitSize() / 8;
  return end + bytes + uint64_t{type->numComponents() - 1} * std::max(type->stride(), bytes);
}

bool overlaps(const Member &member, const Member &next) {
  return endOfMember(member) > next.offset;
}

[[gnu::cold]] void warnOfOverlap(Context &ctx, const SpvType &type,
                                 std::span<const Member> members) {
  if (!std::ranges::is_sorted(members, {}, &Member::offset)) {
    std::span<Member> sorted = ctx.scratch.copy(members);
    std::ranges::sort(sorted, {}, &Member::offset);
    members = sorted;
  }
  for (size_t i = 1; i < members.size(); ++i)
    if (overlaps(members[i - 1], members[i]))
      return ctx.warn(ctx.module.definition(type.id), "the members of ", ctx.describe(type.id),
                      " at offsets ", members[i - 1].offset, " and ", members[i].offset,
                      " overlap");
}

} // namespace

Mode Types::modeOf(spv::StorageClass storage, const SpvType *pointee) {
  using enum spv::StorageClass;
  switch (storage) {
  case Function: return Mode::FunctionTemp;
  case Private: return Mode::ShaderTemp;
  case Input: return Mode::ShaderIn;
  case Output: return Mode::ShaderOut;
  case UniformConstant: {
    const Type *handle = pointee ? pointee->withoutArrays().simple() : nullptr;
    return handle && handle->is(TypeKind::Image) ? Mode::Image : Mode::Uniform;
  }
  case Uniform: return pointee && pointee->withoutArrays().bufferBlock ? Mode::Ssbo : Mode::Ubo;
  case StorageBuffer: return Mode::Ssbo;
  case PushConstant: return Mode::PushConst;
  case Workgroup: return Mode::Shared;
  case PhysicalStorageBuffer: return Mode::Global;
  case TaskPayloadWorkgroupEXT: return Mode::TaskPayload;
  case RayPayloadKHR: return Mode::RayPayload;
  case IncomingRayPayloadKHR: return Mode::IncomingRayPayload;
  case CallableDataKHR: return Mode::CallableData;
  case IncomingCallableDataKHR: return Mode::IncomingCallableData;
  case HitAttributeKHR: return Mode::RayHitAttrib;
  case ShaderRecordBufferKHR: return Mode::ShaderRecord;
  case HitObjectAttributeNV:
  case HitObjectAttributeEXT: return Mode::HitObjectAttrib;
  case TileImageEXT: return Mode::TileImage;
  case AtomicCounter: return Mode::AtomicCounter;
  default: fail("the storage class ", spv::describe(storage), " is not supported here");
  }
}

Mode Types::modeOf(const SpvType &type) const {
  if (type.is(Kind::Pointer) && ctx_.isKernel())
    return modeInKernel(type.storage);
  if (type.is(Kind::Pointer))
    return modeOf(type.storage, type.element);
  return type.is(Kind::Stored) ? Mode::FunctionTemp
                               : modeOf(spv::StorageClass::UniformConstant, &type);
}

const Type *Types::pointee(const SpvType &type) {
  if (!type.is(Kind::Pointer))
    return type.simple();
  return type.element ? ir(*type.element, modeOf(type))
                      : ctx_.shader.types().opaque(TypeKind::Void);
}

uint32_t Types::strideOf(const SpvType &pointer, Mode mode) {
  if (ctx_.isKernel())
    return pointer.element ? extentOf(*pointer.element).size : 1;
  bool laidOut =
      mode == Mode::Shared ? sharedLayout_ : mode != Mode::FunctionTemp && mode != Mode::ShaderTemp;
  return laidOut ? pointer.stride : 0;
}

Flavor Types::flavorOf(const SpvType &type, Mode mode) const {
  if (ctx_.isKernel())
    return Flavor::LaidOut;
  switch (mode) {
  case Mode::ShaderIn:
  case Mode::ShaderOut:
  case Mode::SystemValue: return Flavor::Interface;
  case Mode::Ubo:
  case Mode::Ssbo:
  case Mode::PushConst:
  case Mode::Global:
  case Mode::ShaderRecord: return Flavor::LaidOut;
  case Mode::Shared:
    return sharedLayout_ && (type.holds & SpvType::Layout) ? Flavor::LaidOut : Flavor::Bare;
  case Mode::FunctionTemp:
  case Mode::ShaderTemp: return type.holds & SpvType::Descriptor ? Flavor::Holder : Flavor::Bare;
  default: return Flavor::Bare;
  }
}

const Type *Types::build(const SpvType &root, Flavor rootFlavor) {
  struct Flavored {
    const SpvType *type;
    Flavor flavor;
    const Type *&built() const { return type->ir[static_cast<size_t>(flavor)]; }
  };
  auto parts = [&](Flavored whole, auto visit) {
    const SpvType &type = *whole.type;
    if (type.is(Kind::Struct)) {
      for (uint32_t i = 0; i < type.length; ++i)
        visit({&type.child(i), whole.flavor});
    } else if (type.element && !type.is(Kind::Pointer)) {
      visit({type.element, whole.flavor});
    } else if (type.element && !ctx_.isKernel() && modeOf(type) != Mode::Global) {
      visit({type.element, flavorOf(*type.element, modeOf(type))});
    }
  };
  Flavored whole{&root, rootFlavor};
  // Nearly every type is so shallow that it can build its parts as it comes to them.
  constexpr uint32_t kMaxRecursion = 8;
  if (root.depth <= kMaxRecursion && !ctx_.isKernel())
    return whole.built() = buildFromChildren(root, rootFlavor);
  walkPartsFirst(
      whole, parts, [](Flavored part) { return part.built() != nullptr; },
      [&](Flavored part) { part.built() = buildFromChildren(*part.type, part.flavor); });
  return whole.built();
}

const Type *Types::buildFromChildren(const SpvType &type, Flavor flavor) {
  if (ctx_.isKernel())
    return buildForKernel(type, flavor);
  TypeTable &table = ctx_.shader.types();
  bool laidOut = flavor == Flavor::LaidOut;
  switch (type.kind) {
  case Kind::Matrix: return table.matrix(type.element->simple(), type.length);
  case Kind::WideVector:
    return table.array(type.element->simple(), type.length,
                       laidOut ? type.element->shape.bitSize / 8 : 0);
  case Kind::Array:
  case Kind::RuntimeArray:
    return table.array(ir(*type.element, flavor), type.length, laidOut ? type.stride : 0);
  case Kind::Struct: return buildStruct(type, flavor);
  case Kind::Handle: return table.pointer(modeOf(type), type.simple());
  case Kind::Void: return table.structure("", {}); // A variable of this type holds nothing.
  case Kind::Pointer: {
    Mode mode = modeOf(type);
    return table.pointer(mode, mode == Mode::Global ? nullptr : pointee(type));
  }
  default: fail("no memory can be of type ", ctx_.describe(type.id));
  }
}

const Type *Types::buildStruct(const SpvType &type, Flavor flavor) {
  Scratch<2048> scratch(ctx_.options.limits.memoryBytes);
  std::span<MemberDecl> decls = scratch.filled<MemberDecl>(type.length);
  StructReader reader(ctx_, type, decls);
  for (const Decoration *at = ctx_.module.decorations(type.id); at; at = at->next)
    if (at->member != kNone)
      reader.read(*at);

  std::span<Member> members = scratch.uninitialized<Member>(type.length);
  bool mayOverlap = false;
  for (uint32_t i = 0; i < type.length; ++i) {
    MemberDecl &decl = decls[i];
    const SpvType &declared = *type.members[i];
    const SpvType &inner = declared.withoutArrays();
    Member &member = members[i] = {.name = decl.name};
    if (flavor != Flavor::LaidOut || !inner.is(Kind::Matrix))
      member.type = ir(declared, flavor);
    member.relaxedPrecision = decl.relaxedPrecision && inner.shape.number != Number::Bool;
    if (flavor == Flavor::Interface) {
      decl.io.xfbOffset = decl.offset; // In an output, an Offset is one for transform feedback.
      member.io = &decl.io;
    }
    // Compilers give a local copy of a buffer the buffer's type, whose promises it does not keep.
    member.access = flavor == Flavor::LaidOut ? decl.access
                                              : decl.access & (Access::Volatile | Access::Coherent);
    if (flavor != Flavor::LaidOut)
      continue;
    if (const char *missing = missingLayout(decl, declared))
      fail("member ", i, " of ", ctx_.describe(type.id),
           " is in memory with an explicit layout, but ", missing);
    member.offset = decl.offset;
    if (inner.is(Kind::Matrix))
      member.type = withMatrixLayout(ctx_, declared, decl.matrixStride, decl.rowMajor == true);
    mayOverlap |= i > 0 && overlaps(members[i - 1], member);
  }
  if (mayOverlap)
    warnOfOverlap(ctx_, type, members);
  return ctx_.shader.types().structure(
      ctx_.module.name(type.id), members,
      type.block && (flavor == Flavor::LaidOut || flavor == Flavor::Interface));
}

} // namespace spirnir::translator
