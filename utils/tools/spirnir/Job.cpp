#include "Job.h"

#include "tool/Capture.h"
#include "tool/Files.h"
#include "tool/Module.h"
#include "tool/Shaders.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

namespace spirnir::tool {
namespace {

Expected<std::vector<EntryPoint>> selectEntryPoints(std::vector<EntryPoint> entryPoints,
                                                    const Job &job, StringRef path) {
  std::string all;
  for (const EntryPoint &entry : entryPoints)
    all += (all.empty() ? "'" : ", '") + entry.name + "' (" + std::string(name(entry.stage)) + ")";
  std::erase_if(entryPoints,
                [&](const EntryPoint &entry) { return !job.selects(entry.name, entry.stage); });
  if (entryPoints.empty())
    return fail(Status::Refused, displayName(path),
                "no entry point matches -e and -s; the module has " + all);
  return entryPoints;
}

/// Entry points share functions and types, so each would repeat the others' warnings.
void removeRepeats(Diagnostics &diagnostics) {
  std::set<std::pair<size_t, std::string>> seen;
  std::erase_if(diagnostics, [&](const Diagnostic &diagnostic) {
    return !seen.emplace(diagnostic.byteOffset, diagnostic.message).second;
  });
}

/// The library ignores such a value, as Vulkan does; on a command line it is likely a slip.
void warnOfUnknownIds(const Options &options, const Shader &shader, Diagnostics &diagnostics) {
  for (const Specialization &given : options.specializations)
    if (llvm::none_of(shader.specConstants(),
                      [&](const SpecConstant &constant) { return constant.id == given.id; }))
      diagnostics.push_back({Severity::Warning, "--spec: the module has no constant with SpecId " +
                                                    std::to_string(given.id)});
}

Error translateSelected(const Job &job, StringRef module, StringRef path, llvm::raw_ostream &log,
                        Translation &translation) {
  Options options = job.options;
  std::span bytes = std::as_bytes(std::span(module.data(), module.size()));
  Diagnostics &diagnostics = translation.diagnostics;
  std::vector<EntryPoint> entryPoints = listEntryPoints(bytes, diagnostics, options.limits);
  if (entryPoints.empty())
    return tell(diagnostics, path, log);
  if (Error error = selectEntryPoints(std::move(entryPoints), job, path).moveInto(entryPoints))
    return error;

  // Translation repeats any warning of the listing, and is what --strict applies to.
  diagnostics.clear();
  std::vector<ShaderPtr> shaders = translateEach(job.environment, bytes, options, diagnostics);
  if (!shaders.empty() && !job.allowsUnknownIds)
    warnOfUnknownIds(options, *shaders.back(), diagnostics);
  removeRepeats(diagnostics);
  if (Error error = tell(diagnostics, path, log))
    return error;
  translation.shaders = std::move(shaders);
  return Error::success();
}

} // namespace

Expected<std::vector<Task>> tasksFor(StringRef path, const Job &job) {
  if (!isPipelineRecord(path))
    return std::vector{Task{path.str(), job}};
  Expected<PipelineRecord> record = PipelineRecord::read(path);
  if (!record)
    return record.takeError();
  std::vector<Task> tasks;
  for (const RecordedStage &stage : record->stages) {
    if (!job.selects(stage.entryPoint, stage.stage))
      continue;
    Task &task =
        tasks.emplace_back(Task{stage.modulePath(path), job, describe(stage.specializations)});
    task.job.options = record->optionsFor(stage, job.options);
    task.job.allowsUnknownIds = true;
  }
  return tasks;
}

Error runJob(const Job &job, StringRef module, StringRef path, llvm::raw_ostream &log,
             Translation &translation, Watcher watcher) {
  if (job.validate)
    if (Error error = validateModule(path, module, job.environment))
      return error;
  if (Error error = translateSelected(job, module, path, log, translation))
    return error;
  std::vector<ShaderPtr> shaders = std::exchange(translation.shaders, {});
  for (const ShaderPtr &shader : shaders) {
    if (Error error = verifyAfter("translation", *shader, path))
      return error;
    PassObserver *observer = watcher ? watcher(*shader) : nullptr;
    if (Error error = runPassesAndVerify(*shader, job.passes, path, log, observer))
      return error;
  }
  translation.shaders = std::move(shaders);
  return Error::success();
}

} // namespace spirnir::tool
