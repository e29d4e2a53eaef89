// One instruction of a module, and the only way to read its operands.
#pragma once

#include "spirv/Grammar.h"
#include "support/Failure.h"

#include <cassert>
#include <cstring>

namespace spirnir::spv {

/// Whoever makes one has checked that all its words lie inside the module, and that it has the
/// operands that the grammar requires. It is a single pointer, since every handler keeps one in a
/// register; the module knows its offset.
class Instruction {
public:
  explicit Instruction(const uint32_t *words) : words_(words) {}

  Op op() const { return static_cast<Op>(*words_ & 0xffff); }
  uint32_t numWords() const { return *words_ >> 16; }
  const uint32_t *words() const { return words_; }
  /// It may be read only if it lies inside the module.
  Instruction next() const { return Instruction(words_ + numWords()); }
  /// By their places in the module.
  auto operator<=>(const Instruction &) const = default;

  /// Fails at this instruction, whichever is being translated.
  template <class... Pieces>
  // NOLINTNEXTLINE(performance-unnecessary-value-param): as in fail().
  [[noreturn, gnu::cold, gnu::noinline]] friend void failAt(Instruction inst, Pieces... pieces) {
    throw Failure{{.message = concat(pieces...)}, inst.words_};
  }

  /// Operands count from 0, and start with the result type and the result where it has them.
  uint32_t numOperands() const { return numWords() - 1; }
  bool has(uint32_t operand) const { return operand + uint64_t{1} < numWords(); }
  /// Inlined for the reason that translate/values/Values.h gives.
  [[gnu::always_inline]] uint32_t operator[](uint32_t operand) const {
    if (!has(operand)) [[unlikely]]
      failMissing(*this, operand);
    return words_[operand + 1];
  }
  /// One that the grammar requires of this opcode, and that is therefore known to be there.
  uint32_t required(uint32_t operand) const {
    assert(operand < info(op()).minOperands && "the grammar does not require the operand");
    return words_[operand + 1];
  }
  /// Of an instruction that has a result type. It is known to be a valid ID.
  uint32_t result() const {
    assert(info(op()).hasType() && "the instruction has no result after a type");
    return words_[2];
  }
  template <class Enum> Enum as(uint32_t operand) const {
    return static_cast<Enum>((*this)[operand]);
  }

  /// A literal of one word, or of two if it has more than 32 bits.
  uint64_t number(uint32_t operand, unsigned bitSize) const {
    uint64_t bits = (*this)[operand];
    return bitSize > 32 ? bits | uint64_t{(*this)[operand + 1]} << 32
                        : bits & ((uint64_t{1} << bitSize) - 1);
  }

  /// A zero byte follows the text. It takes size() / 4 + 1 operands.
  std::string_view string(uint32_t operand) const {
    size_t room = has(operand) ? size_t{numOperands() - operand} * 4 : 0;
    const auto *text = reinterpret_cast<const char *>(words_ + 1) + (room ? operand * 4 : 0);
    size_t length = strnlen(text, room);
    if (length == room) [[unlikely]]
      failAt(*this, "a string runs past the end of its instruction");
    return {text, length};
  }

  /// The same, for a reader that does not need its length.
  const char *text(uint32_t operand) const {
    bool endsInZero = has(operand) && words_[numOperands()] >> 24 == 0;
    return endsInZero ? reinterpret_cast<const char *>(words_ + 1 + operand)
                      : string(operand).data();
  }

private:
  [[noreturn, gnu::cold, gnu::noinline]] static void failMissing(Instruction inst,
                                                                 uint32_t operand) {
    failAt(inst, "the instruction ends before its operand ", operand + 1);
  }

  const uint32_t *words_;
};

/// The grammar's name, or else the number.
template <GrammarEnum Enum> std::string describe(Enum value) {
  return name(value).empty() ? std::to_string(static_cast<uint32_t>(value))
                             : std::string(name(value));
}

} // namespace spirnir::spv
