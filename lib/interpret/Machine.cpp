#include "interpret/Machine.h"

#include "interpret/Batch.h"
#include "interpret/Observer.h"
#include "interpret/Wave.h"

#include "llvm/Support/MathExtras.h"

#include <algorithm>

namespace spirnir::interpret {
namespace {

/// Enough to spread the cost of a step, and few enough that most lanes of a loop are active.
constexpr uint32_t kPreferredWaveSize = 64;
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
    : shader(shader), job(job), observer(job.tracer), batch(batch), site(outcome.stoppedAt),
      floatControls(FloatControls::of(shader)),
      grid(shader, job, batch ? kBatchLanes : job.invocations),
      budget(job.maxSteps, shader.limits().memoryBytes), memory(job, budget),
      ports(shader.stage(), grid, job, outcome, budget),
      waveSize(batch ? kBatchLanes : waveSizeOf(shader, grid)),
      rowLength(llvm::alignTo(waveSize, kChunkLanes)), scratch_(shader.limits().memoryBytes),
      layout_(scratch_, grid.subgroupSize, false), packedLayout_(scratch_, grid.subgroupSize, true),
      addresses_(shader.numVariables()),
      shared_(memory.add({Region::Kind::Shared, "shared memory", Region::kElastic})),
      scratchMemory_(memory.add({Region::Kind::Private, "scratch memory", Region::kElastic})) {
  for (const Variable *variable : shader.variables()) {
    addresses_[variable->index()] = place(*variable);
    if (variable->mode() == Mode::Constant && !constants_)
      constants_ = addressOf(*variable);
    if (variable->initializer())
      initialized_.push_back(variable);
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
    return memory.buffer(Buffer::Role::PushConstants);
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
  case Mode::PushConst: return memory.buffer(Buffer::Role::PushConstants);
  case Mode::TaskPayload: return memory.buffer(Buffer::Role::TaskPayload);
  case Mode::ShaderRecord: return memory.add({.name = "shader record"});
  case Mode::Uniform:
    if (variable.io().builtIn == BuiltIn::ResourceHeapEXT)
      return memory.buffer(Buffer::Role::ResourceHeap);
    break;
  case Mode::ShaderIn:
  case Mode::ShaderOut:
  case Mode::SystemValue: region.kind = Region::Kind::Interface; break;
  case Mode::Shared:
    region.kind = Region::Kind::Shared;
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

void Machine::run() {
  if (std::ranges::count(grid.groups, 0U) == 0) {
    const uint32_t numWaves = llvm::divideCeil(grid.invocations, waveSize);
    budget.allocate(numWaves, sizeof(Wave));
    std::vector<Wave> waves;
    waves.reserve(numWaves);
    for (uint32_t i = 0; i < numWaves; ++i)
      waves.emplace_back(*this, i * waveSize);
    auto &[x, y, z] = grid.group;
    for (z = 0; z < grid.groups[2]; ++z)
      for (y = 0; y < grid.groups[1]; ++y)
        for (x = 0; x < grid.groups[0]; ++x)
          runWorkgroup(waves);
  }
  ports.finish();
}

void Machine::startWorkgroup(std::span<Wave> waves, LaneMask lanes) {
  site = {.workgroup = grid.group};
  memory.startWorkgroup();
  if (observer)
    observer->startWorkgroup();
  for (Wave &wave : waves)
    wave.reset(lanes);
  for (const Variable *variable : initialized_) {
    const Region::Kind kind = memory.regionOf(addressOf(*variable)).kind;
    if (kind != Region::Kind::Shared && kind != Region::Kind::Static)
      for (Wave &wave : waves)
        wave.initialize(*variable, wave.active());
    else if (kind == Region::Kind::Shared || !hasStarted_)
      waves.front().initialize(*variable, laneBit(0));
  }
  hasStarted_ = true;
}

void Machine::runWorkgroup(std::span<Wave> waves) {
  startWorkgroup(waves, lanesBelow(waveSize));
  // A barrier opens when every wave that has not ended waits at one.
  llvm::SmallVector<Wave *> ready, yielded, waiting;
  for (Wave &wave : waves)
    ready.push_back(&wave);
  while (!ready.empty()) {
    for (Wave *wave : ready)
      if (Pause pause = wave->resume(); pause != Pause::Ended)
        (pause == Pause::Barrier ? waiting : yielded).push_back(wave);
    ready.clear();
    std::swap(ready, yielded.empty() ? waiting : yielded);
  }
}

bool run(const Shader &shader, Job &job, Outcome &outcome, Diagnostics &diagnostics) {
  outcome = {};
  if (guarded(diagnostics, [&] { Machine(shader, job, outcome).run(); }))
    return true;
  if (const Instr *instr = outcome.stoppedAt.instr)
    diagnostics.back().byteOffset = size_t{instr->wordOffset()} * sizeof(uint32_t);
  return false;
}

} // namespace spirnir::interpret
