#include "tool/Module.h"

#include "tool/Files.h"
#include "tool/Tool.h"

#include "llvm/ADT/bit.h"

#include <spirv-tools/libspirv.hpp>

#include <cstring>

using namespace llvm;

namespace spirnir::tool {
namespace {

constexpr uint32_t magic = 0x07230203;

bool hasMagic(StringRef bytes) {
  return bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03");
}

/// The text of an assembly file, split at its first instruction.
struct Assembly {
  uint32_t version = 0x10600;
  StringRef code;
};

Assembly readHeaderComments(StringRef text) {
  Assembly assembly{.code = text.ltrim()};
  while (assembly.code.starts_with(";")) {
    auto [comment, rest] = assembly.code.split('\n');
    assembly.code = rest.ltrim();
    comment = comment.ltrim("; \t");
    if (!comment.consume_front_insensitive("version:"))
      continue;
    auto [majorText, minorText] = comment.ltrim().split('.');
    uint8_t major = 0, minor = 0;
    if (!majorText.getAsInteger(10, major) && !minorText.consumeInteger(10, minor))
      assembly.version = major << 16 | minor << 8;
  }
  return assembly;
}

/// Why a file that lacks the magic number is not assembly text either; null if it may be.
const char *whyNotAssembly(StringRef text, StringRef code) {
  if (text.empty())
    return "the file is empty";
  if (text.starts_with("DXBC") || text.starts_with("DXIL"))
    return "this is DXIL or DXBC, not SPIR-V; compile the source with dxc -spirv";
  if (text.starts_with("BC\xc0\xde"))
    return "this is LLVM bitcode or bare DXIL, not SPIR-V";
  if (hasMagic(text))
    return "this SPIR-V binary was saved as text, which damaged it; write it with -o, not with >";
  if (text.size() < 4 && StringRef("\x03\x02\x23\x07").starts_with(text))
    return "the file is truncated: it ends within the SPIR-V magic number";
  if (text.contains('\0') && (code.starts_with("Op") || code.starts_with("%")))
    return "this assembly text holds a zero byte";
  if (text.contains('\0'))
    return "this is not SPIR-V: it does not start with the magic number 0x07230203";
  if (text.starts_with("\x1b[") || text.contains("\n\x1b["))
    return "this text holds a terminal's colour codes; save it with spirv-dis --no-color";
  if (code.empty())
    return "the file holds no instructions";
  if (code.starts_with("Op") || code.starts_with("%") || code.starts_with("!"))
    return nullptr;
  if (text.contains("#version"))
    return "this is GLSL source, not SPIR-V; compile it with glslangValidator -V";
  if (text.contains("0x07230203"))
    return "this is a SPIR-V module as a list of numbers; give the binary or its assembly text";
  if (code.starts_with("spirnir"))
    return "this is spirnir's IR, not SPIR-V; read it with spirnir-opt";
  return "this text is not SPIR-V assembly; shader source must be compiled to SPIR-V first";
}

/// The first message of a SPIRV-Tools call.
struct ToolMessage {
  std::string text;
  spv_position_t position = {};

  spvtools::MessageConsumer consumer() {
    return [this](spv_message_level_t level, const char *, spv_position_t at, const char *said) {
      if (level > SPV_MSG_ERROR || !text.empty())
        return;
      text = StringRef(said).trim();
      std::replace(text.begin(), text.end(), '\n', ' ');
      position = at;
    };
  }
};

Expected<std::string> assemble(StringRef name, const std::string &text, uint32_t version) {
  ToolMessage message;
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  tools.SetMessageConsumer(message.consumer());
  std::vector<uint32_t> words;
  // Numeric IDs stay, so that a diagnostic names them as the file does.
  if (!tools.Assemble(text, &words, SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS))
    return fail(Status::Refused,
                name + ":" + Twine(message.position.line + 1) + ":" +
                    Twine(message.position.column + 1),
                message.text + " (assembler of SPIRV-Tools " + spvSoftwareVersionString() + ")");
  words[1] = version;
  return std::string(reinterpret_cast<const char *>(words.data()), words.size() * 4);
}

spv_target_env vulkanEnvironment(uint32_t version) {
  if (version <= 0x10300)
    return SPV_ENV_VULKAN_1_1;
  return version <= 0x10500 ? SPV_ENV_VULKAN_1_2 : SPV_ENV_VULKAN_1_3;
}

} // namespace

Expected<std::string> readModule(StringRef path) {
  Expected<std::string> contents = readFile(path);
  if (!contents)
    return contents.takeError();
  return decodeModule(path, std::move(*contents));
}

Expected<std::string> decodeModule(StringRef path, std::string contents) {
  if (hasMagic(contents))
    return contents;
  std::string text = decodeText(std::move(contents));
  Assembly assembly = readHeaderComments(text);
  if (const char *reason = whyNotAssembly(text, assembly.code))
    return fail(Status::Refused, displayName(path), reason);
  return assemble(displayName(path), text, assembly.version);
}

Error validateModule(StringRef path, StringRef bytes) {
  // The words of the header are there even for a truncated file, which the validator then rejects.
  std::vector<uint32_t> words(bytes.size() / 4 + 2);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (words[0] != magic)
    for (uint32_t &word : words)
      word = byteswap(word);

  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(true);
  options.SetWorkgroupScalarBlockLayout(true);
  options.SetUniformBufferStandardLayout(true);
  options.SetAllowLocalSizeId(true);
  ToolMessage message;
  spvtools::SpirvTools tools(vulkanEnvironment(words[1]));
  tools.SetMessageConsumer(message.consumer());
  if (tools.Validate(words.data(), bytes.size() / 4, options))
    return Error::success();
  return fail(Status::Refused, displayName(path),
              message.text + " (validator of SPIRV-Tools " + spvSoftwareVersionString() + ")");
}

} // namespace spirnir::tool
