#include "support/JsonText.h"
#include "support/Failure.h"

using llvm::StringRef;
namespace json = llvm::json;

namespace spirnir {
namespace {

/// Checks the depth, since LLVM's parser recurses, and returns how many keys the text has.
size_t scanJson(StringRef text, SlipFinder findSlip) {
  constexpr int kMaxDepth = 64;
  int depth = 0;
  size_t keys = 0;
  bool inString = false;
  for (size_t i = 0; i < text.size(); ++i) {
    inString ^= text[i] == '"';
    if (inString) {
      i += text[i] == '\\';
      continue;
    }
    if (const char *slip = findSlip ? findSlip(text.drop_front(i)) : nullptr)
      fail("line ", text.take_front(i).count('\n') + 1, ": ", slip);
    keys += text[i] == ':';
    depth += StringRef("[{").contains(text[i]) - StringRef("]}").contains(text[i]);
    if (depth > kMaxDepth)
      fail("the JSON is nested more than ", kMaxDepth, " deep");
  }
  return keys;
}

size_t countKeys(const json::Value &value) {
  size_t keys = 0;
  if (const json::Object *object = value.getAsObject())
    for (const auto &entry : *object)
      keys += 1 + countKeys(entry.second);
  if (const json::Array *array = value.getAsArray())
    for (const json::Value &element : *array)
      keys += countKeys(element);
  return keys;
}

} // namespace

json::Value parseJson(StringRef text, SlipFinder findSlip) {
  size_t keys = scanJson(text, findSlip);
  llvm::Expected<json::Value> value = json::parse(text);
  if (!value)
    fail("invalid JSON at ", toString(value.takeError()));
  if (countKeys(*value) != keys)
    fail("an object has the same key twice, and only one would count");
  return std::move(*value);
}

} // namespace spirnir
