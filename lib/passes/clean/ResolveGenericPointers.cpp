// Gives a generic deref the mode of the memory that it must lead into, where every pointer that can
// flow into it has one mode. It follows values and not memory, so it comes after inlining and SSA.
//
// With 32-bit addresses, a pointer that was in a variable has been truncated and extended again.
// That changes nothing, and is undone first.
#include "edit/Edit.h"
#include "ir/Kernels.h"
#include "ir/OpTraits.h"
#include "passes/clean/CleanPasses.h"

#include <bit>

namespace spirnir {
namespace {

constexpr Flags<Mode> kAnyOrigin = Mode::Global | Mode::Shared | Mode::FunctionTemp;

bool isScalarOp(const Instr *instr, AluOp op) {
  const auto *alu = dyn_cast<AluInstr>(instr);
  return alu && alu->op() == op && alu->src(0)->numComponents() == 1;
}

bool isGenericDeref(const Instr *instr) {
  const auto *deref = dyn_cast<DerefInstr>(instr);
  return deref && deref->mode() == Mode::Generic;
}

/// Whether its result leads where this source does.
bool keepsOrigin(const Instr *user, unsigned position) {
  if (isa<DerefInstr>(user))
    return position == 0 && isGenericDeref(user);
  if (has(user, AluTrait::Select))
    return position > 0;
  return isa<PhiInstr>(user) || isScalarOp(user, AluOp::mov) || isScalarOp(user, AluOp::u2u32) ||
         isScalarOp(user, AluOp::u2u64);
}

class OriginFlow {
public:
  OriginFlow(Function &function, Arena &scratch)
      : origins_(scratch.filled<Flags<Mode>>(function.numInstrIndices())), work_(scratch) {
    for (Block *block : function.blocks())
      for (Instr *instr : block->instrs())
        if (const auto *deref = dyn_cast<DerefInstr>(instr); deref && !isGenericDeref(deref))
          add(instr, kAnyOrigin.has(deref->mode()) ? Flags<Mode>(deref->mode()) : kAnyOrigin);
        else if (instr->hasResult() && !mayBeAnything(instr) &&
                 (instr->numSrcs() == 0 ||
                  !keepsOrigin(instr, isa<AluInstr>(instr) ? instr->numSrcs() - 1 : 0)))
          add(instr, kAnyOrigin);
    while (!work_.empty()) {
      Instr *value = work_.pop();
      for (const Use *use : value->uses())
        if (Instr *user = use->user(); user && keepsOrigin(user, use->position()))
          add(user, origins_[value->index()]);
    }
  }

  std::optional<Mode> modeOf(const Instr *pointer) const {
    uint32_t modes = origins_[pointer->index()].bits();
    return std::has_single_bit(modes) ? std::optional(static_cast<Mode>(std::countr_zero(modes)))
                                      : std::nullopt;
  }

private:
  /// Null and undefined pointers are never followed.
  static bool mayBeAnything(const Instr *instr) {
    const auto *constant = dyn_cast<LoadConstInstr>(instr);
    return isa<UndefInstr>(instr) || (constant && constant->value() == 0);
  }

  void add(Instr *value, Flags<Mode> modes) {
    Flags<Mode> &known = origins_[value->index()];
    if (!modes.without(known).empty()) {
      known |= modes;
      work_.push(value);
    }
  }

  std::span<Flags<Mode>> origins_;
  ArenaVector<Instr *> work_;
};

bool undoTruncations(Function &function) {
  bool progress = false;
  for (Block *block : function.blocks())
    for (Instr *instr : block->instrs())
      if (isa<DerefInstr>(instr) && instr->numSrcs() == 1 &&
          isScalarOp(instr->src(0), AluOp::u2u64))
        if (Instr *narrow = instr->src(0)->src(0);
            isScalarOp(narrow, AluOp::u2u32) && isa<DerefInstr>(narrow->src(0))) {
          instr->use(0).set(narrow->src(0));
          progress = true;
        }
  return progress;
}

} // namespace

bool resolveGenericPointers(Shader &shader) {
  // A parameter fixes the mode of its arguments.
  Function &function = *shader.entryPoint();
  if (shader.stage() != Stage::Kernel || function.next())
    return false;
  bool progress = addressBits(shader) == 32 && undoTruncations(function);
  Scratch<> scratch(shader.limits().memoryBytes);
  OriginFlow flow(function, scratch);
  for (Block *block : function.blocks())
    for (Instr *instr : block->instrs()) {
      auto *test = dyn_cast<IntrinsicInstr>(instr);
      if (test && test->op() == Intrinsic::addr_mode_is && isa<DerefInstr>(test->src(0)) &&
          !isGenericDeref(test->src(0))) {
        Builder builder(function);
        builder.setCursorBefore(test);
        replaceInstr(test, builder.immBool(test->deref()->mode() == test->attr<Mode>(Attr::Mode)));
        progress = true;
      } else if (std::optional<Mode> mode =
                     isGenericDeref(instr) ? flow.modeOf(instr) : std::nullopt) {
        cast<DerefInstr>(instr)->setMode(*mode);
        progress = true;
      }
    }
  return progress;
}

} // namespace spirnir
