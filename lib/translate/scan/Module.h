// Pass 1: one walk over the words. It checks framing, that blocks are well formed and that each ID
// is defined once, and notes where everything is: definitions, names, decorations, entry points,
// functions, blocks, merges, terminators and calls. It gives meaning to nothing.
#pragma once

#include "spirnir/Enums.h"
#include "spirv/Instruction.h"
#include "translate/scan/IdTable.h"

namespace spirnir::translator {

using spv::Instruction;
using spv::Op;

/// Offsets count words from the start of the module, and 0 is none.
struct BlockInfo {
  uint32_t label; ///< The offset of its OpLabel.
  uint32_t lastPhi;
  uint32_t merge;
  /// The first instruction that control does not come back from.
  uint32_t terminator;
  /// Whether the result of any of its instructions has a decoration.
  bool decorated;
};

struct FunctionInfo {
  uint32_t start; ///< The offset of its OpFunction.
  uint32_t end;   ///< The offset of its OpFunctionEnd.
  uint32_t firstBlock, endOfBlocks;
  uint32_t firstCall, endOfCalls;
};

struct EntryPointInfo {
  Instruction inst;
  std::string_view name;
  Stage stage;

  uint32_t function() const { return inst[1]; }
  uint32_t firstInterfaceOperand() const { return 3 + static_cast<uint32_t>(name.size() / 4); }
};

/// A decoration, whichever instruction applied it; or the OpMemberName of a member.
struct Decoration {
  /// The kind of an OpMemberName. Those of the grammar are all lower.
  static constexpr uint16_t kMemberName = UINT16_MAX;

  Instruction inst;
  const Decoration *next;
  uint32_t member;       ///< kNone on the target itself.
  uint16_t number;       ///< Of its kind.
  uint16_t firstOperand; ///< Of `inst`, after the kind.

  bool isMemberName() const { return number == kMemberName; }
  spv::Decoration kind() const { return static_cast<spv::Decoration>(number); }
  uint32_t operand() const { return inst[firstOperand]; }
};

/// Whether it is a cooperative matrix instruction that may name a function, and call it.
constexpr bool takesCallback(Op op) {
  return op == Op::CooperativeMatrixReduceNV || op == Op::CooperativeMatrixPerElementOpNV ||
         op == Op::CooperativeMatrixLoadTensorNV;
}

class Module {
public:
  /// Fails with the offset and the opcode. The bytes must outlive the module.
  Module(std::span<const std::byte> bytes, const Limits &limits, Arena &scratch);

  uint32_t version() const { return words_[1]; }
  uint32_t bound() const { return words_[3]; }
  uint32_t numWords() const { return static_cast<uint32_t>(words_.size()); }
  /// The offset must be one at which an instruction starts.
  Instruction at(uint32_t offset) const { return Instruction(words_.data() + offset); }
  uint32_t offsetOf(Instruction inst) const {
    return static_cast<uint32_t>(inst.words() - words_.data());
  }
  /// The offset just past the instruction at the given one.
  uint32_t after(uint32_t offset) const { return offset + at(offset).numWords(); }

  /// Fails when nothing defines the ID.
  Instruction definition(uint32_t id) const {
    if (!ids_[id].definition) [[unlikely]]
      fail(describe(id), " is never defined");
    return at(ids_[id].definition);
  }
  /// The offset of what defines it; 0 for any word that is no ID.
  uint32_t findDefinition(uint32_t word) const {
    return word < bound() ? ids_[word].definition : 0;
  }
  /// From OpName. A zero byte follows it.
  std::string_view name(uint32_t id) const {
    return ids_[id].name ? at(ids_[id].name).string(1) : "";
  }
  /// The same with the zero bytes that pad it, which spares looking for its end. For the name of a
  /// variable or a function, which ends at the first of them.
  std::string_view paddedName(uint32_t id) const {
    uint32_t offset = ids_.ofResult(id).name;
    if (!offset)
      return {};
    return {at(offset).text(1), (at(offset).numOperands() - size_t{1}) * 4 - 1};
  }
  /// The first of a list, latest first, with groups expanded.
  const Decoration *decorations(uint32_t id) const { return ids_[id].decorations; }
  const Decoration *decorationsOfResult(uint32_t id) const { return ids_.ofResult(id).decorations; }
  /// The decoration of this kind on the ID itself, or null.
  const Decoration *findDecoration(uint32_t id, spv::Decoration kind) const {
    for (const Decoration *at = decorations(id); at; at = at->next)
      if (at->member == kNone && at->kind() == kind)
        return at;
    return nullptr;
  }
  /// False only if nothing in the module has a decoration of this kind.
  bool mayHave(spv::Decoration kind) const {
    return decorationFilter_ >> static_cast<uint32_t>(kind) % 64 & 1;
  }
  /// For messages: `%12 "name"`.
  Deferred describe(uint32_t id) const { return {spell, this, id}; }
  /// Gives a failure its own instruction's offset, or if it has no place yet, the given one.
  void place(Failure &failure, uint32_t offset) const;
  /// Adds the opcode and the source line to a diagnostic that has an offset.
  void locate(Diagnostic &diagnostic) const;

