#include "Field.h"

using namespace llvm;

namespace spirnir::runner {

std::string Field::text() const {
  std::optional<StringRef> text = value_.getAsString();
  if (!text)
    reject("must be a string");
  return text->str();
}

uint32_t Field::number() const {
  std::optional<int64_t> number = value_.getAsInteger();
  if (!number || !isUInt<32>(*number))
    reject("must be a whole number from 0 to ", UINT32_MAX);
  return *number;
}

std::vector<Field> Field::elements() const {
  const json::Array *array = value_.getAsArray();
  if (!array)
    reject("must be an array");
  std::vector<Field> fields;
  for (const json::Value &element : *array)
    fields.emplace_back(element, concat(path_, "[", fields.size(), "]"));
  return fields;
}

const json::Object &Field::object() const {
  const json::Object *object = value_.getAsObject();
  if (!object)
    reject("must be an object");
  return *object;
}

std::optional<Field> Field::find(StringRef key) {
  asked_.insert(key);
  const json::Value *value = object().get(key);
  if (!value || value->kind() == json::Value::Null)
    return std::nullopt;
  return Field(*value, concat(path_, path_.empty() ? "" : ".", key.str()));
}

Field Field::get(StringRef key) {
  std::optional<Field> field = find(key);
  if (!field)
    reject("needs \"", key.str(), "\"");
  return *field;
}

uint32_t Field::number(StringRef key, uint32_t fallback) {
  std::optional<Field> field = find(key);
  return field ? field->number() : fallback;
}

std::vector<Field> Field::elements(StringRef key) {
  std::optional<Field> field = find(key);
  return field ? field->elements() : std::vector<Field>();
}

void Field::rejectOtherKeys() const {
  for (const json::Object::value_type *entry : json::sortedElements(object()))
    if (!asked_.contains(entry->first))
      reject("has the unknown key \"", entry->first.str(), "\"");
}

json::Value parseJson(StringRef text) {
  if (!text.ltrim().starts_with("{"))
    fail("this is not a case file, which holds one JSON object and names the module to run");
  // LLVM's parser recurses, so the depth is checked first.
  constexpr int kMaxDepth = 64;
  int depth = 0;
  bool inString = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (inString && text[i] == '\\')
      ++i;
    else if (text[i] == '"')
      inString = !inString;
    else if (!inString)
      depth += StringRef("[{").contains(text[i]) - StringRef("]}").contains(text[i]);
    if (depth > kMaxDepth)
      fail("the JSON is nested more than ", kMaxDepth, " deep");
  }
  Expected<json::Value> value = json::parse(text);
  if (!value)
    fail("invalid JSON at ", toString(value.takeError()));
  return std::move(*value);
}

} // namespace spirnir::runner
