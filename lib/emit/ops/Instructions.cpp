// Sends each instruction to its writer, and writes calls and the intrinsics of single stages.
#include "emit/ops/Instructions.h"
#include "emit/module/RayDialects.h"
#include "spirnir/DriverOps.h"
#include "spirv/Dialects.h"
#include "support/Failure.h"

namespace spirnir::emit {
namespace {

Op plainOpcode(Intrinsic op) {
  switch (op) {
#define SPIRNIR_PLAIN(intrinsic, opcode)                                                           \
  case Intrinsic::intrinsic: return Op::opcode;
#include "spirv/Opcodes.def"
  default: return Op::Nop;
  }
}

Value interpolate(Body &body, const IntrinsicInstr &instr, std::string_view set, Word which) {
  Args args{pointerTo(body, *instr.deref())};
  if (instr.numSrcs() > 1)
    args.push_back(body.src(instr, 1));
  return body.extended(set, which, body.typeOf(instr), args);
}

Value interpolate(Body &body, const IntrinsicInstr &instr, spv::Glsl which) {
  return interpolate(body, instr, "GLSL.std.450", body.capabilities.use(which));
}

Value writeStreamOp(Body &body, const IntrinsicInstr &instr, Op firstStream, Op anyStream) {
  // The short form is only for shaders with one stream.
  uint32_t stream = instr.attr(Attr::Stream);
  if (stream || body.capabilities.declared(Capability::GeometryStreams))
    body.effect(anyStream, {body.uint(stream)});
  else
    body.effect(firstStream, {});
  return {};
}

Value launchMeshWorkgroups(Body &body, const IntrinsicInstr &instr) {
  Value count = body.src(instr, 0);
  Args args{body.component(count, 0), body.component(count, 1), body.component(count, 2)};
  if (instr.numSrcs() > 1)
    args.push_back(pointerTo(body, *instr.deref(1)));
  body.effect(Op::EmitMeshTasksEXT, args);
  return {};
}

Value readClock(Body &body, Scope scope) {
  if (scope > Scope::Subgroup || body.capabilities.permits(Capability::ShaderClockKHR))
    return body.op(Op::ReadClockKHR, kUintPair,
                   {scopeOf(body, scope > Scope::Subgroup ? Scope::Device : Scope::Subgroup)});
  Value time =
      body.extended("SPV_AMD_gcn_shader", spv::AmdGcnShader::TimeAMD, {Kind::Uint, 64}, {});
  return body.op(Op::Bitcast, kUintPair, {time});
}

// The message's type has the layout that its variable cannot.
Value writeAbort(Body &body, const DerefInstr &message) {
  Id value = body.op(Op::Load, body.types.inMemory(message.type(), message.mode()).id,
                     {pointerTo(body, message)});
  body.effect(Op::AbortKHR, {body.types.inMemory(message.type(), Mode::Global).id, value});
  return {};
}

Op terminationOp(const Body &body) {
  return body.module.isAtLeast(6) || body.capabilities.declared(spv::kTerminateInvocation)
             ? Op::TerminateInvocation
             : Op::Kill;
}

Value writeConditionalDiscard(Body &body, const IntrinsicInstr &instr) {
  const bool terminates = instr.op() == Intrinsic::terminate_if;
  Value condition = body.get(instr.src(0));
  Id discarding = body.module.newId(), onward = body.module.newId();
  body.effect(Op::SelectionMerge, {onward, 0U});
  body.effect(Op::BranchConditional, {condition, discarding, onward});
  body.startBlock(discarding);
  body.effect(terminates ? terminationOp(body) : Op::DemoteToHelperInvocation, {});
  if (!terminates)
    body.effect(Op::Branch, {onward});
  body.startBlock(onward);
  return {};
}

Written writeStageIntrinsic(Body &body, const IntrinsicInstr &instr) {
  using enum Intrinsic;
  switch (instr.op()) {
  case load_param: return body.param(instr.attr(Attr::ParamIndex));
  case interp_deref_at_centroid: return interpolate(body, instr, spv::Glsl::InterpolateAtCentroid);
  case interp_deref_at_sample: return interpolate(body, instr, spv::Glsl::InterpolateAtSample);
  case interp_deref_at_offset: return interpolate(body, instr, spv::Glsl::InterpolateAtOffset);
  case interp_deref_at_vertex:
    return interpolate(body, instr, "SPV_AMD_shader_explicit_vertex_parameter",
                       spv::AmdShaderExplicitVertexParameter::InterpolateAtVertexAMD);
  case terminate: return writePlain(body, instr, terminationOp(body));
  case terminate_if:
  case demote_if: return writeConditionalDiscard(body, instr);
  case abort: return writeAbort(body, *instr.deref());
  case emit_vertex: return writeStreamOp(body, instr, Op::EmitVertex, Op::EmitStreamVertex);
  case end_primitive: return writeStreamOp(body, instr, Op::EndPrimitive, Op::EndStreamPrimitive);
  case launch_mesh_workgroups:
  case launch_mesh_workgroups_with_payload_deref: return launchMeshWorkgroups(body, instr);
  case shader_clock: return readClock(body, instr.attr<Scope>(Attr::MemoryScope));

  default: return std::nullopt;
  }
}

Value writeIntrinsic(Body &body, const IntrinsicInstr &instr) {
  if (const DriverOp *op = driverOpOf(body.context.shader, &instr))
    fail("SPIR-V has nothing like the driver's op ", op->name);
  if (info(instr.op()).lowered)
    fail("SPIR-V has nothing like the lowered intrinsic ", instr.op());
  Stage stage = body.context.shader.stage();
  if (!stageHas(stage, instr.op()))
    fail("SPIR-V has no ", instr.op(), " in a ", stage, " shader");
  for (auto write : {writeMemoryIntrinsic, writeStageIntrinsic, writeSynchronization,
                     writeImageIntrinsic, writeFilter, writeSubgroupIntrinsic, writeRayIntrinsic,
                     writeCooperativeMatrixIntrinsic, writeCooperativeVector, writeTensorIntrinsic})
    if (Written result = write(body, instr))
      return *result;
  if (Op op = plainOpcode(instr.op()); op != Op::Nop)
    return writePlain(body, instr, inDialect(op, body.capabilities));
  fail("SPIR-V has no instruction for ", instr.op());
}

void writeCall(Body &body, const CallInstr &call) {
  if (call.isClosure())
    return;
  Args args{body.context.functions[call.callee()->index()]};
  for (unsigned i = 0; i < call.numSrcs(); ++i) {
    ValueType type = body.typeOfParam(*call.callee(), i);
    const auto *deref = dyn_cast<DerefInstr>(call.src(i));
    if (type.isPointer() && type.mode == Mode::Shared &&
        body.capabilities.declared(Capability::VariablePointers))
      body.types.requireVariablePointers(type.mode);
    args.push_back(deref ? body.convert(pointerForAccess(body, *deref, {}), type)
                         : body.get(call.src(i), type));
  }
  body.op(Op::FunctionCall, body.module.unique(Op::TypeVoid, 0, {}), args);
}

} // namespace

Value writePlain(Body &body, const IntrinsicInstr &instr, Op op, Args args) {
  for (unsigned i = 0; i < instr.numSrcs(); ++i) {
    if (info(instr.op()).srcs[i].kind != Operand::Kind::Deref)
      args.push_back(body.src(instr, i));
    else if (instr.deref(i)->type()->is(TypeKind::AccelerationStructure))
      args.push_back(loadHandle(body, *instr.deref(i), instr.flags().has(InstrFlag::NonUniform)));
    else
      args.push_back(pointerTo(body, *instr.deref(i)));
  }
  if (instr.hasResult())
    return body.op(op, body.typeOf(instr), args);
  body.effect(op, args);
  return {};
}

void writeInstr(Body &body, const Instr &instr) {
  body.startInstr();
  switch (instr.kind()) {
  case InstrKind::Alu: return body.define(instr, writeAlu(body, *cast<AluInstr>(&instr)));
  case InstrKind::Deref: return writeDeref(body, *cast<DerefInstr>(&instr));
  case InstrKind::Tex: return body.define(instr, writeTex(body, *cast<TexInstr>(&instr)));
  case InstrKind::Call: return writeCall(body, *cast<CallInstr>(&instr));
  case InstrKind::Intrinsic:
    if (Value result = writeIntrinsic(body, *cast<IntrinsicInstr>(&instr)); result.id)
      body.define(instr, result);
    return;
  default: return;
  }
}

} // namespace spirnir::emit
