// PNG files in memory, through libpng. Both functions may fail().
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace spirnir::runner {

struct Picture {
  uint32_t width = 0, height = 0;
  std::vector<uint8_t> rgba;
};

Picture decodePng(std::string_view bytes, uint64_t maxBytes);
std::string encodePng(const Picture &picture);

} // namespace spirnir::runner