  /// Offsets of OpCapability, OpExtension, OpExtInstImport and OpMemoryModel.
  std::span<const uint32_t> preamble() const { return preamble_.from(0); }
  /// Offsets of those of every entry point.
  std::span<const uint32_t> executionModes() const { return executionModes_.from(0); }
  std::span<const EntryPointInfo> entryPoints() const { return entryPoints_.from(0); }
  /// The types, constants and global variables lie between these offsets.
  uint32_t startOfDeclarations() const { return startOfDeclarations_; }
  uint32_t endOfDeclarations() const { return endOfDeclarations_; }
  bool isGlobalVariable(Instruction inst) const {
    return (inst.op() == Op::Variable || inst.op() == Op::UntypedVariableKHR) &&
           inst < at(endOfDeclarations_);
  }

  std::span<const FunctionInfo> functions() const { return functions_.from(0); }
  std::span<const BlockInfo> blocks() const { return blocks_.from(0); }
  /// Offsets of OpFunctionCall, and of the instructions that may take a callback.
  std::span<const uint32_t> calls() const { return calls_.from(0); }
  /// The index in functions(); fails if the ID is no function.
  uint32_t functionIndex(uint32_t id) const;
  /// The index in blocks(); fails if the ID is no label of that function.
  uint32_t blockIndex(uint32_t id, const FunctionInfo &function) const;
  /// See translate/scan/IrSize.h.
  size_t expectedIrBytes() const;

private:
  struct Id {
    uint32_t definition;
    uint32_t name;
    const Decoration *decorations;
    uint32_t index; ///< Of a label in blocks(), or of a function in functions().
  };

  static std::string spell(const void *module, uint32_t id);
  class Framer;
  [[noreturn]] void failFraming() const;
  [[noreturn]] void failInsideFunction() const;
  [[noreturn]] void failDefinition() const;
  // Each gives the offset at which it stopped. Inlined, their loops would run out of registers.
  [[gnu::noinline]] uint32_t scanPreamble(uint32_t start);
  [[gnu::noinline]] uint32_t scanDeclarations(uint32_t start);
  uint32_t scanFunction(uint32_t start);
  [[gnu::noinline]] uint32_t scanBlock(uint32_t label);
  void addEntryPoint(Instruction inst);
  inline void decorate(uint32_t target, uint32_t member, Instruction inst, uint16_t kind,
                       uint16_t firstOperand);
  void refuseIfGroup(uint32_t target) const;
  void applyGroup(Instruction inst);

  Arena &scratch_;
  std::span<const uint32_t> words_;
  IdTable<Id> ids_;
  ArenaVector<uint32_t> preamble_;
  ArenaVector<uint32_t> executionModes_;
  ArenaVector<EntryPointInfo> entryPoints_;
  ArenaVector<FunctionInfo> functions_;
  ArenaVector<BlockInfo> blocks_;
  ArenaVector<uint32_t> calls_;
  uint32_t startOfDeclarations_ = 0;
  uint32_t endOfDeclarations_ = 0;
  uint32_t numDeclarations_ = 0;
  uint32_t current_ = 0; ///< The offset being scanned.
  int64_t irBytesOfBlocks_ = 0;
  uint64_t decorationFilter_ = 0;
  uint64_t groupBudget_;
};

} // namespace spirnir::translator
