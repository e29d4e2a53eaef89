// lower_tex: takes a texture instruction apart, removes from it one thing after another that the
// target lacks, and builds what is left. The formulas are those of Vulkan's "Image Operations".
// Whatever this touches is computed in 32 bits.
#include "analysis/Components.h"
#include "passes/lower/Rewrite.h"
#include "passes/lower/target/TargetPasses.h"

#include <llvm/ADT/SmallVector.h>

#include <array>

namespace spirnir {
namespace {

using enum TexSrc;

constexpr TexSrc kFourOffsets[] = {GatherOffset0, GatherOffset1, GatherOffset2, GatherOffset3};
constexpr unsigned kCubeFaces = 6;

/// A texture instruction that is not built yet.
struct TexParts {
  TexInfo info;
  unsigned bitSize = 32, numComponents = 1;
  std::array<Instr *, std::size(EnumNames<TexSrc>::all)> srcs{};

  Instr *&operator[](TexSrc role) { return srcs[static_cast<size_t>(role)]; }
  Instr *take(TexSrc role) { return std::exchange((*this)[role], nullptr); }
  DerefInstr *texture() { return cast<DerefInstr>((*this)[Texture]); }
  ImageInfo image() { return texture()->type()->image(); }
  bool isImplicit() const { return info.op == TexOp::Tex || info.op == TexOp::Txb; }
};

/// The face of a cube that a direction points at.
class CubeFace {
public:
  CubeFace(Builder &builder, AluSrc direction) : builder_(builder) {
    AluSrc size = builder.fabs(AluSrc(direction.value, direction.swizzle, 3));
    isZ_ = builder.fge(size[2], builder.fmax(size[0], size[1]));
    isY_ = builder.fge(size[1], size[0]);
    Instr *major = choose(direction[0], direction[1], direction[2]);
    isNegative_ = builder.flt(major, builder.immFloat(0));
    AluSrc turned = turn(direction);
    halfReciprocal_ = builder.fdiv(builder.immFloat(0.5), turned[2]);
    centred_ = builder.fmul(AluSrc(turned.value, {}, 2), halfReciprocal_);
  }

  /// From 0 to 1 across the face.
  Instr *coordinate() { return builder_.fadd(centred_, builder_.immFloat(0.5)); }
  /// A float, in the order +X, -X, +Y, -Y, +Z, -Z.
  Instr *index() {
    Instr *x = builder_.immFloat(0), *y = builder_.immFloat(2), *z = builder_.immFloat(4);
    Instr *first = choose(x, y, z);
    return builder_.fadd(first, builder_.b2f32(isNegative_));
  }
  /// Of the coordinate, from that of the direction, by the quotient rule.
  Instr *gradient(Instr *ofDirection) {
    AluSrc turned = turn(ofDirection);
    Instr *shrink = builder_.fmul(centred_, builder_.fadd(turned[2], turned[2]));
    return builder_.fmul(builder_.fsub(AluSrc(turned.value, {}, 2), shrink), halfReciprocal_);
  }

private:
  Instr *choose(AluSrc x, AluSrc y, AluSrc z) {
    return builder_.bcsel(isZ_, z, builder_.bcsel(isY_, y, x));
  }
  /// Along the face's s and t, and outward.
  Instr *turn(AluSrc v) {
    AluSrc minus = builder_.fneg(AluSrc(v.value, v.swizzle, 3));
    AluSrc out = builder_.bcsel(isNegative_, minus, AluSrc(v.value, v.swizzle, 3));
    Instr *s = choose(builder_.fneg(out[2]), v[0], out[0]);
    Instr *t = choose(minus[1], out[2], minus[1]);
    return builder_.vec3(s, t, choose(out[0], out[1], out[2]));
  }

  Builder &builder_;
  Instr *isY_, *isZ_, *isNegative_, *halfReciprocal_, *centred_;
};

class TexLowering {
public:
  TexLowering(Builder &builder, const TargetOptions &options, TexInstr &tex)
      : builder_(builder), options_(options), tex_(tex) {}

