#include "Trial.h"
#include "graphs/Graph.h"

#include "interpret/Interpreter.h"
#include "spirnir/Emit.h"
#include "spirnir/Translate.h"
#include "support/Failure.h"
#include "target/RandomTarget.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace spirnir::stress {
namespace {

/// Holds IR to the program's results. The ballots say which invocations were together where; the
/// graph does not decide all of that, so they are held to what the first translation gave.
class Referee final : public PassObserver {
public:
  explicit Referee(const Trial &trial) : trial_(trial) {}

  ShaderPtr start() {
    history_ = "translation";
    return translateAndCheck(trial_.module);
  }

  void apply(Shader &shader, std::string_view passes, const Target *target = nullptr) {
    history_ += target ? ", for the seed's target, passes" : ", passes";
    runPassList(shader, passes, nullptr, this, target);
  }

  /// For passes that have been checked on the same IR.
  void applyUnchecked(Shader &shader, std::string_view passes) {
    history_ += concat(", ", passes.empty() ? "no pipeline" : passes);
    runPassList(shader, passes);
  }

  void checkRoundTrip(const Shader &shader) {
    if (shader.stage() == Stage::Kernel)
      return;
    const std::string before = history_;
    history_ += ", SPIR-V out";
    std::vector<uint32_t> words = emitSpirv(shader, diagnostics_);
    requireSilence();
    history_ += " and in";
    translateAndCheck(words);
    history_ = before;
  }

  /// The passes that have changed the shader since the last call.
  PassSet takeFired() { return std::exchange(fired_, {}); }
  const std::string &history() const { return history_; }

private:
  void beforePass(const Pass &pass, const Shader & /*shader*/) override {
    history_ += concat(history_.ends_with("passes") ? " " : ",", pass.name);
  }
  bool afterPass(const Pass &pass, const Shader &shader, bool progress) override {
    if (progress) {
      fired_.set(&pass - allPasses().data());
      check(shader);
    }
    return true;
  }

  /// The programs are valid, so a warning is a fault too.
  void requireSilence() const {
    if (!diagnostics_.empty())
      fail(diagnostics_.back().message);
  }

  ShaderPtr translateAndCheck(const std::vector<uint32_t> &words) {
    ShaderPtr shader = translate(std::as_bytes(std::span(words)), {}, diagnostics_);
    requireSilence();
    check(*shader);
    return shader;
  }

  void check(const Shader &shader) {
    verify(shader, diagnostics_);
    requireSilence();
    // Both values of an undefined boolean get their turn.
    interpret::Job job{
        .buffers = {{.name = "the buffer", .bytes = std::vector<uint8_t>(4 * kBufferWords)}},
        .invocations = kLanes,
        .maxSteps = 5'000'000,
        .undefinedByte = static_cast<uint8_t>(trial_.seed % 2 ? 0xcd : 0)};
    for (uint32_t lane = 0; lane < kLanes; ++lane) {
      job.inputs.set({.invocation = lane}, lane, ScalarKind::Uint, 32);
      for (uint32_t i = 0; i < kTableWords; ++i)
        job.inputs.set({.invocation = lane, .location = 1 + i}, inputWord(lane, i),
                       ScalarKind::Uint, 32);
    }
    if (shader.stage() == Stage::Kernel) {
      job.buffers[0].role = interpret::Buffer::Role::AddressOnly;
      job.kernel = {.arguments = {{.kind = interpret::Argument::Kind::Buffer}}};
    }
    interpret::Outcome outcome;
    interpret::run(shader, job, outcome, diagnostics_);
    requireSilence();

    Results ballots{};
    for (uint32_t i = 0; i < kBufferWords; ++i) {
      uint32_t word = llvm::support::endian::read32le(&job.buffers[0].bytes[4 * i]);
      if (i >= kFirstBallot && i < kFirstOwnWord)
        ballots[i] = word;
      else if (word != trial_.expected[i])
        fail("word ", i, " of the buffer is ", word, ", not ", trial_.expected[i]);
    }
    for (uint32_t i = 0; i < kLanes * kOutputWords; ++i) {
      interpret::Port port{.invocation = i / kOutputWords, .component = i % kOutputWords};
      if (uint64_t word = outcome.outputs.get(port, 32).value_or(0);
          word != trial_.expected[kBufferWords + i])
        fail("word ", i, " of the outputs is ", word, ", not ", trial_.expected[kBufferWords + i]);
    }
    if (ballots != ballots_.value_or(ballots))
      fail("the ballots have changed");
    ballots_ = ballots;
  }

