// The IR says on each access whether it is coherent or volatile. The GLSL450 memory model has no
// operand for the first, nor for the second on an atomic or a texel, so there they must be
// decorations of what the access goes through.
#pragma once

#include "spirnir/Shader.h"

#include <array>

namespace spirnir::emit {

/// The qualifiers of the member that a step selects; none for any other deref.
inline Flags<Access> memberAccess(const DerefInstr &deref) {
  return deref.derefKind() == DerefKind::Struct
             ? deref.parent()->type()->members()[deref.member()].access
             : Flags<Access>();
}

/// What variables and parameters must be decorated with, for the accesses that start at them.
class Duties {
public:
  explicit Duties(const Shader &shader);

  Flags<Access> of(const Variable &variable) const {
    return variables_[variable.index()] | modes_[static_cast<size_t>(variable.mode())];
  }
  Flags<Access> ofParam(const Function &function, uint32_t index) const {
    return params_[function.index()][index];
  }

private:
  struct Chain {
    Flags<Access> *start = nullptr;
    Flags<Access> declared; ///< By the members on the way.
  };
  Chain chainOf(const Function &function, const DerefInstr &deref, std::span<const Chain> chains);
  static void charge(const IntrinsicInstr &access, std::span<const Chain> chains);

  std::vector<Flags<Access>> variables_;
  std::vector<std::vector<Flags<Access>>> params_;
  /// For pointers that are chosen at run time, and so may lead to any variable of their mode.
  std::array<Flags<Access>, std::size(EnumNames<Mode>::all)> modes_;
};

} // namespace spirnir::emit
