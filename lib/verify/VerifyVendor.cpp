// The rules about the derefs and attributes of the intrinsics that only one vendor has.
#include "ir/Modes.h"
#include "ir/Vendor.h"
#include "support/Failure.h"
#include "verify/Verifier.h"

namespace spirnir {
namespace {

void need(const IntrinsicInstr &instr, bool condition, const char *what) {
  if (!condition)
    fail(instr.op(), " needs ", what);
}

/// The sources at the position and after it.
const ImageInfo &checkSampled(const IntrinsicInstr &instr, unsigned position) {
  const Type *texture = instr.deref(position)->type(), *sampler = instr.deref(position + 1)->type();
  need(instr,
       (texture->is(TypeKind::Texture) || texture->is(TypeKind::SampledImage)) &&
           (sampler->is(TypeKind::Sampler) || sampler->is(TypeKind::SampledImage)) &&
           !texture->image().multisampled,
       "a texture of one sample, and a sampler");
  return texture->image();
}

void checkFootprint(const IntrinsicInstr &instr) {
  const ImageInfo &image = checkSampled(instr, 0);
  need(instr, (ImageDim::Dim2D | ImageDim::Dim3D).has(image.dim) && !image.arrayed,
       "a 2D or 3D texture that is no array");
  for (unsigned i = 0; i < instr.numSrcs(); ++i)
    if (info(instr.op()).srcs[i].components == Operand::kFree)
      need(instr, instr.src(i)->numComponents() == image.spatialComponents(),
           "a coordinate and gradients that fit its texture");
  need(instr,
       instr.numComponents() ==
           footprintComponents(instr.attr<FootprintPart>(Attr::FootprintPart), image),
       "a result that fits its part");
}

void checkVectors(const IntrinsicInstr &instr, std::initializer_list<unsigned> positions) {
  for (unsigned position : positions) {
    const Type *type = instr.deref(position)->type();
    need(instr,
         type->is(TypeKind::Array) && type->length() && type->element()->is(TypeKind::Scalar) &&
             type->element()->bitSize() >= 8,
         "cooperative vectors, which are arrays of numbers");
  }
}

void checkVectorProduct(const IntrinsicInstr &instr) {
  checkVectors(instr, {0, 1});
  const Type *input = instr.deref(1)->type();
  uint64_t columns = instr.attr(Attr::Columns);
  need(instr,
       isPacked(instr.attr<ComponentType>(Attr::InputType))
           ? input->length() >= (columns + 3) / 4 && input->element()->bitSize() == 32
           : input->length() == columns,
       "an input with a number for each column");
}

} // namespace

void checkVendorIntrinsic(const IntrinsicInstr &instr) {
  using enum Intrinsic;
  switch (instr.op()) {
  case sample_weighted:
  case block_match: checkSampled(instr, 3); [[fallthrough]];
  case sample_box_filter:
    return need(instr, checkSampled(instr, 0).dim == ImageDim::Dim2D, "a 2D texture");
  case cmat_load:
  case cmat_store:
    return need(instr,
                instr.attr<MatrixLayout>(Attr::MatrixLayout) <= MatrixLayout::ColumnMajor ||
                    instr.deref(instr.op() == cmat_store)->type()->cooperativeMatrix().use !=
                        MatrixUse::Any,
                "rows or columns, for a matrix of any use");
  case footprint:
  case footprint_lod:
  case footprint_grad: return checkFootprint(instr);
  case cvec_load: return checkVectors(instr, {0});
  case cvec_matmul:
  case cvec_matmul_add: return checkVectorProduct(instr);
  case cvec_accumulate_outer: checkVectors(instr, {3}); [[fallthrough]];
  case cvec_store:
  case cvec_accumulate:
    checkVectors(instr, {instr.numSrcs() - 1});
    return need(instr, !isReadOnly(instr.deref()->mode()), "writable memory");
  default: return;
  }
}

} // namespace spirnir
