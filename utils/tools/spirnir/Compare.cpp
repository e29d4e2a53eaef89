#include "Compare.h"

#include "report/diff/Diff.h"
#include "support/Failure.h"
#include "tool/Capture.h"
#include "tool/Disassemble.h"
#include "tool/Files.h"
#include "tool/InputWalk.h"
#include "tool/IrText.h"
#include "tool/Module.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"

#include <array>
#include <deque>
#include <map>

using llvm::Error;
using llvm::Expected;
using llvm::StringRef;
using spirnir::report::After;
using spirnir::report::Before;
using spirnir::report::Side;

namespace spirnir::tool {
namespace {

/// Shaders that have less in common are told as one removed and one added.
constexpr double kLeastLikeness = 0.2;
/// How many pairs of shaders may be tried for likeness.
constexpr size_t kMostTrials = 4'000'000;

/// By what they have in common with their counterpart: the path below the folder, the entry point
/// that a record selects, and its values.
using Tasks = std::map<std::tuple<std::string, std::string, std::string>, Task>;

Expected<Tasks> findTasks(const Job &job, const std::string &argument, bool isFolder) {
  Tasks tasks;
  llvm::StringSet<> recorded;
  InputWalk walk(argument, {".spv", ".spvasm", ".nir", ".nirb", kRecordSuffix});
  while (std::optional<Input> input = walk.next()) {
    if (input->error)
      return fail(Status::Usage, input->path, "cannot read: " + input->error.message());
    Expected<std::vector<Task>> found = tasksFor(input->path, job);
    if (!found)
      return found.takeError();
    for (Task &task : *found) {
      std::string file =
          isFolder ? StringRef(task.path).substr(argument.size()).ltrim('/').str() : "";
      std::string entry;
      if (task.path != input->path) {
        recorded.insert(task.path);
        entry = concat(file.empty() ? task.path : "", *task.job.options.stage, " ",
                       *task.job.options.entryPoint);
      }
      tasks.try_emplace({file, entry, task.recordedValues}, task);
    }
  }
  // A record says better than the module alone what was made of it.
  std::erase_if(tasks, [&](const auto &entry) {
    return get<1>(entry.first).empty() && recorded.contains(entry.second.path);
  });
  return tasks;
}

std::array<uint32_t, 3> descriptorSizes(const Job &job) {
  const Options &options = job.options;
  return {options.samplerDescriptorSize, options.imageDescriptorSize, options.bufferDescriptorSize};
}

/// Most files of two captures are the same, and need not be translated.
void dropIdentical(Tasks (&tasks)[2]) {
  std::erase_if(tasks[Before], [&](const auto &entry) {
    auto other = tasks[After].find(entry.first);
    if (other == tasks[After].end() ||
        descriptorSizes(entry.second.job) != descriptorSizes(other->second.job))
      return false;
    std::optional<std::string> bytes = expectedToStdOptional(readFile(entry.second.path));
    bool isSame = bytes && bytes == expectedToStdOptional(readFile(other->second.path));
    if (isSame)
      tasks[After].erase(other);
    return isSame;
  });
}

/// What the shaders of one file share.
struct Origin {
  std::string path, relative, values;
  std::string module; ///< Empty for IR.
  std::optional<report::ModuleText> text;
};

struct Candidate {
  Origin *origin;
  Stage stage;
  std::string title;
  report::Outline outline;
  Candidate *partner = nullptr;

  std::string describe() const {
    return concat(printable(displayName(origin->path)), ": ", title,
                  origin->values.empty() ? "" : " --spec=", origin->values);
  }
};

class Comparison {
public:
  Error add(Side side, const std::string &relative, const Task &task) {
    Origin &origin = origins_.emplace_back(Origin{task.path, relative, task.recordedValues});
    limits_ = task.job.options.limits;
    Expected<std::vector<ShaderPtr>> shaders = load(task, origin.module);
    if (!shaders)
      return shaders.takeError();
    for (const ShaderPtr &shader : *shaders)
      sides_[side].push_back(
          {&origin, shader->stage(), titleOf(*shader), report::Outline(*shader)});
    return Error::success();
  }

  void pairUp(bool areFolders) {
    pairBy([](const Candidate &c) {
      return concat(c.origin->relative, "/", c.title, c.origin->values);
    });
    pairBy([](const Candidate &c) { return concat(c.origin->relative, "/", c.title); });
    pairByLikeness();
    if (areFolders)
      return;
    pairBy([](const Candidate &c) { return concat(c.stage); });
    if (sides_[Before].size() == 1 && sides_[After].size() == 1)
      pairBy([](const Candidate &) { return std::string(); });
  }

