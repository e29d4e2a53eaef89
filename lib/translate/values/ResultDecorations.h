// The decorations of the result being translated, which qualify what is built for it.
#pragma once

#include "spirnir/Instr.h"
#include "translate/declare/Decorations.h"

namespace spirnir::translator {

class ResultDecorations {
public:
  explicit ResultDecorations(Context &ctx) : ctx_(ctx) {}

  /// They hold until clear().
  void read(const Decoration *decorations, site::Site where = site::Result);
  void clear();
  /// RelaxedPrecision says nothing of a coordinate or an index. From here on only the result has
  /// it.
  void keepOperandsPrecise();
  Flags<InstrFlag> flags() const { return flags_; }
  /// Puts the flags on the result's value, or on a copy if other results share that value.
  Instr *qualify(Instr *value);

private:
  Context &ctx_;
  Flags<InstrFlag> flags_;
};

} // namespace spirnir::translator
