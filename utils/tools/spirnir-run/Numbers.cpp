#include "Numbers.h"

#include "ir/Evaluate.h"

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

std::vector<uint8_t> readHex(const Field &field) {
  std::string digits = field.text(), bytes;
  std::erase_if(digits, llvm::isSpace);
  if (digits.size() % 2 || !llvm::tryGetFromHex(digits, bytes))
    field.reject("must be pairs of hexadecimal digits");
  return {bytes.begin(), bytes.end()};
}

/// "0x" and the bits, in any format.
std::optional<uint64_t> readBits(const llvm::json::Value &value, const Format &format) {
  llvm::StringRef text = value.getAsString().value_or("");
  uint64_t bits = 0;
  if (!text.consume_front_insensitive("0x") || text.getAsInteger(16, bits) ||
      !llvm::isUIntN(format.bitSize, bits))
    return std::nullopt;
  return bits;
}

double readReal(const Field &field) {
  llvm::StringRef text = field.value().getAsString().value_or("");
  if (text == "nan" || text == "inf" || text == "-inf")
    return std::stod(text.str());
  std::optional<double> real = field.value().getAsNumber();
  if (!real)
    field.reject("must be a number, \"nan\", \"inf\", \"-inf\", or \"0x\" and its bits");
  return *real;
}

uint64_t readInteger(const Field &field, const Format &format) {
  const llvm::json::Value &value = field.value();
  if (std::optional<bool> truth = value.getAsBoolean())
    return *truth;
  std::optional<uint64_t> positive = value.getAsUINT64();
  std::optional<int64_t> any =
      positive && !llvm::isUInt<63>(*positive) ? std::nullopt : value.getAsInteger();
  if (any && *any >= 0)
    positive = *any;
  if (format.kind == Int ? !any || !llvm::isIntN(format.bitSize, *any)
                         : !positive || !llvm::isUIntN(format.bitSize, *positive))
    field.reject("must be a whole number that fits ", format.name);
  return positive ? *positive : *any;
}

Numbers readList(const Field &list, const Format &format) {
  Numbers numbers{&format};
  for (const Field &element : list.elements()) {
    std::optional<uint64_t> bits = readBits(element.value(), format);
    if (!format.isFloat()) {
      numbers.append(bits ? *bits : readInteger(element, format));
      continue;
    }
    numbers.reals.push_back(bits ? std::nullopt : std::optional(readReal(element)));
    numbers.append(bits ? *bits : encodeFloat(*numbers.reals.back(), format.bitSize, format.kind));
  }
  return numbers;
}

} // namespace

const Format &Format::hex() { return *std::rbegin(kFormats); }

const Format &Format::of(ScalarKind kind, unsigned bitSize) {
  for (const Format &format : kFormats)
    if (format.kind == kind && format.bitSize == bitSize)
      return format;
  return of(Uint, bitSize == 1 ? 32 : bitSize);
}

const Format &Format::named(const Field &name) {
  for (const Format &format : kFormats)
    if (name.text() == format.name)
      return format;
  name.reject("must be a format, such as \"hex\", \"i32\" or \"f16\"");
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
  if (actual == (*this)[index])
    return true;
  if (!format->isFloat() || !reals[index])
    return false;
  double value = decodeFloat(actual, format->bitSize, format->kind);
  return std::isnan(*reals[index]) ? std::isnan(value)
                                   : std::fabs(value - *reals[index]) <= tolerance;
}

std::string Numbers::show(size_t index) const {
  return format->show(bytes, index) + (tolerance > 0 ? " +- " + shortest(tolerance) : "");
}

std::optional<Numbers> readNumbers(Field &object) {
  std::optional<Numbers> numbers;
  for (const Format &format : kFormats) {
    std::optional<Field> list = object.find(format.name);
    if (!list)
      continue;
    if (numbers)
      object.reject("has both \"", numbers->format->name, "\" and \"", format.name, "\"");
    numbers =
        &format == &Format::hex() ? Numbers{&format, readHex(*list)} : readList(*list, format);
  }
  if (std::optional<Field> tolerance = object.find("tolerance")) {
    double limit = tolerance->value().getAsNumber().value_or(-1);
    if (limit < 0 || !numbers || !numbers->format->isFloat())
      tolerance->reject("must be a number that is not negative, beside a list of floats");
    numbers->tolerance = limit;
  }
  return numbers;
}

} // namespace spirnir::runner
