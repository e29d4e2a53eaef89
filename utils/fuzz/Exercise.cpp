#include "Exercise.h"

#include "report/diff/Diff.h"
#include "spirnir/Binary.h"
#include "spirnir/Emit.h"
#include "spirnir/Link.h"
#include "spirnir/Passes.h"
#include "spirnir/Report.h"
#include "spirnir/Text.h"
#include "spirnir/Translate.h"
#include "support/Failure.h"
#include "target/RandomTarget.h"
#include "translate/salvage/Salvage.h"

#include <cstdio>
#include <cstdlib>

namespace spirnir::fuzz {
namespace {

/// Low enough that an input which asks for much work is refused before it slows the search.
constexpr Limits kLimits{.idBound = 1 << 16,
                         .aggregateElements = 1 << 11,
                         .instructions = 1 << 15,
                         .memoryBytes = size_t{64} << 20};

std::string lastMessage(const Diagnostics &diagnostics) {
  return diagnostics.empty() ? "no diagnostic" : diagnostics.back().message;
}

void requireError(const Diagnostics &diagnostics, const char *step) {
  if (diagnostics.empty() || diagnostics.back().severity != Severity::Error ||
      diagnostics.back().message.empty())
    fail(step, " gave up without an error");
}

void requireSound(const Shader &shader, const char *step) {
  Diagnostics diagnostics;
  if (!verify(shader, diagnostics))
    fail("after ", step, ": ", lastMessage(diagnostics));
}

void requireRoundTrip(const Shader &shader, const char *step) {
  Diagnostics diagnostics;
  std::string text = printText(shader);
  std::vector<ShaderPtr> again = parseText(text, diagnostics);
  if (again.empty())
    fail("the text after ", step, " does not read back: ", lastMessage(diagnostics));
  if (printText(again) != text)
    fail("the text after ", step, " changes when it is read back");

  std::vector<ShaderPtr> loaded = deserialize(serialize(shader, diagnostics), diagnostics);
  if (loaded.empty())
    fail("the binary IR after ", step, " does not load: ", lastMessage(diagnostics));
  if (printText(loaded) != text)
    fail("the binary IR after ", step, " loads as another shader");
  loaded = deserialize(serialize(shader, diagnostics, Strip::NamesAndPositions), diagnostics);
  if (loaded.empty() || hashShader(*loaded[0], diagnostics) != hashShader(shader, diagnostics))
    fail("stripping changes the hash after ", step);
}

void emitOrRefuse(const Shader &shader) {
  Diagnostics diagnostics;
  if (emitSpirv(shader, diagnostics).empty())
    requireError(diagnostics, "the emitter");
}

void requireTrueDiff(const report::Outline &before, const report::Outline &after) {
  if (!report::printDiff(after, after).empty())
    fail("a shader differs from itself");
  if (report::printDiff(before, after).empty() && before.size() != after.size())
    fail("shaders of different sizes do not differ");
}

void salvageOrGiveUp(std::span<const std::byte> bytes, const Options &options) {
  translator::Salvage salvage = translator::salvage(std::nullopt, bytes, options);
  Diagnostics diagnostics;
  if (ShaderPtr shader = translate(std::as_bytes(std::span(salvage.words)), options, diagnostics))
    requireSound(*shader, "salvaging");
}

void lowerOrRefuse(const Shader &original, const char *passes, const Target *target) {
  Diagnostics diagnostics;
  ShaderPtr shader = clone(original, diagnostics);
  if (!shader || !runPasses(*shader, passes, diagnostics, nullptr, target))
    return requireError(diagnostics, passes);
  requireSound(*shader, passes);
}

void linkOrRefuse(std::span<const ShaderPtr> originals) {
  Diagnostics diagnostics;
  std::vector<ShaderPtr> copies;
  std::vector<Shader *> stages;
  for (const ShaderPtr &original : originals) {
    stages.push_back(copies.emplace_back(clone(*original, diagnostics)).get());
    if (!stages.back())
      return;
  }
  if (linkShaders(stages, diagnostics))
    for (const Shader *stage : stages)
      requireSound(*stage, "linking");
}

void exercise(Shader &shader, const char *origin) {
  requireSound(shader, origin);
  report::Outline original(shader);
  requireRoundTrip(shader, origin);
  emitOrRefuse(shader);
  // The lowerings follow from the shader's size, so that mutations try many mixes of them.
  const Target target = drawTarget(shader.countInstructions());
  lowerOrRefuse(shader, "backend", &target);
  if (shader.environment() == Environment::OpenGl)
    lowerOrRefuse(shader, "lower_uniforms_to_ubo,lower_atomics_to_ssbo,backend", nullptr);
  for (const char *pipeline : {"driver", "performance", "backend"}) {
    Diagnostics diagnostics;
    if (!runPasses(shader, pipeline, diagnostics))
      return requireError(diagnostics, pipeline);
    requireSound(shader, pipeline);
    emitOrRefuse(shader);
  }
  requireRoundTrip(shader, "backend");
  requireTrueDiff(original, report::Outline(shader));
  printJson(shader);
}

template <class Work> Outcome outcomeOf(Work work) {
  Outcome outcome;
  Diagnostics faults;
  if (!guarded(faults, [&] { outcome.accepted = work(); }))
    outcome.fault = lastMessage(faults);
  return outcome;
}

} // namespace

Outcome exerciseModule(std::span<const std::byte> bytes) {
  return outcomeOf([&] {
    constexpr size_t kMostEntryPoints = 3;
    Diagnostics diagnostics;
    std::vector<EntryPoint> entries = listEntryPoints(bytes, diagnostics, kLimits);
    if (entries.empty()) {
      requireError(diagnostics, "pass 1");
      salvageOrGiveUp(bytes, {.limits = kLimits});
    }
    entries.resize(std::min(entries.size(), kMostEntryPoints));
    bool accepted = false;
    for (const EntryPoint &entry : entries) {
      Options options{.entryPoint = entry.name, .stage = entry.stage, .limits = kLimits};
      ShaderPtr shader = translate(bytes, options, diagnostics);
      if (!shader)
        shader = translateFor(Environment::OpenGl, bytes, options, diagnostics);
      if (shader) {
        exercise(*shader, "translation");
        accepted = true;
      } else {
        requireError(diagnostics, "the translator");
        salvageOrGiveUp(bytes, options);
      }
    }
    return accepted;
  });
}

Outcome exerciseText(std::string_view text) {
  return outcomeOf([&] {
    Diagnostics diagnostics;
    std::vector<ShaderPtr> shaders = parseText(text, diagnostics, kLimits);
    if (shaders.empty())
      requireError(diagnostics, "the parser");
    if (shaders.size() > 1)
      linkOrRefuse(shaders);
    for (const ShaderPtr &shader : shaders)
      exercise(*shader, "parsing");
    return !shaders.empty();
  });
}

Outcome exerciseBinary(std::span<const std::byte> bytes) {
  return outcomeOf([&] {
    Diagnostics diagnostics;
    std::vector<ShaderPtr> shaders = deserialize(bytes, diagnostics, kLimits);
    if (shaders.empty())
      requireError(diagnostics, "the reader of binary IR");
    for (const ShaderPtr &shader : shaders)
      exercise(*shader, "loading");
    return !shaders.empty();
  });
}

Outcome exerciseTarget(std::string_view json, std::string_view text) {
  return outcomeOf([&] {
    Diagnostics diagnostics;
    TargetPtr target = parseTarget(json, diagnostics);
    if (!target) {
      requireError(diagnostics, "the reader of targets");
      return false;
    }
    for (const ShaderPtr &shader : parseText(text, diagnostics, kLimits))
      lowerOrRefuse(*shader, "performance,backend,performance", target.get());
    return true;
  });
}

void require(const Outcome &outcome) {
  if (outcome.fault.empty())
    return;
  std::fprintf(stderr, "fault: %s\n", outcome.fault.c_str());
  std::abort();
}

} // namespace spirnir::fuzz
