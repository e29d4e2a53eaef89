#include "tool/SourceLines.h"

#include "tool/LineIndex.h"

#include "llvm/ADT/STLExtras.h"

#include <map>
#include <unordered_map>

using spirnir::report::ModuleText;
using spirnir::spv::Instruction;
using spirnir::spv::Op;

namespace spirnir::tool {
namespace {

/// Follows the core debug instructions and those of NonSemantic.Shader.DebugInfo.
class SourceTracker {
public:
  struct Source {
    std::string_view name;
    std::string text;
  };

  explicit SourceTracker(std::span<const Instruction> framed) {
    for (Instruction inst : framed) {
      numWords_ += inst.numWords();
      if (uint32_t word = spv::info(inst.op()).resultWord; word && inst.has(word - 1))
        definitions_.emplace(inst[word - 1], inst);
    }
  }

  /// Takes the instructions in order.
  ModuleText::Place placeOf(Instruction inst) {
    // A place ends with its block. Any instruction but these stands in a block.
    if (inst.op() == Op::Label &&
        !llvm::is_contained({Op::Line, Op::Function, Op::FunctionParameter}, previous_))
      place_ = {};
    previous_ = inst.op();
    // Debug information cannot change a module's meaning, so a broken piece is passed over.
    Diagnostics ignored;
    guarded(ignored, [&] { follow(inst); });
    return place_;
  }

  std::span<Source> sources() { return sources_; }
  std::string_view nameOf(uint32_t id) { return names_[id]; }

private:
  enum DebugOp : uint32_t {
    DebugSource = 35,
    DebugSourceContinued = 102,
    DebugLine = 103,
    DebugNoLine = 104
  };

  Instruction definition(uint32_t id) const {
    auto found = definitions_.find(id);
    if (found == definitions_.end())
      failWith("an ID is never defined");
    return found->second;
  }

  std::string_view string(uint32_t id) const { return definition(id).string(1); }

  /// Files are told apart by name, since compilers declare one several times.
  uint32_t file(uint32_t nameId) {
    if (auto known = byId_.find(nameId); known != byId_.end())
      return known->second;
    std::string_view name = string(nameId);
    auto [entry, isNew] = byName_.try_emplace(name, sources_.size());
    if (isNew)
      sources_.push_back({name, ""});
    return byId_[nameId] = entry->second;
  }

  void startText(uint32_t file) { continued_ = sources_[file].text.empty() ? file : kNone; }

  void continueText(std::string_view text) {
    // Strings can be named again and again, but real source is no longer than its module.
    textBytes_ += continued_ == kNone ? 0 : text.size();
    if (continued_ != kNone && textBytes_ / 4 < numWords_)
      sources_[continued_].text += text;
  }

  void follow(Instruction inst) {
    switch (inst.op()) {
    case Op::Name: names_[inst[0]] = inst.string(1); return;
    case Op::Source:
      if (inst.has(3)) {
        startText(file(inst[2]));
        continueText(inst.string(3));
      }
      return;
    case Op::SourceContinued: return continueText(inst.string(0));
    case Op::Line: place_ = {file(inst[0]), inst[1]}; return;
    case Op::NoLine:
    case Op::FunctionEnd: place_ = {}; return;
    case Op::ExtInst:
      if (definition(inst[2]).string(1).starts_with("NonSemantic.Shader.DebugInfo."))
        followDebugInfo(inst);
      return;
    default: return;
    }
  }

  void followDebugInfo(Instruction inst) {
    switch (inst[3]) {
    case DebugSource:
      startText(file(inst[4]));
      return continueText(inst.has(5) ? string(inst[5]) : "");
    case DebugSourceContinued: return continueText(string(inst[4]));
    case DebugLine: place_ = {file(definition(inst[4])[4]), definition(inst[5])[2]}; return;
    case DebugNoLine: place_ = {}; return;
    default: return;
    }
  }

  std::unordered_map<uint32_t, Instruction> definitions_;
  std::unordered_map<uint32_t, std::string_view> names_;
  std::vector<Source> sources_;
  std::map<uint32_t, uint32_t> byId_;
  std::map<std::string_view, uint32_t> byName_;
  uint32_t continued_ = kNone; ///< The file that more text goes to.
  size_t numWords_ = 0, textBytes_ = 0;
  Op previous_ = Op::Nop;
  ModuleText::Place place_;
};

} // namespace

void addSourceLines(std::span<const Instruction> framed, ModuleText &text) {
  SourceTracker tracker(framed);
  for (auto [inst, shown] : llvm::zip_equal(framed, text.instructions))
    shown.place = tracker.placeOf(inst);
  std::vector<std::string> sources;
  for (SourceTracker::Source &source : tracker.sources()) {
    text.files.push_back({std::string(source.name), {}});
    sources.push_back(std::move(source.text));
  }
  LineIndex index(sources, text.files);
  std::string_view function;
  ModuleText::Place previous;
  for (auto [inst, shown] : llvm::zip_equal(framed, text.instructions)) {
    if (inst.op() == Op::Function && inst.has(1))
      function = tracker.nameOf(inst[1]);
    shown.code = index.find(shown.place, function, previous);
    if (shown.code.file != kNone)
      previous = shown.code;
  }
}

} // namespace spirnir::tool
