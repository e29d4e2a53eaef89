// The instructions that neither touch memory nor cross lanes, and the way to those that do.
#include "interpret/ops/Ops.h"

namespace spirnir::interpret {
namespace {

void runAlu(Wave &wave, const AluInstr &alu) {
  const unsigned bitSize = sharedBitSize(alu), numSrcs = alu.numSrcs();
  wave.definePure(alu, [&](unsigned lane) {
    Components srcs[4] = {};
    for (unsigned i = 0; i < numSrcs; ++i)
      for (unsigned component = 0, end = alu.srcComponents(i); component < end; ++component)
        srcs[i][component] = wave.scalar(alu.src(i), lane, alu.use(i).swizzle()[component]);
    return evaluate(alu.op(), bitSize, alu.numComponents(), {srcs, numSrcs},
                    wave.machine().floatControls);
  });
}

/// The first invocation's operands count for the workgroup.
void recordOnce(Wave &wave, std::string event, std::span<const Use> operands) {
  if (wave.invocation(Lanes{wave.active()}.first()) != 0)
    return;
  for (const Use &use : operands)
    for (unsigned i = 0; i < use.value()->numComponents(); ++i)
      event += concat(" ", wave.scalar(use.value(), 0, i));
  wave.machine().ports.record(0, std::move(event));
}

bool runControl(Wave &wave, const IntrinsicInstr &instr) {
  Ports &ports = wave.machine().ports;
  const uint32_t stream = instr.attr(Attr::Stream);
  using enum Intrinsic;
  switch (instr.op()) {
  case barrier:
    // Every write is seen at once, and a subgroup's lanes are always in step.
    if (instr.attr<Scope>(Attr::ExecutionScope) >= Scope::Workgroup)
      wave.waitAtBarrier();
    break;
  case freeze:
    wave.define(instr, [&](unsigned lane) { return wave.read(instr.src(0), lane); });
    break;
  // Printing is for an observer.
  case debug_printf_argument:
  case debug_printf: break;
  case abort: fail("the shader aborted");
  case shader_clock:
    wave.define(instr, [steps = wave.machine().budget.steps()](unsigned) {
      return Components{steps & UINT32_MAX, steps >> 32};
    });
    break;
  case terminate:
  case demote: wave.discard(wave.active()); break;
  case terminate_if:
  case demote_if: {
    LaneMask lanes = 0;
    wave.forEachLane(
        [&](unsigned lane) { lanes |= wave.scalar(instr.src(0), lane) ? laneBit(lane) : 0; });
    wave.discard(lanes);
    if (instr.op() == terminate_if)
      wave.halt(lanes);
    break;
  }
  case is_helper_invocation:
    wave.define(instr,
                [&](unsigned lane) { return Components{(wave.helpers() & laneBit(lane)) != 0}; });
    break;
  // The fragments that run together never cover the same pixel.
  case begin_invocation_interlock:
  case end_invocation_interlock: break;
  case emit_vertex:
    wave.forEachLane([&](unsigned lane) { ports.emitVertex(wave.invocation(lane), stream); });
    break;
  case end_primitive:
    wave.forEachLane([&](unsigned lane) {
      ports.record(wave.invocation(lane), concat("end_primitive ", stream));
    });
    break;
  case set_vertex_and_primitive_count: recordOnce(wave, "set_mesh_outputs", instr.srcs()); break;
  case launch_mesh_workgroups:
  case launch_mesh_workgroups_with_payload_deref:
    recordOnce(wave, "launch_mesh_workgroups", instr.srcs().first(1));
    break;
  default: return false;
  }
  return true;
}

void runIntrinsic(Wave &wave, const IntrinsicInstr &instr) {
  if (uint32_t bank = instr.attr(Attr::Bank))
    fail("the interpreter has no push-constant bank ", bank);
  if (info(instr.op()).lowered && runLowered(wave, instr))
    return;
  if (!runMemory(wave, instr) && !runControl(wave, instr) && !runImage(wave, instr) &&
      !runCrossLane(wave, instr) && !runCooperativeMatrix(wave, instr) &&
      !runCooperativeVector(wave, instr))
    fail("the interpreter cannot run ", instr.op());
}

} // namespace

void runInstr(Wave &wave, const Instr &instr) {
  if (const auto *intrinsic = dyn_cast<IntrinsicInstr>(&instr))
    runIntrinsic(wave, *intrinsic);
  else if (const auto *alu = dyn_cast<AluInstr>(&instr))
    runAlu(wave, *alu);
  else if (const auto *deref = dyn_cast<DerefInstr>(&instr))
    selectBuffer(wave, *deref);
  else if (const auto *tex = dyn_cast<TexInstr>(&instr))
    runTex(wave, *tex);
  else if (isa<UndefInstr>(&instr))
    wave.define(instr, [&](unsigned lane) { return wave.undefined(instr, lane); });
  else
    fail("the interpreter cannot run a closure: it has only KHR cooperative matrices");
}

} // namespace spirnir::interpret
