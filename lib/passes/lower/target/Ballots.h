// Ballots as the words that the hardware's subgroups can fill, and arithmetic on them.
#pragma once

#include "spirnir/Builder.h"

#include <array>

namespace spirnir {

class Ballots {
public:
  /// Those past the number of words are null, and stand for zero.
  using Words = std::array<Instr *, 4>;

  /// A size of 0 is known only at run time.
  Ballots(Builder &builder, unsigned numWords, uint32_t subgroupSize)
      : builder_(builder), numWords_(numWords), size_(subgroupSize) {}

  Instr *invocation() {
    return builder_.intrinsic(Intrinsic::load_subgroup_invocation, {}, {}, 32, 1);
  }
  Instr *size() {
    if (size_)
      return builder_.immInt(size_);
    return builder_.intrinsic(Intrinsic::load_subgroup_size, {}, {}, 32, 1);
  }

  Words split(Instr *ballot) {
    return map([&](unsigned i) { return builder_.materialize(channel(ballot, i)); });
  }
  Instr *join(const Words &words) {
    AluSrc components[4];
    for (unsigned i = 0; i < 4; ++i)
      components[i] = words[i] ? words[i] : builder_.immInt(0);
    return builder_.vec(components);
  }
  Words of(Instr *condition) { return split(builder_.intrinsic(Intrinsic::ballot, {condition})); }

  /// The bits from `first` up to, but not including, `end`. Null is 0.
  Words range(Instr *first, Instr *end) {
    return map([&](unsigned i) {
      Instr *bits = below(end, i);
      return first ? builder_.iand(bits, builder_.inot(below(first, i))) : bits;
    });
  }
  Words both(const Words &a, const Words &b) {
    return map([&](unsigned i) { return builder_.iand(a[i], b[i]); });
  }

  Instr *count(const Words &words) {
    Instr *sum = builder_.bit_count(words[0]);
    for (unsigned i = 1; i < numWords_; ++i)
      sum = builder_.iadd(sum, builder_.bit_count(words[i]));
    return sum;
  }
  /// Both give -1 if no bit is set, which stays -1 when the word's first bit is put in by an or.
  Instr *lowest(const Words &words) { return find(words, AluOp::find_lsb, AluOp::umin); }
  Instr *highest(const Words &words) { return find(words, AluOp::ufind_msb, AluOp::imax); }

  Instr *test(const Words &words, Instr *bit) {
    Instr *word = words[0];
    for (unsigned i = 1; i < numWords_; ++i)
      word = builder_.bcsel(builder_.uge(bit, builder_.immInt(32 * i)), words[i], word);
    Instr *shifted = builder_.ushr(word, builder_.iand(bit, builder_.immInt(31)));
    Instr *masked = builder_.iand(shifted, builder_.immInt(1));
    return builder_.ine(masked, builder_.immInt(0));
  }

private:
  template <class Make> Words map(Make make) {
    Words words{};
    for (unsigned i = 0; i < numWords_; ++i)
      words[i] = make(i);
    return words;
  }

  Instr *below(Instr *end, unsigned word) {
    Instr *bits = word ? builder_.isub(end, builder_.immInt(32 * word)) : end;
    Instr *all = builder_.immInt(UINT32_MAX);
    Instr *kept = word ? builder_.imax(bits, builder_.immInt(0)) : bits;
    Instr *some = builder_.inot(builder_.ishl(all, kept));
    return builder_.bcsel(builder_.ilt(bits, builder_.immInt(32)), some, all);
  }

  Instr *find(const Words &words, AluOp search, AluOp choose) {
    Instr *found = builder_.alu(search, {words[0]});
    for (unsigned i = 1; i < numWords_; ++i) {
      Instr *inWord = builder_.alu(search, {words[i]});
      found = builder_.alu(choose, {found, builder_.ior(inWord, builder_.immInt(32 * i))});
    }
    return found;
  }

  Builder &builder_;
  unsigned numWords_;
  uint32_t size_;
};

} // namespace spirnir
