#include "tool/FriendlyNames.h"

#include "support/Failure.h"
#include "text/Syntax.h"

#include "llvm/ADT/StringSwitch.h"

#include <algorithm>

using llvm::StringRef;

namespace spirnir::tool {
namespace {

/// A name is repeated at each use, and in the names of the types that hold it.
constexpr size_t kLongestName = 128;

std::string integerName(StringRef width, bool isSigned) {
  std::string other = concat("int", width.str());
  return concat(isSigned ? "" : "u", llvm::StringSwitch<std::string_view>(width)
                                         .Case("8", "char")
                                         .Case("16", "short")
                                         .Case("32", "int")
                                         .Case("64", "long")
                                         .Default(other));
}

} // namespace

std::string FriendlyNames::nameOf(StringRef id) const {
  StringRef name = names_.lookup(id);
  return (name.empty() ? id.substr(1) : name).str();
}

/// `words` are the opcode and its first operands.
std::string FriendlyNames::suggest(StringRef result, llvm::ArrayRef<StringRef> words) const {
  auto word = [&](size_t i) { return i < words.size() ? words[i].str() : ""; };
  auto name = [&](size_t i) { return nameOf(word(i)); };
  StringRef op = words[0];
  if (op == "OpTypeInt")
    return integerName(word(1), word(2) != "0");
  if (op == "OpTypeFloat" && words.size() > 2)
    return word(2);
  if (op == "OpTypeFloat")
    return word(1) == "16" ? "half" : word(1) == "64" ? "double" : "float";
  if (op == "OpTypeVector" || op == "OpTypeMatrix")
    return concat(op == "OpTypeVector" ? "v" : "mat", word(2), name(1));
  if (op == "OpTypeArray")
    return concat("_arr_", name(1), "_", name(2));
  if (op == "OpTypeRuntimeArray")
    return "_runtimearr_" + name(1);
  if (op == "OpTypePointer")
    return concat("_ptr_", word(1), "_", name(2));
  if (op == "OpTypeStruct")
    return "_struct_" + result.drop_front().str();
  if (op == "OpConstant") {
    std::string value = word(2);
    std::ranges::replace(value, '-', 'n');
    return concat(name(1), "_", value);
  }
  return llvm::StringSwitch<const char *>(op)
      .Case("OpTypeVoid", "void")
      .Case("OpTypeBool", "bool")
      .Case("OpConstantTrue", "true")
      .Case("OpConstantFalse", "false")
      .Default("");
}

void FriendlyNames::give(StringRef id, StringRef suggestion) {
  if (suggestion.empty() || names_.contains(id))
    return;
  // A name that started with a digit could be taken for another ID.
  std::string stem = text::isDigit(suggestion[0]) ? "_" : "";
  for (char c : suggestion.take_front(kLongestName))
    stem += text::isWordChar(c) ? c : '_';
  auto entry = taken_.try_emplace(stem);
  for (uint32_t &suffix = entry.first->second; !entry.second;)
    entry = taken_.try_emplace(concat(stem, "_", suffix++));
  names_[id] = entry.first->first();
}

void FriendlyNames::learn(StringRef instruction) {
  llvm::SmallVector<StringRef, 6> words;
  instruction.split(words, ' ', /*MaxSplit=*/5);
  if (words.size() < 3)
    return;
  if (words[0] == "OpName")
    give(words[1], instruction.split('"').second.rsplit('"').first);
  else if (words[0] == "OpDecorate" && words[2] == "BuiltIn")
    give(words[1], "gl_" + words.back().str());
  else if (words[1] == "=")
    give(words[0], suggest(words[0], llvm::ArrayRef(words).drop_front(2)));
}

std::string FriendlyNames::apply(StringRef instruction) const {
  std::string named;
  bool inString = false;
  for (size_t at = 0; at < instruction.size();) {
    char c = instruction[at];
    inString ^= c == '"';
    StringRef piece = instruction.substr(at, c == '\\' ? 2 : 1);
    if (c == '%' && !inString) {
      piece = instruction.slice(at, instruction.find(' ', at));
      named += '%' + nameOf(piece);
    } else {
      named += piece;
    }
    at += piece.size();
  }
  return named;
}

} // namespace spirnir::tool
