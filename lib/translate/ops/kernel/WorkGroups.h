// What the work-items of a work-group do together, made from subgroup ops, local memory and
// barriers.
#pragma once

#include "translate/Context.h"

namespace spirnir::translator {

/// Whether a group instruction is one of a kernel at Workgroup scope.
bool isOverWorkGroup(Context &ctx, Instruction inst);
/// OpGroupAll, OpGroupAny and OpGroupBroadcast.
void translateWorkGroupOp(Context &ctx, Instruction inst);
/// `scan` is reduce, inclusive_scan or exclusive_scan.
void reduceOverWorkGroup(Context &ctx, Instruction inst, Intrinsic scan, AluOp op);
void translateAsyncCopy(Context &ctx, Instruction inst);
void translateWaitEvents(Context &ctx, Instruction inst);

} // namespace spirnir::translator
