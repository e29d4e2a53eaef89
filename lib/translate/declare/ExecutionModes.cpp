#include "translate/declare/ExecutionModes.h"
#include "ir/BuiltIns.h"

#include <algorithm>

namespace spirnir::translator {
namespace {

ExecutionMode modeOf(spv::ExecutionMode mode) {
  switch (mode) {
#define SPIRNIR_EXECUTION_MODE(id, ...)                                                            \
  case spv::ExecutionMode::id: return ExecutionMode::id;
#include "spirnir/ExecutionModes.def"
  case spv::ExecutionMode::LocalSizeId: return ExecutionMode::LocalSize;
  case spv::ExecutionMode::LocalSizeHintId: return ExecutionMode::LocalSizeHint;
  default: fail("the execution mode ", spv::describe(mode), " is not supported");
  }
}

void readMode(Context &ctx, Instruction inst, ExecutionModeEntry &entry) {
  auto declared = inst.as<spv::ExecutionMode>(1);
  entry.mode = modeOf(declared);
  if (!hasExecutionMode(ctx.stage(), entry.mode))
    fail("a ", ctx.stage(), " shader cannot have the execution mode ", entry.mode);
  ctx.capabilities.use(declared);
  bool takesIds = declared == spv::ExecutionMode::LocalSizeId ||
                  declared == spv::ExecutionMode::LocalSizeHintId ||
                  entry.mode == ExecutionMode::FPFastMathDefault;
  for (unsigned i = 0, count = numOperands(entry.mode); i < count; ++i) {
    uint64_t value = inst[2 + i];
    if (entry.mode == ExecutionMode::FPFastMathDefault && i == 0)
      value = ctx.types[inst[2]].shape.bitSize;
    else if (takesIds)
      value = ctx.values.constant(inst[2 + i]);
    if (value > UINT32_MAX)
      fail("an operand of ", entry.mode, " is too large");
    entry.operands[i] = static_cast<uint32_t>(value);
  }
}

} // namespace

void translateExecutionModes(Context &ctx) {
  ArenaVector<ExecutionModeEntry> modes(ctx.scratch, 4);
  // The WorkgroupSize constant takes precedence over any LocalSize.
  uint32_t sizeConstant = ctx.constants.workgroupSize();
  if (sizeConstant && !hasExecutionMode(ctx.stage(), ExecutionMode::LocalSize))
    sizeConstant = 0;
  if (sizeConstant) {
    Components size = ctx.constants.components(sizeConstant, Number::Integer);
    ExecutionModeEntry &entry = modes.push({ExecutionMode::LocalSize});
    std::copy_n(size.begin(), 3, entry.operands);
  }
  for (uint32_t offset : ctx.executionModes()) {
    Instruction inst = ctx.module.at(offset);
    if (inst[0] != ctx.entry.function())
      continue;
    // It lets some results be poison, for which the values that the IR defines will do.
    if (inst.as<spv::ExecutionMode>(1) == spv::ExecutionMode::ArithmeticPoisonKHR)
      continue;
    ctx.builder.setWordOffset(offset);
    readMode(ctx, inst, modes.push());
    if (sizeConstant && modes.back().mode == ExecutionMode::LocalSize)
      modes.pop();
  }
  ctx.shader.setExecutionModes(modes.from(0));
  if ((Stage::Compute | Stage::Task | Stage::Mesh).has(ctx.stage()) &&
      !ctx.shader.find(ExecutionMode::LocalSize))
    ctx.warn(ctx.entry.inst, "the entry point has no workgroup size: it needs LocalSize, "
                             "LocalSizeId or a WorkgroupSize constant");
}

} // namespace spirnir::translator
