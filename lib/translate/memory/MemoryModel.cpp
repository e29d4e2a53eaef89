// Atomics and barriers. Their scopes and semantics are constants, and become attributes.
#include "ir/OpenGl.h"
#include "translate/memory/Memory.h"
#include "translate/memory/Pointers.h"
#include "translate/values/Operands.h"

#include <algorithm>

namespace spirnir::translator {
namespace {

namespace semantic = spv::MemorySemantics;

constexpr Flags<Semantics> kAcquireRelease = Semantics::Acquire | Semantics::Release;

struct Ordering {
  Scope scope = Scope::None;
  Flags<Semantics> semantics;
  Flags<MemoryClass> classes;

  /// From a scope and, in the next operand, memory semantics.
  Ordering(Context &ctx, Instruction inst, uint32_t operand)
      : scope(readScope(ctx, inst[operand])) {
    uint32_t mask = constantOperand(ctx, inst, operand + 1);
    add(mask);
    if (ctx.isKernel() && (mask & semantic::CrossWorkgroupMemory))
      classes |= MemoryClass::Buffer;
    if (isForOpenGl(ctx.shader) && (mask & semantic::AtomicCounterMemory))
      classes |= MemoryClass::AtomicCounter;
  }

  void add(uint32_t mask) {
    // Vulkan treats SequentiallyConsistent as AcquireRelease, and ignores three storage classes.
    constexpr std::pair<uint32_t, Flags<Semantics>> kSemantics[] = {
        {semantic::Acquire, Semantics::Acquire},
        {semantic::Release, Semantics::Release},
        {semantic::AcquireRelease | semantic::SequentiallyConsistent, kAcquireRelease},
        {semantic::MakeAvailable, Semantics::MakeAvailable},
        {semantic::MakeVisible, Semantics::MakeVisible},
        {semantic::Volatile, Semantics::Volatile},
    };
    constexpr std::pair<uint32_t, Flags<MemoryClass>> kClasses[] = {
        {semantic::UniformMemory, MemoryClass::Buffer},
        {semantic::WorkgroupMemory, MemoryClass::Shared},
        {semantic::ImageMemory, MemoryClass::Image},
        {semantic::OutputMemory, MemoryClass::Output},
        {semantic::SubgroupMemory | semantic::CrossWorkgroupMemory | semantic::AtomicCounterMemory,
         {}},
    };
    auto take = [&](const auto &table, auto &flags) {
      for (auto [from, to] : table)
        if (mask & from) {
          flags |= to;
          mask &= ~from;
        }
    };
    take(kSemantics, semantics);
    take(kClasses, classes);
    if (mask)
      fail("bit ", std::countr_zero(mask), " of the memory semantics is not supported");
  }
};

/// An atomic's two forms: through a deref, and on a texel.
struct AtomicForms {
  Intrinsic onDeref, onTexel;
};

/// The pointer, scope and semantics with which every atomic instruction starts.
class Atomic {
public:
  Atomic(Context &ctx, Instruction inst, uint32_t operand, const SpvType &type)
      : ordering(ctx, inst, operand + 1), ctx_(ctx), shape_(type.shape) {
    if (shape_.number != Number::Integer && shape_.number != Number::Float)
      fail("an atomic works on integers or floats");
    const Value &value = ctx.values[inst[operand]];
    if (const auto *texel = value.part.as<TexelPointerNode>()) {
      if (value.type->element && value.type->element->shape != shape_)
        fail(ctx.describe(inst[operand]), " points to a texel of another type");
      srcs_[0] = texel->image;
      srcs_[1] = texel->coord;
      srcs_[2] = texel->sample;
      numSrcs_ = 3;
      access_ = value.access;
    } else {
      Pointer pointer = pointerOperand(ctx, inst, operand, type);
      srcs_[numSrcs_++] = toDeref(ctx, pointer);
      access_ = accessOf(pointer);
    }
  }

  Instr *build(AtomicForms forms, std::initializer_list<Instr *> values, AtomicOp op = {}) {
    Intrinsic intrinsic = numSrcs_ == 1 ? forms.onDeref : forms.onTexel;
    for (Instr *value : values)
      srcs_[numSrcs_++] = value;
    const IntrinsicInfo &entry = info(intrinsic);
    const AttrValue attrs[] = {op, access_, ordering.scope, ordering.semantics, ordering.classes};
    Shape result = entry.result.kind == Operand::Kind::Void ? Shape() : shape_;
    return ctx_.builder.intrinsic(intrinsic, std::span(srcs_, numSrcs_),
                                  std::span(attrs).last(entry.numAttrs), result.bitSize,
                                  result.components);
  }

