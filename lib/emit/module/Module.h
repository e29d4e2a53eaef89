// The words of the module being written: its sections, its IDs, and the types and constants that
// it may declare only once.
#pragma once

#include "emit/module/Capabilities.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>

#include <bitset>

namespace spirnir::emit {

using Id = uint32_t;
using spv::Decoration;
using spv::Op;

/// An ID, a literal or an enumerant.
struct Word {
  uint32_t value;

  Word(uint32_t number) : value(number) {}
  template <spv::GrammarEnum Enum> Word(Enum enumerant) : value(static_cast<uint32_t>(enumerant)) {}
};
using Words = llvm::SmallVector<Word, 12>;
using WordList = llvm::ArrayRef<Word>;

void appendString(Words &words, std::string_view text);

/// In the order of the module's layout.
enum class Section : uint8_t {
  Preamble,
  Imports,
  MemoryModel,
  EntryPoints,
  ExecutionModes,
  Names,
  Decorations,
  Globals,
  Functions,
};

/// What a decoration is on: an ID, or a member of a struct.
struct Target {
  Target(Id id, uint32_t member = kNone) : id(id), member(member) {}
  Id id;
  uint32_t member;
};

class Module {
public:
  /// There is at least one shader.
  explicit Module(std::span<const Shader *const> shaders);

  /// Whether the module's version is 1.`minor` or later.
  bool isAtLeast(unsigned minor) const { return version_ >= (0x10000 | minor << 8); }
  bool hasVulkanMemoryModel() const { return memoryModel_ == MemoryModel::Vulkan; }
  Capabilities &capabilities() { return capabilities_; }

  Id newId();
  /// Appends an instruction, and requires what its opcode needs.
  void add(Section section, Op op, WordList operands);
  /// Of the next word of the functions, for patch().
  size_t position() { return words(Section::Functions).size(); }
  void patch(size_t position, Id id) { words(Section::Functions)[position] = id; }

  /// The type, or with a result type the constant, with these operands.
  Id unique(Op op, Id resultType, WordList operands) {
    return lookUp(op, resultType, operands, 0).first;
  }
  /// An array or pointer type. A stride, given as a literal or as a constant, is part of it.
  Id uniqueStrided(Op op, WordList operands, uint32_t stride, Id strideConstant = 0);
  Id import(std::string_view instructionSet);

  void name(Target target, std::string_view text);
  void decorate(Target target, Decoration decoration, WordList operands = {});
  /// For a decoration that several instructions may ask of one ID.
  void decorateOnce(Id id, Decoration decoration);
  void markNonUniform(Id id) { decorateOnce(id, Decoration::NonUniform); }

  std::vector<uint32_t> finish();

private:
  std::vector<uint32_t> &words(Section section) { return sections_[static_cast<size_t>(section)]; }
  /// The ID, and whether it is new.
  std::pair<Id, bool> lookUp(Op op, Id resultType, WordList operands, uint32_t variant);

  uint32_t version_;
  MemoryModel memoryModel_;
  Limits limits_;
  Capabilities capabilities_;
  Id bound_ = 1;
  size_t numWords_ = 0;
  std::vector<uint32_t> sections_[static_cast<size_t>(Section::Functions) + 1];
  std::bitset<spv::opcodeLimit> usedOps_;
  llvm::DenseSet<std::pair<Id, uint32_t>> decoratedOnce_;
  llvm::StringMap<Id> declarations_;
  llvm::StringMap<Id> imports_;
};

} // namespace spirnir::emit
