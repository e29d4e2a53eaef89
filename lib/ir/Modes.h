// What follows from the mode of a variable or a deref.
#pragma once

#include "spirnir/Enums.h"

namespace spirnir {

inline bool isReadOnly(Mode mode) {
  return mode == Mode::ShaderIn || mode == Mode::SystemValue || mode == Mode::Uniform ||
         mode == Mode::Image || mode == Mode::Ubo || mode == Mode::PushConst ||
         mode == Mode::ShaderRecord || mode == Mode::TileImage || mode == Mode::Constant;
}

} // namespace spirnir
