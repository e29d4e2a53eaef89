#include "Disassemble.h"

#include "FriendlyNames.h"

#include "text/Syntax.h"
#include "tool/Files.h"

#include "llvm/ADT/StringExtras.h"

#include <spirv-tools/libspirv.hpp>

#include <map>

using spirnir::report::ModuleText;
using spirnir::spv::Instruction;
using spirnir::spv::Op;
using spirnir::translator::Module;

namespace spirnir::tool {
namespace {

constexpr uint32_t kHeaderWords = 5;
/// An instruction may hold a whole source file, which the source pane shows better.
constexpr size_t kLongestInstruction = 1000;

/// "%7 = OpNew %2 !5 !1": as the assembler takes operands whose kind it is not told.
std::string rawText(Instruction inst) {
  spv::OpInfo shape = spv::info(inst.op());
  std::string text = shape.hasResult() ? concat("%", inst[shape.hasType()], " = ") : "";
  text += spv::describe(inst.op());
  if (inst.op() == Op::Capability)
    return text + " " + spv::describe(inst.as<spv::Capability>(0));
  if (inst.op() == Op::Source) // Its file and text are in the source pane.
    return concat(text, " ", spv::describe(inst.as<spv::SourceLanguage>(0)), " ", inst[1]);
  for (uint32_t operand = 0; operand < inst.numOperands(); ++operand)
    if (!shape.hasResult() || operand != uint32_t{shape.hasType()})
      text += concat(operand == 0 && shape.hasType() ? " %" : " !", inst[operand]);
  return text;
}

/// SPIRV-Tools gives up on a whole module at the first thing that it does not know, so it is given
/// the module without the instructions that it cannot read.
class Disassembler {
public:
  explicit Disassembler(const Module &module) : module_(module) {
    for (uint32_t at = kHeaderWords; at < module.numWords(); at = module.after(at))
      readable_.push_back(module.at(at));
  }

  /// By word offset, for the instructions that could be read.
  std::map<uint32_t, std::string> run() {
    // Each try takes a pass over the module, so after a few, whole opcodes go at once.
    constexpr unsigned kCarefulTries = 32, kTries = 64;
    for (unsigned tries = 0; tries < kTries; ++tries) {
      std::vector<uint32_t> words = binary();
      size_t count = countReadable(words);
      if (count == readable_.size())
        return lines(words);
      Instruction faulty = readable_[count];
      std::erase_if(readable_, [&](Instruction inst) {
        return tries < kCarefulTries ? inst == faulty : inst >= faulty && inst.op() == faulty.op();
      });
    }
    return {};
  }

private:
  std::vector<uint32_t> binary() const {
    std::vector<uint32_t> words = {0x07230203, module_.version(), 0, module_.bound(), 0};
    for (Instruction inst : readable_) {
      words.push_back((inst.numOperands() + 1) << 16 | static_cast<uint32_t>(inst.op()));
      for (uint32_t operand = 0; operand < inst.numOperands(); ++operand)
        words.push_back(inst[operand]);
    }
    return words;
  }

  static size_t countReadable(const std::vector<uint32_t> &words) {
    size_t count = 0;
    auto countOne = [](void *counter, const spv_parsed_instruction_t *) {
      ++*static_cast<size_t *>(counter);
      return SPV_SUCCESS;
    };
    spvtools::Context context(SPV_ENV_UNIVERSAL_1_6);
    spvBinaryParse(context.CContext(), &count, words.data(), words.size(), nullptr, countOne,
                   nullptr);
    return count;
  }

  /// There is a line for each instruction, except that strings may hold line breaks.
  std::map<uint32_t, std::string> lines(const std::vector<uint32_t> &words) const {
    std::string text;
    spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6)
        .Disassemble(words, &text, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER);
    std::map<uint32_t, std::string> found;
    bool inString = false;
    for (size_t start = 0, at = 0; at < text.size() && found.size() < readable_.size(); ++at) {
      if (text[at] == '\\') {
        ++at;
      } else if (text[at] == '"') {
        inString = !inString;
      } else if (text[at] == '\n' && !inString) {
        found.emplace(module_.offsetOf(readable_[found.size()]), text.substr(start, at - start));
        start = at + 1;
      }
    }
    return found;
  }

  const Module &module_;
  std::vector<Instruction> readable_;
};

/// Follows the core debug instructions and those of NonSemantic.Shader.DebugInfo.
class SourceTracker {
public:
  explicit SourceTracker(const Module &module) : module_(module) {}

  /// Takes the instructions in order.
  ModuleText::Place placeOf(Instruction inst) {
    // Debug information cannot change a module's meaning, so a broken piece is passed over.
    Diagnostics ignored;
    guarded(ignored, [&] { follow(inst); });
    ModuleText::Place place = place_;
    if (block_ < module_.blocks().size() &&
        module_.blocks()[block_].terminator == module_.offsetOf(inst)) {
      ++block_;
      place_ = {};
    }
    return place;
  }

  std::vector<ModuleText::File> files() const {
    std::vector<ModuleText::File> files;
    files.reserve(sources_.size());
    for (const Source &source : sources_)
      files.push_back({std::string(source.name), splitLines(source.text)});
    return files;
  }

private:
  enum DebugOp : uint32_t {
    DebugSource = 35,
    DebugSourceContinued = 102,
    DebugLine = 103,
    DebugNoLine = 104
  };
  struct Source {
    std::string_view name;
    std::string text;
  };

  static std::vector<std::string> splitLines(const std::string &source) {
    std::string decoded = decodeText(source);
    llvm::StringRef text = decoded;
    // For SPIR-V 1.0, glslang puts its options in front, and then restarts the count.
    if (text.starts_with("// OpModuleProcessed") && text.contains("\n#line 1\n"))
      text = text.split("\n#line 1\n").second;
    std::vector<std::string> lines;
    for (llvm::StringRef line; !text.empty(); lines.push_back(line.str()))
      std::tie(line, text) = text.split('\n');
    return lines;
  }

  std::string_view string(uint32_t id) const { return module_.definition(id).string(1); }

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
    if (continued_ != kNone && textBytes_ / 4 < module_.numWords())
      sources_[continued_].text += text;
  }

  void follow(Instruction inst) {
    switch (inst.op()) {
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
      if (module_.definition(inst[2]).string(1).starts_with("NonSemantic.Shader.DebugInfo."))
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
    case DebugLine:
      place_ = {file(module_.definition(inst[4])[4]), module_.definition(inst[5])[2]};
      return;
    case DebugNoLine: place_ = {}; return;
    default: return;
    }
  }

  const Module &module_;
  std::vector<Source> sources_;
  std::map<uint32_t, uint32_t> byId_;
  std::map<std::string_view, uint32_t> byName_;
  uint32_t continued_ = kNone; ///< The file that more text goes to.
  size_t textBytes_ = 0;
  size_t block_ = 0;
  ModuleText::Place place_;
};

} // namespace

ModuleText disassemble(const Module &module) {
  std::map<uint32_t, std::string> lines = Disassembler(module).run();
  FriendlyNames names;
  for (const auto &[offset, line] : lines)
    names.learn(line);
  SourceTracker source(module);
  ModuleText result;
  for (uint32_t at = kHeaderWords; at < module.numWords(); at = module.after(at)) {
    auto line = lines.find(at);
    std::string shown = names.apply(line != lines.end() ? line->second : rawText(module.at(at)));
    result.instructions.push_back(
        {at, text::shortened(shown, kLongestInstruction), source.placeOf(module.at(at))});
  }
  result.files = source.files();
  return result;
}

} // namespace spirnir::tool
