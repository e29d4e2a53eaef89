// A generic pointer whose origin is not known says by its tag where it leads, and an access through
// it becomes one for each kind of memory. The steps that lead to it are the same arithmetic in all
// of them.
#include "passes/lower/LowerGenericPointers.h"
#include "ir/Kernels.h"
#include "passes/lower/MemoryAccess.h"
#include "passes/lower/Rewrite.h"

#include <algorithm>

namespace spirnir {
namespace {

Instr *hasTagOf(Builder &builder, Instr *pointer, Mode mode) {
  Instr *halves = builder.unpack_64_2x32(pointer);
  Instr *tag =
      builder.iand(channel(halves, addressBits(builder.shader()) == 64), builder.immInt(kTagMask));
  if (mode != Mode::Global)
    return builder.ieq(tag, builder.immInt(tagOf(mode)));
  Instr *isNotShared = builder.ine(tag, builder.immInt(tagOf(Mode::Shared)));
  return builder.iand(isNotShared, builder.ine(tag, builder.immInt(tagOf(Mode::FunctionTemp))));
}

/// Tries the modes in turn; the last needs no test.
Instr *accessIn(Builder &builder, const IntrinsicInstr *access, std::span<const Mode> modes) {
  DerefInstr *pointer = access->deref();
  If *branch = modes.size() > 1 ? builder.pushIf(hasTagOf(builder, pointer, modes[0])) : nullptr;
  DerefInstr *specific = builder.derefCast(pointer, modes[0], pointer->type());
  IntrinsicInstr *own = cloneIntrinsic(builder, access);
  own->use(0).set(specific);
  if (!branch)
    return own;
  builder.pushElse(branch);
  Instr *other = accessIn(builder, access, modes.subspan(1));
  builder.pop(branch);
  return own->hasResult() ? builder.ifPhi(branch, own, other) : other;
}

bool lowerInstr(Builder &builder, Instr *instr) {
  auto *intrinsic = dyn_cast<IntrinsicInstr>(instr);
  if (!intrinsic)
    return false;
  Intrinsic op = intrinsic->op();
  builder.setCursorBefore(instr);
  if (op == Intrinsic::addr_mode_is) {
    replaceInstr(instr, hasTagOf(builder, instr->src(0), intrinsic->attr<Mode>(Attr::Mode)));
    return true;
  }
  if (!isMemoryAccess(op) || intrinsic->deref()->mode() != Mode::Generic)
    return false;
  // No atomic is in private memory.
  static constexpr Mode kModes[] = {Mode::FunctionTemp, Mode::Shared, Mode::Global};
  bool isAtomic = op != Intrinsic::load_deref && op != Intrinsic::store_deref;
  replaceInstr(instr, accessIn(builder, intrinsic, std::span(kModes).subspan(isAtomic)));
  return true;
}

/// Only what a call takes stays generic.
bool makeAddress(Builder &builder, Instr *instr) {
  auto *deref = dyn_cast<DerefInstr>(instr);
  if (!deref || deref->mode() != Mode::Generic)
    return false;
  auto isArgument = [](const Use *use) { return isa<CallInstr>(use->user()); };
  if (deref->derefKind() == DerefKind::Cast && deref->hasUses() &&
      std::all_of(deref->uses().begin(), deref->uses().end(), isArgument))
    return false;
  deref->setMode(Mode::Global);
  for (Use *use : deref->uses())
    if (isArgument(use)) {
      builder.setCursorBefore(use->user());
      use->set(builder.derefCast(deref, Mode::Generic, deref->type()));
    }
  return true;
}

} // namespace

bool lowerGenericPointers(Shader &shader) {
  if (shader.stage() != Stage::Kernel)
    return false;
  bool progress = resolveGenericPointers(shader);
  progress |= rewriteInstrs(shader, lowerInstr);
  return checkGrowth(shader, rewriteInstrs(shader, makeAddress) || progress);
}

} // namespace spirnir
