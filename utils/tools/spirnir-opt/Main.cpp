/// spirnir-opt: IR text in, passes, IR text out.

#include "OpReference.h"

#include "passes/Registry.h"
#include "support/Failure.h"
#include "tool/Files.h"
#include "tool/IrText.h"
#include "tool/LimitFlag.h"
#include "tool/OutputFlags.h"
#include "tool/PassFlags.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"

#include <chrono>

namespace cl = llvm::cl;
using llvm::Error;

namespace spirnir::tool {
namespace {

cl::opt<std::string> inputPath(cl::Positional, cl::desc("FILE"), cl::init("-"),
                               cl::cat(optionCategory()));
OutputFlags outputFlags;
cl::opt<Format> format(
    "emit", cl::desc("What to write"), cl::init(Format::Ir), cl::cat(optionCategory()),
    cl::values(clEnumValN(Format::Ir, "ir", "The IR as text (the default)"),
               clEnumValN(Format::Binary, "bin", "The IR as bytes, for a cache"),
               clEnumValN(Format::StrippedBinary, "bin-stripped",
                          "The same without names and positions"),
               clEnumValN(Format::Hash, "hash", "A hash of each shader, which ignores names"),
               clEnumValN(Format::Json, "json", "The interface and the resources"),
               clEnumValN(Format::Spirv, "spv", "One SPIR-V module, built from the IR"),
               clEnumValN(Format::Dot, "dot", "The control flow, for Graphviz")));
PassFlags passFlags;
LimitFlag limitFlag;
cl::opt<bool> listPasses("list-passes", cl::desc("List the passes and pipelines, and exit"),
                         cl::cat(optionCategory()));
cl::opt<bool> listOps("list-ops", cl::desc("List the ALU ops and intrinsics, and exit"),
                      cl::cat(optionCategory()));
cl::opt<bool> printAfterAll("print-after-all",
                            cl::desc("Print the IR to standard error after each pass"),
                            cl::cat(optionCategory()));
cl::opt<bool> verifyEach("verify-each", cl::desc("Verify after each pass, not only at the end"),
                         cl::cat(optionCategory()));
cl::opt<bool> timePasses("time-passes", cl::desc("Print each pass's time to standard error"),
                         cl::cat(optionCategory()));

/// Does what the flags ask for around each pass.
class Instrumentation final : public PassObserver {
public:
  void beforePass(const Pass &, const Shader &) override { start_ = Clock::now(); }

  bool afterPass(const Pass &pass, const Shader &shader, bool progress) override {
    Timing &timing = timings_[pass.name];
    timing.time += Clock::now() - start_;
    ++timing.runs;
    timing.changes += progress;
    if (printAfterAll)
      llvm::errs() << concat("// After ", pass.name, progress ? "" : " (no change)", "\n",
                             printText(shader), "\n");
    Diagnostics ignored;
    if (verifyEach && !verify(shader, ignored))
      culprit_ = pass.name;
    return culprit_.empty();
  }

  /// The pass after which --verify-each stopped the run; empty if it did not.
  std::string_view culprit() const { return culprit_; }

  void printTimings() const {
    const char *row = "{0,12:f3}  {1,5}  {2,7}  {3}\n";
    llvm::errs() << "Milliseconds   Runs  Changes  Pass\n";
    Timing total;
    for (const auto &[name, timing] : timings_) {
      llvm::errs() << llvm::formatv(row, timing.time.count(), timing.runs, timing.changes, name);
      total = {total.time + timing.time, total.runs + timing.runs, total.changes + timing.changes};
    }
    llvm::errs() << llvm::formatv(row, total.time.count(), total.runs, total.changes, "total");
  }

private:
  using Clock = std::chrono::steady_clock;
  struct Timing {
    std::chrono::duration<double, std::milli> time{};
    unsigned runs = 0;
    unsigned changes = 0;
  };

  Clock::time_point start_;
  llvm::MapVector<llvm::StringRef, Timing> timings_;
  std::string_view culprit_;
};

std::string passTable() {
  std::string text = "Passes:\n";
  auto row = [&](llvm::StringRef name, llvm::StringRef description) {
    text += llvm::formatv("  {0,-28} {1}\n", name, description);
  };
  for (const Pass &pass : allPasses())
    row(pass.name, pass.description);
  text += "Pipelines:\n";
  for (const Pipeline &pipeline : allPipelines()) {
    row(pipeline.name, pipeline.description);
    for (const Pass *step : pipeline.steps)
      text += concat("      ", step->name, "\n");
  }
  return text;
}

Error transform(Shader &shader, const PassPlan &passes, Instrumentation &instrumentation) {
  Error error = runPassesAndVerify(shader, passes, inputPath, llvm::errs(), &instrumentation);
  if (instrumentation.culprit().empty())
    return error;
  consumeError(std::move(error));
  return verifyAfter(instrumentation.culprit(), shader, inputPath);
}

Error run() {
  if (listPasses || listOps)
    return writeFile(outputFlags.path(), listOps ? opReference() : passTable());
  llvm::Expected<PassPlan> passes = passFlags.get();
  if (!passes)
    return passes.takeError();
  llvm::Expected<Limits> limits = limitFlag.get();
  if (!limits)
    return limits.takeError();
  llvm::Expected<ShaderFile> file = readShaderFile(inputPath);
  if (!file)
    return file.takeError();
  llvm::Expected<std::vector<ShaderPtr>> shaders = toShaders(*file, *limits);
  if (!shaders)
    return shaders.takeError();

  Instrumentation instrumentation;
  for (const ShaderPtr &shader : *shaders)
    if (Error error = transform(*shader, *passes, instrumentation))
      return error;
  if (timePasses)
    instrumentation.printTimings();
  llvm::Expected<std::string> output = render(*shaders, format, inputPath);
  return output ? outputFlags.write(format, *output) : output.takeError();
}

} // namespace
} // namespace spirnir::tool

int main(int argc, char **argv) {
  using namespace spirnir::tool;
  return runTool(argc, argv, "Reads IR text, runs passes on it, and prints it.",
                 [] { return report(run()); });
}
