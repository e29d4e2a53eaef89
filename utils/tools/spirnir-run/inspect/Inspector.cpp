#include "Inspector.h"

#include "tool/Tool.h"

namespace spirnir::runner {

Inspector::Inspector(const InspectOptions &options, llvm::raw_ostream &os)
    : options_(options), writer_(sites_, os), printf_(options_.focus, sites_, os) {
  if (options.check)
    checker_.joinTo(observers_);
  if (options.trace)
    observers_.add(tracer_);
  if (options.stopAtNan)
    observers_.add(nanWatch_);
}

void Inspector::add(const ShaderPtr &shader, llvm::StringRef module) {
  sites_.add(shader, module);
  if (!prints_ && DebugPrintf::isUsedBy(*shader)) {
    prints_ = true;
    observers_.add(printf_);
  }
}

llvm::Error Inspector::takeFindings(llvm::StringRef where) {
  llvm::Error errors = llvm::Error::success();
  for (const interpret::Finding &finding : checker_.takeFindings()) {
    std::vector<std::string> notes;
    auto note = [&](const interpret::Site &site, uint32_t wordOffset) {
      if (std::string source = sites_.sourceOf(site, wordOffset); !source.empty())
        notes.push_back("  " + source);
      notes.push_back("  " + sites_.describe(site));
    };
    note(finding.site, finding.wordOffset);
    if (finding.other.instr) {
      notes.push_back("note: " + finding.relation);
      note(finding.other, 0);
    }
    errors = llvm::joinErrors(std::move(errors),
                              tool::fail(tool::Status::Refused, where, finding.message, notes));
  }
  return errors;
}

} // namespace spirnir::runner