  std::string print() {
    std::string out;
    for (Candidate &before : sides_[Before])
      out += before.partner ? printPair(before, *before.partner)
                            : "Only in " + before.describe() + '\n';
    for (const Candidate &after : sides_[After])
      if (!after.partner)
        out += "Only in " + after.describe() + '\n';
    return out;
  }

private:
  static Expected<std::vector<ShaderPtr>> load(const Task &task, std::string &module) {
    Expected<ShaderFile> file = readShaderFile(task.path);
    if (!file)
      return file.takeError();
    if (!file->holdsIr()) {
      Translation translation;
      if (Error error = toModule(std::move(*file)).moveInto(module))
        return error;
      if (Error error = runJob(task.job, module, task.path, llvm::errs(), translation))
        return error;
      return std::move(translation.shaders);
    }
    std::vector<ShaderPtr> shaders;
    if (Error error = toShaders(*file, task.job.options.limits).moveInto(shaders))
      return error;
    std::erase_if(shaders, [&](const ShaderPtr &shader) {
      return !task.job.selects(shader->name(), shader->stage());
    });
    if (shaders.empty())
      return fail(Status::Refused, file->name, "no entry point matches -e and -s");
    for (const ShaderPtr &shader : shaders)
      if (Error error = runPassesAndVerify(*shader, task.job.passes, task.path))
        return error;
    return shaders;
  }

  static void pair(Candidate &before, Candidate &after) {
    before.partner = &after;
    after.partner = &before;
  }

  std::vector<Candidate *> unpaired(Side side) {
    std::vector<Candidate *> found;
    for (Candidate &candidate : sides_[side])
      if (!candidate.partner)
        found.push_back(&candidate);
    return found;
  }

  void pairBy(llvm::function_ref<std::string(const Candidate &)> keyOf) {
    std::multimap<std::string, Candidate *> waiting;
    for (Candidate *after : unpaired(After))
      waiting.emplace(keyOf(*after), after);
    for (Candidate *before : unpaired(Before))
      if (auto [first, last] = waiting.equal_range(keyOf(*before)); first != last)
        pair(*before, *waiting.extract(first).mapped());
  }

  /// A capture names its files by their contents, so a shader that changed has another name.
  void pairByLikeness() {
    std::vector<Candidate *> open[] = {unpaired(Before), unpaired(After)};
    if (open[Before].size() * open[After].size() > kMostTrials)
      return;
    std::vector<report::Sketch> sketches;
    for (const Candidate *after : open[After])
      sketches.emplace_back(after->outline);
    std::vector<std::tuple<double, Candidate *, Candidate *>> trials;
    for (Candidate *before : open[Before]) {
      report::Sketch own(before->outline);
      for (auto [after, sketch] : llvm::zip_equal(open[After], sketches))
        if (double likeness = after->stage == before->stage ? own.likeness(sketch) : 0;
            likeness >= kLeastLikeness)
          trials.emplace_back(likeness, before, after);
    }
    std::ranges::stable_sort(trials, std::greater(), [](auto &trial) { return get<0>(trial); });
    for (auto [likeness, before, after] : trials)
      if (!before->partner && !after->partner)
        pair(*before, *after);
  }

  std::string printPair(const Candidate &before, const Candidate &after) const {
    auto locate = [&](Side side, uint32_t wordOffset) {
      Origin &origin = *(side == Before ? before : after).origin;
      if (!origin.text)
        origin.text = disassemble(origin.module, limits_);
      const report::ModuleText::Instruction *found = origin.text->find(wordOffset);
      return found ? origin.text->describeSource(*found) : "";
    };
    std::string changes = report::printDiff(before.outline, after.outline, locate);
    if (changes.empty())
      return "";
    return concat("--- ", before.describe(), "\n+++ ", after.describe(), "\n", changes);
  }

  Limits limits_;
  std::deque<Origin> origins_;
  std::deque<Candidate> sides_[2];
};

} // namespace

Expected<std::string> compare(const Job &job, StringRef before, StringRef after) {
  bool areFolders = llvm::sys::fs::is_directory(before);
  Tasks tasks[2];
  for (Side side : {Before, After}) {
    StringRef argument = side == Before ? before : after;
    if (Error error = findTasks(job, argument.str(), areFolders).moveInto(tasks[side]))
      return error;
    if (areFolders != llvm::sys::fs::is_directory(argument))
      return fail(Status::Usage, "", "--diff compares two files or two folders, not one of each");
  }
  if (areFolders && tasks[Before].empty() && tasks[After].empty())
    return fail(Status::Usage, "", "the folders hold no shader");
  if (areFolders)
    dropIdentical(tasks);

  Comparison comparison;
  Error errors = Error::success();
  for (Side side : {Before, After})
    for (const auto &[key, task] : tasks[side])
      errors = llvm::joinErrors(std::move(errors), comparison.add(side, get<0>(key), task));
  if (errors)
    return errors;
  comparison.pairUp(areFolders);
  return comparison.print();
}

} // namespace spirnir::tool