  const Trial &trial_;
  std::string history_;
  Diagnostics diagnostics_;
  std::optional<Results> ballots_;
  PassSet fired_;
};

} // namespace

Trial::Trial(uint64_t seed, Subject subject) : seed(seed), subject(subject) {
  Random random(seed);
  while (module.empty() && subject == Subject::Graph) {
    constexpr uint32_t kMostBlocks[] = {6, 12, 30};
    Graph graph = drawGraph(random, 2 + random.below(random.among(kMostBlocks)));
    if (std::optional<LastWords> words = walk(graph)) {
      module = encodeKernel(graph);
      std::ranges::copy(*words, expected.begin());
    }
  }
  while (module.empty()) {
    Program program = drawProgram(random);
    if (std::optional<Results> results = workOut(program)) {
      module = encode(program);
      expected = *results;
    }
  }
}

std::optional<std::string> Trial::findFault() {
  Referee referee(*this);
  Diagnostics diagnostics;
  bool agrees = guarded(diagnostics, [&] {
    ShaderPtr shader = referee.start();
    referee.checkRoundTrip(*shader);
    referee.apply(*shader, "driver");
    referee.checkRoundTrip(*shader);
    referee.apply(*shader, "backend");
    firedElsewhere = referee.takeFired();

    shader = referee.start();
    referee.apply(*shader, "performance");
    firedInPerformance = referee.takeFired();
    referee.checkRoundTrip(*shader);
    const Target target = drawTarget(seed);
    referee.apply(*shader, "backend", &target);

    // Each pass must also be right on IR that no pipeline would give it.
    constexpr std::string_view kStarts[] = {"", "driver", "driver", "backend"};
    Random random(seed);
    shader = referee.start();
    referee.applyUnchecked(*shader, random.among(kStarts));
    for (int i = 0; i < 6; ++i)
      referee.apply(*shader, random.among(allPasses()).name);
    if (random.oneIn(4))
      referee.apply(*shader, "performance");
    firedElsewhere |= referee.takeFired();
  });
  if (agrees)
    return std::nullopt;
  return concat("after ", referee.history(), ": ", diagnostics.back().message);
}

std::string Trial::caseFile(const std::string &modulePath) const {
  using llvm::json::Array, llvm::json::Object;
  Array inputs;
  for (uint32_t lane = 0; lane < kLanes; ++lane)
    for (uint32_t location = 0; location <= kTableWords; ++location)
      inputs.push_back(Object{{"invocation", lane},
                              {"location", location},
                              {"u32", Array{location ? inputWord(lane, location - 1) : lane}}});
  auto expect = [&](uint32_t first, uint32_t end) {
    return Object{{"offset", 4 * first},
                  {"u32", Array(std::span(expected).subspan(first, end - first))}};
  };
  Object buffer{{"binding", 0},
                {"zero", 4 * kBufferWords},
                {"expect", Array{expect(0, kFirstBallot), expect(kFirstOwnWord, kBufferWords)}}};
  llvm::json::Value root = Object{{"module", modulePath},
                                  {"invocations", kLanes},
                                  {"inputs", std::move(inputs)},
                                  {"buffers", Array{std::move(buffer)}}};
  if (subject == Subject::Graph)
    root = Object{
        {"module", modulePath},
        {"local_size", Array{kLanes, 1, 1}},
        {"args", Array{Object{{"buffer", 0}}}},
        {"buffers", Array{Object{{"zero", 4 * kLanes}, {"expect", Array{expect(0, kLanes)}}}}}};
  return llvm::formatv("{0}\n", root);
}

} // namespace spirnir::stress
