#include "translate/ops/Composites.h"
#include "translate/memory/Pointers.h"
#include "translate/ops/WideComposites.h"
#include "translate/salvage/Salvage.h"
#include "translate/values/CompositeRules.h"

namespace spirnir::translator {

using Kind = SpvType::Kind;

void translateUndef(Context &ctx, Instruction inst) {
  const SpvType &type = ctx.types.result(inst);
  if (!type.isLeaf() && !type.isTree())
    fail("there is no value of type ", ctx.describe(type.id));
  bool isNumber = type.isLeaf() && type.shape.number != Number::None;
  Instr *mark =
      isNumber ? markPatch(ctx, type.shape.bitSize, type.shape.components) : markPatch(ctx);
  if (mark && isNumber)
    return ctx.values.define(inst, mark);
  ctx.values.define(inst, Part::undef());
}

[[gnu::noinline]] static void translateAnyExtract(Context &ctx, Instruction inst) {
  const SpvType &type = ctx.types.result(inst);
  CompositePath path(ctx, inst, 2, 3, type);
  if (!path.component())
    return ctx.values.define(inst, path.innermost());
  Instr *whole = ctx.values.leaf(path.innermost(), path.innermostType());
  if (path.innermostType().is(Kind::Vector))
    return ctx.values.define(inst, ctx.builder.mov(channel(whole, *path.component())));
  ctx.values.define(inst, ctx.builder.intrinsic(Intrinsic::cmat_extract,
                                                {whole, ctx.prologue.imm(*path.component())}, {},
                                                type.shape.bitSize));
}

// Nearly always, it is one component of a vector.
void translateCompositeExtract(Context &ctx, Instruction inst) {
  const Value &vector = ctx.values[inst.required(2)];
  const SpvType &type = ctx.types.result(inst);
  if (inst.numOperands() != 4 || !vector.type->is(Kind::Vector) || vector.type->element != &type ||
      inst[3] >= vector.type->length || !vector.part.isInstr())
    return translateAnyExtract(ctx, inst);
  AluSrc component = channel(vector.part.instr(), inst[3]);
  ctx.values.defineAs(inst, type,
                      ctx.builder.alu(AluOp::mov, type.shape.bitSize, 1, {&component, 1}));
}

void translateCompositeInsert(Context &ctx, Instruction inst) {
  ctx.values.ofType(inst, 3, ctx.types.result(inst));
  const Value &object = ctx.values[inst[2]];
  CompositePath path(ctx, inst, 3, 4, *object.type);
  if (!path.component())
    return ctx.values.define(inst, path.replace(object.part));

  const SpvType &type = path.innermostType();
  Instr *scalar = ctx.values.leaf(object), *whole = ctx.values.leaf(path.innermost(), type);
  if (type.is(Kind::Stored)) {
    DerefInstr *result = ctx.prologue.local(type.simple(), "");
    ctx.builder.intrinsic(Intrinsic::cmat_insert,
                          {result, scalar, whole, ctx.prologue.imm(*path.component())});
    return ctx.values.define(inst, path.replace(result));
  }
  AluSrc components[4];
  for (unsigned i = 0; i < type.length; ++i)
    components[i] = i == *path.component() ? AluSrc(scalar) : channel(whole, i);
  ctx.values.define(inst, path.replace(ctx.builder.vec({components, type.length})));
}

namespace {

void constructVector(Context &ctx, Instruction inst, const SpvType &type) {
  AluSrc components[4];
  unsigned count = 0;
  for (uint32_t operand = 2; inst.has(operand); ++operand) {
    uint32_t id = inst[operand];
    const Value &value = ctx.values[id];
    if (value.type == type.element && count < type.length) [[likely]] {
      components[count++] = channel(ctx.values.leaf(value), 0);
      continue;
    }
    if (value.type->is(Kind::WideVector))
      return constructWide(ctx, inst);
    Instr *part = ctx.values.number(value, id, type.shape.number, 0);
    if (part->bitSize() != type.shape.bitSize || count + part->numComponents() > type.length)
      fail("the constituent ", ctx.describe(inst[operand]), " does not fit the vector");
    components[count++] = channel(part, 0);
    for (unsigned i = 1; i < part->numComponents(); ++i)
      components[count++] = channel(part, i);
  }
  if (count != type.length)
    fail("the constituents have ", counted(count, "component"), ", and the vector ", type.length);
  ctx.values.defineAs(inst, type, ctx.builder.vec({components, count}));
}

} // namespace

void translateCompositeConstruct(Context &ctx, Instruction inst) {
  const SpvType &type = ctx.types.result(inst);
  if (type.is(Kind::Vector))
    return constructVector(ctx, inst, type);
  if (type.is(Kind::WideVector))
    return constructWide(ctx, inst);
  if (type.is(Kind::Stored))
    return translateReplicate(ctx, inst);
  if (!type.isTree() || inst.numOperands() - 2 != type.length)
    fail("the constituents do not fit the type ", ctx.describe(type.id));
  std::span<Part> parts = ctx.scratch.uninitialized<Part>(type.length);
  for (uint32_t i = 0; i < type.length; ++i)
    parts[i] = ctx.values.ofType(inst, i + 2, type.child(i));
  ctx.values.define(inst, Part::tree(ctx.scratch, parts));
}

void translateReplicate(Context &ctx, Instruction inst) {
  const SpvType &type = ctx.types.result(inst);
  Part element = replicatedElement(ctx, inst, type);
  if (type.is(Kind::Vector)) {
    AluSrc splat(ctx.values.leaf(element, *type.element), Swizzle::splat(0), type.length);
    return ctx.values.define(inst, ctx.builder.mov(splat));
  }
  Part splat = Part::splat(ctx.scratch, element);
  ctx.values.define(inst, type.isTree() ? splat : ctx.values.leaf(splat, type));
}

void translateVectorShuffle(Context &ctx, Instruction inst) {
  const Value &first = ctx.values[inst.required(2)], &second = ctx.values[inst.required(3)];
  if (hasWideResult(ctx, inst) || first.type->is(Kind::WideVector) ||
      second.type->is(Kind::WideVector))
    return shuffleWide(ctx, inst);
  unsigned firstWidth = checkShuffle(ctx, inst, 2), count = inst.numOperands() - 4;
  AluSrc components[4];
  for (unsigned i = 0; i < count; ++i) {
    // An undefined lane may be any, and one of the first vector costs nothing.
    uint32_t lane = inst[4 + i] == kNone ? 0 : inst[4 + i];
    components[i] = lane < firstWidth ? channel(ctx.values.leaf(first), lane)
                                      : channel(ctx.values.leaf(second), lane - firstWidth);
  }
  ctx.values.define(inst, ctx.builder.vec({components, count}));
}

void translateExtractDynamic(Context &ctx, Instruction inst) {
  ctx.values.result.keepOperandsPrecise();
  if (isWideOperand(ctx, inst, 2))
    return extractFromWide(ctx, inst);
  unsigned width = ctx.values.typeOf(inst, 2).shape.components;
  Instr *vector = ctx.values.shaped(inst, 2, ctx.types.result(inst).shape.withComponents(width));
  Instr *index = ctx.values.integer(inst, 3),
        *component = ctx.builder.extractComponent(vector, index);
  ctx.values.define(inst, ctx.isKernel() ? ctx.kernel.boundDimension(inst[2], index, component)
                                         : component);
}

void translateInsertDynamic(Context &ctx, Instruction inst) {
  ctx.values.result.keepOperandsPrecise();
  if (hasWideResult(ctx, inst))
    return insertIntoWide(ctx, inst);
  Shape shape = ctx.types.result(inst).shape;
  Instr *vector = ctx.values.shaped(inst, 2, shape);
  Instr *scalar = ctx.values.shaped(inst, 3, shape.withComponents(1));
  ctx.values.define(inst, ctx.builder.insertComponent(vector, scalar, ctx.values.integer(inst, 4)));
}

// OpCopyLogical is the same: values have no layout.
void translateCopyObject(Context &ctx, Instruction inst) {
  const SpvType &type = ctx.types.result(inst);
  Part part = ctx.values.ofType(inst, 2, type);
  bool isQualified = !ctx.values.result.flags().empty() && type.shape.number != Number::None;
  if (auto *pointer = part.as<PointerNode>())
    return definePointer(ctx, inst, pointer->pointer);
  if (type.is(Kind::Pointer) && ctx.module.decorations(inst[1]) && !part.as<TexelPointerNode>())
    return definePointer(ctx, inst, pointerOperand(ctx, inst, 2));
  if (auto *pair = part.as<SampledImageNode>();
      pair && ctx.values.result.flags().has(InstrFlag::NonUniform))
    for (DerefInstr *handle : {pair->texture, pair->sampler})
      handle->setFlags(handle->flags() | InstrFlag::NonUniform);
  ctx.values.define(inst, isQualified ? ctx.values.leaf(part, type) : part,
                    ctx.values[inst[2]].access);
}

} // namespace spirnir::translator
