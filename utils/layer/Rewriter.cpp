#include "Rewriter.h"

#include "capi/Handles.h"
#include "spirnir/Emit.h"
#include "spirnir/Link.h"
#include "spirnir/Passes.h"
#include "spirnir/Text.h"

#include "llvm/ADT/STLExtras.h"

#include <deque>

using llvm::StringRef;

namespace spirnir::layer {
namespace {

static_assert(sizeof(spirnir_specialization_info) == sizeof(VkSpecializationInfo) &&
              sizeof(spirnir_specialization_entry) == sizeof(VkSpecializationMapEntry));

StringRef bytesOf(std::span<const uint32_t> words) {
  return {reinterpret_cast<const char *>(words.data()), words.size_bytes()};
}

/// One stage's way through the library. After a step that fails, the others do nothing.
class RoundTrip {
public:
  RoundTrip(const StageCode &stage, const Settings &settings)
      : stage_(stage), settings_(settings), moduleName_(tool::digest(bytesOf(stage.code))) {}

  /// Dumps the module, and gives the stage as a record has it.
  std::optional<tool::RecordedStage> capture() {
    if (stage_.code.empty()) {
      refusal_ = "a stage comes without its code, as one given by identifier or as a binary does";
      return std::nullopt;
    }
    std::string file = moduleName_ + ".spv";
    settings_.dump(file, bytesOf(stage_.code));
    // The C API is what reads Vulkan's forms of these.
    spirnir_options given;
    const auto *values =
        reinterpret_cast<const spirnir_specialization_info *>(stage_.specialization);
    if (!spirnir_options_set_stage(&given, stage_.stage) || !given.options.stage ||
        !spirnir_options_set_specialization(&given, values)) {
      refuse("its stage or specialization data is invalid");
      return std::nullopt;
    }
    return tool::RecordedStage{*given.options.stage, file, stage_.entryPoint,
                               std::move(given.options.specializations)};
  }

  void translate(const Options &options) {
    shader_ = spirnir::translate(std::as_bytes(stage_.code), options, diagnostics_);
    check(shader_ && verify(*shader_, diagnostics_));
  }

  void runPasses(const LoweringOptions &lowering) {
    if (shader_ && !settings_.passes.empty())
      check(spirnir::runPasses(*shader_, settings_.passes, diagnostics_, &lowering) &&
            verify(*shader_, diagnostics_));
  }

  Words write() {
    if (!shader_)
      return {};
    // The IR tells apart the entry points, specializations and pipelines of one module.
    std::string name;
    if (!settings_.dumpFolder.empty()) {
      std::string text = printText(*shader_);
      name = moduleName_ + "-" + tool::digest(text);
      settings_.dump(name + ".nir", text);
    }
    Words words = emitSpirv(*shader_, diagnostics_);
    if (check(!words.empty()))
      settings_.dump(name + tool::kRewrittenSuffix, bytesOf(words));
    return words;
  }

  Shader *shader() const { return shader_.get(); }
  const std::string &moduleName() const { return moduleName_; }
  /// Empty if every step worked.
  const std::string &refusal() const { return refusal_; }

private:
  bool check(bool succeeded) {
    if (!succeeded)
      refuse(diagnostics_.back().message);
    return succeeded;
  }

  void refuse(const std::string &reason) {
    shader_.reset();
    refusal_ = "'" + std::string(stage_.entryPoint) + "' of module " + moduleName_ + ": " + reason;
  }

  const StageCode &stage_;
  const Settings &settings_;
  std::string moduleName_, refusal_;
  ShaderPtr shader_;
  Diagnostics diagnostics_;
};

/// Gives the reason if that fails. Every stage must have been translated.
std::optional<std::string> linkAll(const std::deque<RoundTrip> &trips) {
  std::vector<Shader *> shaders;
  std::string names;
  for (const RoundTrip &trip : trips) {
    shaders.push_back(trip.shader());
    names += " " + trip.moduleName();
  }
  Diagnostics diagnostics;
  if (linkShaders(shaders, diagnostics) &&
      llvm::all_of(shaders, [&](const Shader *shader) { return verify(*shader, diagnostics); }))
    return std::nullopt;
  return "cannot link the modules" + names + ": " + diagnostics.back().message;
}

} // namespace

Rewritten rewrite(std::span<const StageCode> stages, const Settings &settings,
                  const LoweringOptions &lowering, tool::PipelineRecord &record) {
  Rewritten result{.modules = std::vector<Words>(stages.size())};
  std::deque<RoundTrip> trips;
  for (const StageCode &stage : stages) {
    RoundTrip &trip = trips.emplace_back(stage, settings);
    std::optional<tool::RecordedStage> recorded = trip.capture();
    result.isRecorded &= recorded.has_value();
    if (recorded)
      record.stages.push_back(*recorded);
    if (recorded && !settings.captureOnly)
      trip.translate(record.optionsFor(*recorded));
  }

  bool links = settings.links && record.kind != "ray_tracing" && trips.size() > 1 &&
               llvm::all_of(trips, [](const RoundTrip &trip) { return trip.shader(); });
  if (std::optional<std::string> refusal = links ? linkAll(trips) : std::nullopt) {
    result.refusals.push_back(*refusal);
    return result;
  }
  for (auto [trip, module] : llvm::zip_equal(trips, result.modules)) {
    trip.runPasses(lowering);
    module = trip.write();
    if (!trip.refusal().empty())
      result.refusals.push_back(trip.refusal());
  }
  if (links && !result.refusals.empty())
    result.modules.assign(stages.size(), {});
  return result;
}

} // namespace spirnir::layer
