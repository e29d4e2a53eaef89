#include "script/Png.h"

#include "support/Failure.h"

#include "llvm/ADT/ScopeExit.h"

#include <png.h>

namespace spirnir::runner {

Picture decodePng(std::string_view bytes, uint64_t maxBytes) {
  png_image png{.version = PNG_IMAGE_VERSION};
  auto release = llvm::make_scope_exit([&] { png_image_free(&png); });
  if (!png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()))
    fail("cannot read the PNG file: ", +png.message);
  png.format = PNG_FORMAT_RGBA;
  const uint64_t size = uint64_t{png.width} * png.height * 4;
  if (size > maxBytes)
    failLimit("the PNG file's picture", "memory-bytes", maxBytes);
  Picture picture{png.width, png.height, std::vector<uint8_t>(size)};
  if (!png_image_finish_read(&png, nullptr, picture.rgba.data(), 0, nullptr))
    fail("cannot read the PNG file: ", +png.message);
  return picture;
}

std::string encodePng(const Picture &picture) {
  png_image png{.version = PNG_IMAGE_VERSION,
                .width = picture.width,
                .height = picture.height,
                .format = PNG_FORMAT_RGBA};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string bytes(size, '\0');
  if (!png_image_write_to_memory(&png, bytes.data(), &size, 0, picture.rgba.data(), 0, nullptr))
    fail("cannot make the PNG file: ", +png.message);
  bytes.resize(size);
  return bytes;
}

} // namespace spirnir::runner
