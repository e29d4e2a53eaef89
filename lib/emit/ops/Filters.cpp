// The vendors' instructions on sampled images.
#include "emit/ops/Instructions.h"
#include "ir/Vendor.h"

namespace spirnir::emit {
namespace {

/// Of the sources at the position and after it.
Id sampledSource(Body &body, const IntrinsicInstr &instr, unsigned position) {
  return loadSampledImage(body, *instr.deref(position), *instr.deref(position + 1),
                          instr.access().has(Access::NonUniform));
}

/// The validator looks for such a decoration on the pointer that is loaded.
void markSource(Body &body, const IntrinsicInstr &instr, unsigned position, Decoration decoration) {
  body.module.decorateOnce(pointerTo(body, *instr.deref(position)).id, decoration);
}

Value writeBlockMatch(Body &body, const IntrinsicInstr &instr) {
  static constexpr Op kByMatch[] = {
#define SPIRNIR_BLOCK_MATCH(match, opcode) Op::opcode,
#include "spirv/Opcodes.def"
  };
  auto match = instr.attr<BlockMatch>(Attr::BlockMatch);
  Args args;
  for (unsigned position : {0, 3}) {
    markSource(body, instr, position, Decoration::BlockMatchTextureQCOM);
    if ((BlockMatch::WindowSsd | BlockMatch::WindowSad).has(match))
      markSource(body, instr, position + (instr.deref(position + 1)->type()->is(TypeKind::Sampler)),
                 Decoration::BlockMatchSamplerQCOM);
    args.append(
        {sampledSource(body, instr, position), body.get(instr.src(position + 2), Kind::Uint)});
  }
  args.push_back(body.get(instr.src(6), Kind::Uint));
  return body.op(kByMatch[static_cast<size_t>(match)], body.typeOf(instr), args);
}

Value writeFootprint(Body &body, const IntrinsicInstr &instr) {
  namespace bit = spv::ImageOperands;
  const Type *texture = instr.deref()->type();
  auto typeOf = [&](FootprintPart part) {
    return part == FootprintPart::SingleLevel
               ? kBool
               : kUint.withComponents(footprintComponents(part, texture->image()));
  };
  Words members;
  for (size_t i = 0; i < std::size(EnumNames<FootprintPart>::all); ++i)
    members.push_back(body.types.of(typeOf(static_cast<FootprintPart>(i))));

  uint32_t mask = 0;
  Args operands;
  auto add = [&](uint32_t operand, unsigned position) {
    if ((operand == bit::Bias || operand == bit::MinLod) && isa<UndefInstr>(instr.src(position)))
      return;
    mask |= operand;
    operands.push_back(body.src(instr, position));
  };
  if (instr.op() == Intrinsic::footprint_grad) {
    add(bit::Grad, 4);
    add(bit::Grad, 5);
  } else {
    add(instr.op() == Intrinsic::footprint ? bit::Bias : bit::Lod, 4);
  }
  if (instr.op() != Intrinsic::footprint_lod)
    add(bit::MinLod, instr.numSrcs() - 1);
  if (mask & bit::MinLod)
    body.capabilities.require(Capability::MinLod);

  Args args{sampledSource(body, instr, 0), body.src(instr, 2), body.src(instr, 3),
            body.constant(kBool, {instr.attr(Attr::Coarse) != 0})};
  if (mask)
    args.push_back(mask);
  args.append(operands);
  Id all =
      body.op(Op::ImageSampleFootprintNV, body.module.unique(Op::TypeStruct, 0, members), args);
  auto part = instr.attr<FootprintPart>(Attr::FootprintPart);
  Value value = body.op(Op::CompositeExtract, typeOf(part), {all, instr.attr(Attr::FootprintPart)});
  return value.type == kBool ? body.select(value, body.uint(1), body.uint(0)) : value;
}

} // namespace

Written writeFilter(Body &body, const IntrinsicInstr &instr) {
  using enum Intrinsic;
  switch (instr.op()) {
  case sample_weighted:
    markSource(body, instr, 3, Decoration::WeightTextureQCOM);
    return body.op(
        Op::ImageSampleWeightedQCOM, body.typeOf(instr),
        {sampledSource(body, instr, 0), body.src(instr, 2), sampledSource(body, instr, 3)});
  case sample_box_filter:
    return body.op(Op::ImageBoxFilterQCOM, body.typeOf(instr),
                   {sampledSource(body, instr, 0), body.src(instr, 2), body.src(instr, 3)});
  case block_match: return writeBlockMatch(body, instr);
  case footprint:
  case footprint_lod:
  case footprint_grad: return writeFootprint(body, instr);
  default: return std::nullopt;
  }
}

} // namespace spirnir::emit
