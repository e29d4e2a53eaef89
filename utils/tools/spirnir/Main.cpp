/// The spirnir tool: SPIR-V in; IR, a report or SPIR-V out. See docs/tools.md.

#include "Job.h"
#include "Render.h"

#include "tool/Files.h"
#include "tool/Module.h"
#include "tool/Tool.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Process.h"

namespace cl = llvm::cl;
using llvm::Error;

namespace spirnir::tool {
namespace {

const cl::cat category(optionCategory());

cl::list<std::string> inputFlags(cl::Positional, category, cl::desc("FILE..."));
cl::opt<std::string> outputFlag("o", category, cl::init("-"), cl::value_desc("OUT"),
                                cl::desc("Write here rather than to standard output"));
cl::opt<Format>
    emitFlag("emit", category, cl::init(Format::Ir), cl::desc("What to write"),
             cl::values(clEnumValN(Format::Ir, "ir", "The IR as text (the default)"),
                        clEnumValN(Format::Json, "json", "The interface and the resources"),
                        clEnumValN(Format::Spirv, "spv", "One SPIR-V module, built from the IR")));

Error appendShaders(const Job &job, llvm::StringRef path, std::vector<ShaderPtr> &all) {
  std::string module;
  if (Error error = readModule(path).moveInto(module))
    return error;
  std::vector<ShaderPtr> shaders;
  if (Error error = runJob(job, module, path, llvm::errs()).moveInto(shaders))
    return error;
  std::ranges::move(shaders, std::back_inserter(all));
  return Error::success();
}

Error write(std::span<const ShaderPtr> shaders) {
  llvm::Expected<std::string> output =
      render(shaders, emitFlag, inputFlags.size() == 1 ? inputFlags.front() : "");
  return output ? writeFile(outputFlag, *output) : output.takeError();
}

Status run() {
  if (inputFlags.empty())
    return report(fail(Status::Usage, "", "no input file; see --help"));
  if (emitFlag == Format::Spirv && outputFlag == "-" &&
      llvm::sys::Process::StandardOutIsDisplayed())
    return report(fail(Status::Usage, "", "a binary is not for a terminal; name a file with -o"));
  llvm::Expected<Job> job = jobFromFlags();
  if (!job)
    return report(job.takeError());

  std::vector<ShaderPtr> shaders;
  Status status = Status::Success;
  for (const std::string &path : inputFlags)
    status = std::max(status, report(appendShaders(*job, path, shaders)));
  return status == Status::Success ? report(write(shaders)) : status;
}

} // namespace
} // namespace spirnir::tool

int main(int argc, char **argv) {
  return spirnir::tool::runTool(
      argc, argv,
      "Translates SPIR-V binaries or assembly text into a NIR-style IR. - is standard input.",
      spirnir::tool::run);
}
