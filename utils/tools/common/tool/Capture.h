/// The files of a capture, which the layer writes and the tools read. docs/layer.md describes them.
#pragma once

#include "spirnir/Translate.h"

#include "llvm/Support/Error.h"

namespace spirnir::tool {

inline constexpr const char *kRecordSuffix = ".pipeline.json";
inline constexpr const char *kRewrittenSuffix = ".out.spv";

/// The 16 hexadecimal digits that name a file of these contents.
std::string digest(llvm::StringRef bytes);

/// Whether it is named as the IR or the replacement that the layer made of a module, and so is no
/// shader of its own.
bool isLayerOutput(llvm::StringRef path);
bool isPipelineRecord(llvm::StringRef path);

struct DescriptorSizes {
  uint32_t sampler, image, buffer;
};

struct RecordedStage {
  Stage stage;
  std::string module; ///< The name of a file beside the record.
  std::string entryPoint;
  std::vector<Specialization> specializations; ///< Of kind Bytes.

  std::string modulePath(llvm::StringRef recordPath) const;
};

/// "0=hex:07000000,1=hex:01", as --spec takes them.
std::string describe(std::span<const Specialization> values);

/// What one pipeline was made of.
struct PipelineRecord {
  std::string kind; ///< "graphics", "compute", "ray_tracing" or "shader_objects".
  bool isLibrary = false;
  std::optional<DescriptorSizes> descriptorSizes;
  std::vector<RecordedStage> stages;

  /// `options`, changed to translate the stage as the driver saw it. Specializations that are
  /// there already take precedence.
  Options optionsFor(const RecordedStage &stage, Options options = {}) const;

  std::string toJson() const;
  static llvm::Expected<PipelineRecord> read(llvm::StringRef path);
};

/// The bytes of a value, as "01000000".
std::string hexOf(const Specialization &value);
/// Takes 1 to 8 bytes in that form.
std::optional<Specialization> specializationFromHex(uint32_t id, llvm::StringRef digits);

} // namespace spirnir::tool
