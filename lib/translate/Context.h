// Pass 2 is a few collaborators, each with its own state, and small handlers that say what one
// instruction means. The context only lets them find one another.
//
// A failure needs no offset of its own: it gets the one that the builder is at.
#pragma once

#include "spirnir/Translate.h"
#include "translate/declare/Capabilities.h"
#include "translate/flow/Functions.h"
#include "translate/interface/Kernel.h"
#include "translate/interface/Variables.h"
#include "translate/memory/ConstantTables.h"
#include "translate/memory/QualifierFlow.h"
#include "translate/scan/Reach.h"
#include "translate/values/Constants.h"
#include "translate/values/Prologue.h"
#include "translate/values/Values.h"

namespace spirnir::translator {

struct Context {
  Context(const Module &module, const EntryPointInfo &entry, const Subset *subset,
          const Options &options, Arena &scratch, Function &entryPoint, Diagnostics &diagnostics);

  /// Reports invalid input whose meaning is plain; with Options::strict, fails.
  template <class... Pieces>
  // NOLINTNEXTLINE(performance-unnecessary-value-param): as in fail().
  [[gnu::cold, gnu::noinline]] void warn(uint32_t wordOffset, Pieces... pieces) {
    addWarning(wordOffset, concat(pieces...));
  }
  template <class... Pieces>
  // NOLINTNEXTLINE(performance-unnecessary-value-param)
  [[gnu::cold, gnu::noinline]] void warn(Instruction inst, Pieces... pieces) {
    addWarning(module.offsetOf(inst), concat(pieces...));
  }
  /// What is built from now on comes from this instruction, and a failure is at it.
  void visit(Instruction inst) { builder.setWordOffset(module.offsetOf(inst)); }
  /// Moves the builder to a function that is still empty.
  void enterFunction(Function &function) {
    builder = Builder(function);
    values.regions.enterFunction();
    prologue.enter(function);
  }
  Deferred describe(uint32_t id) const { return module.describe(id); }
  Stage stage() const { return stage_; }
  bool isKernel() const { return stage() == Stage::Kernel; }
  /// Offsets of the entry point's, perhaps among those of others.
  std::span<const uint32_t> executionModes() const {
    return subset ? subset->executionModes : module.executionModes();
  }
  template <class T> IdTable<T> makeTable(size_t size) const {
    return {scratch, static_cast<uint32_t>(size), subset != nullptr};
  }

  const Module &module;
  const EntryPointInfo &entry;
  const Subset *subset; ///< Null when all declarations are read.
  const Options &options;
  Arena &scratch;
  Shader &shader;
  Builder builder;
  Types types;
  Values values;
  Prologue prologue;
  Constants constants;
  Variables variables;
  Functions functions;
  QualifierFlow qualifiers;
  ConstantTables tables;
  DeclaredCapabilities capabilities;
  bool keepsDebugPrintf = false;
  /// What findCollectiveBlocks() gave, once a function has needed it.
  std::span<bool> collectiveBlocks;
  Kernel kernel;

private:
  void addWarning(uint32_t wordOffset, std::string message);

  Diagnostics &diagnostics_;
  Stage stage_;
  unsigned numWarnings_ = 0;
};

template <spv::GrammarEnum Enum> [[noreturn]] void failUnsupported(const char *what, Enum value) {
  fail(what, spv::describe(value), " is not supported");
}

} // namespace spirnir::translator
