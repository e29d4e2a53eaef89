// The shaders of each pipeline: compiled, translated, linked and taken through the passes when a
// command first needs them.
#pragma once

#include "Session.h"

namespace spirnir::runner {

/// Each list has an entry for each of the pipeline's stages.
struct Program {
  std::vector<std::string> places; ///< For messages.
  /// Untouched. Empty for IR text.
  std::vector<std::string> modules;
  /// With --original, one that the translator refuses in a script is null.
  std::vector<ShaderPtr> shaders;
};

class Programs {
public:
  explicit Programs(const Session &session) : session_(session) {}

  llvm::Expected<const Program &> get(uint32_t position);

private:
  llvm::Error addStage(Program &program, const PipelineStage &stage);
  llvm::Expected<std::string> moduleOf(const PipelineStage &stage, llvm::StringRef place);

  const Session &session_;
  std::map<uint32_t, Program> programs_;
  std::map<uint32_t, std::string> modules_; ///< By shader.
};

} // namespace spirnir::runner
