// spirnir-damage: a quick, repeatable stand-in for the fuzzer that needs no special build.
#include "Exercise.h"
#include "Mutator.h"
#include "tool/Files.h"
#include "tool/Module.h"
#include "tool/Tool.h"

#include <llvm/Support/CommandLine.h>

#include <cstring>
#include <random>

using namespace spirnir;
namespace cl = llvm::cl;

namespace {

cl::list<std::string> paths(cl::Positional, cl::OneOrMore, cl::desc("MODULE..."),
                            cl::cat(tool::optionCategory()));
cl::opt<unsigned> copies("copies", cl::init(100), cl::desc("Damaged copies of each module"),
                         cl::cat(tool::optionCategory()));
cl::opt<unsigned> seed("seed", cl::init(1), cl::desc("Decides the damage"),
                       cl::cat(tool::optionCategory()));
cl::opt<std::string> keep("keep", cl::value_desc("FILE"),
                          cl::desc("Write each copy here before trying it"),
                          cl::cat(tool::optionCategory()));

void damage(std::vector<uint32_t> &words, std::minstd_rand &random) {
  size_t at = random() % words.size();
  if (random() % 16 == 0)
    words.resize(at);
  else if (random() % 8 == 0)
    words[at] = static_cast<uint32_t>(random());
  else
    for (auto changes = 1 + random() % 2; changes > 0; --changes)
      fuzz::mutate(words, static_cast<uint32_t>(random()));
}

llvm::Error tryCopies(llvm::StringRef path, unsigned &accepted) {
  llvm::Expected<std::string> bytes = tool::readModule(path);
  if (!bytes)
    return bytes.takeError();
  std::minstd_rand random(seed);
  for (unsigned copy = 0; copy < copies && bytes->size() >= 4; ++copy) {
    std::vector<uint32_t> words(bytes->size() / 4);
    std::memcpy(words.data(), bytes->data(), words.size() * 4);
    damage(words, random);
    if (!keep.empty())
      if (llvm::Error error = tool::writeFile(
              keep, {reinterpret_cast<const char *>(words.data()), words.size() * 4}))
        return error;
    fuzz::Outcome outcome = fuzz::exerciseModule(std::as_bytes(std::span(words)));
    if (!outcome.fault.empty())
      return tool::fail(tool::Status::Fault, path,
                        "copy " + llvm::Twine(copy) + ": " + outcome.fault);
    accepted += outcome.accepted;
  }
  return llvm::Error::success();
}

} // namespace

int main(int argc, char **argv) {
  return tool::runTool(argc, argv, "Damages modules, and checks that each is refused or sound", [] {
    unsigned accepted = 0;
    for (const std::string &path : paths)
      if (llvm::Error error = tryCopies(path, accepted))
        return tool::report(std::move(error));
    llvm::outs() << accepted << " accepted, " << paths.size() * copies - accepted << " refused\n";
    return tool::Status::Success;
  });
}
