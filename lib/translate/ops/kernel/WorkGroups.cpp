#include "translate/ops/kernel/WorkGroups.h"
#include "translate/memory/Pointers.h"
#include "translate/values/CountedLoop.h"
#include "translate/values/WideVectors.h"

namespace spirnir::translator {

namespace {

void waitForGroup(Context &ctx, Scope scope, Flags<MemoryClass> memory = MemoryClass::Shared) {
  ctx.builder.intrinsic(Intrinsic::barrier, {},
                        {scope, scope, Semantics::Acquire | Semantics::Release, memory});
}

const Type *typeOfBits(const Instr *value) {
  return Type::get(value->bitSize() == 1 ? ScalarKind::Bool : ScalarKind::Uint, value->bitSize(),
                   value->numComponents());
}

DerefInstr *sharedCell(Context &ctx, const Instr *like) {
  return ctx.builder.derefVar(
      ctx.shader.createVariable(Mode::Shared, typeOfBits(like), "work_group"));
}

/// The barrier after the read keeps the next round's write back.
Instr *readCell(Context &ctx, DerefInstr *cell) {
  Instr *value = ctx.builder.load(cell);
  waitForGroup(ctx, Scope::Workgroup);
  return value;
}

/// Each subgroup works out its own part. They then take turns to fold their totals into one cell,
/// so the memory does not depend on the size of the group, which is not known yet.
Instr *combine(Context &ctx, Instr *value, Intrinsic scan, AluOp op) {
  requireNesting(ctx, 3);
  Builder &b = ctx.builder;
  Instr *total = b.intrinsic(Intrinsic::reduce, {value}, {op});
  Instr *own = ctx.kernel.systemValue(BuiltIn::SubgroupId), *zero = ctx.prologue.imm(0);
  Instr *leads = b.intrinsic(Intrinsic::elect, {}), *isFirst = b.ieq(own, zero);
  DerefInstr *cell = sharedCell(ctx, value), *before = ctx.prologue.local(cell->type(), "before");
  Instr *count = ctx.kernel.systemValue(BuiltIn::NumSubgroups);
  buildCountedLoop(ctx, zero, count, ctx.prologue.imm(1), [&](Instr *turn) {
    If *mine = b.pushIf(b.iand(b.ieq(turn, own), leads));
    If *start = b.pushIf(isFirst);
    b.store(cell, total);
    b.pushElse(start);
    Instr *sofar = b.load(cell);
    b.store(before, sofar);
    b.store(cell, b.alu(op, {sofar, total}));
    b.pop(mine);
    waitForGroup(ctx, Scope::Workgroup);
  });
  if (scan == Intrinsic::reduce)
    return readCell(ctx, cell);
  Instr *within = b.intrinsic(scan, {value}, {op});
  Instr *earlier = b.intrinsic(Intrinsic::read_first_invocation, {b.load(before)});
  return b.bcsel(isFirst, within, b.alu(op, {earlier, within}));
}

Instr *broadcastLane(const Lane &lane) {
  Context &ctx = lane.ctx;
  Builder &b = ctx.builder;
  requireNesting(ctx, 1);
  Instr *value = lane.shaped(3, lane.type().shape);
  AluSrc wanted = b.convert(ctx.values.number(lane.inst, 4, Number::Integer), ScalarKind::Uint,
                            ScalarKind::Uint, 32);
  AluSrc own = ctx.kernel.systemValue(BuiltIn::LocalInvocationId);
  Instr *isSource = ctx.prologue.imm(1, 1);
  for (unsigned i = 0; i < 3; ++i) {
    Instr *matches =
        b.ieq(own[i], i < wanted.numComponents ? wanted[i] : AluSrc(ctx.prologue.imm(0)));
    isSource = b.iand(isSource, matches);
  }
  DerefInstr *cell = sharedCell(ctx, value);
  If *source = b.pushIf(isSource);
  b.store(cell, value);
  b.pop(source);
  waitForGroup(ctx, Scope::Workgroup);
  return readCell(ctx, cell);
}

Scope scopeOfCopy(Context &ctx, uint32_t id) {
  Scope scope = readScope(ctx, id);
  if (scope != Scope::Workgroup && scope != Scope::Subgroup)
    fail("the scope of an asynchronous copy must be Workgroup or Subgroup");
  return scope;
}

} // namespace

bool isOverWorkGroup(Context &ctx, Instruction inst) {
  return ctx.isKernel() && inst.op() >= Op::GroupAll && inst.op() <= Op::GroupSMax &&
         readScope(ctx, inst[2]) == Scope::Workgroup;
}

void translateWorkGroupOp(Context &ctx, Instruction inst) {
  if (inst.op() == Op::GroupBroadcast)
    return componentwise<broadcastLane>(ctx, inst);
  ctx.values.define(inst, combine(ctx, ctx.values.boolean(inst, 3), Intrinsic::reduce,
                                  inst.op() == Op::GroupAll ? AluOp::iand : AluOp::ior));
}

void reduceOverWorkGroup(Context &ctx, Instruction inst, Intrinsic scan, AluOp op) {
  if (inst.as<spv::GroupOperation>(3) > spv::GroupOperation::ExclusiveScan)
    failUnsupported("over a work-group, the group operation ", inst.as<spv::GroupOperation>(3));
  defineByLane(ctx, inst, [&](const Lane &lane) {
    return combine(ctx, lane.shaped(4, lane.type().shape), scan, op);
  });
}

// The work-items share out the elements, and copy them at once. The stride is that of global
// memory.
void translateAsyncCopy(Context &ctx, Instruction inst) {
  Builder &b = ctx.builder;
  const SpvType &target = ctx.values.typeOf(inst, 3);
  if (!target.element)
    fail(ctx.describe(inst[3]), " must be a typed pointer");
  const SpvType &element = *target.element;
  Pointer to = pointerOperand(ctx, inst, 3, element), from = pointerOperand(ctx, inst, 4, element);
  Instr *count = ctx.values.integer(inst, 5);
  auto sized = [&](Instr *value) {
    return b.convert(value, ScalarKind::Uint, ScalarKind::Uint, count->bitSize());
  };
  Instr *stride = sized(ctx.values.integer(inst, 6));
  bool byGroup = scopeOfCopy(ctx, inst[2]) == Scope::Workgroup;
  Instr *first = sized(ctx.kernel.systemValue(byGroup ? BuiltIn::LocalInvocationIndex
                                                      : BuiltIn::SubgroupLocalInvocationId));
  Instr *step =
      sized(byGroup ? ctx.kernel.groupSize()
                    : b.intrinsic(Intrinsic::reduce, {ctx.prologue.imm(1)}, {AluOp::iadd}));
  bool writesLocal = target.storage == spv::StorageClass::Workgroup;
  buildCountedLoop(ctx, first, count, step, [&](Instr *index) {
    Instr *strided = b.imul(index, stride);
    auto at = [&](const Pointer &base, Instr *position) {
      return Pointer{.deref = b.derefPtrAsArray(toDeref(ctx, base), position,
                                                ctx.types.extentOf(element).size),
                     .access = base.access};
    };
    Part value = load(ctx, at(from, writesLocal ? strided : index), element);
    store(ctx, at(to, writesLocal ? index : strided), value, element);
  });
  ctx.values.define(inst, ctx.values.ofType(inst, 7, ctx.types.result(inst)));
}

void translateWaitEvents(Context &ctx, Instruction inst) {
  waitForGroup(ctx, scopeOfCopy(ctx, inst[0]), MemoryClass::Shared | MemoryClass::Buffer);
}

} // namespace spirnir::translator
