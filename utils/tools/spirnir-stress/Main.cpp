// spirnir-stress: holds the translator, the passes and SPIR-V out to random programs.
#include "Trial.h"
#include "tool/Files.h"
#include "tool/Tool.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"

namespace spirnir::stress {
namespace {

namespace cl = llvm::cl;
using tool::Status;

const cl::cat category(tool::optionCategory());
cl::opt<unsigned long long> seedFlag("seed", category, cl::value_desc("N"),
                                     cl::desc("The first program's seed; the others count on"));
cl::opt<unsigned> countFlag("count", category, cl::init(200), cl::value_desc("N"),
                            cl::desc("How many programs to try"));
cl::opt<bool> graphsFlag("graphs", category,
                         cl::desc("Draw kernels whose control flow has no structure"));
cl::opt<std::string> writeFlag("write", category, cl::value_desc("DIR"),
                               cl::desc("Write each program that fails as SEED.spv and SEED.json"));
cl::opt<bool> onlyWriteFlag("only-write", category,
                            cl::desc("Write every program to the folder, and try none"));
cl::opt<bool> showPassesFlag("show-passes", category,
                             cl::desc("Say in how many programs each pass changed something"));

class FiringCounts {
public:
  void add(const Trial &trial) {
    for (size_t i = 0; i < allPasses().size(); ++i) {
      inPerformance_[i] += trial.firedInPerformance[i];
      elsewhere_[i] += trial.firedElsewhere[i];
    }
  }
  void print(llvm::raw_ostream &out) const {
    constexpr const char *kRow = "{0,-30} {1,14} {2,10}\n";
    out << llvm::formatv(kRow, "pass", "in performance", "elsewhere");
    for (size_t i = 0; i < allPasses().size(); ++i)
      out << llvm::formatv(kRow, allPasses()[i].name, inPerformance_[i], elsewhere_[i]);
  }

private:
  std::array<unsigned, kMaxPasses> inPerformance_{}, elsewhere_{};
};

llvm::Error write(const Trial &trial) {
  const std::string name = std::to_string(trial.seed), stem = writeFlag + "/" + name;
  llvm::StringRef bytes(reinterpret_cast<const char *>(trial.module.data()),
                        trial.module.size() * sizeof(uint32_t));
  if (llvm::Error error = tool::writeFile(stem + ".spv", bytes))
    return error;
  return tool::writeFile(stem + ".json", trial.caseFile(name + ".spv"));
}

Status stress() {
  if (onlyWriteFlag && writeFlag.empty())
    return tool::report(tool::fail(Status::Usage, "", "--only-write needs --write=DIR"));
  unsigned faults = 0;
  FiringCounts counts;
  for (unsigned i = 0; i < countFlag; ++i) {
    Trial trial(seedFlag + i, graphsFlag ? Trial::Subject::Graph : Trial::Subject::Shader);
    std::optional<std::string> fault = onlyWriteFlag ? std::nullopt : trial.findFault();
    counts.add(trial);
    if (fault) {
      ++faults;
      llvm::errs() << "seed " << trial.seed << ": " << *fault << '\n';
    }
    if ((fault || onlyWriteFlag) && !writeFlag.empty())
      if (llvm::Error error = write(trial))
        return tool::report(std::move(error));
  }
  if (showPassesFlag)
    counts.print(llvm::outs());
  if (!onlyWriteFlag)
    llvm::outs() << countFlag - faults << " of " << countFlag << " programs agree\n";
  return faults ? Status::Fault : Status::Success;
}

} // namespace
} // namespace spirnir::stress

int main(int argc, char **argv) {
  return spirnir::tool::runTool(
      argc, argv, "Checks that random programs compute the same after every step of spirnir.",
      spirnir::stress::stress);
}
