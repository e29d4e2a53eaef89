// spirnir-run: runs case files and Amber scripts, on the reference interpreter or on a device.
#include "Session.h"
#include "device/Gpu.h"
#include "script/Read.h"
#include "support/Failure.h"
#include "tool/EnvironmentFlag.h"
#include "tool/LimitFlag.h"
#include "tool/OrderedPool.h"
#include "tool/PassFlags.h"
#include "tool/Summary.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"

namespace spirnir::runner {
namespace {

namespace cl = llvm::cl;
using llvm::Error, llvm::Expected, llvm::StringRef, tool::Status;

const cl::cat category(tool::optionCategory());
cl::list<std::string> paths(cl::Positional, cl::OneOrMore, category,
                            cl::desc("CASE.json|SCRIPT.amber|FOLDER..."));
cl::opt<std::string> moduleFlag("module", category, cl::value_desc("FILE"),
                                cl::desc("Run this module or IR text in place of the case's"));
tool::EnvironmentFlag environmentFlag;
tool::PassFlags passFlags;
tool::LimitFlag limitFlag;
cl::opt<std::string> targetEnvFlag("target-env", category, cl::value_desc("spv1.N"),
                                   cl::init("spv1.0"),
                                   cl::desc("The SPIR-V version of a script's shaders"));
cl::opt<bool> linkFlag("link", category, cl::desc("Link the stages of each pipeline"));
cl::opt<bool> deviceFlag("device", category,
                         cl::desc("Run on a Vulkan device, through SPIR-V out"));
cl::opt<bool> originalFlag("original", category,
                           cl::desc("With --device, run the untouched module"));
cl::opt<std::string> imageFlag("image", category, cl::value_desc("OUT.png"),
                               cl::desc("Write the picture, and its difference as OUT.diff.png"));
cl::opt<unsigned> threadsFlag("j", category, cl::Prefix, cl::value_desc("N"),
                              cl::desc("Run N files at once; the default is one a processor"));
cl::opt<unsigned long long>
    maxStepsFlag("max-steps", category, cl::value_desc("N"),
                 cl::init(interpret::Job::kDefaultMaxSteps),
                 cl::desc("Stop after N instructions, over all invocations"));
cl::opt<unsigned> undefinedFlag("undefined", category, cl::value_desc("BYTE"),
                                cl::desc("Fill undefined values and fresh memory with this byte"));
cl::opt<bool> quietFlag("quiet", category, cl::desc("Print only errors and warnings"));

bool isBatch() { return paths.size() > 1 || llvm::sys::fs::is_directory(paths.front()); }

/// Empty if the options agree.
StringRef findMisuse(const Settings &settings) {
  if (undefinedFlag > UINT8_MAX)
    return "--undefined takes a byte, from 0 to 255";
  if (!settings.spirvVersion)
    return "--target-env takes spv1.0 to spv1.6, or vulkan1.0 to vulkan1.4";
  if (originalFlag && !deviceFlag)
    return "--original needs --device";
  if (originalFlag && (linkFlag || !settings.passes.names.empty()))
    return "--original runs the untouched module, so it takes no passes and no --link";
  if (deviceFlag && (settings.inspect.isUsed() || maxStepsFlag.getNumOccurrences() ||
                     undefinedFlag.getNumOccurrences()))
    return "--check, --trace, --stop-at-nan and their filters, --max-steps and --undefined are for "
           "the interpreter, not for --device";
  if (imageFlag.getNumOccurrences() && (isBatch() || imageFlag.empty() || imageFlag == "-"))
    return "--image takes the name of a file, and one test";
  return "";
}

Expected<Settings> readSettings() {
  Settings settings{.module = moduleFlag,
                    .spirvVersion = parseTargetEnvironment(targetEnvFlag).value_or(0),
                    .link = linkFlag,
                    .quiet = quietFlag,
                    .image = imageFlag,
                    .maxSteps = maxStepsFlag,
                    .undefinedByte = static_cast<uint8_t>(undefinedFlag),
                    .original = originalFlag};
  settings.environment = environmentFlag.get();
  if (Error error = passFlags.get().moveInto(settings.passes))
    return error;
  if (Error error = limitFlag.get().moveInto(settings.limits))
    return error;
  if (Error error = inspectOptions().moveInto(settings.inspect))
    return error;
  if (const StringRef misuse = findMisuse(settings); !misuse.empty())
    return tool::fail(Status::Usage, "", misuse);
  return settings;
}

/// What is kept of a file until its turn comes.
struct Verdict {
  std::string path, printed, warnings, errors;
  Status status = Status::Success;
};

Status runBatch(Settings settings) {
  const bool wantsSummary = !std::exchange(settings.quiet, true);
  tool::InputWalk walk(paths, {".amber", ".vkscript", ".shader_test", ".json"});
  tool::Summary summary(llvm::errs().is_displayed() ? std::optional(walk.count()) : std::nullopt);
  auto process = [&](tool::Input input) {
    Verdict verdict{std::move(input.path)};
    llvm::raw_string_ostream out(verdict.printed), log(verdict.warnings), errors(verdict.errors);
    try {
      verdict.status =
          tool::report(input.error ? tool::fail(Status::Usage, verdict.path,
                                                "cannot read: " + input.error.message())
                                   : runFile(settings, verdict.path, out, log),
                       errors);
    } catch (const std::bad_alloc &) {
      verdict.status =
          tool::report(tool::fail(Status::Refused, verdict.path, "out of memory"), errors);
    }
    return verdict;
  };
  auto consume = [&](const Verdict &verdict) {
    llvm::outs() << verdict.printed;
    const StringRef gist = StringRef(verdict.errors).split(": error: ").second.split('\n').first;
    summary.add(verdict.path, verdict.status, verdict.warnings + verdict.errors,
                gist.contains(": expected ") ? "an expectation is not met" : gist,
                !verdict.warnings.empty());
  };
  tool::OrderedPool<Verdict>(walk, process, consume).run(threadsFlag);
  summary.clearProgress();
  if (!summary.numFiles())
    return tool::report(tool::fail(
        Status::Usage, "", "the folders hold no .amber, .vkscript, .shader_test or .json file"));
  if (wantsSummary || summary.status() != Status::Success)
    summary.finish();
  return summary.status();
}

Status runAll() {
  Expected<Settings> settings = readSettings();
  if (!settings)
    return tool::report(settings.takeError());
  std::optional<device::Gpu> gpu;
  if (Diagnostics errors; deviceFlag && !guarded(errors, [&] { settings->gpu = &gpu.emplace(); }))
    return tool::report(tool::fail(Status::Usage, "", errors.back().message));
  if (isBatch())
    return runBatch(*settings);
  Error error = runFile(*settings, paths.front(), llvm::outs(), llvm::errs());
  llvm::outs().flush(); // The results come before the errors, where both go to one place.
  return tool::report(std::move(error));
}

} // namespace
} // namespace spirnir::runner

int main(int argc, char **argv) {
  return spirnir::tool::runTool(argc, argv,
                                "Runs case files and Amber scripts, and checks the results.",
                                spirnir::runner::runAll);
}
