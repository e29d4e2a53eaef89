// Tells people where in their module, and in its source, a diagnostic belongs.
#include "spirv/Words.h"
#include "translate/scan/Module.h"

namespace spirnir::translator {
namespace {

/// Follows OpLine, and DebugLine of NonSemantic.Shader.DebugInfo, through the module.
class SourceTracker {
public:
  SourceTracker(const Module &module, Diagnostic &diagnostic)
      : module_(module), diagnostic_(diagnostic) {}

  void advance(Instruction inst) {
    constexpr uint32_t kDebugLine = 103, kDebugNoLine = 104;
    if (inst.op() == Op::Line) {
      line_ = module_.offsetOf(inst);
    } else if (inst.op() == Op::NoLine || inst.op() == Op::FunctionEnd || inst.op() == Op::Label) {
      line_ = 0;
    } else if (inst.op() == Op::ExtInst && (inst[3] == kDebugLine || inst[3] == kDebugNoLine)) {
      Instruction set = module_.definition(inst[2]);
      if (set.op() == Op::ExtInstImport &&
          set.string(1).starts_with("NonSemantic.Shader.DebugInfo"))
        line_ = inst[3] == kDebugLine ? module_.offsetOf(inst) : 0;
    }
  }

  void report() {
    if (!line_)
      return;
    Instruction inst = module_.at(line_);
    bool literal = inst.op() == Op::Line;
    uint32_t file = literal ? inst[0] : module_.definition(inst[4])[4];
    diagnostic_.file = module_.definition(file).string(1);
    diagnostic_.line = literal ? inst[1] : module_.definition(inst[5])[2];
    diagnostic_.column = literal ? inst[2] : module_.definition(inst[7])[2];
  }

private:
  const Module &module_;
  Diagnostic &diagnostic_;
  uint32_t line_ = 0; ///< The offset of the instruction in force.
};

} // namespace

std::string Module::spell(const void *context, uint32_t id) {
  const auto &module = *static_cast<const Module *>(context);
  constexpr size_t kLongestName = 100;
  std::string_view known = id < module.bound() ? module.name(id) : "";
  return known.empty() ? concat("%", id)
                       : concat("%", id, " \"", known.substr(0, kLongestName), "\"");
}

void Module::place(Failure &failure, uint32_t offset) const {
  if (failure.instruction)
    offset = offsetOf(Instruction(failure.instruction));
  if (!failure.diagnostic.byteOffset)
    failure.diagnostic.byteOffset = size_t{offset} * 4;
}

void Module::locate(Diagnostic &diagnostic) const {
  auto target = static_cast<uint32_t>(diagnostic.byteOffset / 4);
  if (target == 0)
    return;
  diagnostic.opcode = spv::name(at(target).op());
  // Damaged debug information costs the source line, and nothing more.
  Diagnostics ignored;
  guarded(ignored, [&] {
    SourceTracker tracker(*this, diagnostic);
    for (uint32_t offset = spv::kHeaderWords; offset < target; offset = after(offset))
      tracker.advance(at(offset));
    tracker.report();
  });
}

} // namespace spirnir::translator
