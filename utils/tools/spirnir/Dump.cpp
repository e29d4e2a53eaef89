#include "Dump.h"

#include "Disassemble.h"
#include "Scan.h"

#include "report/Annotate.h"
#include "report/Html.h"
#include "tool/Files.h"
#include "tool/Module.h"

#include "llvm/Support/Path.h"

namespace spirnir::tool {

static llvm::Expected<Dump> dumpModule(const Job &job, View view, llvm::StringRef module,
                                       llvm::StringRef path, llvm::raw_ostream &log) {
  std::deque<report::History> histories;
  auto record = [&](const Shader &shader) -> PassObserver * {
    return view.format == Format::Html ? &histories.emplace_back(shader) : nullptr;
  };
  Dump dump{.moduleBytes = module.size()};
  if (llvm::Error error = runJob(job, module, path, log, record).moveInto(dump.translation))
    return error;
  std::span<const ShaderPtr> shaders = dump.translation.shaders;
  if (view.format == Format::None)
    return dump;
  if (!view.showsModule()) {
    if (llvm::Error error = render(shaders, view.format, path).moveInto(dump.text))
      return error;
    return dump;
  }
  auto show = [&](const translator::Module &scanned) {
    report::ModuleText text = disassemble(scanned);
    llvm::StringRef title = llvm::sys::path::filename(displayName(path));
    dump.text = view.annotate
                    ? report::printAnnotated(shaders, text)
                    : report::printHtml(title, text, dump.translation.warnings, histories);
  };
  if (llvm::Error error = withScan(module, path, job.options.limits, show))
    return error;
  return dump;
}

llvm::Expected<Dump> dumpFile(const Job &job, View view, llvm::StringRef path,
                              llvm::raw_ostream &log) {
  std::string module;
  if (llvm::Error error = readModule(path).moveInto(module))
    return error;
  if (job.validate)
    if (llvm::Error error = validateModule(path, module, job.environment))
      return error;
  if (view.format != Format::Scan)
    return dumpModule(job, view, module, path, log);
  // Pass 2 does not run, so this view is there for a module that it would refuse.
  Dump dump{.moduleBytes = module.size()};
  auto show = [&](const translator::Module &scanned) { dump.text = printScan(scanned); };
  if (llvm::Error error = withScan(module, path, job.options.limits, show))
    return error;
  return dump;
}

} // namespace spirnir::tool
