// spirnir-race LAVAPIPE SYMBOLS ROUNDS < PATHS: measures spirnir and Mesa in one process, for
// utils/compare-mesa. Each line that it prints is a measure, Mesa's figure and spirnir's.
#include "Contender.h"

#include <spirnir/spirnir.h>

#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iostream>
#include <optional>
#include <span>

namespace spirnir::race {
namespace {

class Spirnir final : public Contender {
public:
  void *translate(const Module &module) const override {
    return spirnir_translate(module.words.data(), module.words.size() * 4, nullptr, nullptr);
  }
  void inlineAndPromote(void *shader) const override { run(shader, "driver"); }
  void optimize(void *shader) const override { run(shader, "lower_alu_to_scalar,performance"); }
  std::string store(const void *shader) const override {
    std::unique_ptr<spirnir_buffer, void (*)(spirnir_buffer *)> buffer(
        spirnir_shader_serialize(static_cast<const spirnir_shader *>(shader),
                                 SPIRNIR_SERIALIZE_STRIP, nullptr),
        spirnir_buffer_destroy);
    return {static_cast<const char *>(spirnir_buffer_data(buffer.get())),
            spirnir_buffer_size(buffer.get())};
  }
  void *load(const std::string &bytes) const override {
    return spirnir_deserialize(bytes.data(), bytes.size(), nullptr, nullptr);
  }
  void destroy(void *shader) const override {
    spirnir_shader_destroy(static_cast<spirnir_shader *>(shader));
  }

private:
  static void run(void *shader, const char *passes) {
    if (!spirnir_run_passes(static_cast<spirnir_shader *>(shader), passes, nullptr))
      throw std::runtime_error(std::string("spirnir failed in ") + passes);
  }
};

using Contenders = std::array<const Contender *, 2>;

/// Empty unless the file is a module with exactly one entry point.
std::optional<Module> readModule(const std::string &path) {
  constexpr uint32_t kHeaderWords = 5, kOpEntryPoint = 15;
  Module module{path, std::vector<uint32_t>(std::filesystem::file_size(path) / 4)};
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char *>(module.words.data()), std::ssize(module.words) * 4);
  unsigned numEntryPoints = 0;
  for (auto rest =
           std::span(module.words).subspan(std::min<size_t>(kHeaderWords, module.words.size()));
       !rest.empty(); rest = rest.subspan(rest[0] >> 16)) {
    size_t length = rest[0] >> 16;
    if (length == 0 || length > rest.size())
      return std::nullopt;
    if ((rest[0] & 0xffff) == kOpEntryPoint && length > 3) {
      const auto *name = reinterpret_cast<const char *>(&rest[3]);
      module.executionModel = rest[1];
      module.entryPoint.assign(name, strnlen(name, (length - 3) * 4));
      ++numEntryPoints;
    }
  }
  return numEntryPoints == 1 ? std::optional(module) : std::nullopt;
}

/// In a process of its own, since Mesa may crash. Whether the work returned true.
bool isolated(const std::function<bool()> &work) {
  std::cout.flush();
  pid_t child = fork();
  if (child == 0) {
    bool succeeded = work();
    std::cout.flush();
    _exit(succeeded ? 0 : 1);
  }
  int status = 1;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

bool bothTake(Contenders contenders, const Module &module) {
  return isolated([&] {
    close(STDERR_FILENO);
    return std::ranges::all_of(contenders, [&](const Contender *contender) {
      void *shader = contender->translate(module);
      if (shader) {
        contender->inlineAndPromote(shader);
        contender->optimize(shader);
      }
      return shader != nullptr;
    });
  });
}

/// Prints the bytes that it takes to keep the IR of all the modules.
bool printMemory(const Contender &contender, std::span<const Module> modules) {
  auto resident = [] {
    malloc_trim(0);
    long mapped = 0, pages = 0;
    std::ifstream("/proc/self/statm") >> mapped >> pages;
    return pages * sysconf(_SC_PAGESIZE);
  };
  contender.translate(modules[0]);
  long before = resident();
  for (const Module &module : modules)
    contender.translate(module);
  std::cout << ' ' << resident() - before;
  return true;
}

/// Prints each module's median nanoseconds. A round goes over all modules, so that none is timed
/// with its own branches just learnt.
template <class Step> void race(const char *measure, size_t numModules, size_t rounds, Step step) {
  using Clock = std::chrono::steady_clock;
  std::vector<std::array<std::vector<Clock::duration>, 2>> times(numModules);
  for (size_t round = 0; round < rounds; ++round)
    for (size_t side : {0, 1})
      for (size_t module = 0; module < numModules; ++module) {
        Clock::time_point start = Clock::now();
        step(side, module);
        times[module][side].push_back(Clock::now() - start);
      }
  for (auto &sides : times) {
    std::cout << measure;
    for (std::vector<Clock::duration> &side : sides) {
      std::ranges::sort(side);
      std::cout << ' ' << std::chrono::nanoseconds(side[rounds / 2]).count();
    }
    std::cout << '\n';
  }
}

void racePipelines(Contenders contenders, std::span<const Module> modules, size_t rounds) {
  constexpr const char *kMeasures[] = {"translate", "driver", "performance"};
  for (size_t depth = 0; depth < std::size(kMeasures); ++depth)
    race(kMeasures[depth], modules.size(), rounds, [&](size_t side, size_t module) {
      const Contender &contender = *contenders[side];
      void *shader = contender.translate(modules[module]);
      if (depth >= 1)
        contender.inlineAndPromote(shader);
      if (depth >= 2)
        contender.optimize(shader);
      contender.destroy(shader);
    });
}

void raceCaches(Contenders contenders, std::span<const Module> modules, size_t rounds) {
  struct Entry {
    void *shader;
    std::string bytes;
  };
  std::array<std::vector<Entry>, 2> entries;
  for (size_t side : {0, 1})
    for (const Module &module : modules) {
      entries[side].push_back({contenders[side]->translate(module), ""});
      contenders[side]->inlineAndPromote(entries[side].back().shader);
    }
  race("store", modules.size(), rounds, [&](size_t side, size_t module) {
    entries[side][module].bytes = contenders[side]->store(entries[side][module].shader);
  });
  race("load", modules.size(), rounds, [&](size_t side, size_t module) {
    contenders[side]->destroy(contenders[side]->load(entries[side][module].bytes));
  });
  for (size_t module = 0; module < modules.size(); ++module)
    std::cout << "bytes " << entries[0][module].bytes.size() << ' '
              << entries[1][module].bytes.size() << '\n';
}

void run(std::span<char *const> arguments) {
  if (arguments.size() != 3 || std::atoi(arguments[2]) < 1)
    throw std::runtime_error("this program is run by utils/compare-mesa");
  size_t rounds = std::atoi(arguments[2]);
  std::unique_ptr<Contender> mesa = loadMesa(arguments[0], arguments[1]);
  Spirnir spirnir;
  Contenders contenders{mesa.get(), &spirnir};

  std::vector<Module> modules;
  for (std::string path; std::getline(std::cin, path, '\0');)
    if (std::optional<Module> module = readModule(path); module && bothTake(contenders, *module))
      modules.push_back(std::move(*module));
  if (modules.empty())
    throw std::runtime_error("there is no module with one entry point that both translate");

  std::cout << "memory";
  for (const Contender *contender : contenders)
    if (!isolated([&] { return printMemory(*contender, modules); }))
      throw std::runtime_error("the modules do not fit in memory together");
  std::cout << '\n';
  racePipelines(contenders, modules, rounds);
  raceCaches(contenders, modules, rounds);
}

} // namespace
} // namespace spirnir::race

int main(int argc, char **argv) {
  try {
    spirnir::race::run({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception &error) {
    std::cerr << "spirnir-race: error: " << error.what() << '\n';
    return 1;
  }
}
