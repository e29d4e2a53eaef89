// Finds which parts of which variables a shader uses, whether through derefs or lowered intrinsics.
#pragma once

#include "analysis/info/Varyings.h"
#include "spirnir/ShaderInfo.h"

namespace spirnir {

/// What a pointer, a buffer index or a global address is known to lead to.
struct Referent {
  Mode mode = Mode::Global;
  /// Null for a binding that is known by number alone, and for what could be anything of the mode.
  const Variable *variable = nullptr;
  uint32_t set = kNone, binding = kNone;
  /// Of an input or output: a part that holds it, and for one component, which.
  Varying varying;
  uint32_t vectorMask = 0xf;
  /// Of push constants: bytes that hold it.
  uint64_t offset = 0, size = 0;
  /// Whether the part or the bytes are just what it leads to, so that a step can narrow them.
  bool exact = false;

  bool isKnown() const { return variable || binding != kNone || size != 0; }
};

class UsageListener {
public:
  /// The target is known, or of mode `global`.
  virtual void used(const Referent &target, Flags<MemoryUse> uses) = 0;

protected:
  ~UsageListener() = default;
};

void findUsage(const Shader &shader, VaryingLayout &varyings, MemoryLayout &memory,
               UsageListener &listener);

} // namespace spirnir
