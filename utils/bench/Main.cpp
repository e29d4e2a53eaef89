// spirnir-bench [BENCHMARK_FLAGS] [FOLDER...]: each phase's speed and allocations, over the .spv
// files in the folders, or with none over generated programs. docs/performance.md has the figures.
#include "Allocations.h"
#include "Program.h"
#include "graphs/Graph.h"
#include "spirnir/Binary.h"
#include "spirnir/Emit.h"
#include "spirnir/Passes.h"
#include "spirnir/Text.h"
#include "spirnir/Translate.h"

#include <benchmark/benchmark.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include <chrono>

namespace spirnir::bench {
namespace {

struct Sample {
  std::vector<std::byte> module;
  std::string text;
  std::vector<std::byte> binary;
};

/// What a phase starts from, and what it leaves. Neither is part of its time.
struct Work {
  const Sample &sample;
  ShaderPtr shader;
  Diagnostics diagnostics;

  bool translate() {
    return (shader = spirnir::translate(sample.module, {}, diagnostics)) != nullptr;
  }
  bool run(std::string_view passes) { return runPasses(*shader, passes, diagnostics); }
};

struct Phase {
  const char *name;
  bool needsShader;
  bool (*run)(Work &);
};

constexpr Phase kPhases[] = {
    {"scan", false,
     [](Work &work) { return !listEntryPoints(work.sample.module, work.diagnostics).empty(); }},
    {"translate", false, [](Work &work) { return work.translate(); }},
    {"driver", true, [](Work &work) { return work.run("driver"); }},
    {"performance", true, [](Work &work) { return work.run("performance"); }},
    {"backend", true, [](Work &work) { return work.run("backend"); }},
    {"print", true, [](Work &work) { return !printText(*work.shader).empty(); }},
    {"parse", false,
     [](Work &work) { return !parseText(work.sample.text, work.diagnostics).empty(); }},
    {"store", true, [](Work &work) { return !serialize(*work.shader, work.diagnostics).empty(); }},
    {"load", false,
     [](Work &work) { return !deserialize(work.sample.binary, work.diagnostics).empty(); }},
    {"emit", true, [](Work &work) { return !emitSpirv(*work.shader, work.diagnostics).empty(); }},
};

/// An iteration goes over all samples, so that none is timed with its branches just learnt.
void measure(benchmark::State &state, const Phase &phase, std::span<const Sample> samples) {
  using Clock = std::chrono::steady_clock;
  double bytes = 0, modules = 0, allocations = 0, allocated = 0, refused = 0, seconds = 0;
  while (state.KeepRunning()) {
    std::chrono::duration<double> elapsed{};
    for (const Sample &sample : samples) {
      Work work{sample};
      if (phase.needsShader)
        work.translate();
      Allocations before = allocationsSoFar();
      Clock::time_point start = Clock::now();
      refused += !phase.run(work);
      elapsed += Clock::now() - start;
      allocations += static_cast<double>(allocationsSoFar().count - before.count);
      allocated += static_cast<double>(allocationsSoFar().bytes - before.bytes);
      bytes += static_cast<double>(sample.module.size());
      ++modules;
    }
    state.SetIterationTime(elapsed.count());
    seconds += elapsed.count();
  }
  auto each = [&](double total) {
    return benchmark::Counter(total / modules, benchmark::Counter::kAvgThreads);
  };
  state.counters["MB/s"] = bytes / seconds / 1e6; // Summed over the threads.
  state.counters["allocations"] = each(allocations);
  state.counters["bytes"] = each(allocated);
  if (refused > 0)
    state.counters["refused"] = each(refused);
}

/// Translates kernels of ever more blocks, each of which may jump to any other.
void measureGrowth(benchmark::State &state) {
  std::vector<uint32_t> words = stress::encodeKernel(stress::drawTangle(state.range()));
  for (Diagnostics diagnostics; state.KeepRunning();)
    if (!translate(std::as_bytes(std::span(words)), {}, diagnostics))
      return state.SkipWithError(diagnostics.back().message.c_str());
  state.SetComplexityN(state.range());
}

/// Leaves out what does not translate, and modules with several entry points.
void add(std::vector<Sample> &samples, std::span<const std::byte> module) {
  Diagnostics ignored;
  if (ShaderPtr shader = translate(module, {}, ignored))
    samples.push_back(
        {{module.begin(), module.end()}, printText(*shader), serialize(*shader, ignored)});
}

std::error_code addFolder(std::vector<Sample> &samples, const char *folder) {
  std::error_code error;
  for (llvm::sys::fs::recursive_directory_iterator at(folder, error), end; at != end && !error;
       at.increment(error)) {
    if (!at->path().ends_with(".spv"))
      continue;
    auto file = llvm::MemoryBuffer::getFile(at->path());
    if (!file)
      return file.getError();
    add(samples, std::as_bytes(std::span((*file)->getBufferStart(), (*file)->getBufferSize())));
  }
  return error;
}

void addGenerated(std::vector<Sample> &samples) {
  constexpr unsigned kPrograms = 200;
  for (unsigned seed = 0; seed < kPrograms; ++seed) {
    stress::Random random(seed);
    std::vector<uint32_t> words = stress::encode(stress::drawProgram(random));
    add(samples, std::as_bytes(std::span(words)));
  }
}

} // namespace
} // namespace spirnir::bench

int main(int argc, char **argv) {
  using namespace spirnir::bench;
  benchmark::Initialize(&argc, argv);
  std::vector<Sample> samples;
  if (argc == 1)
    addGenerated(samples);
  for (const char *folder : std::span(argv + 1, argv + argc))
    if (std::error_code error = addFolder(samples, folder)) {
      llvm::errs() << folder << ": error: " << error.message() << "\n";
      return 2;
    }
  if (samples.empty()) {
    llvm::errs()
        << "spirnir-bench: error: there is no module with one entry point that translates\n";
    return 1;
  }
  benchmark::AddCustomContext("modules", std::to_string(samples.size()));
  for (const Phase &phase : kPhases)
    benchmark::RegisterBenchmark(phase.name,
                                 [&](benchmark::State &state) { measure(state, phase, samples); })
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond)
        ->Threads(1)
        ->Threads(2);
  benchmark::RegisterBenchmark("irreducible", measureGrowth)
      ->RangeMultiplier(4)
      ->Range(1 << 8, 1 << 14)
      ->Unit(benchmark::kMillisecond)
      ->Complexity();
  benchmark::RunSpecifiedBenchmarks();
}
