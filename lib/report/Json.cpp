#include "report/Json.h"
#include "spirnir/Report.h"
#include "text/Symbols.h"
#include "text/Syntax.h"

#include "llvm/Support/Format.h"

using llvm::json::OStream;

namespace spirnir {
namespace report {
namespace {

constexpr int kReportVersion = 1;

void writeEscape(llvm::raw_ostream &os, uint32_t code) {
  if (code > 0xffff) // JSON's escapes are UTF-16.
    os << llvm::format("\\u%04x\\u%04x", 0xd7c0 + (code >> 10), 0xdc00 + (code & 0x3ff));
  else
    os << llvm::format("\\u%04x", code);
}

void writeUnless(OStream &json, llvm::StringRef key, uint32_t value, uint32_t absent) {
  if (value != absent)
    json.attribute(key, value);
}

void writeInterface(OStream &json, const Variable &variable, Stage stage) {
  const InterfaceInfo &io = variable.io();
  if (io.builtIn != BuiltIn::None)
    writeString(json, "builtin", name(io.builtIn));
  Slot slot = variable.slot(stage);
  if (slot.kind != Slot::Kind::None)
    writeString(json, "slot", name(slot));
  writeUnless(json, "location", io.location, kNone);
  if (slot.kind != Slot::Kind::None && io.builtIn == BuiltIn::None) {
    json.attribute("component", io.component);
    json.attribute("slots", variable.slotType(stage)->numLocations());
  }
  writeUnless(json, "index", io.index, 0);
  if (io.interpolation != Interpolation::Smooth)
    writeString(json, "interpolation", name(io.interpolation));
  writeFlags(json, "qualifiers", io.flags);
  writeUnless(json, "stream", io.stream, 0);
  writeUnless(json, "xfb_buffer", io.xfbBuffer, kNone);
  writeUnless(json, "xfb_offset", io.xfbOffset, kNone);
  writeUnless(json, "xfb_stride", io.xfbStride, kNone);
}

void writeEntryPoint(OStream &json, const Shader &shader) {
  writeString(json, "name", shader.name());
  writeString(json, "stage", name(shader.stage()));
  json.attribute("instructions", shader.countInstructions());
  json.attributeArray("variables", [&] {
    for (const Variable *variable : shader.variables())
      json.object([&] { writeVariableFields(json, *variable, shader.stage()); });
  });
  writeInfo(json, shader);
  if (shader.environment() != Environment::Vulkan)
    writeString(json, "environment", name(shader.environment()));
  if (shader.environment() == Environment::OpenGl)
    writeProgramResources(json, shader);
}

} // namespace

void writeString(OStream &json, std::string_view text) {
  json.rawValue([&](llvm::raw_ostream &os) {
    os << '"';
    while (!text.empty()) {
      text::Character character = text::firstCharacter(text);
      if (character.code == '"' || character.code == '\\')
        os << '\\';
      bool opensTag = text.starts_with("</") || text.starts_with("<!");
      if (character.isPrintable && !opensTag)
        os << text.substr(0, character.length);
      else
        writeEscape(os, character.code);
      text.remove_prefix(character.length);
    }
    os << '"';
  });
}

void writeString(OStream &json, llvm::StringRef key, std::string_view text) {
  json.attributeBegin(key);
  writeString(json, text);
  json.attributeEnd();
}

void writeVariableFields(OStream &json, const Variable &variable, Stage stage) {
  writeString(json, "name", variable.name());
  writeString(json, "mode", name(variable.mode()));
  writeString(json, "type", text::typeName(variable.type()));
  writeInterface(json, variable, stage);
  writeUnless(json, "set", variable.descriptorSet(), kNone);
  writeUnless(json, "binding", variable.binding(), kNone);
  writeUnless(json, "input_attachment", variable.inputAttachmentIndex(), kNone);
  if (variable.mode() == Mode::AtomicCounter || variable.offset())
    json.attribute("offset", variable.offset());
  writeFlags(json, "access", variable.access());
  if (variable.relaxedPrecision())
    json.attribute("precision", "mediump");
}

} // namespace report

template <class Pointers> static std::string printEntryPoints(const Pointers &shaders) {
  std::string text;
  llvm::raw_string_ostream os(text);
  OStream json(os, 2);
  json.object([&] {
    json.attribute("version", report::kReportVersion);
    json.attributeArray("entry_points", [&] {
      for (const auto &shader : shaders)
        json.object([&] { report::writeEntryPoint(json, *shader); });
    });
  });
  return text + '\n';
}

std::string printJson(const Shader &shader) { return printEntryPoints(std::array{&shader}); }

std::string printJson(std::span<const ShaderPtr> shaders) { return printEntryPoints(shaders); }

} // namespace spirnir
