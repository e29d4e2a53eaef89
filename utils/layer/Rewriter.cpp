#include "Rewriter.h"

#include "spirnir/spirnir.h"
#include "tool/Files.h"
#include "tool/Tool.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"

#include <cstdio>

using namespace llvm;

namespace spirnir::layer {
namespace {

static_assert(sizeof(spirnir_specialization_info) == sizeof(VkSpecializationInfo) &&
              sizeof(spirnir_specialization_entry) == sizeof(VkSpecializationMapEntry));

struct Destroy {
  void operator()(spirnir_options *options) const { spirnir_options_destroy(options); }
  void operator()(spirnir_shader *shader) const { spirnir_shader_destroy(shader); }
  void operator()(spirnir_buffer *buffer) const { spirnir_buffer_destroy(buffer); }
};
template <typename T> using Owned = std::unique_ptr<T, Destroy>;

StringRef contents(const spirnir_buffer *buffer) {
  return {static_cast<const char *>(spirnir_buffer_data(buffer)), spirnir_buffer_size(buffer)};
}

std::string digest(StringRef bytes) {
  return utohexstr(xxh3_64bits(bytes), /*LowerCase=*/true, /*Width=*/16);
}

/// One stage's way through the library.
class RoundTrip {
public:
  RoundTrip(StringRef module, const VkPipelineShaderStageCreateInfo &stage,
            const Settings &settings)
      : module_(module), stage_(stage), settings_(settings), moduleName_(digest(module)) {}
  RoundTrip(const RoundTrip &) = delete;
  ~RoundTrip() { spirnir_diagnostics_destroy(diagnostics_); }

  Expected<Words> run() {
    dump(moduleName_ + ".spv", module_);
    Owned<spirnir_shader> shader = translate();
    if (!shader || !spirnir_shader_verify(shader.get(), sink()))
      return refusal();
    if (!settings_.passes.empty() &&
        !(spirnir_run_passes(shader.get(), settings_.passes.c_str(), sink()) &&
          spirnir_shader_verify(shader.get(), sink())))
      return refusal();

    // The IR tells apart the entry points, specializations and pipelines of one module.
    std::string name;
    if (!settings_.dumpFolder.empty()) {
      Owned<spirnir_buffer> text(spirnir_shader_print(shader.get()));
      if (!text)
        return refusal();
      name = moduleName_ + "-" + digest(contents(text.get()));
      dump(name + ".nir", contents(text.get()));
    }

    Owned<spirnir_buffer> written(spirnir_shader_to_spirv(shader.get(), sink()));
    if (!written)
      return refusal();
    dump(name + ".out.spv", contents(written.get()));
    const auto *words = static_cast<const uint32_t *>(spirnir_buffer_data(written.get()));
    return Words(words, words + spirnir_buffer_size(written.get()) / 4);
  }

private:
  /// Where the next call leaves its diagnostics. Only those of a call that fails are read.
  spirnir_diagnostics **sink() {
    spirnir_diagnostics_destroy(std::exchange(diagnostics_, nullptr));
    return &diagnostics_;
  }

  Owned<spirnir_shader> translate() {
    Owned<spirnir_options> options(spirnir_options_create());
    const auto *specialization =
        reinterpret_cast<const spirnir_specialization_info *>(stage_.pSpecializationInfo);
    if (!options || !spirnir_options_set_entry_point(options.get(), stage_.pName) ||
        !spirnir_options_set_stage(options.get(), stage_.stage) ||
        !spirnir_options_set_specialization(options.get(), specialization))
      return nullptr;
    return Owned<spirnir_shader>(
        spirnir_translate(module_.data(), module_.size(), options.get(), sink()));
  }

  Error refusal() const {
    const char *reason = "its stage or specialization data is invalid, or memory ran out";
    if (size_t count = spirnir_diagnostics_count(diagnostics_))
      reason = spirnir_diagnostics_get(diagnostics_, count - 1)->message;
    return createStringError("'" + Twine(stage_.pName) + "' of module " + moduleName_ + ": " +
                             reason);
  }

  void dump(const Twine &name, StringRef bytes) const {
    if (settings_.dumpFolder.empty())
      return;
    if (Error error = tool::writeFile((settings_.dumpFolder + "/" + name).str(), bytes))
      log(toString(std::move(error)));
  }

  StringRef module_;
  const VkPipelineShaderStageCreateInfo &stage_;
  const Settings &settings_;
  std::string moduleName_;
  spirnir_diagnostics *diagnostics_ = nullptr;
};

} // namespace

void log(const Twine &message) {
  // One call, so that the lines of several threads do not mix.
  std::fprintf(stderr, "spirnir layer: %s\n", tool::printable(message.str()).c_str());
}

Expected<Settings> Settings::fromEnvironment() {
  auto variable = [](StringRef name) { return sys::Process::GetEnv(name).value_or(""); };
  std::string onError = variable("SPIRNIR_LAYER_ON_ERROR");
  if (!is_contained({"", "keep", "fail"}, onError))
    return createStringError("SPIRNIR_LAYER_ON_ERROR is '" + onError + "', not keep or fail");

  Settings settings{variable("SPIRNIR_LAYER_PASSES"), variable("SPIRNIR_LAYER_DUMP"),
                    onError == "fail"};
  if (!settings.dumpFolder.empty())
    if (std::error_code error = sys::fs::create_directories(settings.dumpFolder))
      return createStringError("cannot make SPIRNIR_LAYER_DUMP, " + settings.dumpFolder + ": " +
                               error.message());
  return settings;
}

Expected<Words> rewrite(std::span<const uint32_t> code,
                        const VkPipelineShaderStageCreateInfo &stage, const Settings &settings) {
  StringRef bytes(reinterpret_cast<const char *>(code.data()), code.size_bytes());
  return RoundTrip(bytes, stage, settings).run();
}

} // namespace spirnir::layer
