#include "emit/body/Places.h"
#include "support/Failure.h"

namespace spirnir::emit {
namespace {

/// SPIR-V's universal limit.
constexpr size_t kMaxIndices = 255;

Value accessChain(Body &body, Value base, const Type *from, const Type *to, ArgList indices) {
  Mode mode = base.type.mode;
  bool typed = base.type.pointee != nullptr;
  Args args;
  if (!typed)
    args.push_back(body.types.inMemory(from, mode).id);
  args.push_back(base);
  args.append(indices.begin(), indices.end());
  return body.op(typed ? Op::AccessChain : Op::UntypedAccessChainKHR,
                 ValueType::pointer(mode, typed ? to : nullptr), args);
}

} // namespace

Value indexOf(Body &body, const DerefInstr &step) {
  if (step.derefKind() == DerefKind::Struct)
    return body.uint(step.member());
  // A constant of another size would take a capability for nothing.
  if (const auto *known = dyn_cast<LoadConstInstr>(step.arrayIndex())) {
    int64_t index = known->signedValue();
    // SPIR-V forbids a negative constant inside an array. Any index out of bounds will do as well.
    if (index < 0 && step.derefKind() == DerefKind::Array)
      return body.uint(UINT32_MAX);
    if (index >= INT32_MIN && index <= INT32_MAX)
      return body.constant({index < 0 ? Kind::Int : Kind::Uint, 32},
                           {static_cast<uint64_t>(index)});
  }
  return body.get(step.arrayIndex(), Kind::Integer);
}

Value pointerTo(Body &body, const DerefInstr &deref) {
  auto isAtHand = [&](const DerefInstr *at) {
    const Place &place = body.place(*at);
    return place.pointer.id && (!place.label || place.label == body.label());
  };
  llvm::SmallVector<const DerefInstr *, 8> steps;
  const DerefInstr *base = &deref;
  for (; !isAtHand(base); base = base->parent())
    steps.push_back(base);
  if (body.place(*base).isHandle)
    fail("SPIR-V has no pointer to an acceleration structure that is made from an address");

  while (!steps.empty()) {
    Args indices;
    const DerefInstr *last = base;
    while (!steps.empty() && indices.size() < kMaxIndices)
      indices.push_back(indexOf(body, *(last = steps.pop_back_val())));
    Place &place = body.place(*last);
    place.pointer =
        accessChain(body, body.place(*base).pointer, base->type(), last->type(), indices);
    place.label = body.label();
    base = last;
  }
  return body.place(deref).pointer;
}

Value pointerToChild(Body &body, Value pointer, const Type *type, uint32_t index) {
  return accessChain(body, pointer, type, type->child(index), {body.uint(index)});
}

Value pointerForAccess(Body &body, const DerefInstr &deref, Flags<Access> access) {
  Value pointer = pointerTo(body, deref);
  bool nonUniform = access.has(Access::NonUniform) || deref.flags().has(InstrFlag::NonUniform);
  if (nonUniform && !body.place(deref).isVariable)
    body.module.markNonUniform(pointer.id);
  return pointer;
}

Id loadHandle(Body &body, const DerefInstr &deref, bool nonUniform) {
  Flags<Access> access;
  if (nonUniform || deref.flags().has(InstrFlag::NonUniform))
    access = Access::NonUniform;
  const Place &place = body.place(deref);
  Id handle = place.isHandle ? place.pointer.id
                             : body.op(Op::Load, body.types.inMemory(deref.type(), deref.mode()).id,
                                       {pointerForAccess(body, deref, access)});
  if (!access.empty())
    body.module.markNonUniform(handle);
  return handle;
}

// A source that is a deref is written here, where it is used.
Value Body::get(AluSrc src, ValueType wanted) {
  const Instr &instr = *src.value;
  if (isa<LoadConstInstr>(&instr) || isa<UndefInstr>(&instr)) {
    ValueType type = wanted.isPointer()
                         ? wanted
                         : inference_.settle({wanted.kind, instr.bitSize(), src.numComponents});
    const auto *known = dyn_cast<LoadConstInstr>(&instr);
    if (!known)
      return undef(type);
    llvm::SmallVector<uint64_t, 4> components;
    for (unsigned i = 0; i < src.numComponents; ++i)
      components.push_back(known->value(src.swizzle[i]));
    return constant(type, components);
  }

  const auto *deref = dyn_cast<DerefInstr>(&instr);
  Value value = deref ? pointerTo(*this, *deref) : values_[instr.index()];
  if (!value.id)
    fail("SPIR-V allows only loads and stores through a raw access chain");
  if (src.numComponents <= 4)
    value = swizzle(value, src.swizzle, src.numComponents);
  return convert(value, wanted);
}

} // namespace spirnir::emit
