#include "tool/Capture.h"

#include "report/Json.h"
#include "support/Failure.h"
#include "support/JsonText.h"
#include "tool/Files.h"
#include "tool/Tool.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using llvm::StringRef;
namespace json = llvm::json;

namespace spirnir {

// The JSON library finds these by their argument's namespace.

static bool fromJSON(const json::Value &value, Stage &stage, json::Path path) {
  std::optional<Stage> named = fromName<Stage>(value.getAsString().value_or(""));
  if (!named)
    path.report("expected the name of a stage");
  stage = named.value_or(stage);
  return named.has_value();
}

static bool readWord(const json::Value &object, llvm::StringLiteral key, uint32_t &word,
                     json::Path path) {
  json::ObjectMapper fields(object, path);
  uint64_t number = 0;
  if (!fields || !fields.map(key, number))
    return false;
  word = static_cast<uint32_t>(number);
  if (word != number)
    path.field(key).report("expected a number of 32 bits");
  return word == number;
}

static bool fromJSON(const json::Value &value, Specialization &constant, json::Path path) {
  std::string digits;
  if (!readWord(value, "id", constant.id, path) ||
      !json::ObjectMapper(value, path).map("hex", digits))
    return false;
  std::optional<Specialization> parsed = tool::specializationFromHex(constant.id, digits);
  if (!parsed)
    path.field("hex").report("expected 1 to 8 bytes in hexadecimal");
  constant = parsed.value_or(constant);
  return parsed.has_value();
}

namespace tool {

static constexpr uint32_t kRecordVersion = 1;
static constexpr size_t kDigestLength = 16;

static bool fromJSON(const json::Value &value, DescriptorSizes &sizes, json::Path path) {
  return readWord(value, "sampler", sizes.sampler, path) &&
         readWord(value, "image", sizes.image, path) &&
         readWord(value, "buffer", sizes.buffer, path);
}

static bool fromJSON(const json::Value &value, RecordedStage &stage, json::Path path) {
  json::ObjectMapper fields(value, path);
  if (!fields || !fields.map("stage", stage.stage) || !fields.map("module", stage.module) ||
      !fields.map("entry_point", stage.entryPoint) ||
      !fields.mapOptional("spec", stage.specializations))
    return false;
  // A capture may come from anyone, and must not name files outside its folder.
  bool isBeside = !stage.module.empty() && !StringRef(stage.module).contains('/');
  if (!isBeside)
    path.field("module").report("expected the name of a file in the same folder");
  return isBeside;
}

static bool fromJSON(const json::Value &value, PipelineRecord &record, json::Path path) {
  uint32_t version = 0;
  if (!readWord(value, "version", version, path))
    return false;
  if (version != kRecordVersion) {
    path.field("version").report("expected version 1");
    return false;
  }
  json::ObjectMapper fields(value, path);
  if (!fields.map("kind", record.kind) || !fields.mapOptional("library", record.isLibrary) ||
      !fields.map("descriptor_sizes", record.descriptorSizes) ||
      !fields.map("stages", record.stages))
    return false;
  if (record.stages.empty())
    path.field("stages").report("expected a stage");
  return !record.stages.empty();
}

static void writeStage(json::OStream &out, const RecordedStage &stage) {
  report::writeString(out, "stage", name(stage.stage));
  report::writeString(out, "module", stage.module);
  report::writeString(out, "entry_point", stage.entryPoint);
  out.attributeArray("spec", [&] {
    for (const Specialization &value : stage.specializations)
      // Vulkan allows any size for an ID that the module lacks.
      if (value.size && value.size <= sizeof value.bits)
        out.value(json::Object{{"id", value.id}, {"hex", hexOf(value)}});
  });
}

std::string digest(StringRef bytes) {
  return llvm::utohexstr(llvm::xxh3_64bits(bytes), /*LowerCase=*/true, kDigestLength);
}

bool isLayerOutput(StringRef path) {
  auto isDigest = [](StringRef text) {
    return text.size() == kDigestLength && llvm::all_of(text, llvm::isHexDigit);
  };
  auto [module, ir] = llvm::sys::path::filename(path).split('-');
  return (ir.consume_back(kRewrittenSuffix) || ir.consume_back(".nir")) && isDigest(module) &&
         isDigest(ir);
}

bool isPipelineRecord(StringRef path) { return path.ends_with_insensitive(kRecordSuffix); }

std::string hexOf(const Specialization &value) {
  std::string bytes;
  for (uint32_t i = 0; i < value.size; ++i)
    bytes += static_cast<char>(value.bits >> 8 * i);
  return llvm::toHex(bytes, /*LowerCase=*/true);
}

std::string describe(std::span<const Specialization> values) {
  std::string text;
  for (const Specialization &value : values)
    text += concat(text.empty() ? "" : ",", value.id, "=hex:", hexOf(value));
  return text;
}

std::optional<Specialization> specializationFromHex(uint32_t id, StringRef digits) {
  std::string bytes;
  if (digits.empty() || digits.size() % 2 || digits.size() > 16 ||
      !llvm::tryGetFromHex(digits, bytes))
    return std::nullopt;
  Specialization value{.id = id, .size = static_cast<uint32_t>(bytes.size())};
  for (unsigned char byte : llvm::reverse(bytes))
    value.bits = value.bits << 8 | byte;
  return value;
}

std::string RecordedStage::modulePath(StringRef recordPath) const {
  return recordPath.take_front(recordPath.rfind('/') + 1).str() + module;
}

Options PipelineRecord::optionsFor(const RecordedStage &stage, Options options) const {
  options.stage = stage.stage;
  options.entryPoint = stage.entryPoint;
  options.specializations.insert(options.specializations.begin(), stage.specializations.begin(),
                                 stage.specializations.end());
  if (descriptorSizes) {
    options.samplerDescriptorSize = descriptorSizes->sampler;
    options.imageDescriptorSize = descriptorSizes->image;
    options.bufferDescriptorSize = descriptorSizes->buffer;
  }
  return options;
}

std::string PipelineRecord::toJson() const {
  std::string text;
  llvm::raw_string_ostream os(text);
  json::OStream out(os, 2);
  out.object([&] {
    out.attribute("version", kRecordVersion);
    out.attribute("kind", kind);
    if (isLibrary)
      out.attribute("library", true);
    if (descriptorSizes)
      out.attribute("descriptor_sizes", json::Object{{"sampler", descriptorSizes->sampler},
                                                     {"image", descriptorSizes->image},
                                                     {"buffer", descriptorSizes->buffer}});
    out.attributeArray("stages", [&] {
      for (const RecordedStage &stage : stages)
        out.object([&] { writeStage(out, stage); });
    });
  });
  return text + '\n';
}

llvm::Expected<PipelineRecord> PipelineRecord::read(StringRef path) {
  llvm::Expected<std::string> text = readText(path);
  if (!text)
    return text.takeError();
  PipelineRecord record;
  Diagnostics diagnostics;
  bool isRead = guarded(diagnostics, [&] {
    json::Path::Root root("record");
    if (!fromJSON(parseJson(*text), record, root))
      failWith(toString(root.getError()));
  });
  if (isRead)
    return record;
  return fail(Status::Refused, path, "this is no pipeline record: " + diagnostics.back().message);
}

} // namespace tool
} // namespace spirnir
