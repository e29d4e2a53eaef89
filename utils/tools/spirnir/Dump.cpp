#include "Dump.h"

#include "Scan.h"

#include "report/Annotate.h"
#include "report/Html.h"
#include "tool/Disassemble.h"
#include "tool/Files.h"
#include "tool/Module.h"
#include "translate/salvage/Salvage.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using llvm::Error;
using llvm::StringRef;

namespace spirnir::tool {

namespace {

bool hasError(const Diagnostics &diagnostics) {
  return std::ranges::count(diagnostics, Severity::Error, &Diagnostic::severity) != 0;
}

/// The IR of one module, with what the views that show more than that need.
class ModuleDump {
public:
  ModuleDump(const Job &job, View view, StringRef module, StringRef path, Dump &dump)
      : job_(job), view_(view), module_(module), path_(path), translation_(dump.translation),
        text_(dump.text) {}

  Error run(llvm::raw_ostream &log) {
    Error error = view_.keepsGoing ? translateOrSalvage(log) : translate(job_, module_, log);
    std::span<const ShaderPtr> shaders = translation_.shaders;
    if (view_.format == Format::Html)
      text_ = page(error);
    else if (view_.showsModule() && (!error || view_.keepsGoing))
      text_ = report::printAnnotated(shaders, view_.annotate ? moduleText() : report::ModuleText(),
                                     notes());
    else if (!error && view_.format != Format::None)
      return render(shaders, view_.format, path_).moveInto(text_);
    return error;
  }

private:
  Error translate(const Job &job, StringRef module, llvm::raw_ostream &log) {
    auto record = [&](const Shader &shader) -> PassObserver * {
      return view_.format == Format::Html ? &histories_.emplace_back(shader) : nullptr;
    };
    return runJob(job, module, path_, log, translation_, record);
  }

  Error translateOrSalvage(llvm::raw_ostream &log) {
    std::string said;
    llvm::raw_string_ostream firstLog(said);
    Error error = translate(job_, module_, firstLog);
    if (!hasError(translation_.diagnostics)) {
      log << said;
      return error;
    }
    consumeError(std::move(error));
    Diagnostics first = std::exchange(translation_.diagnostics, {});
    std::span bytes = std::as_bytes(std::span(module_.data(), module_.size()));
    translator::Salvage salvage = translator::salvage(job_.environment, bytes, job_.options);
    dependents_ = std::move(salvage.dependents);

    // A pass would remove the marks.
    Job plain{.options = job_.options, .environment = job_.environment, .allowsUnknownIds = true};
    StringRef patched(reinterpret_cast<char *>(salvage.words.data()), salvage.words.size() * 4);
    Diagnostics &diagnostics = translation_.diagnostics;
    if (patched.empty() || errorToBool(translate(plain, patched, llvm::nulls())))
      diagnostics.assign(first.begin(), first.end() - 1);
    if (llvm::none_of(salvage.errors, [&](const Diagnostic &found) {
          return found.byteOffset == first.back().byteOffset;
        }))
      diagnostics.push_back(first.back());
    llvm::append_range(diagnostics, salvage.errors);
    return tell(diagnostics, path_, log);
  }

  report::ModuleText moduleText() const { return disassemble(module_, job_.options.limits); }

  report::Notes notes() const {
    report::Notes notes;
    for (const Diagnostic &diagnostic : translation_.diagnostics)
      if (diagnostic.severity == Severity::Error)
        notes.emplace(diagnostic.byteOffset / 4, "error: " + printable(describe(diagnostic)));
    for (uint32_t offset : dependents_)
      notes.emplace(offset, describe({.message = "left out, with what it needs",
                                      .byteOffset = size_t{offset} * 4}));
    return notes;
  }

  std::string page(Error &error) const {
    Diagnostics problems = translation_.diagnostics;
    // The validator and the passes have errors too.
    if (error && !hasError(problems))
      problems.push_back({Severity::Error, gistOf(toStringWithoutConsuming(error))});
    return report::printHtml(llvm::sys::path::filename(displayName(path_)), moduleText(), problems,
                             dependents_, histories_);
  }

  const Job &job_;
  View view_;
  StringRef module_, path_;
  Translation &translation_;
  std::string &text_;
  std::deque<report::History> histories_;
  std::vector<uint32_t> dependents_;
};

/// Pass 2 does not run, so this view is there for a module that it would refuse.
Error dumpScan(const Job &job, StringRef module, StringRef path, Dump &dump) {
  if (job.validate)
    if (Error error = validateModule(path, module, job.environment))
      return error;
  return withScan(module, path, job.options.limits,
                  [&](const translator::Module &scanned) { dump.text = printScan(scanned); });
}

} // namespace

Error dumpFile(const Job &job, View view, StringRef path, llvm::raw_ostream &log, Dump &dump) {
  std::string module;
  if (Error error = readModule(path).moveInto(module)) {
    if (uint64_t size = 0; !llvm::sys::fs::file_size(path, size))
      dump.bytes = size;
    return error;
  }
  dump.bytes = module.size();
  return view.format == Format::Scan ? dumpScan(job, module, path, dump)
                                     : ModuleDump(job, view, module, path, dump).run(log);
}

} // namespace spirnir::tool
