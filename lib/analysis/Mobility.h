// How freely an instruction may move.
#pragma once

#include "ir/BuiltIns.h"

namespace spirnir {

/// Whether a read is there to see what others write, so that it is neither merged nor removed.
inline bool observesOthers(const IntrinsicInstr &read) {
  Flags<Access> access = read.access();
  return access.has(Access::Volatile) ||
         (access.has(Access::Coherent | Access::MakeVisible) && !info(read.op()).canReorder);
}

/// Whether nothing writes what a load_deref reads, while an invocation of the stage runs.
inline bool readsConstantMemory(const IntrinsicInstr &load, Stage stage) {
  const DerefInstr *deref = load.deref();
  switch (deref->mode()) {
  case Mode::ShaderIn:
  case Mode::Ubo:
  case Mode::PushConst:
  case Mode::Constant:
  case Mode::ShaderRecord: return true;
  case Mode::SystemValue: {
    const Variable *variable = deref->rootVariable();
    return variable && isFixed(variable->io().builtIn, stage);
  }
  default: {
    // Without `restrict`, another binding may write the same memory.
    constexpr Flags<Access> kUnchanging = Access::NonWritable | Access::Restrict;
    return (load.access() & kUnchanging) == kUnchanging;
  }
  }
}

/// Whether it has no effect, and its result depends on its sources alone: not on when it runs, nor
/// on which other invocations run it.
bool isTimeless(const Instr &instr, Stage stage);

/// Whether it is timeless, and also cannot fault whatever its sources hold, so that it may run
/// where it did not. No buffer or image is ever touched on speculation: a descriptor may be
/// unbound, and its range shorter than its type.
bool canSpeculate(const Instr &instr, Stage stage);

/// For an instruction that now runs where it did not: drops the promises that held only under its
/// guard, and whose breach SPIR-V makes undefined behaviour.
inline void markSpeculated(Instr &instr) {
  instr.setFlags(instr.flags().without(InstrFlag::NoSignedWrap | InstrFlag::NoUnsignedWrap));
}

} // namespace spirnir
