// What an invocation tells the pipeline around it, or asks of it.
#pragma once

#include "translate/ops/Intrinsics.h"

namespace spirnir::translator {

void translateStreamOp(Context &ctx, Instruction inst, Intrinsic op);
void translateEmitMeshTasks(Context &ctx, Instruction inst);
void translateAbort(Context &ctx, Instruction inst);
void translateReadClock(Context &ctx, Instruction inst);
/// The result is 64 bits, as one integer or two.
void defineClock(Context &ctx, Instruction inst, Scope scope);

inline constexpr HandlerRow kInvocationHandlers[] = {
    {Op::Kill, with<translatePlain, Intrinsic::terminate>},
    {Op::TerminateInvocation, with<translatePlain, Intrinsic::terminate>},
    {Op::AbortKHR, translateAbort},
    {Op::EmitVertex, checked<translateStreamOp, Intrinsic::emit_vertex>},
    {Op::EmitStreamVertex, checked<translateStreamOp, Intrinsic::emit_vertex>},
    {Op::EndPrimitive, checked<translateStreamOp, Intrinsic::end_primitive>},
    {Op::EndStreamPrimitive, checked<translateStreamOp, Intrinsic::end_primitive>},
    {Op::EmitMeshTasksEXT, translateEmitMeshTasks},
    {Op::ReadClockKHR, checked<translateReadClock>},
};

} // namespace spirnir::translator
