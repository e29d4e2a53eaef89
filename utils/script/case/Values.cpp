#include "script/case/Values.h"

#include "ir/Evaluate.h"

#include "llvm/ADT/StringExtras.h"

namespace spirnir::runner {
namespace {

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
  if (format.kind == ScalarKind::Int ? !any || !llvm::isIntN(format.bitSize, *any)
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

const Format &readFormat(const Field &name) {
  for (const Format &format : Format::all())
    if (name.text() == format.name)
      return format;
  name.reject("must be a format, such as \"hex\", \"i32\" or \"f16\"");
}

std::optional<Numbers> readNumbers(Field &object) {
  std::optional<Numbers> numbers;
  for (const Format &format : Format::all()) {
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
