// Texture and image instructions, put as questions to the job's Images.
#include "interpret/ops/Ops.h"

#include "llvm/Support/MathExtras.h"

namespace spirnir::interpret {
namespace {

Images &imagesFor(const Wave &wave, std::string_view op) {
  if (!wave.machine().job.images)
    fail("the interpreter cannot run ", op, ": it has no images");
  return *wave.machine().job.images;
}

Descriptor descriptorOf(const Wave &wave, const Instr *handle, unsigned lane) {
  const auto [region, element] =
      wave.machine().memory.locate(wave.target(cast<DerefInstr>(handle), lane));
  if (!region.variable || region.variable->binding() == kNone)
    fail("the interpreter reaches images and samplers only through bindings");
  return {region.variable->descriptorSet(), region.variable->binding(),
          static_cast<uint32_t>(std::min<uint64_t>(element, kNone))};
}

/// To the sizes that Images works with.
Components widen(Components value, unsigned bitSize, ScalarKind kind) {
  for (uint64_t &bits : value)
    if (kind == ScalarKind::Int)
      bits = llvm::SignExtend64(bits, bitSize);
    else if (kind == ScalarKind::Float && bitSize != 32)
      bits = encodeFloat(decodeFloat(bits, bitSize), 32);
  return value;
}

/// To the instruction's size. A sparse one ends in the code that says that all was resident.
Components narrow(const Components &texel, const Instr &instr, ScalarKind kind, bool isSparse) {
  const unsigned bitSize = instr.bitSize();
  Components value{};
  for (unsigned i = 0; i < instr.numComponents() - isSparse; ++i)
    value[i] = kind == ScalarKind::Float && bitSize != 32
                   ? encodeFloat(decodeFloat(texel[i], 32), bitSize)
                   : texel[i] & llvm::maxUIntN(bitSize);
  return value;
}

Components inFloats(AluOp op, const Components &a, const Components &b) {
  return evaluate(op, 32, 4, {{a, b}});
}

/// A float source, with the projector divided out where it applies.
Components readReal(const Wave &wave, const TexInstr &tex, TexSrc role, unsigned lane) {
  auto read = [&](const Instr *value) {
    return widen(wave.read(value, lane), value->bitSize(), ScalarKind::Float);
  };
  const Instr *projector = tex.find(TexSrc::Projector);
  if (!projector || !(TexSrc::Coord | TexSrc::Comparator).has(role))
    return read(tex.find(role));
  Components divisor;
  divisor.fill(read(projector)[0]);
  return inFloats(AluOp::fdiv, read(tex.find(role)), divisor);
}

TexRequest requestFor(const Wave &wave, const TexInstr &tex, unsigned lane) {
  const Instr *sampler = tex.find(TexSrc::Sampler);
  TexRequest request{.info = tex.texInfo(),
                     .image = tex.texture()->type()->image(),
                     .texture = descriptorOf(wave, tex.texture(), lane),
                     .sampler = descriptorOf(wave, sampler ? sampler : tex.texture(), lane)};
  auto give = [&](TexSrc role, const Components &value) {
    request.given |= role;
    request.srcs[static_cast<size_t>(role)] = value;
  };
  using enum TexSrc;
  for (const Use &use : tex.srcs()) {
    const TexSrc role = use.role();
    if ((Texture | Sampler | Projector).has(role))
      continue;
    if (!sampler ||
        (Offset | GatherOffset0 | GatherOffset1 | GatherOffset2 | GatherOffset3).has(role))
      give(role, widen(wave.read(use.value(), lane), use.value()->bitSize(), ScalarKind::Int));
    else
      give(role, readReal(wave, tex, role, lane));
  }
  if (!tex.usesDerivatives())
    return request;
  // As ddx_fine and ddy_fine.
  for (auto [role, distance] : {std::pair(Ddx, 1U), std::pair(Ddy, 2U)})
    give(role, wave.active() & laneBit(lane ^ distance)
                   ? inFloats(AluOp::fsub, readReal(wave, tex, Coord, lane | distance),
                              readReal(wave, tex, Coord, lane & ~distance))
                   : Components{});
  return request;
}

/// Of an image intrinsic, whose sources start with the image, the coordinate and the sample.
TexelAddress texelFor(Wave &wave, const IntrinsicInstr &instr, unsigned lane) {
  TexelAddress texel{.descriptor = descriptorOf(wave, instr.deref(), lane),
                     .image = instr.deref()->type()->image(),
                     .sample = static_cast<uint32_t>(wave.scalar(instr.src(2), lane))};
  if (!instr.hasAttr(Attr::MemorySemantics))
    texel.level = wave.scalar(instr.src(instr.numSrcs() - 1), lane);
  const Components coordinate = wave.read(instr.src(1), lane);
  for (uint32_t i = 0; i < std::min(texel.image.texelComponents(), 3U); ++i) {
    uint64_t bits = coordinate[i];
    if (texel.image.dim == ImageDim::Subpass && i < 2)
      bits += wave.pixelOf(lane)[i];
    texel.coordinate[i] = static_cast<int32_t>(bits);
  }
  return texel;
}

} // namespace

void runTex(Wave &wave, const TexInstr &tex) {
  Images &images = imagesFor(wave, name(tex.op()));
  wave.define(tex, [&](unsigned lane) {
    return narrow(images.sample(requestFor(wave, tex, lane)), tex, tex.texInfo().resultKind,
                  tex.texInfo().sparse);
  });
}

bool runImage(Wave &wave, const IntrinsicInstr &instr) {
  using enum Intrinsic;
  auto images = [&]() -> Images & { return imagesFor(wave, name(instr.op())); };
  auto kind = [&] {
    return instr.hasAttr(Attr::TexelKind) ? instr.attr<ScalarKind>(Attr::TexelKind)
                                          : instr.deref()->type()->element()->scalarKind();
  };
  auto load = [&](unsigned lane) {
    return narrow(images().load(texelFor(wave, instr, lane)), instr, kind(),
                  instr.op() == image_deref_sparse_load);
  };
  auto store = [&](unsigned lane, const Components &value, unsigned bitSize) {
    if (!(wave.helpers() & laneBit(lane)))
      images().store(texelFor(wave, instr, lane), widen(value, bitSize, kind()));
  };
  switch (instr.op()) {
  case image_deref_load:
  case image_deref_sparse_load:
  case image_deref_atomic_load: wave.define(instr, load); break;
  case image_deref_store:
  case image_deref_atomic_store:
    wave.forEachLane([&](unsigned lane) {
      store(lane, wave.read(instr.src(3), lane), instr.src(3)->bitSize());
    });
    break;
  case image_deref_atomic:
  case image_deref_atomic_swap:
    wave.define(instr, [&](unsigned lane) {
      const Components old = load(lane);
      if (const std::optional<Components> value = atomicUpdate(wave, instr, lane, old))
        store(lane, *value, instr.bitSize());
      return old;
    });
    break;
  case image_deref_size:
    wave.definePure(instr, [&](unsigned lane) {
      const Components size =
          images().size(descriptorOf(wave, instr.deref(), lane), instr.deref()->type()->image());
      return narrow(size, instr, ScalarKind::Uint, false);
    });
    break;
  case is_sparse_texels_resident:
    wave.definePure(
        instr, [&](unsigned lane) { return Components{wave.scalar(instr.src(0), lane) == 0}; });
    break;
  default: return false;
  }
  return true;
}

} // namespace spirnir::interpret
