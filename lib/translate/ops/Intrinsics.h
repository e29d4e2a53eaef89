// Instructions that are one intrinsic. Its table row says how to read each operand.
#pragma once

#include "translate/Handler.h"
#include "translate/values/WideVectors.h"

namespace spirnir::translator {

/// Fails in a stage that cannot have the intrinsic.
void requireStage(Context &ctx, Intrinsic op);
void requireDerivatives(Context &ctx);

/// Gathers the sources of one intrinsic, reading each operand as the intrinsic's table row asks.
class IntrinsicBuilder {
public:
  /// The sources that share their width with the result are those of the lane.
  IntrinsicBuilder(const Lane &lane, Intrinsic op);
  IntrinsicBuilder(Context &ctx, Instruction inst, Intrinsic op)
      : IntrinsicBuilder(Lane(ctx, inst), op) {}

  IntrinsicBuilder &add(Instr *source);
  /// `count` operands from `first` on, or as many as the intrinsic still lacks.
  IntrinsicBuilder &read(uint32_t first, uint32_t count = kNone);
  /// Gives the sources that are still missing one value.
  IntrinsicBuilder &pad(Instr *filler);
  IntrinsicInstr *build(std::initializer_list<AttrValue> attrs = {});
  /// Builds it, and gives its value as the lane's type wants it.
  Instr *result(std::initializer_list<AttrValue> attrs = {});
  /// Builds it, as the instruction's result.
  void define(std::initializer_list<AttrValue> attrs = {});

private:
  Instr *source(uint32_t operand, Operand wanted);

  Lane lane_;
  Intrinsic op_;
  unsigned numSrcs_ = 0;
  Instr *srcs_[IntrinsicInfo::kMaxSrcs];
};

/// Defines the result as an intrinsic whose sources are the operands from `first` on.
void defineIntrinsic(Context &ctx, Instruction inst, Intrinsic op, uint32_t first,
                     std::initializer_list<AttrValue> attrs = {});
/// An instruction whose operands are the intrinsic's sources, in order.
void translatePlain(Context &ctx, Instruction inst, Intrinsic op);
Instr *widthLane(const Lane &lane, Intrinsic alongX, Intrinsic alongY);

inline constexpr HandlerRow kIntrinsicHandlers[] = {
#define SPIRNIR_PLAIN(intrinsic, opcode)                                                           \
  {Op::opcode, checked<translatePlain, Intrinsic::intrinsic>},
#define SPIRNIR_WRITTEN_PLAIN(intrinsic, opcode)
#define SPIRNIR_LEGACY_GROUP SPIRNIR_PLAIN
#include "spirv/Opcodes.def"
    {Op::Fwidth, checked<componentwise<widthLane, Intrinsic::ddx, Intrinsic::ddy>>},
    {Op::FwidthFine, checked<componentwise<widthLane, Intrinsic::ddx_fine, Intrinsic::ddy_fine>>},
    {Op::FwidthCoarse,
     checked<componentwise<widthLane, Intrinsic::ddx_coarse, Intrinsic::ddy_coarse>>},
};

} // namespace spirnir::translator
