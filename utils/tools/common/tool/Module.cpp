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

Expected<std::string> assemble(const ShaderFile &file) {
  ToolMessage message;
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  tools.SetMessageConsumer(message.consumer());
  std::vector<uint32_t> words;
  // Numeric IDs stay, so that a diagnostic names them as the file does.
  if (!tools.Assemble(file.contents, &words, SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS))
    return fail(Status::Refused,
                file.name + ":" + Twine(message.position.line + 1) + ":" +
                    Twine(message.position.column + 1),
                message.text + " (assembler of SPIRV-Tools " + spvSoftwareVersionString() + ")");
  words[1] = file.version;
  return std::string(reinterpret_cast<const char *>(words.data()), words.size() * 4);
}

spv_target_env targetOf(std::optional<Environment> environment, uint32_t version) {
  if (environment == Environment::OpenGl)
    return SPV_ENV_OPENGL_4_5;
  if (version <= 0x10300)
    return SPV_ENV_VULKAN_1_1;
  return version <= 0x10500 ? SPV_ENV_VULKAN_1_2 : SPV_ENV_VULKAN_1_3;
}

} // namespace

Expected<std::string> readModule(StringRef path) {
  Expected<ShaderFile> file = readShaderFile(path);
  return file ? toModule(std::move(*file)) : file.takeError();
}

Expected<std::string> toModule(ShaderFile file) {
  using enum ShaderFile::Kind;
  if (file.kind == Binary)
    return std::move(file.contents);
  if (file.kind == Assembly)
    return assemble(file);
  return fail(
      Status::Refused, file.name,
      file.holdsIr()
          ? "this is spirnir's IR, not SPIR-V; read it with spirnir-opt"
          : "this text is not SPIR-V assembly; shader source must be compiled to SPIR-V first");
}

Error validateModule(StringRef path, StringRef bytes, std::optional<Environment> environment) {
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
  spvtools::SpirvTools tools(targetOf(environment, words[1]));
  tools.SetMessageConsumer(message.consumer());
  if (tools.Validate(words.data(), bytes.size() / 4, options))
    return Error::success();
  return fail(Status::Refused, displayName(path),
              message.text + " (validator of SPIRV-Tools " + spvSoftwareVersionString() + ")");
}

} // namespace spirnir::tool
