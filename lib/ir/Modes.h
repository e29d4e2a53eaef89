// What follows from the mode of a variable or a deref.
#pragma once

#include "spirnir/Enums.h"

namespace spirnir {

inline bool isReadOnly(Mode mode) {
  return (Mode::ShaderIn | Mode::SystemValue | Mode::Uniform | Mode::Image | Mode::Ubo |
          Mode::PushConst | Mode::ShaderRecord | Mode::TileImage | Mode::Constant)
      .has(mode);
}

} // namespace spirnir
