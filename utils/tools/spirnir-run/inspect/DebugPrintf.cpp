#include "DebugPrintf.h"

#include "spirv/Instruction.h"
#include "spirv/Words.h"
#include "tool/Tool.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/Regex.h"

namespace spirnir::runner {

void printScalar(llvm::raw_ostream &os, const std::string &spec, char conversion, uint64_t bits,
                 unsigned bitSize, ScalarKind kind) {
  if (llvm::StringRef("di").contains(conversion)) {
    const long long value = bitSize == 1 ? bits : llvm::SignExtend64(bits, bitSize);
    os << llvm::format((spec + "lld").c_str(), value);
  } else if (llvm::StringRef("ouxX").contains(conversion)) {
    os << llvm::format((spec + "ll" + conversion).c_str(), static_cast<unsigned long long>(bits));
  } else {
    // As on a device, a conversion that does not fit its argument reads the bits.
    const double value = kind >= ScalarKind::Float ? decodeFloat(bits, bitSize, kind)
                                                   : decodeFloat(bits, std::max(bitSize, 16U));
    os << llvm::format((spec + conversion).c_str(), value);
  }
}

bool DebugPrintf::isUsedBy(const Shader &shader) {
  for (const Function *function : shader.functions())
    for (const Block *block : function->blocks())
      for (const Instr *instr : block->instrs())
        if (const auto *call = dyn_cast<IntrinsicInstr>(instr);
            call && call->op() == Intrinsic::debug_printf)
          return true;
  return false;
}

// What is no conversion, or has no argument left, is printed as it stands.
std::string DebugPrintf::format(llvm::StringRef format, std::span<const Argument> arguments) {
  static const llvm::Regex kConversion(
      R"(^(%[-+ #0]{0,5}[0-9]{0,3}(\.[0-9]{0,3})?)(v[234])?(hh|h|ll|l)?(ul|[diouxXaAeEfFgG]))");
  std::string text;
  llvm::raw_string_ostream os(text);
  while (!format.empty()) {
    llvm::SmallVector<llvm::StringRef, 6> parts;
    if (format.consume_front("%%")) {
      os << '%';
    } else if (format[0] == '%' && !arguments.empty() && kConversion.match(format, &parts)) {
      const Argument &argument = arguments.front();
      for (unsigned i = 0; i < argument.numComponents; ++i)
        printScalar(os << (i ? ", " : ""), parts[1].str(), parts.back()[0], argument.value[i],
                    argument.bitSize, argument.kind);
      arguments = arguments.subspan(1);
      format = format.drop_front(parts[0].size());
    } else {
      os << format[0];
      format = format.drop_front();
    }
  }
  return text;
}

const std::string &DebugPrintf::formatFor(const Shader &shader, uint32_t wordOffset) {
  auto [entry, isNew] = formats_.try_emplace({&shader, wordOffset});
  if (isNew) {
    const llvm::StringRef module = sites_.moduleOf(shader);
    if (module.empty())
      fail("the format of debug_printf is in the SPIR-V module, which IR does not carry");
    Scratch<> scratch(shader.limits().memoryBytes);
    const std::span<const uint32_t> words =
        spv::readWords(std::as_bytes(std::span(module)), shader.limits(), scratch);
    assert(wordOffset < words.size() && "the translator gave the offset of an OpString");
    entry->second = spv::Instruction(&words[wordOffset]).string(1);
  }
  return entry->second;
}

void DebugPrintf::after(interpret::Wave &wave, const Instr &instr) {
  const auto *call = dyn_cast<IntrinsicInstr>(&instr);
  if (!call ||
      (call->op() != Intrinsic::debug_printf && call->op() != Intrinsic::debug_printf_argument))
    return;
  const Instr *value = call->src(0);
  for (unsigned lane : interpret::Lanes{focus_.lanesOf(wave) & ~wave.helpers()}) {
    if (call->op() == Intrinsic::debug_printf_argument) {
      arguments_[lane].push_back({wave.read(value, lane), value->bitSize(), value->numComponents(),
                                  call->attr<ScalarKind>(Attr::TexelKind)});
      continue;
    }
    const std::string text =
        format(formatFor(wave.machine().shader, wave.scalar(value, lane)), arguments_[lane]);
    arguments_[lane].clear();
    llvm::SmallVector<llvm::StringRef> lines;
    llvm::StringRef(text).rtrim('\n').split(lines, '\n');
    for (llvm::StringRef line : lines)
      os_ << Sites::who(wave.siteOf(lane)) << ": " << tool::printable(line) << '\n';
  }
}

} // namespace spirnir::runner
