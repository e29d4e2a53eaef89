// Casts and deref_ptr_as_array, which are written where they stand.
//
// Pointer types have no ArrayStride, so a pointer has one type along every phi, selection and call.
// Where a stride matters, the pointer is given a type that has it just for that instruction.
#include "emit/ops/Instructions.h"
#include "support/Failure.h"

namespace spirnir::emit {
namespace {

/// The same pointer, in a type that says how far apart its neighbours are.
Id withStride(Body &body, Value pointer, const Type *pointee, uint32_t stride) {
  Types &types = body.types;
  Mode mode = pointer.type.mode;
  types.requireVariablePointers(mode);
  if (!stride || !types.hasExplicitLayout(mode))
    return pointer.id;

  Id element = types.inMemory(pointee, mode).id;
  if (!pointer.type.pointee)
    return body.op(Op::UntypedAccessChainKHR,
                   types.untypedPointer(types.storageClass(mode), stride), {element, pointer});
  return body.op(Op::AccessChain, types.pointer(mode, element, stride), {pointer});
}

uint32_t strideOrSize(const DerefInstr &deref, uint32_t stride) {
  const Type *type = deref.type();
  if (!stride && !type->isValue())
    fail("stepping a pointer to an aggregate in ", deref.mode(), " memory needs a stride");
  return stride ? stride : type->bitSize() / 8 * type->numComponents();
}

Place stepPointer(Body &body, const DerefInstr &deref) {
  const Type *type = deref.type();
  uint32_t stride =
      body.types.hasExplicitLayout(deref.mode()) ? strideOrSize(deref, deref.stride()) : 0;
  Value base = pointerTo(body, *deref.parent());
  Args args;
  if (!base.type.pointee)
    args.push_back(body.types.inMemory(type, deref.mode()).id);
  args.append({withStride(body, base, type, stride), indexOf(body, deref)});
  Op op = base.type.pointee ? Op::PtrAccessChain : Op::UntypedPtrAccessChainKHR;
  return {.pointer = body.op(op, base.type, args), .isAligned = deref.mode() == Mode::Global};
}

Place rawAccessChain(Body &body, const IntrinsicInstr &chain, ValueType type) {
  auto robustness = static_cast<uint32_t>(chain.attr<Robustness>(Attr::Robustness));
  Args args{pointerForAccess(body, *chain.deref(), {}), body.uint(chain.attr(Attr::Stride)),
            body.src(chain, 1), body.src(chain, 2)};
  if (robustness)
    args.push_back(robustness);
  return {.pointer = body.op(Op::RawAccessChainNV, type, args), .isAligned = true};
}

Value physicalPointer(Body &body, const DerefInstr &cast) {
  Types &types = body.types;
  const Type *type = cast.type();
  ValueType wanted = types.variablePointer(Mode::Global, type);
  if (type->is(TypeKind::Vector) && type->stride())
    fail("SPIR-V has no pointer to a column of a row-major matrix but through the matrix");
  // Only a member can say how a matrix is laid out, and only a struct hides storage-only scalars
  // from a bitcast.
  bool needsHolder = type->withoutArrays()->is(TypeKind::Matrix) ||
                     (!type->is(TypeKind::Struct) &&
                      types.isStorageOnly(types.inMemory(wanted.pointee, Mode::Global).small));
  if (!needsHolder)
    return body.get(cast.src(0), wanted);
  Id holder =
      body.op(Op::Bitcast, types.pointerToHolder(type), {body.get(cast.src(0), Kind::Halves)});
  return body.op(Op::AccessChain, wanted, {holder, body.uint(0)});
}

Place accelerationStructureAt(Body &body, const DerefInstr &cast, Value address) {
  address = body.convert(address, isInteger(address.type.kind) ? Kind::Uint : Kind::Halves);
  Id type = body.types.inMemory(cast.type(), cast.mode()).id;
  Value handle{body.op(Op::ConvertUToAccelerationStructureKHR, type, {address}), false, {}};
  return {.pointer = handle, .isHandle = true};
}

Place castPointer(Body &body, const DerefInstr &deref) {
  Mode mode = deref.mode();
  const Type *type = deref.type();
  Instr *source = deref.src(0);
  if (!type->is(TypeKind::Void) && (mode == Mode::Global || isa<IntrinsicInstr>(source)))
    body.types.requireStorage(body.types.inMemory(type, mode).small, mode);
  if (isIntrinsic(source, Intrinsic::raw_access_chain))
    return rawAccessChain(body, *cast<IntrinsicInstr>(source), ValueType::pointer(mode, type));
  if (mode == Mode::Global)
    return {.pointer = physicalPointer(body, deref), .isAligned = true};
  if (const DerefInstr *parent = deref.parent();
      parent && parent->type() == type && parent->mode() == mode) {
    Place same = body.place(*parent);
    if (!same.isHandle)
      same.pointer = pointerTo(body, *parent);
    same.label = 0;
    return same;
  }

  bool isTypeless = isa<LoadConstInstr>(source) || isa<UndefInstr>(source);
  bool isStructure = type->is(TypeKind::AccelerationStructure);
  Value pointer = body.get(
      source, isTypeless && !isStructure ? body.types.variablePointer(mode, type) : ValueType());
  if (isStructure && !pointer.type.isLogicalPointer())
    return accelerationStructureAt(body, deref, pointer);
  bool keepsType = pointer.type.pointee == type;
  if (!keepsType && pointer.type.pointee && !body.types.hasExplicitLayout(mode))
    fail("SPIR-V cannot view ", mode, " memory as another type");
  if (!keepsType && !type->is(TypeKind::Void))
    body.types.requireStorage(body.types.inMemory(type, mode).small, mode);
  return {.pointer = body.convert(pointer, ValueType::pointer(mode, keepsType ? type : nullptr))};
}

} // namespace

void writeDeref(Body &body, const DerefInstr &deref) {
  if (!deref.hasUses())
    return;
  Place &place = body.place(deref);
  switch (deref.derefKind()) {
  case DerefKind::Var: {
    const Type *pointee = deref.type()->is(TypeKind::Void) ? nullptr : deref.type();
    place = {.pointer = {body.context.variables[deref.variable()->index()], false,
                         ValueType::pointer(deref.mode(), pointee)},
             .isVariable = true};
    return;
  }
  case DerefKind::Cast: place = castPointer(body, deref); return;
  case DerefKind::PtrAsArray: place = stepPointer(body, deref); return;
  default:
    place.isAligned = body.place(*deref.parent()).isAligned;
    place.isCoherent =
        body.place(*deref.parent()).isCoherent || memberAccess(deref).has(Access::Coherent);
  }
}

Value writePointerDifference(Body &body, const IntrinsicInstr &instr) {
  const DerefInstr &first = *instr.deref(0);
  if (!body.module.isAtLeast(4) || first.mode() == Mode::Global)
    fail("SPIR-V has ptr_diff only from version 1.4, and not for physical pointers");
  ValueType type = body.types.variablePointer(first.mode(), first.type());
  // Untyped pointers differ by bytes, and typed ones by elements.
  uint32_t stride = instr.attr(Attr::Stride);
  Args args;
  for (unsigned i = 0; i < 2; ++i)
    args.push_back(
        withStride(body, body.get(instr.src(i), type), first.type(), type.pointee ? stride : 0));
  ValueType integer(Kind::Int, body.capabilities.permits(Capability::Int64) ? 64 : 32);
  Value low = body.op(Op::PtrDiff, integer, args);
  if (!type.pointee && !first.type()->is(TypeKind::Void))
    stride = strideOrSize(first, stride);
  if (!type.pointee && stride > 1)
    low = body.op(Op::SDiv, integer, {low, body.constant(integer, {stride})});
  if (integer.bitSize == 64)
    return low;
  low = body.convert(low, Kind::Uint);
  Value high = body.op(Op::ShiftRightArithmetic, kUint, {low, body.uint(31)});
  return body.op(Op::CompositeConstruct, {Kind::Halves, 64}, {low, high});
}

} // namespace spirnir::emit