  bool run() {
    TexParts parts{tex_.texInfo(), tex_.bitSize(), tex_.numComponents()};
    for (const Use &use : tex_.srcs())
      parts[use.role()] = use.value();
    if (options_.splitGatherOffsets && parts[GatherOffset0])
      return splitGather(parts);
    if (!(options_.divideProjector && parts[Projector]) && !lowersOffset(parts) &&
        !lowersCube(parts) && !lowersGradients(parts) && !lowersSize(parts))
      return false;
    replaceInstr(&tex_, lower(parts));
    return true;
  }

private:
  bool lowersOffset(TexParts &parts) const {
    return parts[Offset] && parts.image().dim != ImageDim::Cube &&
           (parts[Sampler] ? options_.addSampleOffsets : options_.addFetchOffsets);
  }
  bool lowersCube(TexParts &parts) const {
    return options_.cubesAsArrays && parts.image().dim == ImageDim::Cube && !parts[Offset] &&
           !parts[GatherOffset0];
  }
  bool lowersGradients(TexParts &parts) const {
    return options_.levelFromGradients && parts.info.op == TexOp::Txd;
  }
  bool lowersSize(TexParts &parts) const {
    return options_.sizesFromBaseLevel && parts.info.op == TexOp::Txs && parts[Lod] &&
           constantOf(parts[Lod]) != 0U;
  }

  Instr *real(Instr *value) {
    return builder_.convert(value, ScalarKind::Float, ScalarKind::Float, 32);
  }
  Instr *integer(Instr *value) {
    return builder_.convert(value, ScalarKind::Int, ScalarKind::Int, 32);
  }
  static AluSrc spatial(TexParts &parts, Instr *vector) {
    return {vector, {}, parts.image().spatialComponents()};
  }
  /// The vector with its first components replaced.
  Instr *withFront(AluSrc front, AluSrc vector) {
    AluSrc components[4];
    for (unsigned i = 0; i < vector.numComponents; ++i)
      components[i] = i < front.numComponents ? front[i] : vector[i];
    return builder_.vec({components, vector.numComponents});
  }

  Instr *lower(TexParts parts) {
    if (parts.info.op == TexOp::Txs)
      return lowerSize(parts);
    if (parts[Projector] && (options_.divideProjector || lowersOffset(parts) || lowersCube(parts)))
      project(parts);
    if (lowersOffset(parts))
      addOffset(parts);
    if (lowersCube(parts))
      unfoldCube(parts);
    if (lowersGradients(parts)) {
      parts[Lod] = levelFromGradients(parts);
      parts[Ddx] = parts[Ddy] = parts[MinLod] = nullptr;
      parts.info.op = TexOp::Txl;
    }
    return build(parts);
  }

  Instr *build(const TexParts &parts) {
    llvm::SmallVector<TexSource, 8> srcs;
    for (size_t i = 0; i < parts.srcs.size(); ++i)
      if (parts.srcs[i])
        srcs.push_back({static_cast<TexSrc>(i), parts.srcs[i]});
    Instr *tex = builder_.tex(parts.info, srcs, parts.bitSize, parts.numComponents);
    tex->setFlags(parts.info.op == TexOp::Txs ? tex_.flags() & InstrFlag::NonUniform
                                              : tex_.flags());
    return tex;
  }

  /// Of the same texture. A null level is the base.
  Instr *query(TexParts &parts, TexOp op, Instr *level = nullptr) {
    TexParts query{{.op = op, .resultKind = ScalarKind::Int}};
    query[Texture] = parts[Texture];
    ImageInfo image = parts.image();
    if (op == TexOp::Txs) {
      query.numComponents = image.sizeComponents();
      if (image.dim != ImageDim::Rect && image.dim != ImageDim::Buffer && !image.multisampled)
        query[Lod] = level ? level : builder_.immInt(0);
    }
    return lower(query);
  }

