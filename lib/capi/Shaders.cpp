#include "binary/Frame.h"
#include "capi/Handles.h"
#include "spirnir/Emit.h"
#include "spirnir/Passes.h"
#include "spirnir/Report.h"
#include "spirnir/Text.h"
#include "support/Failure.h"

using namespace spirnir;
using capi::reporting;

namespace {

const Options &orDefaults(const spirnir_options *options) {
  static constinit const Options defaults;
  return options ? options->options : defaults;
}

template <class Container> spirnir_buffer *toBuffer(const Container &contents) {
  return contents.empty() ? nullptr : capi::copyToBuffer(std::as_bytes(std::span(contents)));
}

/// The one of a file's shaders that the options ask for.
spirnir_shader *selectShader(std::vector<ShaderPtr> shaders, const Options &wanted,
                             Diagnostics &said) {
  if (shaders.empty())
    return nullptr;
  std::erase_if(shaders, [&](const ShaderPtr &shader) {
    return (wanted.entryPoint && shader->name() != *wanted.entryPoint) ||
           (wanted.stage && shader->stage() != wanted.stage);
  });
  if (shaders.size() == 1)
    return wrap(shaders.front().release());
  said.emplace_back().message =
      concat(shaders.size(), " shaders match the entry point and stage, and exactly one must");
  return nullptr;
}

} // namespace

spirnir_shader *spirnir_translate(const void *bytes, size_t size, const spirnir_options *options,
                                  spirnir_diagnostics **diagnostics) {
  return reporting(diagnostics, [&](Diagnostics &said) {
    std::span module(static_cast<const std::byte *>(bytes), size);
    std::optional<Environment> environment = options ? options->environment : std::nullopt;
    return wrap(translateFor(environment, module, orDefaults(options), said).release());
  });
}

spirnir_shader *spirnir_parse(const char *text, size_t size, const spirnir_options *options,
                              spirnir_diagnostics **diagnostics) {
  return reporting(diagnostics, [&](Diagnostics &said) {
    const Options &wanted = orDefaults(options);
    return selectShader(parseText({text, size}, said, wanted.limits), wanted, said);
  });
}

spirnir_shader *spirnir_deserialize(const void *bytes, size_t size, const spirnir_options *options,
                                    spirnir_diagnostics **diagnostics) {
  return reporting(diagnostics, [&](Diagnostics &said) {
    const Options &wanted = orDefaults(options);
    std::span file(static_cast<const std::byte *>(bytes), size);
    return selectShader(deserialize(file, said, wanted.limits), wanted, said);
  });
}

spirnir_buffer *spirnir_shader_serialize(const spirnir_shader *shader, uint32_t flags,
                                         spirnir_diagnostics **diagnostics) {
  return reporting(diagnostics, [&](Diagnostics &said) {
    spirnir_buffer *buffer = nullptr;
    guarded(said, [&] {
      if (flags & ~SPIRNIR_SERIALIZE_STRIP)
        fail("there is no flag ", flags & ~SPIRNIR_SERIALIZE_STRIP, " for serializing");
      binary::writeFrame(*unwrap(shader), flags ? Strip::NamesAndPositions : Strip::Nothing,
                         [&](std::span<const std::byte> frame) { buffer = toBuffer(frame); });
    });
    return buffer;
  });
}

bool spirnir_shader_hash(const spirnir_shader *shader, uint8_t hash[16],
                         spirnir_diagnostics **diagnostics) {
  return reporting(diagnostics, [&](Diagnostics &said) {
    std::optional<ShaderHash> result = hashShader(*unwrap(shader), said);
    if (result)
      std::ranges::copy(*result, hash);
    return result.has_value();
  });
}

bool spirnir_run_passes(spirnir_shader *shader, const char *pipeline,
                        spirnir_diagnostics **diagnostics) {
  return reporting(diagnostics,
                   [&](Diagnostics &said) { return runPasses(*unwrap(shader), pipeline, said); });
}

bool spirnir_shader_verify(const spirnir_shader *shader, spirnir_diagnostics **diagnostics) {
  return reporting(diagnostics, [&](Diagnostics &said) { return verify(*unwrap(shader), said); });
}

size_t spirnir_shader_instruction_count(const spirnir_shader *shader) {
  return unwrap(shader)->countInstructions();
}

spirnir_buffer *spirnir_shader_print(const spirnir_shader *shader) {
  return capi::unlessOutOfMemory([&] { return toBuffer(printText(*unwrap(shader))); });
}

spirnir_buffer *spirnir_shader_to_json(const spirnir_shader *shader) {
  return capi::unlessOutOfMemory([&] { return toBuffer(printJson(*unwrap(shader))); });
}

spirnir_buffer *spirnir_shader_to_spirv(const spirnir_shader *shader,
                                        spirnir_diagnostics **diagnostics) {
  return reporting(diagnostics,
                   [&](Diagnostics &said) { return toBuffer(emitSpirv(*unwrap(shader), said)); });
}

spirnir_shader *spirnir_shader_clone(const spirnir_shader *shader,
                                     spirnir_diagnostics **diagnostics) {
  return reporting(diagnostics,
                   [&](Diagnostics &said) { return wrap(clone(*unwrap(shader), said).release()); });
}

void spirnir_shader_destroy(spirnir_shader *shader) { ShaderPtr owner(unwrap(shader)); }
