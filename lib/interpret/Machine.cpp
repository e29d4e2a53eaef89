#include "interpret/Machine.h"
#include "ir/Kernels.h"
#include "ir/OpenGl.h"

#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <utility>

namespace spirnir::interpret {
namespace {

/// A larger private variable takes room only as far as it is touched.
constexpr uint64_t kSmallVariableBytes = 1024;

/// Whether a loop around the instruction could be waiting for another subgroup.
bool seesOtherSubgroups(const IntrinsicInstr &instr) {
  if (instr.hasAttr(Attr::MemorySemantics))
    return instr.attr<Scope>(Attr::ExecutionScope) < Scope::Workgroup;
  return instr.hasResult() &&
         instr.access().has(Access::Coherent | Access::Volatile | Access::MakeVisible);
}

/// Subgroups that run in step could wait for each other for ever. Cooperative matrices are simpler
/// with the wave to themselves.
bool needsSubgroupsApart(const Shader &shader) {
  bool hasLoop = false, seesOthers = false;
  for (const Function *function : shader.functions())
    for (const Block *block : function->blocks()) {
      hasLoop |= dyn_cast<Loop>(block->next()) != nullptr;
      for (const Instr *instr : block->instrs()) {
        if (const auto *deref = dyn_cast<DerefInstr>(instr);
            deref && deref->type()->is(TypeKind::CooperativeMatrix))
          return true;
        if (const auto *intrinsic = dyn_cast<IntrinsicInstr>(instr))
          seesOthers |= seesOtherSubgroups(*intrinsic);
      }
    }
  return hasLoop && seesOthers;
}

uint32_t waveSizeOf(const Shader &shader, const Grid &grid) {
  const uint32_t least = needsSubgroupsApart(shader) ? 1 : kPreferredWaveSize;
  return std::min(std::max(least, grid.subgroupSize), grid.invocations);
}

} // namespace

Machine::Machine(const Shader &shader, Job &job, Outcome &outcome, BatchPorts *batch)
    : shader(shader), job(job), outcome(outcome), observer(job.tracer), batch(batch),
      site(outcome.stoppedAt), floatControls(FloatControls::of(shader)),
      grid(shader, job, batch ? kPreferredWaveSize : job.invocations),
      budget(job.maxSteps, shader.limits().memoryBytes), memory(job, budget, addressBits(shader)),
      ports(shader.stage(), grid, job, outcome, budget),
      waveSize(batch ? kPreferredWaveSize : waveSizeOf(shader, grid)),
      rowLength(llvm::alignTo(waveSize, kChunkLanes)), scratch_(shader.limits().memoryBytes),
      layout_(scratch_, grid.subgroupSize, false), packedLayout_(scratch_, grid.subgroupSize, true),
      addresses_(shader.numVariables()),
      shared_(memory.add({Region::Kind::Shared, "shared memory", Region::kElastic})),
      scratchMemory_(memory.add({Region::Kind::Private, "scratch memory", Region::kElastic})) {
  if (shader.stage() == Stage::Kernel)
    arguments = bindArguments(shader, job.kernel, memory);
  for (const Variable *variable : shader.variables()) {
    addresses_[variable->index()] = place(*variable);
    if (variable->mode() == Mode::Constant && !constants_)
      constants_ = addressOf(*variable);
  }
  for (const Function *function : shader.functions())
    for (const Variable *local : function->locals())
      addresses_[local->index()] = place(*local);
  numPrivateWords_ = numWords_;
  program = Program::decode(*this);
}

Row Machine::newRows(uint64_t count) {
  if (count * rowLength >= kNone - numWords_)
    fail("the shader has too many values to run");
  return std::exchange(numWords_, numWords_ + count * rowLength);
}

Pointer Machine::addressOfBlock(Mode mode) {
  if (mode == Mode::PushConst)
    return arguments.start ? arguments.start : memory.buffer(Buffer::Role::PushConstants);
  if (mode == Mode::Constant)
    return constants_;
  return mode == Mode::Shared ? shared_ : scratchMemory_;
}

Pointer Machine::place(const Variable &variable) {
  const Type *type = variable.type();
  Region region{Region::Kind::Private, concat("the variable \"", variable.name(), "\""),
                layoutOf(variable.mode()).size(type), &variable};
  switch (variable.mode()) {
  case Mode::Ubo:
  case Mode::Ssbo:
    if (!type->is(TypeKind::Array))
      return memory.descriptor(variable.descriptorSet(), variable.binding(), 0);
    region.kind = Region::Kind::Descriptors;
    break;
  case Mode::PushConst:
    return variable.bank() ? memory.add({.name = concat("push-constant bank ", variable.bank())})
                           : addressOfBlock(Mode::PushConst);
  case Mode::TaskPayload: return memory.buffer(Buffer::Role::TaskPayload);
  case Mode::ShaderRecord: return memory.add({.name = "shader record"});
  case Mode::AtomicCounter:
    return memory.add({.name = region.name + " before lower_atomics_to_ssbo"});
  case Mode::Uniform:
    if (isLooseUniform(variable) && variable.type()->isPlainData() && !variable.initializer())
      return memory.add({.name = region.name + " before lower_uniforms_to_ubo"});
    if (variable.io().builtIn == BuiltIn::ResourceHeapEXT)
      return memory.buffer(Buffer::Role::ResourceHeap);
    break;
  case Mode::ShaderIn:
  case Mode::ShaderOut:
  case Mode::SystemValue:
    if (variable.hasViews())
      fail("the interpreter cannot run a shader with an output for each view");
    region.kind = Region::Kind::Interface;
    break;
  case Mode::Shared:
    region.kind = Region::Kind::Shared;
    if (shader.stage() == Stage::Kernel && type->is(TypeKind::Array) && !type->length())
      return memory.add({region.kind, "the local arguments", arguments.localBytes});
    if (!type->withoutArrays()->isBlock())
      break;
    if (!sharedBlocks_)
      sharedBlocks_ = memory.add({region.kind, "the shared blocks"});
    memory.regionOf(sharedBlocks_).size =
        std::max(memory.regionOf(sharedBlocks_).size, region.size);
    return sharedBlocks_;
  case Mode::Global:
  case Mode::Constant: region.kind = Region::Kind::Static; break;
  case Mode::FunctionTemp:
  case Mode::ShaderTemp:
    if (region.size <= kSmallVariableBytes)
      region.firstRow = newRows(llvm::divideCeil(region.size, sizeof(Word)));
    break;
  default: break;
  }
  return memory.add(std::move(region));
}

uint64_t Machine::undefined(unsigned bitSize) const {
  return UINT64_MAX / UINT8_MAX * job.undefinedByte & llvm::maxUIntN(bitSize);
}

} // namespace spirnir::interpret
