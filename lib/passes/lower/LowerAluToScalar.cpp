// lower_alu_to_scalar: afterwards every ALU op but mov and the vecN that gather results reads and
// gives single components. Dot products and the packing ops, whose operands are vectors by
// definition, become plain arithmetic.
#include "passes/lower/LowerPasses.h"
#include "passes/lower/Rewrite.h"
#include "spirnir/DriverOps.h"

#include <array>
#include <cmath>

namespace spirnir {
namespace {

using enum AluOp;

using Lanes = std::array<AluSrc, Swizzle::kLanes>;

/// Takes one op apart.
class Scalarizer {
public:
  Scalarizer(Builder &builder, const AluInstr *alu, const InstrTable<Lanes> &split)
      : builder_(builder), alu_(alu) {
    for (const Use &use : alu->srcs())
      splitSrcs_[use.position()] = split.find(use.value());
  }

  AluSrc component(unsigned index) {
    const AluInfo &entry = info(alu_->op());
    if (alu_->op() == mov)
      return src(0, index);
    if (entry.srcs[0].components > 1)
      return entry.numSrcs > 1 ? dot() : AluSrc(pack());
    if (entry.result.components != Operand::kShared)
      return unpack(index);
    AluSrc srcs[4];
    for (unsigned i = 0; i < alu_->numSrcs(); ++i)
      srcs[i] = src(i, index);
    return scalar(alu_->op(), {srcs, alu_->numSrcs()});
  }

private:
  AluSrc src(unsigned position, unsigned index) const {
    unsigned lane = alu_->use(position).swizzle()[index];
    return splitSrcs_[position] ? (*splitSrcs_[position])[lane]
                                : channel(alu_->src(position), lane);
  }

  AluSrc scalar(AluOp op, std::span<const AluSrc> srcs) {
    return channel(builder_.alu(op, alu_->bitSize(), 1, srcs), 0);
  }

  AluSrc dot() {
    AluSrc sum;
    for (unsigned i = 0; i < alu_->srcComponents(0); ++i) {
      AluSrc product = scalar(fmul, {{src(0, i), src(1, i)}});
      sum = i == 0 ? product : scalar(fadd, {{sum, product}});
    }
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
    unsigned bits = alu_->bitSize() / alu_->srcComponents(0);
    auto field = [&](unsigned index) {
      return resize(encode(builder_.materialize(src(0, index)), bits), alu_->bitSize());
    };
    Instr *packed = field(0);
    for (unsigned i = 1; i < alu_->srcComponents(0); ++i) {
      Instr *next = field(i);
      packed = builder_.ior(packed, builder_.ishl(next, builder_.immInt(i * bits)));
    }
    return packed;
  }

  Instr *unpack(unsigned index) {
    unsigned bits = alu_->src(0)->bitSize() / alu_->numComponents();
    Instr *shifted = index ? builder_.ushr(src(0, 0), builder_.immInt(index * bits))
                           : builder_.materialize(src(0, 0));
    return decode(resize(shifted, bits));
  }

  Builder &builder_;
  const AluInstr *alu_;
  const Lanes *splitSrcs_[4] = {};
};

bool scalarizeDriverOp(Builder &builder, IntrinsicInstr *instr) {
  const DriverOp *op = driverOpOf(builder.shader(), instr);
  if (!op || op->kind != DriverOpKind::Alu || instr->numComponents() == 1)
    return false;
  builder.setCursorBefore(instr);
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

/// An op that was taken apart stays until the end, for the vector ops that read it to find its
/// components by. So a vec is made only for what needs the whole.
class FunctionScalarizer {
public:
  FunctionScalarizer(Function &function, const LoweringOptions &options)
      : builder_(function), callbacks_(options.callbacks),
        scratch_(function.shader().limits().memoryBytes) {}

  bool run() {
    const bool hasDriverOps = !builder_.shader().driverOps().empty();
    bool progress = false;
    for (const Block *block : builder_.function().blocks())
      for (Instr *instr : block->instrs())
        if (auto *alu = dyn_cast<AluInstr>(instr))
          progress |= mustSplit(*alu) && split(*alu);
        else if (hasDriverOps && has(instr, IntrinsicTrait::Declared))
          progress |= scalarizeDriverOp(builder_, cast<IntrinsicInstr>(instr));
    if (split_)
      split_->eraseUnused();
    return progress;
  }

private:
  bool mustSplit(const AluInstr &alu) const {
    if (callbacks_ && callbacks_->keepVector(alu))
      return false;
    if (has(alu.op(), AluTrait::Copy))
      return alu.op() == mov && split_ && split_->find(alu.src(0));
    return alu.numComponents() > 1 || alu.srcComponents(0) > 1;
  }

  bool split(AluInstr &alu) {
    if (!split_)
      split_.emplace(builder_.function(), scratch_);
    // The steps of a packing op need all their precision, whatever its result may do with.
    const AluInfo &entry = info(alu.op());
    bool packs = entry.numSrcs == 1 && entry.result.components != Operand::kShared;
    builder_.setCursorBefore(&alu);
    builder_.setAluFlags(packs ? alu.flags() & InstrFlag::NonUniform : alu.flags());
    Scalarizer scalarizer(builder_, &alu, *split_);
    Lanes lanes;
    for (unsigned i = 0; i < alu.numComponents(); ++i)
      lanes[i] = scalarizer.component(i);
    builder_.setAluFlags(alu.flags());
    if (alu.numComponents() == 1)
      lanes[0].value->setFlags(lanes[0].value->flags() | alu.flags());
    handOver(alu, split_->add(&alu, lanes));
    return true;
  }

  void handOver(const AluInstr &alu, const Lanes &lanes) {
    Instr *whole = nullptr;
    for (Use *use : alu.uses()) {
      const auto *user = dyn_cast<AluInstr>(use->user());
      if (user && user->srcComponents(use->position()) == 1) {
        AluSrc lane = lanes[use->swizzle()[0]];
        use->set(lane.value);
        use->setSwizzle(lane.swizzle);
      } else if (!user || callbacks_) {
        whole = whole ? whole : builder_.vec({lanes.data(), alu.numComponents()});
        use->set(whole);
      }
    }
  }

  Builder builder_;
  LoweringCallbacks *callbacks_;
  Scratch<> scratch_;
  std::optional<InstrTable<Lanes>> split_;
};

} // namespace

bool lowerAluToScalar(Shader &shader, const LoweringOptions &options) {
  return lowerFunctions(
      shader, [&](Function &function) { return FunctionScalarizer(function, options).run(); });
}

} // namespace spirnir