  Instr *lowerSize(TexParts &parts) {
    Instr *level = lowersSize(parts) ? std::exchange(parts[Lod], builder_.immInt(0)) : nullptr;
    ImageInfo image = parts.image();
    bool unfolds = lowersCube(parts);
    if (unfolds) {
      viewAsArray(parts);
      parts.numComponents = 3;
    }
    AluSrc size = build(parts);
    if (unfolds) {
      Instr *cubes = builder_.udiv(size[2], builder_.immInt(kCubeFaces, parts.bitSize));
      size = AluSrc(builder_.vec3(size[0], size[1], cubes), {}, image.sizeComponents());
    }
    if (!level)
      return builder_.materialize(size);
    // A null descriptor has the size 0 at every level.
    AluSrc base(size.value, {}, image.sizeComponents() - image.arrayed);
    Instr *halved = builder_.ushr(base, integer(level));
    return withFront(builder_.umin(base, builder_.umax(halved, builder_.immInt(1, parts.bitSize))),
                     size);
  }

  void project(TexParts &parts) {
    Instr *divisor = real(parts.take(Projector)), *coordinate = real(parts[Coord]);
    parts[Coord] = withFront(builder_.fdiv(spatial(parts, coordinate), divisor), coordinate);
    if (parts[Comparator])
      parts[Comparator] = builder_.fdiv(real(parts[Comparator]), divisor);
  }

  /// Takes the derivatives of the coordinate as it is now, before a step makes it jump.
  void makeGradientsExplicit(TexParts &parts) {
    if (!parts.isImplicit())
      return;
    Instr *position = builder_.materialize(spatial(parts, real(parts[Coord])));
    Instr *scale = parts[Bias] ? builder_.fexp2(real(parts.take(Bias))) : nullptr;
    for (auto [role, op] : {std::pair(Ddx, Intrinsic::ddx_fine), {Ddy, Intrinsic::ddy_fine}}) {
      Instr *gradient = builder_.intrinsic(op, {position});
      parts[role] = scale ? builder_.fmul(gradient, scale) : gradient;
    }
    parts.info.op = TexOp::Txd;
  }

  /// The texels in one unit of the coordinate.
  AluSrc extent(TexParts &parts, Instr *level = nullptr) {
    ImageInfo image = parts.image();
    if (image.dim == ImageDim::Rect)
      return builder_.immFloat(1);
    return builder_.i2f32(
        AluSrc(query(parts, TexOp::Txs, level), {}, image.sizeComponents() - image.arrayed));
  }

  Instr *levelFromGradients(TexParts &parts) {
    AluSrc texels = extent(parts);
    std::optional<CubeFace> face;
    if (parts.image().dim == ImageDim::Cube)
      face.emplace(builder_, real(parts[Coord]));
    auto squaredLength = [&](TexSrc role) {
      Instr *gradient = face ? face->gradient(real(parts[role])) : real(parts[role]);
      Instr *step = builder_.fmul(gradient, texels);
      return builder_.fdot(step, step);
    };
    Instr *alongX = squaredLength(Ddx);
    Instr *longest = builder_.fmax(alongX, squaredLength(Ddy));
    // The logarithm of 0 is not defined, and no sampler tells levels this low apart.
    Instr *logarithm = builder_.flog2(builder_.fmax(longest, builder_.immFloat(0x1p-100)));
    Instr *level = builder_.fmul(logarithm, builder_.immFloat(0.5));
    return parts[MinLod] ? builder_.fmax(level, real(parts[MinLod])) : level;
  }

  /// Rounded, and from 0 to `count` - 1.
  Instr *nearestIndex(AluSrc value, Instr *count) {
    Instr *last = builder_.fsub(builder_.i2f32(count), builder_.immFloat(1));
    Instr *capped = builder_.fmin(builder_.fround_even(value), last);
    return builder_.fmax(capped, builder_.immFloat(0));
  }

