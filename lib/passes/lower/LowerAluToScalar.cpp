// lower_alu_to_scalar: afterwards every ALU op but mov and the vecN that gather results reads and
// gives single components. Dot products and the packing ops, whose operands are vectors by
// definition, become plain arithmetic.
#include "passes/lower/LowerPasses.h"
#include "passes/lower/Rewrite.h"
#include "spirnir/DriverOps.h"

#include <cmath>

namespace spirnir {
namespace {

using enum AluOp;

class Scalarizer {
public:
  Scalarizer(Builder &builder, const AluInstr *alu) : builder_(builder), alu_(alu) {}

  /// Null when there is nothing to do.
  Instr *build() {
    const AluInfo &entry = info(alu_->op());
    if (alu_->op() == mov || alu_->op() == vec2 || alu_->op() == vec3 || alu_->op() == vec4)
      return nullptr;
    if (alu_->op() == fdot2 || alu_->op() == fdot3 || alu_->op() == fdot4)
      return dot();
    if (entry.srcs[0].components > 1)
      return pack();
    if (alu_->numComponents() == 1)
      return nullptr;
    AluSrc components[4];
    for (unsigned i = 0; i < alu_->numComponents(); ++i)
      components[i] = entry.result.components == Operand::kShared ? component(i) : unpack(i);
    return builder_.vec({components, alu_->numComponents()});
  }

private:
  AluSrc src(unsigned position) const { return AluSrc::of(alu_, position); }

  Instr *component(unsigned index) {
    AluSrc srcs[4];
    for (unsigned i = 0; i < alu_->numSrcs(); ++i)
      srcs[i] = src(i)[index];
    return builder_.alu(alu_->op(), alu_->bitSize(), 1, {srcs, alu_->numSrcs()});
  }

  Instr *dot() {
    Instr *sum = builder_.fmul(src(0)[0], src(1)[0]);
    for (unsigned i = 1; i < src(0).numComponents; ++i)
      sum = builder_.fadd(sum, builder_.fmul(src(0)[i], src(1)[i]));
    return sum;
  }

  Instr *resize(Instr *value, unsigned bitSize) {
    return builder_.convert(value, ScalarKind::Uint, ScalarKind::Uint, bitSize);
  }

  /// The integer that stands for 1.0.
  Instr *normalizedOne(unsigned bits, bool isSigned) {
    return builder_.immFloat(std::ldexp(1, static_cast<int>(bits - isSigned)) - 1);
  }

  /// The bits that one component has in the packed value.
  Instr *encode(Instr *value, unsigned bits) {
    AluOp op = alu_->op();
    if (op == pack_half_2x16)
      return builder_.f2f16_rtne(value);
    bool isSigned = op == pack_snorm_2x16 || op == pack_snorm_4x8;
    if (!isSigned && op != pack_unorm_2x16 && op != pack_unorm_4x8)
      return value;
    value = builder_.fmax(value, builder_.immFloat(isSigned ? -1 : 0));
    value = builder_.fmin(value, builder_.immFloat(1));
    value = builder_.fround_even(builder_.fmul(value, normalizedOne(bits, isSigned)));
    return builder_.convert(value, ScalarKind::Float, isSigned ? ScalarKind::Int : ScalarKind::Uint,
                            bits);
  }

  Instr *decode(Instr *field) {
    AluOp op = alu_->op();
    if (op == unpack_half_2x16)
      return builder_.f2f32(field);
    bool isSigned = op == unpack_snorm_2x16 || op == unpack_snorm_4x8;
    if (!isSigned && op != unpack_unorm_2x16 && op != unpack_unorm_4x8)
      return field;
    Instr *value = builder_.alu(isSigned ? i2f32 : u2f32, {field});
    value = builder_.fdiv(value, normalizedOne(field->bitSize(), isSigned));
    return isSigned ? builder_.fmax(value, builder_.immFloat(-1)) : value;
  }

  Instr *pack() {
    unsigned bits = alu_->bitSize() / src(0).numComponents;
    auto field = [&](unsigned index) {
      return resize(encode(builder_.materialize(src(0)[index]), bits), alu_->bitSize());
    };
    Instr *packed = field(0);
    for (unsigned i = 1; i < src(0).numComponents; ++i) {
      Instr *next = field(i);
      packed = builder_.ior(packed, builder_.ishl(next, builder_.immInt(i * bits)));
    }
    return packed;
  }

  Instr *unpack(unsigned index) {
    unsigned bits = alu_->src(0)->bitSize() / alu_->numComponents();
    Instr *shifted =
        index ? builder_.ushr(src(0), builder_.immInt(index * bits)) : builder_.materialize(src(0));
    return decode(resize(shifted, bits));
  }

  Builder &builder_;
  const AluInstr *alu_;
};

bool scalarizeDriverOp(Builder &builder, IntrinsicInstr *instr) {
  const DriverOp *op = driverOpOf(builder.shader(), instr);
  if (!op || op->kind != DriverOpKind::Alu || instr->numComponents() == 1)
    return false;
  builder.setAluFlags(instr->flags());
  AluSrc components[4];
  for (unsigned i = 0; i < instr->numComponents(); ++i) {
    Instr *srcs[IntrinsicInfo::kMaxSrcs];
    for (const Use &use : instr->srcs())
      srcs[use.position()] = builder.materialize(channel(use.value(), i));
    components[i] =
        buildOp(builder, op, {srcs, instr->numSrcs()}, attrsOf(*op, *instr), instr->bitSize(), 1);
  }
  replaceInstr(instr, builder.vec({components, instr->numComponents()}));
  return true;
}

bool scalarize(Builder &builder, Instr *instr, const LoweringOptions &options) {
  if (instr->numComponents() > 1 && isa<IntrinsicInstr>(instr))
    return scalarizeDriverOp(builder, cast<IntrinsicInstr>(instr));
  const auto *alu = dyn_cast<AluInstr>(instr);
  if (!alu || (options.callbacks && options.callbacks->keepVector(*alu)))
    return false;
  // The steps of a packing op need all their precision, whatever its result may do with.
  const AluInfo &entry = info(alu->op());
  bool packs = entry.numSrcs == 1 && entry.result.components != Operand::kShared;
  builder.setAluFlags(packs ? alu->flags() & InstrFlag::NonUniform : alu->flags());
  Instr *scalarized = Scalarizer(builder, alu).build();
  if (scalarized) {
    scalarized->setFlags(scalarized->flags() | alu->flags());
    replaceInstr(instr, scalarized);
  }
  return scalarized != nullptr;
}

} // namespace

bool lowerAluToScalar(Shader &shader, const LoweringOptions &options) {
  return lowerFunctions(shader, [&](Function &function) {
    return rewriteInstrs(function, [&](Builder &builder, Instr *instr) {
      return scalarize(builder, instr, options);
    });
  });
}

} // namespace spirnir
