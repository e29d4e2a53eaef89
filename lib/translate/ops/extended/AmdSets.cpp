// AMD's extended instruction sets.
#include "translate/ops/Intrinsics.h"
#include "translate/ops/Invocations.h"
#include "translate/ops/extended/ExtendedInstructions.h"

namespace spirnir::translator {
namespace {

/// A constant vector of fields, joined into one word with the first lowest.
uint32_t swizzleMask(Context &ctx, Instruction inst, unsigned numFields, unsigned fieldBits) {
  const auto *fields = dyn_cast<LoadConstInstr>(
      ctx.values.number(inst, kFirstArgument + 1, Number::Integer, numFields));
  if (!fields)
    fail(ctx.describe(inst[kFirstArgument + 1]), " must be a constant");
  uint32_t mask = 0;
  for (unsigned i = 0; i < numFields; ++i) {
    if (fields->value(i) >> fieldBits)
      fail("each component of a swizzle must be below ", 1U << fieldBits);
    mask |= static_cast<uint32_t>(fields->value(i)) << i * fieldBits;
  }
  return mask;
}

/// The face of a cube map that a direction points at. Of equal axes, z wins and then y.
class CubeFace {
public:
  CubeFace(Context &ctx, Instruction inst)
      : prologue_(ctx.prologue), b_(ctx.builder),
        direction_(ctx.values.shaped(inst, kFirstArgument, {Number::Float, 32, 3})) {
    resultShape(ctx, inst, Number::Float);
    AluSrc size = b_.fabs(direction_);
    isZ_ = b_.fge(size[2], b_.fmax(size[0], size[1]));
    isY_ = b_.fge(size[1], size[0]);
    major_ = byAxis(direction_[0], direction_[1], direction_[2]);
  }

  /// +x, −x, +y, −y, +z and −z count from 0.
  Instr *index() {
    Instr *zero = number(0), *two = number(2), *four = number(4);
    Instr *positive = byAxis(zero, two, four);
    Instr *negative = b_.fadd(positive, number(1));
    return b_.bcsel(b_.flt(major_, zero), negative, positive);
  }

  /// From 0 to 1 across the face, by Vulkan's table for cube map face selection.
  Instr *coordinates() {
    AluSrc negated = b_.fneg(direction_);
    Instr *negative = b_.flt(major_, number(0));
    auto signedBy = [&](AluSrc whenPositive, AluSrc whenNegative) {
      return b_.bcsel(negative, whenNegative, whenPositive);
    };
    Instr *sOfX = signedBy(negated[2], direction_[2]), *sOfZ = signedBy(direction_[0], negated[0]);
    Instr *tOfY = signedBy(direction_[2], negated[2]);
    Instr *s = byAxis(sOfX, direction_[0], sOfZ), *t = byAxis(negated[1], tOfY, negated[1]);
    Instr *onFace = b_.vec2(s, t), *half = number(0.5);
    return b_.ffma_weak(b_.fdiv(onFace, b_.fabs(major_)), half, half);
  }

private:
  Instr *number(double value) { return prologue_.immFloat(value, 32); }
  Instr *byAxis(AluSrc x, AluSrc y, AluSrc z) { return b_.bcsel(isZ_, z, b_.bcsel(isY_, y, x)); }

  Prologue &prologue_;
  Builder &b_;
  AluSrc direction_;
  Instr *isZ_, *isY_, *major_;
};

Instr *trinaryLane(const Lane &lane) {
  Instruction inst = lane.inst;
  using enum AluOp;
  // The set lists minimum, maximum and median, each for floats, unsigned and signed integers.
  constexpr std::pair<AluOp, AluOp> kOps[] = {{fmin, fmax}, {umin, umax}, {imin, imax}};
  uint32_t number = inst[3] - 1;
  if (number >= 9)
    failUnsupported("the SPV_AMD_shader_trinary_minmax instruction ",
                    inst.as<spv::AmdShaderTrinaryMinmax>(3));
  auto [min, max] = kOps[number % 3];
  Shape shape = lane.shape(min == fmin ? Number::Float : Number::Integer);
  auto argument = [&](uint32_t i) { return lane.shaped(kFirstArgument + i, shape); };
  Instr *x = argument(0), *y = argument(1), *z = argument(2);

  Builder &b = lane.ctx.builder;
  if (number < 6) {
    AluOp op = number < 3 ? min : max;
    return b.alu(op, {b.alu(op, {x, y}), z});
  }
  return b.alu(max, {b.alu(min, {x, y}), b.alu(min, {b.alu(max, {x, y}), z})});
}

} // namespace

void translateAmdTrinary(Context &ctx, Instruction inst) { componentwise<trinaryLane>(ctx, inst); }

void translateAmdBallot(Context &ctx, Instruction inst) {
  auto arguments = [&](Intrinsic op) {
    return IntrinsicBuilder(ctx, inst, op).read(kFirstArgument);
  };
  switch (auto op = inst.as<spv::AmdShaderBallot>(3)) {
  case spv::AmdShaderBallot::SwizzleInvocationsAMD:
    return arguments(Intrinsic::quad_swizzle_amd).define({swizzleMask(ctx, inst, 4, 2)});
  case spv::AmdShaderBallot::SwizzleInvocationsMaskedAMD:
    return arguments(Intrinsic::masked_swizzle_amd).define({swizzleMask(ctx, inst, 3, 5)});
  case spv::AmdShaderBallot::WriteInvocationAMD:
    return arguments(Intrinsic::write_invocation_amd).define();
  case spv::AmdShaderBallot::MbcntAMD: return arguments(Intrinsic::mbcnt_amd).define();
  default: failUnsupported("the SPV_AMD_shader_ballot instruction ", op);
  }
}

void translateAmdGcn(Context &ctx, Instruction inst) {
  switch (auto op = inst.as<spv::AmdGcnShader>(3)) {
  case spv::AmdGcnShader::CubeFaceIndexAMD:
    return ctx.values.define(inst, CubeFace(ctx, inst).index());
  case spv::AmdGcnShader::CubeFaceCoordAMD:
    return ctx.values.define(inst, CubeFace(ctx, inst).coordinates());
  case spv::AmdGcnShader::TimeAMD: return defineClock(ctx, inst, Scope::Subgroup);
  default: failUnsupported("the SPV_AMD_gcn_shader instruction ", op);
  }
}

} // namespace spirnir::translator
