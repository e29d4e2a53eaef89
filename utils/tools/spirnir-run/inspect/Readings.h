// An SSA value has no type and a pointer is a number. These work out how a person would read them.
#pragma once

#include "interpret/Wave.h"

namespace spirnir::runner {

/// What the instruction says of its value, or else what those say that it is copied from or to.
class ValueKinds {
public:
  std::optional<ScalarKind> of(const Instr &value);
  /// "1.5 nan -inf"; with no kind known, as the bits look.
  std::string show(const Instr &value, const Components &components, uint32_t mask = UINT32_MAX);

private:
  llvm::DenseMap<const Instr *, std::optional<ScalarKind>> known_;
};

/// "lights[2].color", for the address that a deref had in some lane.
std::string nameOfPlace(interpret::Machine &machine, const DerefInstr &deref,
                        interpret::Pointer pointer);

} // namespace spirnir::runner
