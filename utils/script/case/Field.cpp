#include "script/case/Field.h"

#include "support/JsonText.h"

using namespace llvm;

namespace spirnir::runner {
namespace {

/// What people and scripts write that JSON lacks, and LLVM's message does not explain. `rest`
/// starts outside a string.
const char *commonSlip(StringRef rest) {
  if (rest.starts_with("/"))
    return R"(JSON has no comments; any object may have the key "comment")";
  if (rest.starts_with_insensitive("nan") || rest.starts_with_insensitive("inf"))
    return R"(JSON has no NaN or Infinity; write the string "nan", "inf" or "-inf")";
  if (rest.starts_with_insensitive("0x"))
    return R"(JSON has no hexadecimal numbers; write the bits as a string, such as "0x80")";
  if (rest.starts_with("'"))
    return "JSON's strings have double quotes";
  if (rest.consume_front(",") && (rest.ltrim().starts_with("]") || rest.ltrim().starts_with("}")))
    return "JSON has no comma after the last element";
  return nullptr;
}

} // namespace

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

double Field::real() const {
  std::optional<double> real = value_.getAsNumber();
  if (!real)
    reject("must be a number");
  return *real;
}

bool Field::truth() const {
  std::optional<bool> truth = value_.getAsBoolean();
  if (!truth)
    reject("must be true or false");
  return *truth;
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
      reject("has the unknown key \"", entry->first.str(), "\"; remarks go in \"comment\"");
}

json::Value parseJson(StringRef text) {
  if (text.empty())
    fail("the file is empty");
  if (!text.ltrim().starts_with("{") && !text.ltrim().starts_with("/"))
    fail("this is not a case file, which holds one JSON object and names the module to run, nor a "
         "script");
  return spirnir::parseJson(text, commonSlip);
}

} // namespace spirnir::runner
