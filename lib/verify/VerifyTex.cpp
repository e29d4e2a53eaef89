// Which sources each texture op takes, and their shapes.
#include "support/Failure.h"
#include "verify/Verifier.h"

#include <bit>

namespace spirnir {
namespace {

using Roles = Flags<TexSrc>;
using enum TexSrc;

constexpr Roles kGatherOffsets = GatherOffset0 | GatherOffset1 | GatherOffset2 | GatherOffset3;

struct Signature {
  Roles required, optional;
};

Signature signatureOf(TexOp op) {
  constexpr Roles kSampling = Texture | Sampler | Coord, kExtras = Projector | Comparator | Offset;
  switch (op) {
  case TexOp::Tex: return {kSampling, kExtras | MinLod};
  case TexOp::Txb: return {kSampling | Bias, kExtras | MinLod};
  case TexOp::Txl: return {kSampling | Lod, kExtras};
  case TexOp::Txd: return {kSampling | Ddx | Ddy, kExtras | MinLod};
  case TexOp::Txf: return {Texture | Coord, Lod | Offset};
  case TexOp::TxfMs: return {Texture | Coord | MsIndex, Offset};
  case TexOp::Txs: return {Texture, Lod};
  case TexOp::Lod: return {kSampling, {}};
  case TexOp::Tg4: return {kSampling, Comparator | Offset | Bias | Lod | kGatherOffsets};
  case TexOp::FragmentFetch: return {Texture | Coord | MsIndex, {}};
  case TexOp::FragmentMaskFetch: return {Texture | Coord, {}};
  default: return {Texture, {}};
  }
}

bool isQuery(TexOp op) {
  return (TexOp::Txs | TexOp::Lod | TexOp::QueryLevels | TexOp::TextureSamples |
          TexOp::FragmentMaskFetch)
      .has(op);
}

const Type *typeOfHandle(const Instr *handle) {
  const auto *deref = dyn_cast<DerefInstr>(handle);
  if (!deref)
    fail("a texture or sampler must be a deref");
  return deref->type();
}

Roles checkRoles(const TexInstr &tex) {
  Signature signature = signatureOf(tex.op());
  Roles present;
  for (const Use &use : tex.srcs()) {
    if (present.has(use.role()) || !(signature.required | signature.optional).has(use.role()))
      fail(tex.op(), " cannot take this ", use.role(), " source");
    present |= use.role();
  }
  if (Roles missing = signature.required.without(present); !missing.empty())
    fail(tex.op(), " needs a ", static_cast<TexSrc>(std::countr_zero(missing.bits())), " source");
  if (present.has(kGatherOffsets) &&
      ((present & kGatherOffsets) != kGatherOffsets || present.has(Offset)))
    fail("a gather takes one offset or all four");
  return present;
}

unsigned sourceComponents(TexSrc role, TexOp op, const ImageInfo &image) {
  if (role == Coord)
    return op == TexOp::Lod ? image.spatialComponents() : image.coordComponents();
  return (kGatherOffsets | Offset | Ddx | Ddy).has(role) ? image.spatialComponents() : 1;
}

unsigned resultComponents(const TexInstr &tex, const ImageInfo &image, bool compares) {
  if (tex.op() == TexOp::Txs)
    return image.sizeComponents();
  if (isQuery(tex.op()))
    return tex.op() == TexOp::Lod ? 2 : 1;
  return (compares && tex.op() != TexOp::Tg4 ? 1 : 4) + tex.texInfo().sparse;
}

} // namespace

void checkTex(const TexInstr &tex) {
  Roles present = checkRoles(tex);
  const Type *texture = typeOfHandle(tex.find(Texture));
  bool takesAttachments = (TexOp::FragmentFetch | TexOp::FragmentMaskFetch).has(tex.op());
  if (!texture->hasImageInfo() || (texture->is(TypeKind::Image) && !takesAttachments))
    fail("the texture of ", tex.op(), " must be a texture or a sampled image");
  if (present.has(Sampler))
    if (const Type *sampler = typeOfHandle(tex.find(Sampler));
        !sampler->is(TypeKind::Sampler) && !sampler->is(TypeKind::SampledImage))
      fail("the sampler of ", tex.op(), " must be a sampler or a sampled image");

  const ImageInfo &image = texture->image();
  bool needsSamples = takesAttachments || (TexOp::TxfMs | TexOp::TextureSamples).has(tex.op());
  if (tex.op() != TexOp::Txs && image.multisampled != needsSamples)
    fail(tex.op(), needsSamples ? " needs" : " cannot use", " a multisampled image");
  bool fetches = !present.has(Sampler);
  for (const Use &use : tex.srcs()) {
    TexSrc role = use.role();
    if (role == Texture || role == Sampler)
      continue;
    bool integer = fetches || (kGatherOffsets | Offset).has(role);
    unsigned wanted = sourceComponents(role, tex.op(), image);
    if (use.value()->numComponents() != wanted || use.value()->bitSize() < (integer ? 8U : 16U))
      fail("the ", role, " of ", tex.op(), " must be ", wanted, integer ? " integers" : " floats");
  }

  const TexInfo &details = tex.texInfo();
  if (details.component > (tex.op() == TexOp::Tg4 ? 3 : 0) || (details.sparse && isQuery(tex.op())))
    fail(tex.op(), " cannot be sparse, or cannot gather component ", details.component);
  unsigned wanted = resultComponents(tex, image, present.has(Comparator));
  if (tex.numComponents() != wanted || tex.bitSize() < 16 ||
      !(ScalarKind::Float | ScalarKind::Int | ScalarKind::Uint).has(details.resultKind))
    fail(tex.op(), " gives ", wanted, " integers or floats of at least 16 bits");
}

} // namespace spirnir
