#include "translate/ops/Rays.h"
#include "translate/memory/Pointers.h"

namespace spirnir::translator {
namespace {

/// Something that can be read from a ray query or a hit object, and its type.
struct RayProperty {
  RayValue value;
  ScalarKind kind;
  uint8_t components;
  uint8_t columns; ///< Or elements; 0 for a scalar or vector.
  Op ofQuery, ofHitObjectNv, ofHitObjectExt;
};

constexpr RayProperty kRayProperties[] = {
#define SPIRNIR_RAY_VALUE(value, kind, components, columns, query, nv, ext)                        \
  {RayValue::value, ScalarKind::kind, components, columns, Op::query, Op::nv, Op::ext},
#include "spirv/Opcodes.def"
};

/// Whether a query instruction asks about the committed hit. Some have no such operand.
uint32_t asksForCommitted(Context &ctx, Instruction inst) {
  constexpr unsigned kOperandsWithIntersection = 4;
  if (spv::info(inst.op()).minOperands < kOperandsWithIntersection)
    return 0;
  uint32_t intersection = constantOperand(ctx, inst, 3);
  if (intersection > 1)
    failUnsupported("the intersection ", static_cast<spv::RayQueryIntersection>(intersection));
  return intersection;
}

void loadProperty(Context &ctx, Instruction inst, const RayProperty &property) {
  Shape shape = property.kind == ScalarKind::Bool    ? Shape{Number::Bool, 1}
                : property.kind == ScalarKind::Float ? Shape{Number::Float, 32}
                                                     : Shape{Number::Integer, 32};
  shape.components = property.components;
  const SpvType &type = ctx.types.result(inst);
  bool hasColumns = type.is(SpvType::Kind::Matrix) || type.is(SpvType::Kind::Array);
  if ((hasColumns ? type.length : 0) != property.columns ||
      (hasColumns ? type.element->shape : type.shape) != shape)
    fail("the result type ", ctx.describe(inst[0]), " does not fit the value ", property.value);

  bool ofQuery = inst.op() == property.ofQuery;
  Intrinsic op = ofQuery ? Intrinsic::rq_load : Intrinsic::hit_object_load;
  requireStage(ctx, op);
  DerefInstr *object = derefOperand(ctx, inst, 2);
  uint32_t committed = ofQuery ? asksForCommitted(ctx, inst) : 0;
  auto load = [&](uint32_t column) {
    IntrinsicInstr *instr =
        ctx.builder.intrinsic(op, {object}, {property.value}, shape.bitSize, shape.components);
    instr->setAttr(Attr::Committed, committed);
    instr->setAttr(Attr::Column, column);
    return instr;
  };
  if (!hasColumns)
    return ctx.values.define(inst, load(0));
  Part columns[4];
  for (uint32_t i = 0; i < property.columns; ++i)
    columns[i] = load(i);
  ctx.values.define(inst, Part::tree(ctx.scratch, {columns, property.columns}));
}

} // namespace

void translateRayProperty(Context &ctx, Instruction inst) {
  Op op = inst.op();
  for (const RayProperty &property : kRayProperties)
    if (op == property.ofQuery || op == property.ofHitObjectNv || op == property.ofHitObjectExt)
      return loadProperty(ctx, inst, property);
}

void translateWithLocation(Context &ctx, Instruction inst, Intrinsic op,
                           spv::StorageClass storage) {
  uint32_t last = info(op).numSrcs - 1;
  uint32_t variable = ctx.variables.findByLocation(storage, constantOperand(ctx, inst, last));
  IntrinsicBuilder(ctx, inst, op).read(0, last).add(ctx.values.leaf(ctx.values[variable])).build();
}

void reorder(Context &ctx, Instruction inst, uint32_t hint) {
  IntrinsicBuilder reorder(ctx, inst, Intrinsic::reorder_thread_with_hit_object);
  reorder.read(0, 1);
  (inst.has(hint) ? reorder.read(hint) : reorder.pad(ctx.prologue.imm(0))).build();
}

// The fused instructions are defined as their steps in a row.
void reorderAndExecute(Context &ctx, Instruction inst, uint32_t payload) {
  reorder(ctx, inst, payload + 1);
  IntrinsicBuilder(ctx, inst, Intrinsic::hit_object_execute_shader)
      .read(0, 1)
      .read(payload)
      .build();
}

void traceReorderAndExecute(Context &ctx, Instruction inst, Intrinsic trace) {
  translatePlain(ctx, inst, trace);
  reorderAndExecute(ctx, inst, info(trace).numSrcs - 1);
}

void translateStructureFromAddress(Context &ctx, Instruction inst) {
  const SpvType &type = ctx.types.result(inst);
  if (!type.is(SpvType::Kind::Handle) || !type.simple()->is(TypeKind::AccelerationStructure))
    fail("the result type ", ctx.describe(inst[0]), " must be an acceleration structure");
  Instr *address = ctx.values.number(inst, 2, Number::Integer);
  if (address->numComponents() == 2)
    address = ctx.builder.pack_64_2x32(address);
  ctx.values.define(inst, ctx.builder.derefCast(address, Mode::Uniform, type.simple()));
}

} // namespace spirnir::translator
