#include "translate/memory/KernelLeaves.h"
#include "translate/values/OddIntegers.h"
#include "verify/Verifier.h"

#include <algorithm>

namespace spirnir::translator {

namespace {

/// The integers that hold a leaf: one if it fills its place, else its bytes.
class Units {
public:
  Units(Context &ctx, const Pointer &pointer, const SpvType &type, MemoryAccess memory)
      : access(accessOf(pointer) | memory.access), ctx_(ctx), whole_(toDeref(ctx, pointer)) {
    if (type.is(SpvType::Kind::Vector))
      fail("a vector of integers of ", type.shape.oddWidth, " bits is not supported in memory");
    if (whole_->type() != ctx.types.ir(type, Flavor::LaidOut))
      fail("the pointer does not lead to a value of type ", ctx.describe(type.id));
    bits = whole_->type()->bitSize();
    unsigned bytes = (type.shape.oddWidth + 7U) / 8;
    if (bytes && bytes * 8 != bits) {
      count = bytes;
      bits = 8;
      whole_ =
          ctx.builder.derefCast(whole_, whole_->mode(),
                                ctx.shader.types().array(Type::get(ScalarKind::Uint, 8), bytes, 1));
    }
    alignment = std::min(memory.alignment, bits / 8);
  }

  DerefInstr *operator[](unsigned index) const {
    return count == 1 ? whole_ : ctx_.builder.derefArray(whole_, ctx_.prologue.imm(index));
  }

  Flags<Access> access;
  unsigned count = 1, bits = 0, alignment = 0;

private:
  Context &ctx_;
  DerefInstr *whole_;
};

} // namespace

Instr *loadNarrowLeaf(Context &ctx, const Pointer &from, const SpvType &type, MemoryAccess memory) {
  Builder &b = ctx.builder;
  Units units(ctx, from, type, memory);
  Instr *value = nullptr;
  for (unsigned i = 0; i < units.count; ++i) {
    Instr *unit = b.convert(b.load(units[i], units.access, units.alignment), ScalarKind::Uint,
                            ScalarKind::Uint, type.shape.bitSize);
    value = value ? b.ior(value, b.ishl(unit, ctx.prologue.imm(uint64_t{i} * 8))) : unit;
  }
  return wrapOdd(ctx, value, type.shape);
}

void storeNarrowLeaf(Context &ctx, const Pointer &to, Instr *value, const SpvType &type,
                     MemoryAccess memory) {
  Builder &b = ctx.builder;
  Units units(ctx, to, type, memory);
  if (isReadOnly(to.deref->mode()))
    fail("memory of mode ", to.deref->mode(), " cannot be written");
  for (unsigned i = 0; i < units.count; ++i) {
    Instr *rest = i ? b.ushr(value, ctx.prologue.imm(uint64_t{i} * 8)) : value;
    Instr *unit = b.convert(rest, ScalarKind::Uint, ScalarKind::Uint, units.bits);
    b.store(units[i], unit, 1, units.access, units.alignment);
  }
}

} // namespace spirnir::translator
