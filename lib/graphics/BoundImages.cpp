#include "graphics/BoundImages.h"

#include "graphics/Sampling.h"
#include "support/Failure.h"

namespace spirnir::graphics {
namespace {

using interpret::Descriptor;

uint8_t *locate(const Image &image, std::array<int32_t, 3> at, int64_t level) {
  if (image.dim == ImageDim::Dim1D) // Its second coordinate is the layer.
    return image.texel(at[0], 0, at[1], level);
  return image.texel(at[0], at[1], at[2], level);
}

/// Lowering may address a cube's faces as layers, and then counts on clamping to their edges.
bool isCubeAsArray(const Image &image, ImageInfo declared) {
  return image.dim == ImageDim::Cube && declared.dim == ImageDim::Dim2D && declared.arrayed;
}

Components readOrZero(const Image &image, const uint8_t *texel) {
  constexpr uint8_t kZeros[TexelFormat::kMaxBytes] = {};
  return image.format->load(texel ? texel : kZeros);
}

Components sizeAt(const Image &image, ImageInfo declared, uint32_t level) {
  Components size{};
  if (level >= image.levels)
    return size;
  for (unsigned i = 0; i < 3; ++i)
    size[i] = image.extentAt(i, level);
  if (declared.arrayed)
    size[declared.sizeComponents() - 1] = image.layers / (declared.dim == ImageDim::Cube ? 6 : 1);
  return size;
}

} // namespace

std::string describe(Descriptor descriptor) {
  return concat("set ", descriptor.set, " binding ", descriptor.binding,
                descriptor.element ? concat(" element ", descriptor.element) : "");
}

const Image &BoundImages::find(Descriptor descriptor, ImageInfo declared) const {
  auto found = images_.find(descriptor);
  if (found == images_.end())
    fail("the test gives no image at ", describe(descriptor));
  const Image &image = found->second;
  if (declared.multisampled || image.samples > 1)
    fail("the interpreter has no multisampling; try --device");
  const bool isFlat = declared.dim == ImageDim::Rect || declared.dim == ImageDim::Subpass;
  if (image.dim != (isFlat ? ImageDim::Dim2D : declared.dim) && !isCubeAsArray(image, declared))
    fail("the image at ", describe(descriptor), " is ", image.dim, ", but the shader's is ",
         declared.dim);
  return image;
}

Components BoundImages::sample(const interpret::TexRequest &request) {
  const Image &image = find(request.texture, request.image);
  const TexOp op = request.info.op;
  const int32_t level = request.has(TexSrc::Lod) ? request.integer(TexSrc::Lod) : 0;
  if (op == TexOp::Txs)
    return sizeAt(image, request.image, level);
  if (op == TexOp::QueryLevels)
    return {image.levels};
  if (op != TexOp::Lod &&
      image.format->isInteger() == (request.info.resultKind == ScalarKind::Float))
    fail("the shader reads ", request.info.resultKind, " texels, but the image at ",
         describe(request.texture), " has format ", image.format->name);
  if (op == TexOp::Txf) {
    std::array<int32_t, 3> at{};
    for (unsigned i = 0; i < request.image.texelComponents(); ++i) {
      const bool moves = request.has(TexSrc::Offset) && i < request.image.spatialComponents();
      at[i] = static_cast<int32_t>(int64_t{request.integer(TexSrc::Coord, i)} +
                                   (moves ? request.integer(TexSrc::Offset, i) : 0));
    }
    return readOrZero(image, locate(image, at, level));
  }
  auto sampler = samplers_.find(request.sampler);
  if (sampler == samplers_.end())
    fail("the test gives no sampler at ", describe(request.sampler));
  Sampler state = sampler->second;
  if (isCubeAsArray(image, request.image))
    state.address.fill(AddressMode::ClampToEdge);
  return graphics::sample(image, state, request);
}

Components BoundImages::load(const interpret::TexelAddress &address) {
  const Image &image = find(address.descriptor, address.image);
  return readOrZero(image, locate(image, address.coordinate, address.level));
}

void BoundImages::store(const interpret::TexelAddress &address, const Components &texel) {
  const Image &image = find(address.descriptor, address.image);
  if (uint8_t *bytes = locate(image, address.coordinate, address.level))
    image.format->store(texel, bytes);
}

Components BoundImages::size(Descriptor descriptor, ImageInfo declared) {
  return sizeAt(find(descriptor, declared), declared, 0);
}

} // namespace spirnir::graphics
