// Checks each type as it is declared. What it refers to is always declared already, but for the
// pointee of a forward pointer, so nothing here recurses.
#include "ir/Kernels.h"
#include "translate/Context.h"
#include "translate/declare/Decorations.h"
#include "verify/Verifier.h"

#include <algorithm>
#include <array>

namespace spirnir::translator {

using Kind = SpvType::Kind;

const SpvType &SpvType::withoutArrays() const {
  const SpvType *type = this;
  while (type->isArray())
    type = type->element;
  return *type;
}

Types::Types(Context &ctx)
    : ctx_(ctx), table_(ctx.makeTable<const SpvType *>(ctx.module.bound())) {}

void Types::failNotType(size_t id) const {
  fail(ctx_.describe(static_cast<uint32_t>(id)), " is not a type that has been declared by now");
}

// Inlined, the kind is a constant, which saves 0.3% of a translation's instructions.
[[gnu::always_inline]] inline SpvType &Types::add(Instruction inst, Kind kind) {
  uint32_t id = inst.required(0);
  auto *type = ctx_.scratch.make<SpvType>();
  table_.ofResult(id) = type;
  type->kind = kind;
  type->id = id;
  if (type->isLeaf())
    type->shape = {Number::None, kPointerBits, 1};
  if (ctx_.module.decorationsOfResult(id))
    readDecorations(*type);
  return *type;
}

inline SpvType &Types::addSimple(Instruction inst, Kind kind, const Type *simple) {
  SpvType &type = add(inst, kind);
  std::ranges::fill(type.ir, simple);
  return type;
}

SpvType &Types::declareSimple(Instruction inst, Kind kind, const Type *simple) {
  SpvType &type = addSimple(inst, kind, simple);
  if (kind == Kind::Handle) {
    type.holds |= SpvType::Descriptor;
    type.ir[static_cast<size_t>(ctx_.isKernel() ? Flavor::LaidOut : Flavor::Holder)] = nullptr;
  }
  return type;
}

void Types::declareVoid(Instruction inst) { add(inst, Kind::Void); }

/// Those of members are checked here, and read when the IR type is built.
void Types::readDecorations(SpvType &type) {
  for (const Decoration *at = ctx_.module.decorationsOfResult(type.id); at; at = at->next) {
    spv::Decoration kind = at->kind();
    if (at->member != kNone) {
      if (at->isMemberName() || !applies(ctx_, *at, site::Member))
        continue;
      if (kind == spv::Decoration::Offset)
        type.holds |= SpvType::Layout;
      else if (kind == spv::Decoration::Volatile || kind == spv::Decoration::Coherent)
        type.holds |= SpvType::Duty;
    } else if (!applies(ctx_, *at, site::Type)) {
      continue;
    } else if (kind == spv::Decoration::Block || kind == spv::Decoration::BufferBlock) {
      if (!type.is(Kind::Struct))
        failAt(at->inst, "the target of ", spv::name(kind), " must be a struct, and ",
               ctx_.describe(type.id), " is not");
      type.block = true;
      type.bufferBlock |= kind == spv::Decoration::BufferBlock;
    } else if (kind == spv::Decoration::ArrayStride || kind == spv::Decoration::ArrayStrideIdEXT) {
      uint64_t stride = kind == spv::Decoration::ArrayStride ? at->operand()
                                                             : ctx_.values.constant(at->operand());
      if (stride == 0 || stride > UINT32_MAX)
        failAt(at->inst, ctx_.describe(type.id), " cannot have a stride of ", stride);
      if (type.stride && type.stride != stride)
        failAt(at->inst, ctx_.describe(type.id), " has two layouts, with ArrayStride ", stride,
               " and ", type.stride, ": each layout needs a type of its own");
      type.stride = static_cast<uint32_t>(stride);
      if (!type.is(Kind::Pointer))
        type.holds |= SpvType::Layout;
    }
  }
}

inline void Types::deepen(SpvType &type, const SpvType &child) const {
  type.depth = std::max(type.depth, child.depth + 1);
  if (type.depth > ctx_.options.limits.typeNesting)
    failLimit("the nesting of a type", "type-nesting", ctx_.options.limits.typeNesting);
}

inline void Types::nest(SpvType &type, const SpvType &child, uint32_t count) {
  if (child.is(Kind::Void) || child.is(Kind::Function) || &child == &type)
    fail(ctx_.describe(child.id), " cannot be part of ", ctx_.describe(type.id));
  deepen(type, child);
  type.weight = static_cast<uint32_t>(
      std::min<uint64_t>(type.weight + uint64_t{child.weight} * count, UINT32_MAX));
  type.holds |= child.holds;
}

void Types::declareNumber(Instruction inst, ScalarKind kind, unsigned bitSize) {
  const Type *scalar = Type::get(kind, bitSize);
  if (!scalar)
    fail("a ", kind, " type of ", bitSize, " bits is not supported");
  Number number = kind == ScalarKind::Bool    ? Number::Bool
                  : kind < ScalarKind::Float  ? Number::Integer
                  : kind == ScalarKind::Float ? Number::Float
                                              : Number::SmallFloat;
  if (bitSize != 32 && number != Number::Bool && number != Number::SmallFloat)
    ctx_.capabilities.useNumber(number == Number::Float, bitSize);
  SpvType &type = addSimple(inst, Kind::Scalar, scalar);
  type.shape = {number, static_cast<uint8_t>(bitSize), 1};
  type.length = 1;
}

void Types::declareBool(Instruction inst) { declareNumber(inst, ScalarKind::Bool, 1); }

void Types::declareInteger(Instruction inst) {
  if (uint32_t width = inst[1]; width != 32 && ctx_.isKernel() && width > 0 && width < 64 &&
                                (width < 8 || !std::has_single_bit(width))) {
    auto held = static_cast<uint8_t>(std::bit_ceil(std::max(width, 8U)));
    ctx_.capabilities.use("an integer of this width",
                          std::array{spv::Capability::ArbitraryPrecisionIntegersALTERA});
    SpvType &type = addSimple(inst, Kind::Scalar, Type::get(ScalarKind::Uint, held));
    type.shape = {Number::OddInteger, held, 1, static_cast<uint8_t>(width)};
    type.length = 1;
    return;
  }
  declareNumber(inst, inst[2] ? ScalarKind::Int : ScalarKind::Uint, inst[1]);
}

void Types::declareFloat(Instruction inst) {
  if (!inst.has(2))
    return declareNumber(inst, ScalarKind::Float, inst[1]);
  switch (auto encoding = inst.as<spv::FPEncoding>(2)) {
  case spv::FPEncoding::BFloat16KHR: return declareNumber(inst, ScalarKind::BFloat, inst[1]);
  case spv::FPEncoding::Float8E4M3EXT: return declareNumber(inst, ScalarKind::FloatE4M3, inst[1]);
  case spv::FPEncoding::Float8E5M2EXT: return declareNumber(inst, ScalarKind::FloatE5M2, inst[1]);
  default: fail("the floating-point encoding ", spv::describe(encoding), " is not supported");
  }
}

void Types::declareVector(Instruction inst) {
  uint64_t length = inst.op() == Op::TypeVector ? inst[2] : ctx_.values.constant(inst[2]);
  const SpvType &component = (*this)[inst[1]];
  if (!component.is(Kind::Scalar) || length == 0 || length > UINT32_MAX)
    fail("a vector needs one or more scalar components");
  auto count = static_cast<uint32_t>(length);
  bool isWide = count < 2 || count > 4;
  SpvType &type =
      isWide
          ? add(inst, Kind::WideVector)
          : addSimple(inst, Kind::Vector,
                      Type::get(component.simple()->scalarKind(), component.shape.bitSize, count));
  type.length = count;
  type.element = &component;
  if (isWide)
    nest(type, component, count);
  else
    type.shape = component.shape.withComponents(count);
}

void Types::declareMatrix(Instruction inst) {
  const SpvType &column = (*this)[inst[1]];
  if (!column.is(Kind::Vector) || column.shape.number != Number::Float || inst[2] < 2 ||
      inst[2] > 4)
    fail("a matrix needs 2 to 4 columns that are float vectors");
  SpvType &type = add(inst, Kind::Matrix);
  type.length = inst[2];
  type.element = &column;
  nest(type, column, type.length);
}

uint32_t Types::arrayLength(Instruction inst) {
  if (!ctx_.values.isDefined(inst[2])) [[unlikely]]
    if (uint32_t largest = ctx_.constants.largestFromLength(inst[2]))
      return largest;
  uint64_t length = ctx_.values.constant(inst[2]);
  const Type *counter = ctx_.values[inst[2]].type->simple();
  bool negative = counter->scalarKind() == ScalarKind::Int && length >> (counter->bitSize() - 1);
  bool isEmpty = length == 0 || negative;
  if (!isEmpty && length <= UINT32_MAX && counter->bitSize() != 1) [[likely]]
    return static_cast<uint32_t>(length);
  std::string origin = ctx_.constants.describeSpecializations(inst[2]);
  std::string fault =
      concat("the length ", ctx_.describe(inst[2]), " of an array must be from 1 to ", UINT32_MAX,
             origin.empty() ? "" : ", and is not with ", origin);
  // A shader that is specialized to do without an array still declares it.
  if (!isEmpty || origin.empty())
    fail(fault);
  ctx_.warn(inst, fault + "; it is taken as 1");
  return 1;
}

void Types::declareArray(Instruction inst) {
  const SpvType &element = (*this)[inst[1]];
  bool sized = inst.op() == Op::TypeArray;
  uint32_t length = sized ? arrayLength(inst) : 0;
  SpvType &type = add(inst, sized ? Kind::Array : Kind::RuntimeArray);
  type.length = length;
  type.element = &element;
  nest(type, element, std::max(type.length, 1U));
}

void Types::declareStruct(Instruction inst) {
  std::span<const SpvType *> members =
      ctx_.scratch.uninitialized<const SpvType *>(inst.numOperands() - 1);
  for (uint32_t i = 0; i < members.size(); ++i)
    members[i] = &(*this)[inst[i + 1]];
  SpvType &type = add(inst, Kind::Struct);
  type.length = static_cast<uint32_t>(members.size());
  type.members = members.data();
  for (const SpvType *member : members)
    nest(type, *member, 1);
  if (!type.block)
    return;
  if (type.holds & SpvType::Block)
    ctx_.warn(inst, "the Block ", ctx_.describe(type.id),
              " holds another Block, which is taken as a plain struct");
  type.holds |= SpvType::Block;
}

// A physical pointer may lead back to a struct that holds it. Its pointee counts toward no depth,
// and is not followed when the pointer's IR type is built.
void Types::declarePointer(Instruction inst) {
  auto storage = static_cast<spv::StorageClass>(inst.required(1));
  const SpvType &pointee = (*this)[inst.required(2)];
  auto *forward = const_cast<SpvType *>(table_.ofResult(inst.required(0)));
  SpvType &type = forward ? *forward : add(inst, Kind::Pointer);
  type.storage = storage;
  if (pointee.is(Kind::Function))
    fail("pointers to functions are not supported");
  if (pointee.is(Kind::Void))
    return;
  type.element = &pointee;
  if (storage != spv::StorageClass::PhysicalStorageBuffer && !ctx_.isKernel())
    deepen(type, pointee);
}

void Types::declareForwardPointer(Instruction inst) {
  Instruction later = ctx_.module.definition(inst[0]);
  if ((inst.as<spv::StorageClass>(1) != spv::StorageClass::PhysicalStorageBuffer &&
       !ctx_.isKernel()) ||
      later.op() != Op::TypePointer || later[1] != inst[1])
    fail("a forward pointer must be to PhysicalStorageBuffer, as its OpTypePointer is");
  if (!table_[inst[0]])
    declareUntypedPointer(inst);
}

void Types::declareUntypedPointer(Instruction inst) {
  add(inst, Kind::Pointer).storage = inst.as<spv::StorageClass>(1);
}

void Types::declareFunction(Instruction inst) {
  const SpvType &result = (*this)[inst[1]];
  std::span<const SpvType *> params =
      ctx_.scratch.uninitialized<const SpvType *>(inst.numOperands() - 2);
  for (uint32_t i = 0; i < params.size(); ++i)
    params[i] = &(*this)[inst[i + 2]];
  SpvType &type = add(inst, Kind::Function);
  type.element = &result;
  type.length = static_cast<uint32_t>(params.size());
  type.members = params.data();
}

// A copy is done when its instruction is, so an event is only a word to pass around.
void Types::declareKernelType(Instruction inst) {
  if (inst.op() == Op::TypeOpaque) {
    add(inst, Kind::Struct);
    return;
  }
  auto bits = static_cast<uint8_t>(addressBits(ctx_.shader));
  SpvType &type = addSimple(inst, Kind::Scalar, Type::get(ScalarKind::Uint, bits));
  type.shape = {Number::Integer, bits, 1};
  type.length = 1;
}

bool Types::matchDistinct(const SpvType &a, const SpvType &b) {
  if (a.kind != b.kind || a.shape != b.shape || a.length != b.length)
    return false;
  if (a.shape.number != Number::None)
    return true;
  if (a.is(Kind::Pointer))
    return a.storage == b.storage && (!a.element || !b.element || pointee(a) == pointee(b));
  if (!a.isTree())
    return a.simple() && a.simple() == b.simple();
  // Comparing walks both types, which an input could ask for over and over.
  ctx_.values.expand(std::min(a.weight, ctx_.module.bound()));
  return canCopy(ir(a), ir(b));
}

} // namespace spirnir::translator
