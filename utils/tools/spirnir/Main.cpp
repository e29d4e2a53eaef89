/// The spirnir tool: SPIR-V in; IR, a report or SPIR-V out. See docs/tools.md.

#include "Batch.h"
#include "Compare.h"

#include "spirnir/Capabilities.h"
#include "tool/Files.h"
#include "tool/Link.h"
#include "tool/OutputFlags.h"

#include "llvm/Support/CommandLine.h"

namespace cl = llvm::cl;
using llvm::Error;

namespace spirnir::tool {
namespace {

const cl::cat mainCategory(optionCategory());

cl::list<std::string> inputFlags(cl::Positional, mainCategory, cl::desc("FILE..."));
OutputFlags outputFlags;
cl::opt<Format> emitFlag(
    "emit", mainCategory, cl::init(Format::Ir), cl::desc("What to write"),
    cl::values(
        clEnumValN(Format::Ir, "ir", "The IR as text (the default)"),
        clEnumValN(Format::Binary, "bin", "The IR as bytes, for a cache"),
        clEnumValN(Format::StrippedBinary, "bin-stripped", "The same without names and positions"),
        clEnumValN(Format::Hash, "hash", "A hash of each shader, which ignores names"),
        clEnumValN(Format::Json, "json", "The interface and the resources"),
        clEnumValN(Format::Spirv, "spv", "One SPIR-V module, built from the IR"),
        clEnumValN(Format::Dot, "dot", "The control flow, for Graphviz"),
        clEnumValN(Format::Html, "html", "A page with the source, SPIR-V and IR side by side"),
        clEnumValN(Format::Scan, "scan", "The functions and blocks that pass 1 finds")));
cl::opt<bool> annotateFlag("annotate", mainCategory,
                           cl::desc("Show the SPIR-V and the source beside the IR"));
cl::opt<bool> keepGoingFlag("keep-going", mainCategory,
                            cl::desc("Report every error, and dump what was understood"));
cl::opt<std::string>
    outDirFlag("out-dir", mainCategory, cl::value_desc("DIR"),
               cl::desc("Write a file for each module into DIR; inputs may be folders"));
cl::opt<unsigned> threadsFlag("j", mainCategory, cl::Prefix, cl::value_desc("N"),
                              cl::desc("Use N threads for --out-dir and --stats, not one a core"));
cl::opt<bool> statsFlag(takeOptionName("stats"), mainCategory,
                        cl::desc("Print instruction counts by kind as CSV; inputs may be folders"));
cl::opt<bool>
    linkFlag("link", mainCategory,
             cl::desc("Link the stages and print their table, or with --emit the result"));
cl::opt<bool> diffFlag("diff", mainCategory,
                       cl::desc("Show what differs in two modules, IR files or capture folders"));
cl::opt<bool> listCapabilitiesFlag("list-capabilities", mainCategory,
                                   cl::desc("List the supported capabilities, then extensions"));

std::string listCapabilities() {
  std::string text;
  for (const Capability &capability : supportedCapabilities())
    text.append(capability.name) += '\n';
  for (std::string_view extension : supportedExtensions())
    text.append(extension) += '\n';
  return text;
}

/// Why the options do not go together; null if they do.
const char *conflict(const Job &job) {
  bool isBatch = outDirFlag.getNumOccurrences();
  if (inputFlags.empty())
    return "no input file; see --help";
  if (diffFlag && inputFlags.size() != 2)
    return "--diff needs two inputs";
  if (diffFlag && (isBatch || statsFlag || linkFlag || annotateFlag || emitFlag != Format::Ir))
    return "--diff does not go with --emit, --annotate, --link, --stats or --out-dir";
  if (keepGoingFlag && (diffFlag || linkFlag || (statsFlag && !isBatch) ||
                        (emitFlag != Format::Ir && emitFlag != Format::Html)))
    return "--keep-going applies only to --emit=ir and --emit=html";
  if (annotateFlag && emitFlag != Format::Ir)
    return "--annotate applies only to --emit=ir";
  if (linkFlag && (isBatch || statsFlag || View{emitFlag, annotateFlag}.showsModule()))
    return "--link goes only with --emit=ir, json, spv or dot, into one output";
  if (isBatch && outDirFlag.empty())
    return "--out-dir needs the name of a folder";
  if (outputFlags.path().empty())
    return "-o needs the name of a file";
  if (isBatch && !statsFlag && outputFlags.isGiven())
    return "give either -o or --out-dir";
  if (emitFlag == Format::Scan && (statsFlag || !job.passes.names.empty()))
    return "--emit=scan makes no IR for --stats or --passes to work on";
  if (statsFlag && !isBatch && (annotateFlag || emitFlag.getNumOccurrences()))
    return "--stats takes the place of the dump; add --out-dir to get both";
  return nullptr;
}

/// As diff exits: 0 for the same, 1 for different, and more for any trouble.
Status runDiff(const Job &job) {
  std::string changes;
  Status status = report(compare(job, inputFlags[0], inputFlags[1]).moveInto(changes));
  if (status == Status::Success)
    status = report(outputFlags.write(Format::Diff, changes));
  if (status != Status::Success)
    return std::max(status, Status::Usage);
  return changes.empty() ? Status::Success : Status::Refused;
}

/// All the files in one output, which is written only if none fails, or with --keep-going.
Status runToOneOutput(Job job, View view) {
  PassPlan passesAfterLinking = linkFlag ? std::exchange(job.passes, {}) : PassPlan();
  Status status = Status::Success;
  std::vector<Task> tasks;
  for (const std::string &path : inputFlags) {
    std::vector<Task> found;
    status = std::max(status, report(tasksFor(path, job).moveInto(found)));
    llvm::append_range(tasks, found);
  }
  if (view.format == Format::Html && tasks.size() > 1)
    return report(fail(Status::Usage, "", "a page shows one module; use --out-dir for several"));

  std::string output;
  std::vector<ShaderPtr> shaders;
  for (const Task &task : tasks) {
    Dump dump;
    View each = view.showsModule() ? view : View{Format::None};
    status = std::max(status, report(dumpFile(task.job, each, task.path, llvm::errs(), dump)));
    output += (output.empty() || dump.text.empty() ? "" : "\n") + dump.text;
    std::ranges::move(dump.translation.shaders, std::back_inserter(shaders));
  }
  if (tasks.empty() && status == Status::Success)
    return report(fail(Status::Refused, "", "no stage of the pipeline matches -e and -s"));
  if (status != Status::Success && (!view.keepsGoing || output.empty()))
    return status;
  if (linkFlag) {
    status = report(linkPipeline(shaders, passesAfterLinking, output));
    if (!emitFlag.getNumOccurrences() && !output.empty())
      return std::max(status, report(writeFile(outputFlags.path(), output)));
    if (status != Status::Success)
      return status;
  }
  llvm::StringRef path = inputFlags.size() == 1 ? llvm::StringRef(inputFlags.front()) : "";
  if (!view.showsModule())
    if (Error error = render(shaders, view.format, path).moveInto(output))
      return report(std::move(error));
  return std::max(status, report(outputFlags.write(view.format, output)));
}

Status run() {
  if (listCapabilitiesFlag)
    return report(writeFile(outputFlags.path(), listCapabilities()));
  llvm::Expected<Job> job = jobFromFlags();
  if (!job)
    return report(job.takeError());
  if (const char *reason = conflict(*job))
    return report(fail(Status::Usage, "", reason));
  if (diffFlag)
    return runDiff(*job);
  View view{emitFlag, annotateFlag, keepGoingFlag};
  if (outDirFlag.empty() && !statsFlag)
    return runToOneOutput(*job, view);
  return runBatch({.job = std::move(*job),
                   .view = outDirFlag.empty() ? View{Format::None} : view,
                   .outDir = outDirFlag,
                   .statsPath = statsFlag ? outputFlags.path() : "",
                   .threads = threadsFlag},
                  inputFlags);
}

} // namespace
} // namespace spirnir::tool

int main(int argc, char **argv) {
  return spirnir::tool::runTool(
      argc, argv,
      "Translates SPIR-V binaries or assembly text into a NIR-style IR. - is standard input.",
      spirnir::tool::run);
}
