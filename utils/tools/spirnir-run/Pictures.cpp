#include "Pictures.h"

#include "support/Failure.h"
#include "tool/Files.h"
#include "tool/Shaders.h"

#include "llvm/ADT/STLExtras.h"

namespace spirnir::runner {

Comparison::Comparison(const graphics::Image &image)
    : picture{image.extent[0], image.extent[1]}, difference(picture) {
  const graphics::TexelFormat &format = *image.format;
  for (uint32_t y = 0; y < picture.height; ++y)
    for (uint32_t x = 0; x < picture.width; ++x) {
      graphics::Color color = format.decode(image.texel(x, y));
      if (const double value = color[!format.hasDepth]; !format.isColor())
        color = {value, value, value, 1};
      unsigned sum = 0;
      for (unsigned i = 0; i < 4; ++i) {
        const graphics::Numeric stored = format.first().numeric;
        graphics::Channel byte{.bits = 8};
        if (i < 3 ? format.isInteger() : format.channels[3].isInteger())
          byte.numeric = graphics::Numeric::Uint;
        else if (i < 3 && stored == graphics::Numeric::Srgb)
          byte.numeric = stored;
        picture.rgba.push_back(byte.encode(color[i]));
        sum += i < 3 ? picture.rgba.back() : 0;
      }
      const auto grey = static_cast<uint8_t>(sum / 12);
      difference.rgba.insert(difference.rgba.end(), {grey, grey, grey, 255});
    }
}

void Comparison::mark(uint64_t texel) {
  constexpr uint8_t kRed[] = {255, 0, 0, 255};
  if (texel < difference.rgba.size() / 4)
    std::ranges::copy(kRed, &difference.rgba[texel * 4]);
}

std::optional<Comparison> lastPicture(Test &test) {
  for (const Command &command : llvm::reverse(test.commands)) {
    const auto *draw = std::get_if<Draw>(&command.action);
    const auto *clear = std::get_if<Clear>(&command.action);
    if (!draw && !clear)
      continue;
    const Pipeline &pipeline = test.pipelines[draw ? draw->pipeline : clear->pipeline];
    const bool resolves = !pipeline.resolves.empty();
    return Comparison(
        test.imageOf(resolves ? pipeline.resolves[0] : pipeline.colors.begin()->second));
  }
  for (Resource &resource : llvm::reverse(test.resources))
    if (resource.shape)
      return Comparison(resource.image());
  return std::nullopt;
}

llvm::Error writeComparison(const Comparison &comparison, llvm::StringRef path) {
  std::string picture, difference;
  if (Diagnostics errors; !guarded(errors, [&] {
        picture = encodePng(comparison.picture);
        difference = encodePng(comparison.difference);
      }))
    return tool::tell(errors, path);
  if (llvm::Error error = tool::writeFile(path, picture))
    return error;
  path.consume_back_insensitive(".png");
  return tool::writeFile(path.str() + ".diff.png", difference);
}

} // namespace spirnir::runner
