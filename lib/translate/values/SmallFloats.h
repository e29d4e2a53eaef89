// bfloat16 and FP8 have conversions, and no arithmetic.
#pragma once

#include "translate/Context.h"

namespace spirnir::translator {

/// To a 32-bit float, which is exact.
inline AluOp wideningOp(ScalarKind kind) {
  if (kind == ScalarKind::BFloat)
    return AluOp::bf2f;
  return kind == ScalarKind::FloatE4M3 ? AluOp::e4m3fn2f : AluOp::e5m22f;
}

/// From any float.
inline AluOp narrowingOp(Context &ctx, Instruction inst, ScalarKind kind) {
  bool saturates = ctx.module.findDecoration(
      inst[1], spv::Decoration::SaturatedToLargestFloat8NormalConversionEXT);
  if (kind == ScalarKind::BFloat)
    return AluOp::f2bf;
  if (kind == ScalarKind::FloatE4M3)
    return saturates ? AluOp::f2e4m3fn_sat : AluOp::f2e4m3fn;
  return saturates ? AluOp::f2e5m2_sat : AluOp::f2e5m2;
}

} // namespace spirnir::translator
