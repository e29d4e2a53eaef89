// OpCopyMemory and OpCopyMemorySized. A copy_deref has no place for a scope, an alignment or the
// qualifiers of a member, so a copy that needs one becomes loads and stores.
#include "translate/memory/Memory.h"
#include "translate/memory/Pointers.h"
#include "translate/values/CountedLoop.h"

#include <algorithm>

namespace spirnir::translator {

namespace {

struct CopyAccess {
  CopyAccess(Context &ctx, Instruction inst, uint32_t operand)
      : write(readMemoryAccess(ctx, inst, operand)),
        read(inst.has(operand) ? readMemoryAccess(ctx, inst, operand) : write) {
    write.access = write.access.without(Access::MakeVisible);
    read.access = read.access.without(Access::MakeAvailable);
  }

  bool hasScope() const { return write.scope != Scope::None || read.scope != Scope::None; }

  MemoryAccess write, read;
};

void copyWhole(Context &ctx, const Pointer &to, const Pointer &from, CopyAccess how) {
  checkInstr(
      *ctx.builder.intrinsic(Intrinsic::copy_deref, {to.deref, from.deref},
                             {accessOf(to) | how.write.access, accessOf(from) | how.read.access}),
      ctx.builder.function());
}

/// The operand as a pointer to an array of integers of `unit` bytes.
Pointer asUnits(Context &ctx, Instruction inst, uint32_t operand, unsigned unit, uint32_t length) {
  const Type *units = ctx.shader.types().array(Type::get(ScalarKind::Uint, unit * 8), length, unit);
  Pointer given = pointerOperand(ctx, inst, operand);
  DerefInstr *deref = toDeref(ctx, given);
  return {.deref = ctx.builder.derefCast(deref, deref->mode(), units), .access = given.access};
}

} // namespace

void translateCopyMemory(Context &ctx, Instruction inst) {
  CopyAccess how(ctx, inst, 2);
  const SpvType *type = ctx.values.typeOf(inst, 1).element;
  if (!type)
    type = ctx.values.typeOf(inst, 0).element;
  if (!type)
    fail("one of the pointers must have a type");
  Pointer to = pointerOperand(ctx, inst, 0, *type), from = pointerOperand(ctx, inst, 1, *type);
  // Only physical pointers need an alignment.
  auto isPlain = [](const Pointer &pointer) {
    return pointer.deref && !pointer.index && pointer.deref->mode() != Mode::Global;
  };
  if (isPlain(to) && isPlain(from) && !how.hasScope() &&
      !(type->holds & (SpvType::Duty | SpvType::Descriptor)))
    return copyWhole(ctx, to, from, how);
  store(ctx, to, load(ctx, from, *type, how.read), *type, how.write);
}

void translateCopyMemorySized(Context &ctx, Instruction inst) {
  CopyAccess how(ctx, inst, 3);
  const Value &given = ctx.values[inst[2]];
  bool isKnown = given.region == Regions::kGlobal;
  uint64_t size = isKnown ? ctx.values.constant(inst[2]) : 0;
  if (isKnown && size == 0 && ctx.isKernel())
    return;
  if (isKnown && (size == 0 || size > UINT32_MAX))
    fail("cannot copy ", size, " bytes");
  // Any size is a multiple of the narrowest access that the module may make.
  unsigned unit = isKnown ? 1U << std::countr_zero(size | 4) : ctx.capabilities.narrowestAccess();
  if (ctx.isKernel())
    unit = std::max(std::min({unit, how.read.alignment, how.write.alignment}), 1U);
  auto length = static_cast<uint32_t>(size / unit);
  Pointer to = asUnits(ctx, inst, 0, unit, length), from = asUnits(ctx, inst, 1, unit, length);
  // Lowering takes a copy apart, and in a kernel memcpy may be of any length.
  constexpr uint32_t kLongestInKernel = 64;
  if (isKnown && !how.hasScope() && (!ctx.isKernel() || length <= kLongestInKernel))
    return copyWhole(ctx, to, from, how);

  if (isReadOnly(to.deref->mode()))
    fail("memory of mode ", to.deref->mode(), " cannot be written");
  Builder &b = ctx.builder;
  auto copyUnit = [&](Instr *index) {
    Instr *value = b.load(b.derefArray(from.deref, index), accessOf(from) | how.read.access,
                          std::min(how.read.alignment, unit), how.read.scope);
    b.store(b.derefArray(to.deref, index), value, 1, accessOf(to) | how.write.access,
            std::min(how.write.alignment, unit), how.write.scope);
  };
  constexpr uint32_t kLongestUnrolled = 4;
  if (isKnown && length <= kLongestUnrolled) {
    for (uint32_t i = 0; i < length; ++i)
      copyUnit(ctx.prologue.imm(i));
    return;
  }
  Instr *end = isKnown
                   ? ctx.prologue.imm(length)
                   : b.ushr(ctx.values.uint32(inst, 2), ctx.prologue.imm(std::countr_zero(unit)));
  Instr *zero = ctx.prologue.imm(0);
  buildCountedLoop(ctx, zero, end, ctx.prologue.imm(1), copyUnit);
}

} // namespace spirnir::translator
