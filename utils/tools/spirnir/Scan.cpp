#include "Scan.h"

#include "text/Syntax.h"
#include "tool/Shaders.h"

#include "llvm/Support/Format.h"

using spirnir::translator::Module;

namespace spirnir::tool {
namespace {

class ScanPrinter {
public:
  ScanPrinter(const Module &module, std::string &text) : module_(module), os_(text) {}

  void print() {
    os_ << "module SPIR-V " << (module_.version() >> 16) << '.' << (module_.version() >> 8 & 0xff)
        << ", " << size_t{module_.numWords()} * 4 << " bytes, ID bound " << module_.bound() << '\n';
    for (const translator::EntryPointInfo &entry : module_.entryPoints())
      os_ << "entry_point " << name(entry.stage) << ' ' << text::quoted(entry.name) << " %"
          << entry.function() << '\n';
    os_ << "declarations";
    range(module_.startOfDeclarations(), module_.endOfDeclarations());
    for (const translator::FunctionInfo &function : module_.functions())
      printFunction(function);
  }

private:
  /// In bytes, as `spirv-dis --offsets` and the diagnostics have it.
  static llvm::FormattedNumber offset(uint32_t words) {
    return llvm::format_hex(uint64_t{words} * 4, 10);
  }

  void range(uint32_t start, uint32_t end) {
    os_ << ' ' << offset(start) << ".." << offset(end) << '\n';
  }

  void printFunction(const translator::FunctionInfo &function) {
    uint32_t id = module_.at(function.start)[1];
    os_ << "\nfunction %" << id;
    if (!module_.name(id).empty())
      os_ << ' ' << text::quoted(module_.name(id));
    range(function.start, module_.after(function.end));
    uint32_t call = function.firstCall;
    for (uint32_t index = function.firstBlock; index < function.endOfBlocks; ++index) {
      const translator::BlockInfo &block = module_.blocks()[index];
      os_ << "  block %" << module_.at(block.label)[0];
      range(block.label, module_.after(block.terminator));
      for (; call < function.endOfCalls && module_.calls()[call] < block.terminator; ++call)
        printInstruction("call      ", module_.at(module_.calls()[call]));
      if (block.merge)
        printInstruction("merge     ", module_.at(block.merge));
      printInstruction("terminator", module_.at(block.terminator));
    }
  }

  void printInstruction(std::string_view role, spv::Instruction inst) {
    os_ << "    " << role << ' ' << offset(module_.offsetOf(inst)) << ' '
        << spv::describe(inst.op());
    auto ids = [&](uint32_t first, uint32_t end, uint32_t step = 1) {
      for (uint32_t operand = first; operand < end && inst.has(operand); operand += step)
        os_ << " %" << inst[operand];
    };
    switch (inst.op()) {
    case spv::Op::FunctionCall: ids(2, 3); break;
    case spv::Op::LoopMerge: ids(0, 2); break;
    case spv::Op::BranchConditional: ids(0, 3); break;
    case spv::Op::Switch: {
      ids(0, 2);
      uint32_t words = literalWords(inst[0]);
      ids(2 + words, inst.numOperands(), 1 + words);
      break;
    }
    default: ids(0, 1);
    }
    os_ << '\n';
  }

  /// A switch's literals are as wide as its selector.
  uint32_t literalWords(uint32_t selector) const {
    spv::Instruction type = module_.definition(module_.definition(selector)[0]);
    return type.op() == spv::Op::TypeInt && type[1] > 32 ? 2 : 1;
  }

  const Module &module_;
  llvm::raw_string_ostream os_;
};

} // namespace

llvm::Error withScan(llvm::StringRef bytes, llvm::StringRef path, const Limits &limits,
                     llvm::function_ref<void(const Module &)> use) {
  Diagnostics diagnostics;
  guarded(diagnostics, [&] {
    Scratch<> scratch(limits.memoryBytes);
    const Module module(std::as_bytes(std::span(bytes.data(), bytes.size())), limits, scratch);
    try {
      use(module);
    } catch (Failure &failure) {
      module.place(failure, 0);
      throw;
    }
  });
  return tell(diagnostics, path);
}

std::string printScan(const Module &module) {
  std::string text;
  ScanPrinter(module, text).print();
  return text;
}

} // namespace spirnir::tool
