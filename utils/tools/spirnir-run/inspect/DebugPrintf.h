// Prints what debugPrintfEXT is given, a line for each call, after the name of the invocation.
#pragma once

#include "Trace.h"

namespace spirnir::runner {

/// One scalar under a conversion of C's, with its flags, width and precision in `spec`.
void printScalar(llvm::raw_ostream &os, const std::string &spec, char conversion, uint64_t bits,
                 unsigned bitSize, ScalarKind kind);

class DebugPrintf final : public interpret::Observer {
public:
  DebugPrintf(const Focus &focus, Sites &sites, llvm::raw_ostream &os)
      : focus_(focus), sites_(sites), os_(os) {}

  static bool isUsedBy(const Shader &shader);

  bool watches(interpret::Wave &wave) override { return focus_.lanesOf(wave) != 0; }
  void after(interpret::Wave &wave, const Instr &instr) override;

private:
  struct Argument {
    Components value;
    unsigned bitSize, numComponents;
    ScalarKind kind;
  };
  static std::string format(llvm::StringRef format, std::span<const Argument> arguments);
  const std::string &formatFor(const Shader &shader, uint32_t wordOffset);

  const Focus &focus_;
  Sites &sites_;
  llvm::raw_ostream &os_;
  /// By lane. No barrier comes between an argument and its call.
  std::array<std::vector<Argument>, interpret::kMaxLanes> arguments_;
  std::map<std::pair<const Shader *, uint32_t>, std::string> formats_;
};

} // namespace spirnir::runner
