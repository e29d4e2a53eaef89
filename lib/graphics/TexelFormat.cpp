#include "graphics/TexelFormat.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

namespace spirnir::graphics {
namespace {

using llvm::StringRef;

constexpr StringRef kNumerics[] = {"UNORM", "SNORM", "USCALED", "SSCALED", "UINT",
                                   "SINT",  "SRGB",  "SFLOAT",  "UFLOAT"};

/// Each layout has each of the numeric formats. Read in order, they count VkFormat up from 1.
constexpr struct {
  StringRef layouts, numerics, suffix;
} kFamilies[] = {
    {"R4G4", "UNORM", "_PACK8"},
    {"R4G4B4A4 B4G4R4A4 R5G6B5 B5G6R5 R5G5B5A1 B5G5R5A1 A1R5G5B5", "UNORM", "_PACK16"},
    {"R8 R8G8 R8G8B8 B8G8R8 R8G8B8A8 B8G8R8A8", "UNORM SNORM USCALED SSCALED UINT SINT SRGB", ""},
    {"A8B8G8R8", "UNORM SNORM USCALED SSCALED UINT SINT SRGB", "_PACK32"},
    {"A2R10G10B10 A2B10G10R10", "UNORM SNORM USCALED SSCALED UINT SINT", "_PACK32"},
    {"R16 R16G16 R16G16B16 R16G16B16A16", "UNORM SNORM USCALED SSCALED UINT SINT SFLOAT", ""},
    {"R32 R32G32 R32G32B32 R32G32B32A32", "UINT SINT SFLOAT", ""},
    {"R64 R64G64 R64G64B64 R64G64B64A64", "UINT SINT SFLOAT", ""},
    {"B10G11R11 E5B9G9R9", "UFLOAT", "_PACK32"},
    {"D16", "UNORM", ""},
    {"X8_D24", "UNORM", "_PACK32"},
    {"D32", "SFLOAT", ""},
    {"S8", "UINT", ""},
    {"D16 D24", "UNORM", "_S8_UINT"},
    {"D32", "SFLOAT", "_S8_UINT"},
};

TexelFormat describeFormat(std::string name) {
  TexelFormat format{.name = std::move(name)};
  auto [rest, packedBits] = StringRef(format.name).split("_PACK");
  // A packed format names its channels from the most significant bit down.
  unsigned next = 0, total = 0;
  format.isPacked = !packedBits.getAsInteger(10, next);
  while (!rest.empty()) {
    StringRef layout, numeric;
    std::tie(layout, rest) = rest.split('_');
    if (layout != "X8")
      std::tie(numeric, rest) = rest.split('_');
    while (!layout.empty()) {
      const char letter = layout.front();
      Channel channel{.numeric = static_cast<Numeric>(llvm::find(kNumerics, numeric) - kNumerics)};
      layout = layout.drop_front();
      layout.consumeInteger(10, channel.bits);
      channel.offset = format.isPacked ? next -= channel.bits : total;
      total += channel.bits;
      if (letter == 'A' && channel.numeric == Numeric::Srgb)
        channel.numeric = Numeric::Unorm;
      format.hasDepth |= letter == 'D';
      format.hasStencil |= letter == 'S';
      if (letter == 'E')
        format.exponent = channel;
      else if (letter != 'X')
        format.channels[StringRef("RGBADS").find(letter) % 4] = channel;
    }
  }
  format.bytes = total / 8;
  return format;
}

std::vector<TexelFormat> describeFormats() {
  std::vector<TexelFormat> formats;
  for (const auto &family : kFamilies)
    for (StringRef layout : llvm::split(family.layouts, ' '))
      for (StringRef numeric : llvm::split(family.numerics, ' ')) {
        formats.push_back(describeFormat((layout + "_" + numeric + family.suffix).str()));
        formats.back().number = formats.size();
      }
  return formats;
}

/// NaN gives 0.
double clamped(double value, double low, double high) {
  return std::isnan(value) ? 0 : std::clamp(value, low, high);
}

/// The 10-bit and 11-bit floats are halves with no sign and a shorter fraction.
uint64_t encodeUnsignedFloat(double value, unsigned bits) {
  const int fraction = bits - 5;
  if (std::isnan(value) || value == INFINITY)
    return 31U << fraction | std::isnan(value);
  value = std::clamp(value, 0.0, std::ldexp(2 - std::ldexp(1, -fraction), 15));
  const int exponent = std::max(std::ilogb(value), -14);
  return ((exponent + 14) << fraction) + std::llrint(std::ldexp(value, fraction - exponent));
}

/// Of E5B9G9R9: a channel is its field times two to the shared exponent less this.
constexpr int kSharedBias = 15 + 9;

void encodeShared(const TexelFormat &format, Color color, uint8_t *texel) {
  for (double &value : color)
    value = clamped(value, 0, std::ldexp(511, 31 - kSharedBias));
  const double largest = std::max({color[0], color[1], color[2]});
  int exponent = std::max(std::ilogb(largest), -16) + 16;
  auto field = [&](double value) {
    return std::llround(std::ldexp(value, kSharedBias - exponent));
  };
  exponent += field(largest) == 512;
  format.exponent.insert(exponent, texel);
  for (unsigned i = 0; i < 3; ++i)
    format.channels[i].insert(field(color[i]), texel);
}

} // namespace

uint64_t Channel::extract(const uint8_t *texel) const {
  uint64_t word = 0;
  for (unsigned done = 0; done < offset % 8U + bits; done += 8)
    word |= uint64_t{texel[(offset + done) / 8]} << done;
  return word >> offset % 8 & llvm::maxUIntN(bits);
}

void Channel::insert(uint64_t field, uint8_t *texel) const {
  const uint64_t mask = llvm::maxUIntN(bits) << offset % 8, word = field << offset % 8 & mask;
  for (unsigned done = 0; done < offset % 8U + bits; done += 8) {
    uint8_t &byte = texel[(offset + done) / 8];
    byte = (byte & ~(mask >> done)) | word >> done;
  }
}

double Channel::decode(uint64_t field) const {
  const double whole = isSigned() ? static_cast<double>(llvm::SignExtend64(field, bits))
                                  : static_cast<double>(field);
  const auto steps = static_cast<double>(llvm::maxUIntN(bits - isSigned()));
  switch (numeric) {
  case Numeric::Unorm:
  case Numeric::Snorm: return std::max(whole / steps, -1.0);
  case Numeric::Srgb: {
    const double value = whole / steps;
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
  }
  case Numeric::Sfloat: return decodeFloat(field, bits);
  case Numeric::Ufloat: return decodeFloat(field << (15 - bits), 16);
  default: return whole;
  }
}

uint64_t Channel::encode(double value) const {
  // Past 2^53 a double cannot hold the channel's largest value.
  const auto steps = static_cast<double>(llvm::maxUIntN(std::min(bits - isSigned(), 53)));
  switch (numeric) {
  case Numeric::Sfloat: return encodeFloat(value, bits);
  case Numeric::Ufloat: return encodeUnsignedFloat(value, bits);
  case Numeric::Srgb:
    value = value <= 0.0031308 ? value * 12.92 : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
    [[fallthrough]];
  case Numeric::Unorm:
  case Numeric::Snorm: value = clamped(value, isSigned() ? -1 : 0, 1) * steps; break;
  default: value = clamped(value, isSigned() ? -steps - 1 : 0, steps);
  }
  return std::llrint(value) & llvm::maxUIntN(bits);
}

const TexelFormat *TexelFormat::find(std::string_view name) {
  static const std::vector<TexelFormat> kFormats = describeFormats();
  auto found = std::ranges::find(kFormats, name, &TexelFormat::name);
  return found == kFormats.end() ? nullptr : &*found;
}

Color TexelFormat::decode(const uint8_t *texel) const {
  Color color = {0, 0, 0, 1};
  for (unsigned i = 0; i < 4; ++i) {
    if (!channels[i].bits)
      continue;
    const uint64_t field = channels[i].extract(texel);
    color[i] = exponent.bits
                   ? std::ldexp(field, static_cast<int>(exponent.extract(texel)) - kSharedBias)
                   : channels[i].decode(field);
  }
  return color;
}

void TexelFormat::encode(const Color &color, uint8_t *texel, unsigned mask) const {
  if (exponent.bits) {
    Color merged = decode(texel);
    for (unsigned i = 0; i < 3; ++i)
      if (mask >> i & 1)
        merged[i] = color[i];
    encodeShared(*this, merged, texel);
    return;
  }
  for (unsigned i = 0; i < 4; ++i)
    if (channels[i].bits && mask >> i & 1)
      channels[i].insert(channels[i].encode(color[i]), texel);
}

Components TexelFormat::load(const uint8_t *texel) const {
  Components value{};
  value[3] = isInteger() ? 1 : std::bit_cast<uint32_t>(1.0F);
  const Color color = isInteger() ? Color() : decode(texel);
  for (unsigned i = 0; i < (isColor() ? 4U : 1U); ++i) {
    const Channel &channel = i ? channels[i] : first();
    if (!channel.bits)
      continue;
    // Bits that need no conversion stay as they are, as an exchange of NaNs expects.
    if (!channel.isInteger() && !(channel.isFloat() && channel.bits == 32))
      value[i] = std::bit_cast<uint32_t>(static_cast<float>(color[i]));
    else if (channel.isSigned())
      value[i] = llvm::SignExtend64(channel.extract(texel), channel.bits);
    else
      value[i] = channel.extract(texel);
  }
  return value;
}

void TexelFormat::store(const Components &value, uint8_t *texel) const {
  if (isInteger() || (first().isFloat() && first().bits == 32)) {
    for (unsigned i = 0; i < 4; ++i)
      if (channels[i].bits)
        channels[i].insert(value[i], texel);
    return;
  }
  Color color;
  for (unsigned i = 0; i < 4; ++i)
    color[i] = std::bit_cast<float>(static_cast<uint32_t>(value[i]));
  encode(color, texel);
}

} // namespace spirnir::graphics
