#include "translate/declare/ConstantOperands.h"

namespace spirnir::translator {

uint32_t constantOperand(Context &ctx, Instruction inst, uint32_t operand) {
  uint64_t value = ctx.values.constant(inst[operand]);
  if (value > UINT32_MAX)
    fail("the constant ", ctx.describe(inst[operand]), " is too large for this operand");
  return static_cast<uint32_t>(value);
}

Scope readScope(Context &ctx, uint32_t id) {
  switch (auto scope = static_cast<spv::Scope>(ctx.values.constant(id))) {
  case spv::Scope::CrossDevice:
    if (!ctx.isKernel())
      ctx.warn(ctx.builder.wordOffset(),
               "the scope CrossDevice is taken as Device, the widest that "
               "Vulkan has (VUID-StandaloneSpirv-None-04638)");
    [[fallthrough]];
  case spv::Scope::Device: return Scope::Device;
  case spv::Scope::Workgroup: return Scope::Workgroup;
  case spv::Scope::Subgroup: return Scope::Subgroup;
  case spv::Scope::Invocation: return Scope::Invocation;
  case spv::Scope::QueueFamily: return Scope::QueueFamily;
  case spv::Scope::ShaderCallKHR: return Scope::ShaderCall;
  default: fail("the scope ", spv::describe(scope), " is not supported");
  }
}

} // namespace spirnir::translator
