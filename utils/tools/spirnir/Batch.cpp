#include "Batch.h"

#include "report/Html.h"
#include "report/Stats.h"
#include "tool/Capture.h"
#include "tool/Files.h"
#include "tool/OrderedPool.h"
#include "tool/Summary.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using llvm::Error;
using llvm::StringRef;

namespace spirnir::tool {
namespace {

/// It is added to the whole name, so that a.spv and a.spvasm stay apart.
StringRef suffixOf(Format format) {
  switch (format) {
  case Format::Binary:
  case Format::StrippedBinary: return ".nirb";
  case Format::Hash: return ".hash";
  case Format::Json: return ".json";
  case Format::Spirv: return ".spv";
  case Format::Dot: return ".dot";
  case Format::Html: return ".html";
  case Format::Scan: return ".scan";
  default: return ".nir";
  }
}

Error createFolder(StringRef path) {
  if (std::error_code error = llvm::sys::fs::create_directories(path))
    return fail(Status::Usage, path, "cannot create the folder: " + error.message());
  if (!llvm::sys::fs::is_directory(path))
    return fail(Status::Usage, path, "this is a file, not a folder");
  return Error::success();
}

/// What is kept of a file until its turn comes.
struct Outcome {
  Input input;
  Status status = Status::Success;
  std::string messages, error, stages, stats;
  size_t bytes = 0, instructions = 0, warnings = 0;
  bool isWritten = false;
  std::optional<report::IndexWriter::Pipeline> pipeline; ///< If the file is a record.
};

Error listPipeline(Outcome &outcome) {
  llvm::Expected<PipelineRecord> record = PipelineRecord::read(outcome.input.path);
  if (!record)
    return record.takeError();
  const std::string &file = outcome.input.relative;
  auto &pipeline = outcome.pipeline.emplace();
  pipeline = {file, record->kind + (record->isLibrary ? " library" : ""), {}};
  for (const RecordedStage &stage : record->stages)
    pipeline.stages.push_back({stage.modulePath(file), std::string(name(stage.stage)),
                               stage.entryPoint, describe(stage.specializations)});
  return Error::success();
}

Error writeDump(const Batch &batch, const Dump &dump, Outcome &outcome) {
  llvm::SmallString<128> path(batch.outDir);
  llvm::sys::path::append(path, outcome.input.relative + suffixOf(batch.view.format));
  if (Error error = createFolder(llvm::sys::path::parent_path(path)))
    return error;
  Error error = writeFile(path, dump.text);
  outcome.isWritten = !error;
  return error;
}

Error dumpAndWrite(const Batch &batch, Outcome &outcome, llvm::raw_ostream &log) {
  const Input &input = outcome.input;
  if (input.error)
    return fail(Status::Usage, input.path, "cannot read: " + input.error.message());
  if (batch.view.format == Format::Html && isPipelineRecord(input.path))
    return listPipeline(outcome);
  Dump dump;
  Error error = dumpFile(batch.job, batch.view, input.path, log, dump);
  outcome.bytes = dump.bytes;
  outcome.warnings =
      std::ranges::count(dump.translation.diagnostics, Severity::Warning, &Diagnostic::severity);
  for (const ShaderPtr &shader : dump.translation.shaders) {
    outcome.stages.append(outcome.stages.empty() ? "" : " ").append(name(shader->stage()));
    outcome.instructions += shader->countInstructions();
    if (!error && !batch.statsPath.empty())
      outcome.stats += report::statsRow(input.path, *shader);
  }
  if (batch.outDir.empty() || dump.text.empty())
    return error;
  return llvm::joinErrors(std::move(error), writeDump(batch, dump, outcome));
}

Outcome process(const Batch &batch, Input input) {
  Outcome outcome{.input = std::move(input)};
  std::string errors;
  llvm::raw_string_ostream log(outcome.messages), errorLog(errors);
  try {
    outcome.status = report(dumpAndWrite(batch, outcome, log), errorLog);
  } catch (const std::bad_alloc &) {
    outcome.status = report(fail(Status::Refused, outcome.input.path, "out of memory"), errorLog);
  }
  outcome.messages += errors;
  outcome.error = gistOf(errors);
  return outcome;
}

Status runAll(const Batch &batch, llvm::ArrayRef<std::string> arguments, llvm::raw_ostream &stats,
              llvm::raw_ostream &indexPage) {
  std::vector<StringRef> suffixes = {".spv", ".spvasm"};
  if (batch.view.format == Format::Html)
    suffixes.emplace_back(kRecordSuffix);
  InputWalk walk(arguments, suffixes, batch.outDir);
  // Only a terminal gets a line of progress, and only where no rows would run into it.
  bool watched = llvm::errs().is_displayed() && !stats.is_displayed();
  Summary summary(watched ? std::optional(walk.count()) : std::nullopt);
  report::IndexWriter index(indexPage);
  stats << report::statsHeader();
  auto consume = [&](const Outcome &outcome) {
    const Input &input = outcome.input;
    summary.add(input.path, outcome.status, outcome.messages, outcome.error, outcome.warnings);
    stats << outcome.stats;
    if (outcome.pipeline)
      return index.add(*outcome.pipeline);
    std::string page = outcome.isWritten ? input.relative + ".html" : "";
    index.add({input.relative, page, outcome.stages, outcome.bytes, outcome.instructions,
               outcome.warnings, outcome.error});
  };
  auto work = [&](Input input) { return process(batch, std::move(input)); };
  OrderedPool<Outcome>(walk, work, consume).run(batch.threads);
  summary.clearProgress();
  index.finish();
  stats.flush();
  if (!summary.numFiles())
    return report(fail(Status::Usage, "", "the folders hold no .spv or .spvasm file"));
  if (!batch.outDir.empty() || summary.status() != Status::Success)
    summary.finish();
  return summary.status();
}

/// With an empty path, what is produced goes nowhere.
Status writeIfNamed(StringRef path, llvm::function_ref<Status(llvm::raw_ostream &)> produce) {
  if (path.empty())
    return produce(llvm::nulls());
  Status produced = Status::Success;
  Status written = report(writeFile(path, [&](llvm::raw_ostream &os) { produced = produce(os); }));
  return std::max(produced, written);
}

} // namespace

Status runBatch(const Batch &batch, llvm::ArrayRef<std::string> arguments) {
  if (!batch.outDir.empty())
    if (Error error = createFolder(batch.outDir))
      return report(std::move(error));
  std::string indexPath = batch.view.format == Format::Html ? batch.outDir + "/index.html" : "";
  return writeIfNamed(batch.statsPath, [&](llvm::raw_ostream &stats) {
    return writeIfNamed(indexPath, [&](llvm::raw_ostream &index) {
      return runAll(batch, arguments, stats, index);
    });
  });
}

} // namespace spirnir::tool
