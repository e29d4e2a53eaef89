// A subgroup's values, and the instructions that neither touch memory nor cross lanes.
#include "interpret/Subgroup.h"

#include <algorithm>

namespace spirnir::interpret {

Subgroup::Subgroup(Machine &machine, uint32_t index)
    : machine_(machine), firstInvocation_(index * machine.grid.subgroupSize),
      numLanes_(std::min(machine.grid.subgroupSize, machine.grid.invocations - firstInvocation_)),
      active_(lanesBelow(numLanes_)) {
  machine.budget.allocate(footprint());
  values_.resize(machine.numSlots() * numLanes_);
  for (unsigned lane : Lanes{active_})
    if (machine.ports.input({.invocation = invocation(lane), .builtIn = BuiltIn::HelperInvocation},
                            1))
      helpers_ |= laneBit(lane);
}

Subgroup::~Subgroup() { machine_.budget.release(footprint()); }

uint64_t Subgroup::footprint() const {
  return sizeof(Subgroup) + machine_.numSlots() * (numLanes_ * sizeof(uint64_t) + sizeof(Level));
}

Components Subgroup::read(const size_t *slots, const Instr *value, unsigned lane) const {
  Components result{};
  std::copy_n(&values_[position(slots, value, lane)], value->numComponents(), result.data());
  return result;
}

void Subgroup::write(const Instr *value, unsigned lane, const Components &components) {
  std::copy_n(components.data(), value->numComponents(), &values_[position(slots_, value, lane)]);
}

Components Subgroup::undefined(const Instr &like) const {
  Components result;
  result.fill(machine_.undefined(like.bitSize()));
  return result;
}

void Subgroup::trace(const Instr &instr, LaneMask lanes) {
  if (!machine_.job.tracer || !instr.hasResult())
    return;
  for (unsigned lane : Lanes{lanes})
    machine_.job.tracer->computed(
        {machine_.site.function, &instr, machine_.grid.group, invocation(lane)},
        read(&instr, lane));
}

void Subgroup::execute(const Instr &instr) {
  machine_.site.instr = &instr;
  machine_.site.invocation = invocation(Lanes{active_}.first());
  machine_.budget.step(Lanes{active_}.count());
  switch (instr.kind()) {
  case InstrKind::Alu: runAlu(*cast<AluInstr>(&instr)); break;
  case InstrKind::Deref:
    define(instr,
           [&](unsigned lane) { return Components{follow(*cast<DerefInstr>(&instr), lane)}; });
    break;
  case InstrKind::Intrinsic: runIntrinsic(*cast<IntrinsicInstr>(&instr)); break;
  case InstrKind::Tex:
    fail("the interpreter cannot run ", cast<TexInstr>(&instr)->op(), ": it has no images");
  case InstrKind::Call:
    if (cast<CallInstr>(&instr)->isClosure())
      fail("the interpreter cannot run a closure: it has only KHR cooperative matrices");
    return enterFunction(cast<CallInstr>(&instr));
  case InstrKind::LoadConst: {
    Components value{};
    std::ranges::copy(cast<LoadConstInstr>(&instr)->values(), value.begin());
    define(instr, [&](unsigned) { return value; });
    break;
  }
  case InstrKind::Undef: define(instr, [&](unsigned) { return undefined(instr); }); break;
  case InstrKind::Phi: return;
  case InstrKind::Jump: return jump(cast<JumpInstr>(&instr)->jumpKind());
  }
  trace(instr, active_);
}

void Subgroup::runAlu(const AluInstr &alu) {
  const unsigned bitSize = sharedBitSize(alu), numSrcs = alu.numSrcs();
  define(alu, [&](unsigned lane) {
    Components srcs[4] = {};
    for (unsigned i = 0; i < numSrcs; ++i) {
      const uint64_t *value = &values_[position(slots_, alu.src(i), lane)];
      for (unsigned component = 0, end = alu.srcComponents(i); component < end; ++component)
        srcs[i][component] = value[alu.use(i).swizzle()[component]];
    }
    return evaluate(alu.op(), bitSize, alu.numComponents(), {srcs, numSrcs},
                    machine_.floatControls);
  });
}

void Subgroup::runIntrinsic(const IntrinsicInstr &instr) {
  switch (instr.op()) {
  case Intrinsic::load_param: {
    const Instr *argument = levels_[levels_.back().frame].call->src(instr.attr(Attr::ParamIndex));
    return define(instr,
                  [&](unsigned lane) { return read(machine_.slotsOf(caller()), argument, lane); });
  }
  case Intrinsic::barrier:
    // Every write is seen at once, and a subgroup's lanes are always in step.
    if (instr.attr<Scope>(Attr::ExecutionScope) >= Scope::Workgroup)
      pause_ = Pause::Barrier;
    return;
  case Intrinsic::freeze:
  case Intrinsic::arithmetic_fence:
    return define(instr, [&](unsigned lane) { return read(instr.src(0), lane); });
  case Intrinsic::abort: fail("the shader aborted");
  case Intrinsic::shader_clock:
    return define(instr, [steps = machine_.budget.steps()](unsigned) {
      return Components{steps & UINT32_MAX, steps >> 32};
    });
  default:
    if (info(instr.op()).lowered && runLowered(*this, instr))
      return;
    if (!runMemoryIntrinsic(instr) && !runStageIntrinsic(instr) && !runCrossLane(*this, instr) &&
        !runCooperativeMatrix(*this, instr))
      fail("the interpreter cannot run ", instr.op());
  }
}

bool Subgroup::runStageIntrinsic(const IntrinsicInstr &instr) {
  Ports &ports = machine_.ports;
  const uint32_t stream = instr.attr(Attr::Stream);
  // The first invocation's operands count for the workgroup.
  auto recordOnce = [&](std::string event, unsigned numSrcs) {
    if (invocation(Lanes{active_}.first()) != 0)
      return;
    for (const Use &use : instr.srcs().first(numSrcs))
      for (unsigned i = 0; i < use.value()->numComponents(); ++i)
        event += concat(" ", read(use.value(), 0)[i]);
    ports.record(0, std::move(event));
  };
  using enum Intrinsic;
  switch (instr.op()) {
  case terminate:
  case demote:
    for (unsigned lane : Lanes{active_ & ~discarded_})
      ports.discard(invocation(lane));
    discarded_ |= active_;
    helpers_ |= active_;
    break;
  case is_helper_invocation:
    define(instr, [&](unsigned lane) { return Components{(helpers_ & laneBit(lane)) != 0}; });
    break;
  // The fragments of a job never cover the same pixel.
  case begin_invocation_interlock:
  case end_invocation_interlock: break;
  case emit_vertex:
    forEachLane([&](unsigned lane) { ports.emitVertex(invocation(lane), stream); });
    break;
  case end_primitive:
    forEachLane(
        [&](unsigned lane) { ports.record(invocation(lane), concat("end_primitive ", stream)); });
    break;
  case set_vertex_and_primitive_count: recordOnce("set_mesh_outputs", 2); break;
  case launch_mesh_workgroups:
  case launch_mesh_workgroups_with_payload_deref: recordOnce("launch_mesh_workgroups", 1); break;
  default: return false;
  }
  return true;
}

} // namespace spirnir::interpret
