// How far float arithmetic may be rearranged, as the fast-math flags that say so.
//
// Vulkan grants every freedom unless told otherwise: by NoContraction, by fast-math flags, or by
// the shader's float controls. A control for one bit size is taken to bind them all. OpenCL grants
// none unless told to.
#pragma once

#include "spirnir/Shader.h"

namespace spirnir {

class FloatFreedom {
public:
  explicit FloatFreedom(const Shader &shader);

  /// From now on no instruction is said to allow anything.
  void forbidAll() { limit_ = {}; }

  Flags<InstrFlag> of(const Instr &instr) const {
    if (instr.flags().has(InstrFlag::Exact))
      return {};
    return (instr.flags().has(InstrFlag::FastMath) ? instr.flags() : byDefault_) & limit_;
  }
  /// What all of them allow.
  Flags<InstrFlag> of(std::span<const AluInstr *const> instrs) const;
  /// For instructions that stand for all of them: each duty of one, and the freedoms of all.
  Flags<InstrFlag> flagsInPlaceOf(std::span<const AluInstr *const> instrs) const;

  static constexpr Flags<InstrFlag> kAll =
      InstrFlag::NotNaN | InstrFlag::NotInf | InstrFlag::NoSignedZero | InstrFlag::AllowRecip |
      InstrFlag::AllowContract | InstrFlag::AllowReassoc | InstrFlag::AllowTransform;

private:
  Flags<InstrFlag> byDefault_, limit_;
};

} // namespace spirnir
