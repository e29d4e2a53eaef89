// The instructions that regroup components, where an operand or the result is a wide vector.
#pragma once

#include "translate/values/WideVectors.h"

namespace spirnir::translator {

void constructWide(Context &ctx, Instruction inst);
void shuffleWide(Context &ctx, Instruction inst);
void bitcastWide(Context &ctx, Instruction inst);
void extractFromWide(Context &ctx, Instruction inst);
void insertIntoWide(Context &ctx, Instruction inst);

} // namespace spirnir::translator
