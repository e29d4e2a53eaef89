#include "script/Numbers.h"

#include "ir/Evaluate.h"
#include "support/Failure.h"

#include "llvm/ADT/StringExtras.h"

#include <charconv>
#include <cmath>

namespace spirnir::runner {
namespace {

using enum ScalarKind;
constexpr Format kFormats[] = {{"u8", Uint, 8},        {"u16", Uint, 16},      {"u32", Uint, 32},
                               {"u64", Uint, 64},      {"i8", Int, 8},         {"i16", Int, 16},
                               {"i32", Int, 32},       {"i64", Int, 64},       {"f16", Float, 16},
                               {"f32", Float, 32},     {"f64", Float, 64},     {"bf16", BFloat, 16},
                               {"e4m3", FloatE4M3, 8}, {"e5m2", FloatE5M2, 8}, {"hex", Uint, 32}};

template <class Real> std::string shortest(Real value) {
  char text[32];
  return {text, std::to_chars(std::begin(text), std::end(text), value).ptr};
}

} // namespace

const Format &Format::hex() { return *std::rbegin(kFormats); }

const Format &Format::of(ScalarKind kind, unsigned bitSize) {
  for (const Format &format : kFormats)
    if (format.kind == kind && format.bitSize == bitSize)
      return format;
  return of(Uint, bitSize == 1 ? 32 : bitSize);
}

std::span<const Format> Format::all() { return kFormats; }

double Format::toReal(uint64_t bits) const {
  if (isFloat())
    return decodeFloat(bits, bitSize, kind);
  return kind == Int ? static_cast<double>(llvm::SignExtend64(bits, bitSize))
                     : static_cast<double>(bits);
}

uint64_t Format::load(std::span<const uint8_t> data, size_t index) const {
  uint64_t bits = 0;
  for (size_t i = 0, at = index * bytes(); i < bytes() && at < data.size(); ++i, ++at)
    bits |= uint64_t{data[at]} << 8 * i;
  return bits;
}

std::string Format::show(std::span<const uint8_t> data, size_t index) const {
  if (this != &hex())
    return show(load(data, index));
  llvm::ArrayRef<uint8_t> all(data.data(), data.size());
  return llvm::toHex(all.drop_front(index * bytes()).take_front(bytes()), /*LowerCase=*/true);
}

std::string Format::show(uint64_t bits) const {
  if (!isFloat())
    return kind == Int ? concat(llvm::SignExtend64(bits, bitSize)) : concat(bits);
  double value = decodeFloat(bits, bitSize, kind);
  return bitSize == 64 ? shortest(value) : shortest(static_cast<float>(value));
}

void Numbers::append(uint64_t bits) {
  for (unsigned i = 0; i < format->bytes(); ++i)
    bytes.push_back(static_cast<uint8_t>(bits >> 8 * i));
}

bool Numbers::accepts(size_t index, uint64_t actual) const {
  const uint64_t wanted = (*this)[index];
  const double value = format->toReal(actual);
  if (comparison != graphics::CompareOp::Equal) {
    if (format->isFloat())
      return holds(comparison, value, format->toReal(wanted));
    const uint64_t bias = format->kind == Int ? uint64_t{1} << (format->bitSize - 1) : 0;
    return holds(comparison, actual ^ bias, wanted ^ bias);
  }
  if (actual == wanted)
    return true;
  if (reals.empty() || !reals[index] || (!format->isFloat() && tolerance == 0))
    return false;
  return std::isnan(*reals[index]) ? std::isnan(value)
                                   : std::fabs(value - *reals[index]) <= tolerance;
}

std::string Numbers::show(size_t index) const {
  constexpr const char *kRelations[] = {"", "< ", "", "<= ", "> ", "!= ", ">= "};
  return kRelations[static_cast<size_t>(comparison)] + format->show(bytes, index) +
         (tolerance > 0 ? " +- " + shortest(tolerance) : "");
}

} // namespace spirnir::runner