  // An offset counts texels of the level that is read, which is taken to be the nearest.
  void addOffset(TexParts &parts) {
    Instr *offset = integer(parts.take(Offset));
    if (!parts[Sampler]) {
      Instr *texel = integer(parts[Coord]);
      parts[Coord] = withFront(builder_.iadd(spatial(parts, texel), offset), texel);
      return;
    }
    Instr *level = nullptr;
    if (parts.image().dim != ImageDim::Rect) {
      makeGradientsExplicit(parts);
      level = parts[Ddx] ? levelFromGradients(parts) : parts[Lod] ? real(parts[Lod]) : nullptr;
    }
    if (level)
      level = builder_.f2i32(nearestIndex(level, query(parts, TexOp::QueryLevels)));
    AluSrc texels = extent(parts, level);
    Instr *shift = builder_.fdiv(builder_.i2f32(offset), texels), *coordinate = real(parts[Coord]);
    parts[Coord] = withFront(builder_.fadd(spatial(parts, coordinate), shift), coordinate);
  }

  void viewAsArray(TexParts &parts) {
    DerefInstr *cube = parts.texture();
    ImageInfo image = parts.image();
    image.dim = ImageDim::Dim2D;
    image.arrayed = true;
    const Type *type =
        builder_.shader().types().image(cube->type()->kind(), cube->type()->element(), image);
    parts[Texture] = builder_.derefCast(cube, cube->mode(), type);
  }

  void unfoldCube(TexParts &parts) {
    if (!parts[Coord])
      return viewAsArray(parts);
    makeGradientsExplicit(parts);
    AluSrc direction = real(parts[Coord]);
    CubeFace face(builder_, direction);
    AluSrc position = face.coordinate();
    Instr *layer = face.index();
    if (direction.numComponents == 4) {
      Instr *cubes = builder_.materialize(channel(query(parts, TexOp::Txs), 2));
      Instr *cube = nearestIndex(direction[3], cubes);
      layer = builder_.fadd(builder_.fmul(cube, builder_.immFloat(kCubeFaces)), layer);
    }
    parts[Coord] = parts.info.op == TexOp::Lod ? position.value
                                               : builder_.vec3(position[0], position[1], layer);
    for (TexSrc role : {Ddx, Ddy})
      if (parts[role])
        parts[role] = face.gradient(real(parts[role]));
    viewAsArray(parts);
  }

  /// Whether the use reads the residency code; empty if it reads texels too.
  static std::optional<bool> readsCode(const Use &use) {
    const auto *alu = dyn_cast<AluInstr>(use.user());
    if (!alu)
      return std::nullopt;
    bool code = use.swizzle()[0] == 4;
    for (unsigned i = 1; i < alu->srcComponents(use.position()); ++i)
      if ((use.swizzle()[i] == 4) != code)
        return std::nullopt;
    return code;
  }

  // Each offset names the texel that a plain gather gives last. No ALU op makes five components, so
  // the users of a sparse one are given the texels or the code.
  bool splitGather(TexParts parts) {
    bool sparse = parts.info.sparse;
    for (const Use *use : tex_.uses())
      if (sparse && !readsCode(*use))
        return false;
    AluSrc texels[4];
    Instr *offsets[4], *code = nullptr;
    for (unsigned i = 0; i < 4; ++i)
      offsets[i] = parts.take(kFourOffsets[i]);
    for (unsigned i = 0; i < 4; ++i) {
      parts[Offset] = offsets[i];
      Instr *gather = lower(parts);
      texels[i] = channel(gather, 3);
      if (!sparse)
        continue;
      Instr *own = builder_.materialize(channel(gather, 4));
      code = code ? builder_.bcsel(builder_.intrinsic(Intrinsic::is_sparse_texels_resident, {code}),
                                   own, code)
                  : own;
    }
    Instr *result = builder_.vec(texels);
    for (Use *use : tex_.uses()) {
      bool wantsCode = sparse && *readsCode(*use);
      use->set(wantsCode ? code : result);
      if (wantsCode)
        use->setSwizzle(Swizzle::splat(0));
    }
    tex_.erase();
    return true;
  }

  Builder &builder_;
  const TargetOptions &options_;
  TexInstr &tex_;
};

} // namespace

bool lowerTex(Shader &shader, const Target &target) {
  return lowerInstrs(shader, [&](Builder &builder, Instr *instr) {
    auto *tex = dyn_cast<TexInstr>(instr);
    return tex && TexLowering(builder, target.options(), *tex).run();
  });
}

} // namespace spirnir
