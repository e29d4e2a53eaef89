// Places in the shaders of a test, as a person reads them: who ran which instruction, from which
// line of the source. A shader is listed and disassembled only once something needs that.
#pragma once

#include "interpret/Interpreter.h"
#include "report/ModuleText.h"
#include "text/Listing.h"

#include "llvm/ADT/StringRef.h"

#include <unordered_map>

namespace spirnir::runner {

class Sites {
public:
  /// The module is empty for a shader that was read as IR.
  void add(const ShaderPtr &shader, llvm::StringRef module);

  /// "workgroup 1,0,0 invocation 2", "pixel 3,4".
  static std::string who(const interpret::Site &site);
  /// Who was running what.
  std::string describe(const interpret::Site &site);
  /// "a.frag:12: x = y;", or empty. The offset is the instruction's, unless one is given.
  std::string sourceOf(const interpret::Site &site, uint32_t wordOffset = 0);
  /// Gives an error the site's offset and line, and adds who was running what.
  void explain(Diagnostic &error, const interpret::Site &site);
  llvm::StringRef moduleOf(const Shader &shader) { return shaders_.at(&shader).module; }

private:
  struct Entry {
    const ShaderPtr *shader;
    llvm::StringRef module;
    std::unordered_map<const Instr *, std::string> lines;
    std::optional<report::ModuleText> text;
  };
  const report::ModuleText &textOf(const interpret::Site &site);

  std::map<const Shader *, Entry> shaders_;
};

} // namespace spirnir::runner
