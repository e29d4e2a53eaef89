// Takes the module that is its standard input through the library on several threads at once.

#include <spirnir/Translate.h>
#include <spirnir/spirnir.h>

#include <cstdio>
#include <future>

namespace {

std::string take(spirnir_buffer *buffer) {
  std::string bytes(static_cast<const char *>(spirnir_buffer_data(buffer)),
                    spirnir_buffer_size(buffer));
  spirnir_buffer_destroy(buffer);
  return bytes;
}

std::string everyForm(const spirnir_shader *shader) {
  return take(spirnir_shader_print(shader)) + take(spirnir_shader_to_json(shader)) +
         take(spirnir_shader_to_spirv(shader, nullptr));
}

/// Empty if a step fails. All threads share the module, the options and `shared`.
std::string work(std::span<const std::byte> module, const spirnir::Options &options,
                 const spirnir_shader *shared) {
  spirnir::Diagnostics diagnostics;
  if (spirnir::translate(module.first(module.size() / 2), options, diagnostics))
    return "";
  spirnir::ShaderPtr shader = spirnir::translate(module, options, diagnostics);
  spirnir_shader *own = spirnir::wrap(shader.get());
  if (!own || !spirnir_run_passes(own, "driver", nullptr))
    return "";
  // The headers define the tables of names, and so does the library.
  std::string result = everyForm(own) + everyForm(shared) + name(shader->stage()).data();
  for (const spirnir::Variable *variable : shader->variables())
    result += name(variable->mode());
  if (!spirnir_run_passes(own, "backend", nullptr))
    return "";
  std::string text = take(spirnir_shader_print(own));
  shader.reset(spirnir::unwrap(spirnir_parse(text.data(), text.size(), nullptr, nullptr)));
  return shader && spirnir_shader_verify(shared, nullptr) ? result + text : "";
}

} // namespace

int main() {
  static std::byte storage[1 << 16];
  std::span module(storage, std::fread(storage, 1, sizeof storage, stdin));
  spirnir::Options options;
  spirnir_shader *shared = spirnir_translate(module.data(), module.size(), nullptr, nullptr);

  std::future<std::string> results[8];
  for (auto &result : results)
    result = std::async(std::launch::async, [&] { return work(module, options, shared); });
  std::string expected = work(module, options, shared);
  int agreeing = 0;
  for (auto &result : results)
    agreeing += result.get() == expected && !expected.empty();
  std::printf("%d threads agree\n", agreeing);
  spirnir_shader_destroy(shared);
}
