// spirnir-run: runs a case file on the reference interpreter.
#include "Results.h"
#include "Sites.h"
#include "tool/Files.h"
#include "tool/IrText.h"
#include "tool/LimitFlag.h"
#include "tool/Module.h"
#include "tool/PassFlags.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"

namespace spirnir::runner {
namespace {

namespace cl = llvm::cl;
using llvm::Error, llvm::Expected, llvm::StringRef, tool::Status;

const cl::cat category(tool::optionCategory());
cl::opt<std::string> casePath(cl::Positional, cl::Required, category, cl::desc("CASE.json"));
cl::opt<std::string> moduleFlag("module", category, cl::value_desc("FILE"),
                                cl::desc("Run this module or IR text in place of the case's"));
tool::PassFlags passFlags;
tool::LimitFlag limitFlag;
cl::opt<unsigned long long>
    maxStepsFlag("max-steps", category, cl::value_desc("N"),
                 cl::init(interpret::Job::kDefaultMaxSteps),
                 cl::desc("Stop after N instructions, over all invocations"));
cl::opt<unsigned> undefinedFlag("undefined", category, cl::value_desc("BYTE"),
                                cl::desc("Fill undefined values and fresh memory with this byte"));
cl::opt<bool> traceFlag("trace", category, cl::desc("Print each value as it is computed"));
cl::opt<bool> quietFlag("quiet", category, cl::desc("Do not print the buffers and outputs"));

Expected<Case> readCase() {
  Expected<Limits> limits = limitFlag.get();
  if (!limits)
    return limits.takeError();
  Expected<std::string> text = tool::readText(casePath);
  if (!text)
    return text.takeError();
  Case test;
  Diagnostics diagnostics;
  if (!guarded(diagnostics, [&] { test = parseCase(*text, *limits); }))
    return tool::tell(diagnostics, casePath);
  if (test.module.empty() && moduleFlag.empty())
    return tool::fail(Status::Refused, tool::displayName(casePath),
                      "the case needs \"module\", or else the option --module");
  return test;
}

std::string modulePath(const Case &test) {
  if (!moduleFlag.empty())
    return moduleFlag;
  llvm::SmallString<128> path(
      llvm::sys::path::convert_to_slash(test.module, llvm::sys::path::Style::windows));
  if (llvm::sys::path::is_absolute(path))
    return std::string(path);
  StringRef folder = llvm::sys::path::parent_path(casePath);
  return (folder.empty() ? "./" + path : folder + "/" + path).str();
}

Expected<ShaderPtr> parseShader(const tool::ShaderFile &file, const Options &options) {
  std::vector<ShaderPtr> shaders;
  if (Error error = tool::toShaders(file, options.limits).moveInto(shaders))
    return error;
  if (!options.specializations.empty())
    return tool::fail(Status::Refused, file.name,
                      "the case has \"spec\", but the constants of IR text are already fixed");
  std::erase_if(shaders, [&](const ShaderPtr &shader) {
    return (options.entryPoint && shader->name() != *options.entryPoint) ||
           (options.stage && shader->stage() != *options.stage);
  });
  if (shaders.size() != 1)
    return tool::fail(Status::Refused, file.name,
                      concat(shaders.size(), " shaders match the case's \"entry\" and \"stage\"; "
                                             "exactly one must"));
  return std::move(shaders.front());
}

Expected<ShaderPtr> readShader(StringRef path, const Options &options) {
  Expected<tool::ShaderFile> file = tool::readShaderFile(path);
  if (!file)
    return file.takeError();
  if (file->kind == tool::ShaderFile::Kind::IrText)
    return parseShader(*file, options);
  Expected<std::string> module = tool::toModule(std::move(*file));
  if (!module)
    return module.takeError();
  Diagnostics diagnostics;
  ShaderPtr shader = translate(std::as_bytes(std::span(*module)), options, diagnostics);
  if (Error error = tool::tell(diagnostics, path))
    return error;
  if (Error error = tool::verifyAfter("translation", *shader, path))
    return error;
  return shader;
}

Error execute(const ShaderPtr &shader, StringRef path, Case &test, llvm::raw_ostream &os) {
  std::optional<Sites> sites;
  test.job.tracer = traceFlag ? &sites.emplace(shader, os) : nullptr;
  test.job.maxSteps = maxStepsFlag;
  test.job.undefinedByte = undefinedFlag;
  interpret::Outcome outcome;
  Diagnostics diagnostics;
  if (!interpret::run(*shader, test.job, outcome, diagnostics)) {
    if (outcome.stoppedAt.instr)
      diagnostics.back().message += "; " + Sites(shader, os).describe(outcome.stoppedAt);
    return tool::tell(diagnostics, path);
  }
  if (!quietFlag)
    printResults(test, outcome, os);
  for (std::string &mismatch : findMismatches(test, outcome))
    diagnostics.push_back({.message = std::move(mismatch)});
  return tool::tell(diagnostics, casePath);
}

Error runCase() {
  Expected<tool::PassPlan> passes = passFlags.get();
  if (!passes)
    return passes.takeError();
  if (undefinedFlag > UINT8_MAX)
    return tool::fail(Status::Usage, "", "--undefined takes a byte, from 0 to 255");
  Expected<Case> test = readCase();
  if (!test)
    return test.takeError();
  const std::string path = modulePath(*test);
  Expected<ShaderPtr> shader = readShader(path, test->options);
  if (!shader)
    return shader.takeError();
  if (Error error = tool::runPassesAndVerify(**shader, *passes, path))
    return error;

  Error error = execute(*shader, path, *test, llvm::outs());
  llvm::outs().flush(); // The results come before the errors, where both go to one place.
  return error;
}

} // namespace
} // namespace spirnir::runner

int main(int argc, char **argv) {
  using namespace spirnir;
  return tool::runTool(argc, argv,
                       "Runs a shader on a case's buffers and inputs, and checks the results.",
                       [] { return tool::report(runner::runCase()); });
}
