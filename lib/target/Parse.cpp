// Reads a target file. Every key and op must be known, since a misspelt one would otherwise leave a
// driver with ops that its hardware lacks.
#include "support/Failure.h"
#include "support/JsonText.h"
#include "target/Keys.h"

#include <bit>

namespace spirnir {
namespace {

namespace json = llvm::json;

constexpr int64_t kTargetVersion = 1;
constexpr size_t kMaxTargetBytes = 1U << 20;

/// In the order of their keys, so that the same file always gives the same error.
std::vector<std::pair<std::string_view, const json::Value *>> membersOf(const json::Value &value,
                                                                        std::string_view what) {
  const json::Object *object = value.getAsObject();
  if (!object)
    fail(what, " must be a JSON object");
  std::vector<std::pair<std::string_view, const json::Value *>> members;
  for (const auto &[key, member] : *object)
    members.emplace_back(llvm::StringRef(key), &member);
  std::ranges::sort(members);
  return members;
}

void readOps(Target &target, const json::Value &alu) {
  for (auto [size, list] : membersOf(alu, "'alu'")) {
    unsigned bitSize = 0;
    if (size != "1" && size != "8" && size != "16" && size != "32" && size != "64")
      fail("the keys of 'alu' are the bit sizes 1, 8, 16, 32 and 64, not '", size, "'");
    llvm::StringRef(size).getAsInteger(10, bitSize);
    const json::Array *names = list->getAsArray();
    if (!names || !llvm::all_of(*names, [](const json::Value &name) { return name.getAsString(); }))
      fail("'alu.", size, "' must be a list of the names of ops");
    for (const json::Value &element : *names) {
      std::string_view name = element.getAsString().value_or("");
      std::optional<AluOp> op = fromName<AluOp>(name);
      if (!op)
        fail("there is no ALU op '", name, "'", suggestName(name, EnumNames<AluOp>::all));
      target.add(*op, bitSize);
    }
  }
}

uint32_t readNumber(const TargetKey &key, const json::Value &value) {
  int64_t number = value.getAsInteger().value_or(-1);
  if (number < 0 || number > key.largest)
    failTargetValue(key);
  return static_cast<uint32_t>(number);
}

uint32_t readOption(const TargetKey &key, const json::Value &value) {
  if (key.kind == OptionKind::Count || key.kind == OptionKind::Size)
    return readNumber(key, value);
  if (std::optional<bool> on = value.getAsBoolean(); on && key.kind == OptionKind::Switch)
    return *on;
  if (key.kind != OptionKind::Sizes || !value.getAsArray())
    failTargetValue(key);
  uint32_t sum = 0;
  for (const json::Value &element : *value.getAsArray()) {
    uint32_t size = readNumber(key, element);
    if (!std::has_single_bit(size))
      failTargetValue(key);
    sum |= size;
  }
  return sum;
}

void readKey(Target &target, const std::string &name, const json::Value &value) {
  auto isInGroup = [&](const TargetKey &key) { return key.name.starts_with(name + '.'); };
  if (std::ranges::none_of(targetKeys(), isInGroup))
    return target.set(name, readOption(findTargetKey(name), value));
  for (auto [key, member] : membersOf(value, concat("'", name, "'")))
    if (key != "comment")
      readKey(target, concat(name, ".", key), *member);
}

void readTarget(Target &target, std::string_view text) {
  if (constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf"; text.starts_with(kByteOrderMark))
    text.remove_prefix(kByteOrderMark.size());
  if (text.size() > kMaxTargetBytes)
    fail("a target file may have at most ", kMaxTargetBytes, " bytes");
  json::Value file = parseJson(text);
  auto members = membersOf(file, "a target");
  const json::Value *version = file.getAsObject()->get("version");
  if (version && version->getAsInteger() != kTargetVersion)
    fail("'version' must be ", kTargetVersion, ", the only version of target files");
  if (!file.getAsObject()->get("alu"))
    target.addAllOps();
  for (auto [key, value] : members)
    if (key == "alu")
      readOps(target, *value);
    else if (key == "name")
      target.setName(value->getAsString().value_or(""));
    else if (key != "version" && key != "comment")
      readKey(target, std::string(key), *value);
}

} // namespace

TargetPtr parseTarget(std::string_view json, Diagnostics &diagnostics) {
  TargetPtr target = createTarget(diagnostics);
  if (target && !guarded(diagnostics, [&] { readTarget(*target, json); }))
    target.reset();
  return target;
}

} // namespace spirnir