  Ordering ordering;

private:
  Context &ctx_;
  Shape shape_;
  Flags<Access> access_;
  Instr *srcs_[5] = {};
  unsigned numSrcs_ = 0;
};

/// What an update combines into memory. Subtracting and counting are additions.
Instr *updateOperand(Context &ctx, Instruction inst, Shape shape) {
  switch (inst.op()) {
  case Op::AtomicIIncrement: return ctx.prologue.imm(1, shape.bitSize);
  case Op::AtomicIDecrement: return ctx.prologue.imm(UINT64_MAX, shape.bitSize);
  case Op::AtomicISub: return ctx.builder.ineg(ctx.values.shaped(inst, 5, shape));
  default: return ctx.values.shaped(inst, 5, shape);
  }
}

void buildBarrier(Context &ctx, Scope execution, Ordering ordering) {
  // Early front ends named the memory but no order, for what GLSL defines as a full fence.
  if (!ordering.classes.empty() && !ordering.semantics.has(kAcquireRelease))
    ordering.semantics |= kAcquireRelease;
  if (!ordering.classes.empty())
    ctx.builder.intrinsic(Intrinsic::barrier, {},
                          {execution, ordering.scope, ordering.semantics, ordering.classes});
  else if (execution != Scope::None)
    ctx.builder.intrinsic(Intrinsic::barrier, {}, {execution});
}

} // namespace

void translateAtomicUpdate(Context &ctx, Instruction inst, AtomicOp op) {
  const SpvType &type = ctx.types.result(inst);
  if (op != AtomicOp::Exchange) {
    bool onFloats = (AtomicOp::FAdd | AtomicOp::FMin | AtomicOp::FMax).has(op);
    resultShape(ctx, inst, onFloats ? Number::Float : Number::Integer);
  }
  Atomic atomic(ctx, inst, 2, type);
  ctx.values.define(inst, atomic.build({Intrinsic::deref_atomic, Intrinsic::image_deref_atomic},
                                       {updateOperand(ctx, inst, type.shape)}, op));
}

void translateAtomicLoad(Context &ctx, Instruction inst) {
  Atomic atomic(ctx, inst, 2, ctx.types.result(inst));
  ctx.values.define(
      inst, atomic.build({Intrinsic::deref_atomic_load, Intrinsic::image_deref_atomic_load}, {}));
}

void translateAtomicStore(Context &ctx, Instruction inst) {
  Atomic atomic(ctx, inst, 0, ctx.values.typeOf(inst, 3));
  atomic.build({Intrinsic::deref_atomic_store, Intrinsic::image_deref_atomic_store},
               {ctx.values.leaf(inst, 3)});
}

// The IR has one ordering, which covers both outcomes of the comparison.
void translateCompareExchange(Context &ctx, Instruction inst) {
  Shape shape = resultShape(ctx, inst, Number::Integer);
  Atomic atomic(ctx, inst, 2, ctx.types.result(inst));
  atomic.ordering.add(constantOperand(ctx, inst, 5));
  ctx.values.define(
      inst, atomic.build({Intrinsic::deref_atomic_swap, Intrinsic::image_deref_atomic_swap},
                         {ctx.values.shaped(inst, 7, shape), ctx.values.shaped(inst, 6, shape)}));
}

void translateAtomicFlag(Context &ctx, Instruction inst) {
  bool sets = inst.op() == Op::AtomicFlagTestAndSet;
  const SpvType *flag = ctx.values.typeOf(inst, sets ? 2 : 0).element;
  if (!flag || flag->shape != Shape{Number::Integer, 32, 1})
    fail("an atomic flag is a 32-bit integer");
  Atomic atomic(ctx, inst, sets ? 2 : 0, *flag);
  if (!sets) {
    atomic.build({Intrinsic::deref_atomic_store, Intrinsic::image_deref_atomic_store},
                 {ctx.prologue.imm(0)});
    return;
  }
  Instr *old = atomic.build({Intrinsic::deref_atomic, Intrinsic::image_deref_atomic},
                            {ctx.prologue.imm(1)}, AtomicOp::Exchange);
  ctx.values.define(inst, ctx.builder.ine(old, ctx.prologue.imm(0)));
}

void translateControlBarrier(Context &ctx, Instruction inst) {
  Scope execution = readScope(ctx, inst[0]);
  if (execution != Scope::Workgroup && execution != Scope::Subgroup)
    fail("the execution scope of a barrier must be Workgroup or Subgroup");
  if (execution == Scope::Workgroup &&
      !(Stage::TessCtrl | Stage::Compute | Stage::Kernel | Stage::Task | Stage::Mesh)
           .has(ctx.stage()))
    fail(ctx.stage(), " shaders have no workgroup to wait for");
  Ordering ordering(ctx, inst, 1);
  // In this stage the specification makes every such barrier order the outputs.
  if (ctx.stage() == Stage::TessCtrl) {
    ordering.scope = std::max(ordering.scope, execution);
    ordering.semantics |= kAcquireRelease;
    ordering.classes |= MemoryClass::Output;
  }
  buildBarrier(ctx, execution, ordering);
}

void translateMemoryBarrier(Context &ctx, Instruction inst) {
  buildBarrier(ctx, Scope::None, Ordering(ctx, inst, 0));
}

} // namespace spirnir::translator
