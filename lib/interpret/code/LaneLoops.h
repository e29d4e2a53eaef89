// The loops that do one thing in every lane. A row holds a word for each lane. The loops take a
// chunk of lanes at a time, so that the compiler vectorizes them, and skip chunks with no lane in
// the mask. Where the processor has wider vectors than the build assumes, they use those.
#pragma once

#include "interpret/Lanes.h"
#include "ir/Evaluate.h"

namespace spirnir::interpret {

using Word = uint32_t;
/// The length of a row is a multiple of this.
inline constexpr unsigned kChunkLanes = 16;

/// Computes an ALU op in the lanes of the mask, and maybe in others. The result is no source's row.
using Kernel = void (*)(LaneMask lanes, Word *result, const Word *a, const Word *b, const Word *c);

/// For 32-bit operands and booleans; but `inot` would set a boolean's upper bits. Null if the op
/// has no such loop, or if the host's floats do not follow the controls.
Kernel findKernel(AluOp op, FloatControls controls);

/// These write only the lanes of the mask.
struct RowLoops {
  /// Between two different rows. It clears the bits that are not in `keep`.
  void (*copy)(LaneMask lanes, Word *to, const Word *from, Word keep);
  void (*fill)(LaneMask lanes, Word *to, Word value);
  /// Those of the lanes that hold the value.
  LaneMask (*find)(LaneMask lanes, const Word *row, Word value);

  static RowLoops forThisProcessor();
};

} // namespace spirnir::interpret
