#include "script/vkscript/Reader.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using llvm::StringRef;

namespace spirnir::runner::vkscript {
namespace {

/// A line of GLSL may start with "[[", for an attribute.
bool isHeader(StringRef line) {
  return line.size() > 1 && line[0] == '[' && llvm::isAlpha(line[1]);
}

/// A format's name, or "type in memory/type in GLSL".
const graphics::TexelFormat *parseVertexFormat(StringRef text) {
  if (!text.contains('/'))
    return graphics::TexelFormat::find(text);
  auto [stored, seen] = text.split('/');
  const std::optional<DataType> type = parseDataType(seen);
  const unsigned bits = llvm::StringSwitch<unsigned>(stored)
                            .Cases("byte", "ubyte", 8)
                            .Cases("short", "ushort", "half", 16)
                            .Cases("int", "uint", "float", 32)
                            .Case("double", 64)
                            .Default(0);
  if (!type || !bits || type->columns > 1)
    return nullptr;
  std::string name;
  for (unsigned i = 0; i < type->rows; ++i)
    name += concat(std::string(1, "RGBA"[i]), bits);
  if (stored == "half" || stored == "float" || stored == "double")
    return graphics::TexelFormat::find(name + "_SFLOAT");
  return graphics::TexelFormat::find(concat(name, stored.starts_with("u") ? "_U" : "_S",
                                            type->scalar->isFloat() ? "NORM" : "INT"));
}

} // namespace

void Reader::run(StringRef text) {
  Scanner file(text);
  while (file.nextLine()) {
    const uint32_t line = file.line();
    std::string header;
    while (!file.atEndOfLine())
      header += concat(header.empty() ? "" : " ", file.word("").str());
    if (!header.starts_with('[') || !header.ends_with(']'))
      file.reject("expected a section's name in square brackets");
    const StringRef body = file.takeLines(isHeader);
    atLine(line,
           [&] { readSection(StringRef(header).drop_front().drop_back().trim(), body, line); });
  }

  current_.colors[0] = {addAttachment(test_, "framebuffer", *colorFormat_)};
  if (depthFormat_)
    current_.depthStencil = {addAttachment(test_, "depth_buffer", *depthFormat_)};
  for (const Scanner &section : tests_)
    for (in_ = section; in_.nextLine(); in_.endLine())
      atLine(in_.line(), [&] { readCommand(); });
  for (Pipeline &pipeline : test_.pipelines) {
    pipeline.bindings = bindings_;
    pipeline.pushConstants = pushConstants_;
  }
}

void Reader::readSection(StringRef header, StringRef body, uint32_t line) {
  in_ = Scanner(body, line + 1);
  if (header == "require") {
    for (; in_.nextLine(); in_.endLine())
      readRequirement();
  } else if (header == "test") {
    tests_.push_back(in_);
  } else if (header == "vertex data") {
    readVertexData();
  } else if (header == "indices") {
    readIndices();
  } else if (header != "comment") {
    readShader(header, body, line);
  }
}

void Reader::readRequirement() {
  if (in_.accept("framebuffer")) {
    colorFormat_ = &readTexelFormat(in_);
  } else if (in_.accept("depthstencil")) {
    depthFormat_ = &readTexelFormat(in_);
  } else if (in_.accept("fbsize")) {
    current_.state.width = in_.number("a width", 1, graphics::ImageShape::kMaxExtent);
    current_.state.height = in_.number("a height", 1, graphics::ImageShape::kMaxExtent);
  } else if (in_.accept("fence_timeout")) {
    test_.timeoutMs = in_.number("a time in milliseconds");
  } else {
    using enum Requirement::Kind;
    const bool isFeature = isFeatureName(in_.peek());
    if (!isFeature && !in_.peek().starts_with("VK_"))
      in_.expected("a feature, an extension, framebuffer, depthstencil, fbsize or fence_timeout");
    test_.requirements.push_back(
        {isFeature ? Feature : DeviceExtension, in_.word("").str(), in_.line()});
  }
}

void Reader::readShader(StringRef header, StringRef body, uint32_t line) {
  Scanner words(header, line);
  const std::optional<Stage> stage = readStage(words);
  if (!stage || !words.accept("shader"))
    words.reject("unknown section [", header.take_front(60).str(), "]");
  ShaderSource source{
      .name = std::string(name(*stage)), .stage = stage, .text = body.str(), .line = line + 1};
  if (stage == Stage::Vertex && words.accept("passthrough")) {
    source = passthroughShader(source.name);
    if (in_.nextLine())
      in_.reject("a passthrough shader has no text");
  } else if (words.accept("spirv")) {
    const bool isHex = words.accept("hex");
    source.language = isHex ? ShaderSource::Language::Binary : ShaderSource::Language::Assembly;
    if (isHex)
      source.text = readHexModule(body, line + 1);
  }
  words.endLine();
  if (llvm::any_of(test_.shaders, [&](const ShaderSource &old) { return old.stage == stage; }))
    words.reject("this is a second ", *stage, " shader");
  current_.stages.push_back({.shader = static_cast<uint32_t>(test_.shaders.size()),
                             .options = {.entryPoint = "main", .stage = stage}});
  test_.shaders.push_back(std::move(source));
}

void Reader::readVertexData() {
  if (!inputs_.empty())
    fail("this is a second [vertex data] section");
  for (in_.nextLine(); !in_.atEndOfLine(); in_.word("")) {
    auto [location, format] = in_.peek().split('/');
    VertexInput input{.resource = static_cast<uint32_t>(test_.resources.size()),
                      .format = parseVertexFormat(format)};
    if (location.getAsInteger(10, input.location) || input.location > 63 || !input.format ||
        !input.format->isColor() ||
        std::ranges::count(inputs_, input.location, &VertexInput::location))
      in_.expected("a new location up to 63 and its format, as in 0/R32G32_SFLOAT or 0/float/vec2");
    input.stride = input.format->bytes;
    inputs_.push_back(input);
    test_.resources.push_back({.name = concat("the vertex data at location ", input.location),
                               .element = elementOf(*input.format)});
  }
  for (uint64_t row = 0; in_.nextLine(); ++row, in_.endLine())
    for (const VertexInput &input : inputs_) {
      Resource &column = test_.resources[input.resource];
      const size_t count = column.element.scalars.size();
      for (size_t i = 0; i < count; ++i)
        putValue(test_, column.bytes, column.element, row * count + i,
                 in_.value(column.element.formatOf(i)));
    }
}

void Reader::readIndices() {
  if (indices_ != kNone)
    fail("this is a second [indices] section");
  const Format &format = Format::of(ScalarKind::Uint, 32);
  indices_ = test_.resources.size();
  test_.resources.push_back({.name = "the indices", .element = DataType{&format}.layOut()});
  Resource &indices = test_.resources.back();
  for (uint64_t i = 0; in_.nextLine(); ++i)
    putValue(test_, indices.bytes, indices.element, i, in_.value(format));
}

} // namespace spirnir::runner::vkscript

void spirnir::runner::readVkScript(StringRef text, Test &test) { vkscript::Reader(test).run(text); }
