// spirnir-damage: a quick, repeatable stand-in for the fuzzer that needs no special build.
#include "Exercise.h"
#include "Mutator.h"
#include "binary/Frame.h"
#include "spirnir/Translate.h"
#include "tool/Files.h"
#include "tool/Module.h"
#include "tool/Shaders.h"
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
cl::opt<bool> asBinaryIr("binary-ir", cl::desc("Damage the binary IR of each module instead"),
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

std::string damagedModule(const std::string &module, std::minstd_rand &random) {
  std::vector<uint32_t> words(module.size() / 4);
  std::memcpy(words.data(), module.data(), words.size() * 4);
  damage(words, random);
  return {reinterpret_cast<const char *>(words.data()), words.size() * 4};
}

/// With a header that hides the damage.
std::string damagedBinaryIr(std::string file, std::minstd_rand &random) {
  size_t at = random() % file.size();
  switch (random() % 8) {
  case 0: file.erase(at, 1 + random() % 4); break;
  case 1: file[at] = static_cast<char>(random()); break;
  default: file[at] = static_cast<char>(file[at] ^ 1 << random() % 5);
  }
  binary::seal({reinterpret_cast<uint8_t *>(file.data()), file.size()});
  return file;
}

llvm::Expected<std::string> readOriginal(llvm::StringRef path) {
  llvm::Expected<std::string> module = tool::readModule(path);
  if (!module || !asBinaryIr)
    return module;
  Diagnostics diagnostics;
  ShaderPtr shader = translate(std::as_bytes(std::span(*module)), {}, diagnostics);
  if (!shader)
    return tool::tell(diagnostics, path);
  std::vector<std::byte> file = serialize(*shader, diagnostics, Strip::NamesAndPositions);
  return std::string(reinterpret_cast<const char *>(file.data()), file.size());
}

llvm::Error tryCopies(llvm::StringRef path, unsigned &accepted) {
  llvm::Expected<std::string> original = readOriginal(path);
  if (!original)
    return original.takeError();
  std::minstd_rand random(seed);
  for (unsigned copy = 0; copy < copies && original->size() >= 4; ++copy) {
    std::string damaged =
        asBinaryIr ? damagedBinaryIr(*original, random) : damagedModule(*original, random);
    if (!keep.empty())
      if (llvm::Error error = tool::writeFile(keep, damaged))
        return error;
    std::span bytes = std::as_bytes(std::span(damaged));
    fuzz::Outcome outcome = asBinaryIr ? fuzz::exerciseBinary(bytes) : fuzz::exerciseModule(bytes);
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
