#include "tool/Disassemble.h"

#include "spirv/Words.h"
#include "text/Syntax.h"
#include "tool/FriendlyNames.h"
#include "tool/SourceLines.h"

#include <spirv-tools/libspirv.hpp>

#include <map>

using spirnir::report::ModuleText;
using spirnir::spv::Instruction;
using spirnir::spv::Op;

namespace spirnir::tool {
namespace {

/// An instruction may hold a whole source file, which the source pane shows better.
constexpr size_t kLongestString = 1000;

/// "%7 = OpNew %2 !5 !1": as the assembler takes operands whose kind it is not told.
std::string rawText(Instruction inst) {
  spv::OpInfo shape = spv::info(inst.op());
  if (inst.numOperands() < shape.minOperands)
    shape = {};
  std::string text = shape.hasResult() ? concat("%", inst[shape.hasType()], " = ") : "";
  text += spv::describe(inst.op());
  if (inst.op() == Op::Capability && inst.has(0))
    return text + " " + spv::describe(inst.as<spv::Capability>(0));
  if (inst.op() == Op::Source && inst.has(1)) // Its file and text are in the source pane.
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
  Disassembler(std::span<const uint32_t> words, std::vector<Instruction> framed)
      : header_(words.first(spv::kHeaderWords)), readable_(std::move(framed)) {}

  /// Of the instructions that could be read.
  std::map<Instruction, std::string> run() {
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
    std::vector<uint32_t> words(header_.begin(), header_.end());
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
  std::map<Instruction, std::string> lines(const std::vector<uint32_t> &words) const {
    std::string text;
    spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6)
        .Disassemble(words, &text, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER);
    std::map<Instruction, std::string> found;
    bool inString = false;
    for (size_t start = 0, at = 0; at < text.size() && found.size() < readable_.size(); ++at) {
      if (text[at] == '\\') {
        ++at;
      } else if (text[at] == '"') {
        inString = !inString;
      } else if (text[at] == '\n' && !inString) {
        found.emplace(readable_[found.size()], text.substr(start, at - start));
        start = at + 1;
      }
    }
    return found;
  }

  std::span<const uint32_t> header_;
  std::vector<Instruction> readable_;
};

std::vector<Instruction> frame(std::span<const uint32_t> words) {
  std::vector<Instruction> framed;
  for (size_t at = spv::kHeaderWords; at < words.size(); at += framed.back().numWords()) {
    Instruction inst(&words[at]);
    if (!inst.numWords() || inst.numWords() > words.size() - at)
      break;
    framed.push_back(inst);
  }
  return framed;
}

ModuleText disassembleWords(std::span<const uint32_t> words) {
  std::vector<Instruction> framed = frame(words);
  std::map<Instruction, std::string> lines = Disassembler(words, framed).run();
  FriendlyNames names;
  for (const auto &[inst, line] : lines)
    names.learn(line);
  ModuleText result;
  for (Instruction inst : framed) {
    auto line = lines.find(inst);
    std::string shown = names.apply(line != lines.end() ? line->second : rawText(inst));
    if (inst.op() == Op::Source || inst.op() == Op::SourceContinued || inst.op() == Op::String)
      shown = text::shortened(shown, kLongestString);
    result.instructions.push_back({static_cast<uint32_t>(inst.words() - words.data()), shown});
  }
  addSourceLines(framed, result);
  return result;
}

} // namespace

ModuleText disassemble(llvm::StringRef module, const Limits &limits) {
  ModuleText result;
  // Translation says what is wrong with a header.
  Diagnostics ignored;
  Scratch<> scratch(limits.memoryBytes);
  std::span<const uint32_t> words;
  // A file that was cut short shows the words that it has.
  std::span bytes = std::as_bytes(std::span(module.data(), module.size() / 4 * 4));
  if (guarded(ignored, [&] { words = spv::readWords(bytes, limits, scratch); }))
    result = disassembleWords(words);
  return result;
}

} // namespace spirnir::tool
