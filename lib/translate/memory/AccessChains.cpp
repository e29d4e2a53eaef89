// Access chains become derefs, step by step. Two kinds of step make none: into an I/O block, where
// the chain is redirected to the member's own variable, and to a vector's component in memory that
// no other invocation sees, where the chain is cut at the vector.
#include "translate/memory/Memory.h"
#include "translate/memory/Pointers.h"
#include "verify/Verifier.h"

namespace spirnir::translator {
namespace {

using Kind = SpvType::Kind;

/// Writing a whole vector back would race in memory that other invocations see.
bool keepsComponentDerefs(Mode mode, Stage stage) {
  switch (mode) {
  case Mode::Ubo:
  case Mode::Ssbo:
  case Mode::Global:
  case Mode::PushConst:
  case Mode::ShaderRecord:
  case Mode::Shared:
  case Mode::TaskPayload: return true;
  case Mode::ShaderOut: return stage == Stage::TessCtrl || stage == Stage::Mesh;
  default: return stage == Stage::Kernel;
  }
}

// The steps of a chain are inlined so that the Pointer stays in registers. That saves 1.1% of a
// translation's instructions.

[[gnu::always_inline]] inline bool wantsMember(const Pointer &pointer) {
  if (pointer.block)
    return !pointer.block->arrayed || pointer.index;
  return pointer.deref->type()->is(TypeKind::Struct);
}

[[gnu::always_inline]] inline Pointer stepToMember(Context &ctx, Pointer from, uint64_t index) {
  size_t count = from.block ? from.block->members.size() : from.deref->type()->length();
  if (index >= count)
    fail("index ", index, " is outside a struct of ", counted(count, "member"));
  if (from.block) {
    DerefInstr *variable = ctx.prologue.derefOf(*from.block->members[index]);
    return {.deref = from.index ? elementOf(ctx, variable, from.index) : variable,
            .access = from.access | variable->variable()->access()};
  }
  from.access |= from.deref->type()->members()[index].access;
  from.deref = ctx.builder.derefStruct(from.deref, static_cast<uint32_t>(index));
  return from;
}

[[gnu::always_inline]] inline Pointer stepToElement(Context &ctx, Pointer from, Instr *index) {
  TypeKind kind = from.block ? TypeKind::Array : from.deref->type()->kind();
  bool isComponent = kind == TypeKind::Vector || kind == TypeKind::CooperativeMatrix;
  if (from.index || (!isComponent && kind != TypeKind::Array && kind != TypeKind::Matrix))
    fail("there are more indices than the type has levels");
  if (from.block || kind == TypeKind::CooperativeMatrix ||
      (isComponent && !keepsComponentDerefs(from.deref->mode(), ctx.stage())))
    from.index = index;
  else
    from.deref = elementOf(ctx, from.deref, index);
  return from;
}

/// Gives an untyped pointer the type that one instruction uses it with.
Pointer castTo(Context &ctx, const Pointer &pointer, const SpvType &type) {
  DerefInstr *deref = toDeref(ctx, pointer);
  Mode mode = deref->mode();
  bool inHeap = mode == Mode::Uniform || mode == Mode::Image;
  const Type *wanted = inHeap ? ctx.types.ir(type, Flavor::LaidOut) : ctx.types.ir(type, mode);
  if (inHeap)
    mode = Types::modeOf(spv::StorageClass::UniformConstant, &type);
  // A matrix keeps the layout that the chain to it gave it.
  const Type *held = deref->type();
  bool isSame =
      held == wanted || (held->hasLayout() && !held->withoutArrays()->is(TypeKind::Struct) &&
                         !wanted->hasLayout() && canCopy(held, wanted));
  if (!isSame || mode != deref->mode())
    deref = ctx.builder.derefCast(deref, mode, wanted);
  return {.deref = deref, .access = pointer.access};
}

/// OpPtrAccessChain's first step: to a neighbour of the base, in the array that it is taken to be
/// in.
Pointer stepAside(Context &ctx, Pointer from, Instr *element, const SpvType &baseType) {
  if (auto *known = dyn_cast<LoadConstInstr>(element); known && known->value() == 0)
    return from;
  DerefInstr *base = toDeref(ctx, from);
  return {.deref = ctx.builder.derefPtrAsArray(base, element,
                                               ctx.types.strideOf(baseType, base->mode())),
          .access = from.access};
}

[[gnu::noinline]] Pointer unusualPointer(Context &ctx, const Value &value) {
  if (auto *node = value.part.as<PointerNode>())
    return node->pointer;
  return {.deref = cast<DerefInstr>(ctx.values.leaf(value))};
}

[[gnu::always_inline]] inline Pointer pointerOf(Context &ctx, const Value &value) {
  if (DerefInstr *deref = plainDeref(ctx, value))
    return {.deref = deref, .access = value.access};
  return unusualPointer(ctx, value);
}

[[gnu::always_inline]] inline Pointer pointerOf(Context &ctx, uint32_t id) {
  const Value &value = ctx.values[id];
  if (!value.type->is(Kind::Pointer))
    fail(ctx.describe(id), " must be a pointer");
  return pointerOf(ctx, value);
}

/// Where an untyped chain or an OpPtrAccessChain is before its indices, which start at `operand`.
Pointer startOfChain(Context &ctx, Instruction inst, uint32_t &operand) {
  Op op = inst.op();
  bool untyped = op >= Op::UntypedAccessChainKHR;
  operand = untyped ? 3 : 2;
  const SpvType &baseType = ctx.values.typeOf(inst, operand);
  Pointer pointer = pointerOperand(ctx, inst, operand++);
  if (untyped)
    pointer = castTo(ctx, pointer, ctx.types[inst[2]]);
  if (!untyped || op >= Op::UntypedPtrAccessChainKHR)
    pointer = stepAside(ctx, pointer, ctx.values.integer(inst, operand++), baseType);
  return pointer;
}

inline PointerNode *nodeFor(Context &ctx, const Pointer &pointer) {
  return new (ctx.scratch.allocate(sizeof(PointerNode))) PointerNode{{}, pointer};
}

[[gnu::always_inline]] inline void followChain(Context &ctx, Instruction inst, Pointer pointer,
                                               uint32_t operand) {
  for (; inst.has(operand); ++operand)
    pointer = wantsMember(pointer) ? stepToMember(ctx, pointer, ctx.values.constant(inst[operand]))
                                   : stepToElement(ctx, pointer, ctx.values.integer(inst, operand));
  const SpvType &type = ctx.types.result(inst);
  if (!type.is(Kind::Pointer) || ctx.module.decorationsOfResult(inst.result()))
    return definePointer(ctx, inst, Pointer(pointer));
  if (pointer.block || pointer.index)
    return ctx.values.defineAs(inst, type, nodeFor(ctx, pointer));
  ctx.values.defineAs(inst, type, pointer.deref, pointer.access);
}

} // namespace

Pointer pointerOperand(Context &ctx, Instruction inst, uint32_t operand) {
  return pointerOf(ctx, inst[operand]);
}

Pointer pointerOperand(Context &ctx, Instruction inst, uint32_t operand, const SpvType &pointee) {
  const Value &value = ctx.values[inst[operand]];
  const SpvType &type = *value.type;
  if (!type.is(Kind::Pointer) || !type.element)
    return castTo(ctx, pointerOperand(ctx, inst, operand), pointee);
  if (!ctx.types.match(*type.element, pointee))
    fail(ctx.describe(inst[operand]), " must point to type ", ctx.describe(pointee.id));
  return pointerOf(ctx, value);
}

Flags<Access> ownQualifiers(Context &ctx, Instruction inst, Instr *pointer) {
  Qualifiers own;
  for (const Decoration *at = ctx.module.decorations(inst[1]); at; at = at->next)
    own.read(*at);
  if (pointer && own.access.has(kDuties))
    ctx.qualifiers.noteDuties(ctx.builder.function(), pointer, own.access & kDuties);
  // What a parameter promises holds for one call, and an access speaks for the whole invocation.
  return inst.op() == Op::FunctionParameter ? own.access & kDuties : own.access;
}

void definePointer(Context &ctx, Instruction inst, const Pointer &pointer) {
  if (!ctx.types.result(inst).is(Kind::Pointer))
    fail("the result must be a pointer");
  Flags<Access> access = pointer.access | ownQualifiers(ctx, inst, pointer.deref);
  if (!pointer.block && !pointer.index)
    return ctx.values.define(inst, pointer.deref, access);
  PointerNode *node = nodeFor(ctx, pointer);
  node->pointer.access = access;
  ctx.values.define(inst, Part(node));
}

Flags<Access> accessOf(const Pointer &pointer) {
  bool nonUniform = pointer.deref && pointer.deref->flags().has(InstrFlag::NonUniform);
  return nonUniform ? pointer.access | Access::NonUniform : pointer.access;
}

Pointer step(Context &ctx, Pointer from, uint32_t index) {
  return wantsMember(from) ? stepToMember(ctx, from, index)
                           : stepToElement(ctx, from, ctx.prologue.imm(index));
}

void translateAccessChain(Context &ctx, Instruction inst) {
  followChain(ctx, inst, pointerOf(ctx, inst.required(2)), 3);
}

void translatePointerChain(Context &ctx, Instruction inst) {
  uint32_t operand = 0;
  Pointer start = startOfChain(ctx, inst, operand);
  followChain(ctx, inst, start, operand);
}

void translateArrayLength(Context &ctx, Instruction inst) {
  bool untyped = inst.op() == Op::UntypedArrayLengthKHR;
  Pointer block = pointerOperand(ctx, inst, untyped ? 3 : 2);
  if (untyped)
    block = castTo(ctx, block, ctx.types[inst[2]]);
  Shape shape = ctx.types.result(inst).shape;
  if (!wantsMember(block) || shape.number != Number::Integer)
    fail("the length is an integer, and of the last member of a struct");
  Pointer array = stepToMember(ctx, block, inst[untyped ? 4 : 3]);
  Instr *length = ctx.builder.intrinsic(Intrinsic::deref_buffer_array_length, {array.deref},
                                        {accessOf(array)}, shape.bitSize);
  checkInstr(*length, ctx.builder.function());
  ctx.values.define(inst, length);
}

void translatePointerComparison(Context &ctx, Instruction inst) {
  DerefInstr *a = toDeref(ctx, pointerOperand(ctx, inst, 2));
  DerefInstr *b = toDeref(ctx, pointerOperand(ctx, inst, 3));
  Builder &builder = ctx.builder;
  if (inst.op() != Op::PtrDiff)
    return ctx.values.define(inst,
                             inst.op() == Op::PtrEqual ? builder.ieq(a, b) : builder.ine(a, b));
  Shape shape = ctx.types.result(inst).shape;
  if (shape.number != Number::Integer || (a->mode() != b->mode() && !ctx.isKernel()))
    fail("the difference is an integer, between pointers of one storage class");
  // Untyped pointers differ by bytes.
  const SpvType &type = ctx.values.typeOf(inst, 2);
  uint32_t stride = type.element ? ctx.types.strideOf(type, a->mode()) : 1;
  Instr *difference = nullptr;
  if (ctx.isKernel()) {
    Instr *bytes = builder.isub(a, b);
    difference = builder.idiv(bytes, ctx.prologue.imm(stride, kPointerBits));
  } else {
    difference = builder.intrinsic(Intrinsic::ptr_diff, {a, b}, {stride});
  }
  ctx.values.define(inst,
                    builder.convert(difference, ScalarKind::Int, ScalarKind::Int, shape.bitSize));
}

DerefInstr *derefOperand(Context &ctx, Instruction inst, uint32_t operand) {
  const SpvType &type = ctx.values.typeOf(inst, operand);
  if (type.is(Kind::Pointer))
    return toDeref(ctx, pointerOperand(ctx, inst, operand));
  if (type.is(Kind::Handle) || type.is(Kind::Stored))
    if (auto *deref = dyn_cast<DerefInstr>(ctx.values.leaf(inst, operand)))
      return deref;
  fail(ctx.describe(inst[operand]), " must be a pointer or an opaque object");
}

} // namespace spirnir::translator
