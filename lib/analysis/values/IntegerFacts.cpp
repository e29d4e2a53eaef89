#include "analysis/values/Facts.h"

#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <bit>

namespace spirnir {
namespace {

using Wide = __int128_t;

uint64_t onesBelow(uint64_t count) { return count >= 64 ? UINT64_MAX : (uint64_t{1} << count) - 1; }

/// Gathers what is known of one number. It is all inlined and keeps to registers: copying facts
/// that were just written stalls the processor, and would slow large shaders by some percent.
class Narrowing {
public:
  explicit Narrowing(const IntegerFacts &start) : facts_(start) {}
  explicit Narrowing(unsigned bitSize) : facts_(IntegerFacts::unknown(bitSize)) {}

  Narrowing &bits(uint64_t zeros, uint64_t ones) {
    facts_.zeros |= zeros & facts_.mask();
    facts_.ones |= ones & facts_.mask();
    return *this;
  }
  Narrowing &between(uint64_t least, uint64_t most) {
    facts_.umin = std::max(facts_.umin, least);
    facts_.umax = std::min(facts_.umax, most);
    return *this;
  }
  Narrowing &signedBetween(int64_t least, int64_t most) {
    facts_.smin = std::max(facts_.smin, least);
    facts_.smax = std::min(facts_.smax, most);
    return *this;
  }
  /// It lies between two numbers before it wraps around.
  Narrowing &wrapped(Wide least, Wide most) {
    return least >> facts_.bitSize == most >> facts_.bitSize
               ? between(static_cast<uint64_t>(least) & facts_.mask(),
                         static_cast<uint64_t>(most) & facts_.mask())
               : *this;
  }
  Narrowing &signedWrapped(Wide least, Wide most) {
    const Wide offset = facts_.mask() / 2 + 1;
    return (least + offset) >> facts_.bitSize == (most + offset) >> facts_.bitSize
               ? signedBetween(asSigned(static_cast<uint64_t>(least)),
                               asSigned(static_cast<uint64_t>(most)))
               : *this;
  }

  /// Lets the bits and the two ranges inform one another.
  [[gnu::always_inline]] IntegerFacts tight() {
    const IntegerFacts &f = facts_;
    const uint64_t mask = f.mask(), sign = mask / 2 + 1;
    between(f.ones, f.possibleOnes());
    if ((f.smin < 0) == (f.smax < 0))
      between(static_cast<uint64_t>(f.smin) & mask, static_cast<uint64_t>(f.smax) & mask);
    if (((f.umin ^ f.umax) & sign) == 0)
      signedBetween(asSigned(f.umin), asSigned(f.umax));
    const uint64_t agreed = ~onesBelow(std::bit_width(f.umin ^ f.umax));
    bits(~f.umin & agreed, f.umin & agreed);
    return {f.zeros, f.ones, f.umin, f.umax, f.smin, f.smax, f.bitSize};
  }

private:
  int64_t asSigned(uint64_t word) const { return llvm::SignExtend64(word, facts_.bitSize); }

  IntegerFacts facts_;
};

IntegerFacts complement(const IntegerFacts &a) {
  return {a.ones, a.zeros, ~a.umax & a.mask(), ~a.umin & a.mask(), ~a.smax, ~a.smin, a.bitSize};
}

IntegerFacts sumOf(const IntegerFacts &a, const IntegerFacts &b, unsigned carry) {
  // A carry is known where the smallest and the largest operands give the same one.
  uint64_t least = a.ones + b.ones + carry, most = ~a.zeros + ~b.zeros + carry;
  uint64_t known = (a.zeros | a.ones) & (b.zeros | b.ones) & ~(least ^ most);
  return Narrowing(a.bitSize)
      .bits(~least & known, least & known)
      .wrapped(Wide{a.umin} + b.umin + carry, Wide{a.umax} + b.umax + carry)
      .signedWrapped(Wide{a.smin} + b.smin + carry, Wide{a.smax} + b.smax + carry)
      .tight();
}

/// `known` has what else holds of the product.
[[gnu::always_inline]] inline IntegerFacts productOf(const IntegerFacts &a, const IntegerFacts &b,
                                                     Narrowing known) {
  known.bits(onesBelow(std::countr_one(a.zeros) + std::countr_one(b.zeros)), 0);
  if (__uint128_t{a.umax} * b.umax <= a.mask())
    return known.between(a.umin * b.umin, a.umax * b.umax).tight();
  auto [least, most] = std::minmax(
      {Wide{a.smin} * b.smin, Wide{a.smin} * b.smax, Wide{a.smax} * b.smin, Wide{a.smax} * b.smax});
  return known.signedWrapped(least, most).tight();
}

IntegerFacts shiftedBy(AluOp op, const IntegerFacts &a, const IntegerFacts &count) {
  unsigned size = a.bitSize;
  auto least = static_cast<unsigned>(count.umax < size ? count.umin : count.ones & (size - 1));
  auto most = static_cast<unsigned>(count.umax < size ? count.umax : ~count.zeros & (size - 1));
  least = std::min(least, most);
  Narrowing known(size);
  if (op == AluOp::ishl) {
    if (least != most)
      return IntegerFacts::knownBits(onesBelow(std::countr_one(a.zeros) + least), 0, size);
    return productOf(a, IntegerFacts::constant(uint64_t{1} << least, size),
                     known.bits(a.zeros << least | onesBelow(least), a.ones << least));
  }
  if (op == AluOp::ushr)
    known.between(a.umin >> most, a.umax >> least);
  else
    known.signedBetween(a.smin >> (a.smin < 0 ? least : most),
                        a.smax >> (a.smax < 0 ? most : least));
  if (least == most)
    known.bits(a.zeros >> least, a.ones >> least);
  return known.tight();
}

IntegerFacts resized(const IntegerFacts &a, unsigned bitSize, bool isSigned) {
  Narrowing known(bitSize);
  if (isSigned || bitSize <= a.bitSize)
    known.signedWrapped(a.smin, a.smax);
  if (!isSigned || bitSize <= a.bitSize)
    known.wrapped(a.umin, a.umax);
  return known.bits(a.zeros, a.ones).tight();
}

IntegerFacts fieldOf(const IntegerFacts &a, const IntegerFacts &count, bool isSigned) {
  if (count.umax >= a.bitSize)
    return IntegerFacts::unknown(a.bitSize);
  if (!isSigned)
    return IntegerFacts::unsignedRange(0, std::min(a.umax, onesBelow(count.umax)), a.bitSize);
  auto most = static_cast<int64_t>(onesBelow(count.umax) / 2);
  return IntegerFacts::signedRange(-most - 1, most, a.bitSize);
}

} // namespace

IntegerFacts IntegerFacts::unsignedRange(uint64_t least, uint64_t most, unsigned bitSize) {
  return Narrowing(bitSize).between(least, most).tight();
}

IntegerFacts IntegerFacts::signedRange(int64_t least, int64_t most, unsigned bitSize) {
  return Narrowing(bitSize).signedBetween(least, most).tight();
}

IntegerFacts IntegerFacts::knownBits(uint64_t zeros, uint64_t ones, unsigned bitSize) {
  return Narrowing(bitSize).bits(zeros, ones).tight();
}

bool IntegerFacts::contains(uint64_t value) const { return !excludes(constant(value, bitSize)); }

bool IntegerFacts::excludes(const IntegerFacts &other) const {
  return (zeros & other.ones) || (ones & other.zeros) || umax < other.umin || umin > other.umax ||
         smax < other.smin || smin > other.smax;
}

IntegerFacts IntegerFacts::either(const IntegerFacts &other) const {
  return {zeros & other.zeros,
          ones & other.ones,
          std::min(umin, other.umin),
          std::max(umax, other.umax),
          std::min(smin, other.smin),
          std::max(smax, other.smax),
          bitSize};
}

IntegerFacts IntegerFacts::both(const IntegerFacts &other) const {
  return Narrowing(*this)
      .bits(other.zeros, other.ones)
      .between(other.umin, other.umax)
      .signedBetween(other.smin, other.smax)
      .tight();
}

bool carriesIntegerFacts(AluOp op) {
  const AluInfo &entry = info(op);
  return entry.result.components == Operand::kShared && entry.result.kind != Operand::Kind::Float &&
         entry.result.kind != Operand::Kind::Bool && entry.srcs[0].kind != Operand::Kind::Float;
}

bool needsFactsOfAll(AluOp op) {
  using enum AluOp;
  return op == iadd || op == isub || op == ixor || op == fadd || op == fsub || op == ffma ||
         op == ffma_weak;
}

IntegerFacts factsOfOp(AluOp op, unsigned bitSize, std::span<const IntegerFacts> srcs) {
  using enum AluOp;
  const IntegerFacts &a = srcs[0], &b = srcs[srcs.size() > 1], &last = srcs.back();
  auto bits = [&](uint64_t zeros, uint64_t ones) {
    return IntegerFacts::knownBits(zeros, ones, bitSize);
  };
  auto between = [&](uint64_t least, uint64_t most) {
    return IntegerFacts::unsignedRange(least, most, bitSize);
  };
  auto signedBetween = [&](int64_t least, int64_t most) {
    return IntegerFacts::signedRange(least, most, bitSize);
  };
  bool areNatural = a.smin >= 0 && b.smin >= 0;
  switch (op) {
  case mov: return a;
  case bcsel: return b.either(last);
  case inot: return complement(a);
  case iand:
    return Narrowing(bitSize)
        .bits(a.zeros | b.zeros, a.ones & b.ones)
        .between(0, std::min(a.umax, b.umax))
        .tight();
  case ior: return bits(a.zeros & b.zeros, a.ones | b.ones);
  case ixor:
    return bits((a.zeros & b.zeros) | (a.ones & b.ones), (a.zeros & b.ones) | (a.ones & b.zeros));
  case iadd: return sumOf(a, b, 0);
  case isub: return sumOf(a, complement(b), 1);
  case ineg: return sumOf(IntegerFacts::constant(0, bitSize), complement(a), 1);
  case imul: return productOf(a, b, Narrowing(bitSize));
  case ishl:
  case ishr:
  case ushr: return shiftedBy(op, a, b);
  case umin: return a.either(b).both(between(0, std::min(a.umax, b.umax)));
  case umax: return a.either(b).both(between(std::max(a.umin, b.umin), a.mask()));
  case imin: return signedBetween(std::min(a.smin, b.smin), std::min(a.smax, b.smax));
  case imax: return signedBetween(std::max(a.smin, b.smin), std::max(a.smax, b.smax));
  case iabs:
    return between(0, static_cast<uint64_t>(std::max(-Wide{a.smin}, Wide{a.smax})) & a.mask());
  case isign: return signedBetween(-1, 1);
  case idiv:
  case udiv:
    if (op == udiv || areNatural)
      return between(0, a.umax / std::max<uint64_t>(b.umin, 1));
    break;
  case imod:
  case irem:
  case umod:
    if (op == umod || areNatural)
      return between(0, std::min(a.umax, std::max<uint64_t>(b.umax, 1) - 1));
    break;
  case umul_high: return between(0, static_cast<uint64_t>(__uint128_t{a.umax} * b.umax >> bitSize));
  case usub_sat: return between(0, a.umax);
  case ubitfield_extract:
  case ibitfield_extract: return fieldOf(a, last, op == ibitfield_extract);
  case bit_count: return between(0, std::popcount(a.possibleOnes()));
  case find_lsb:
  case ufind_msb: return signedBetween(a.umin ? 0 : -1, a.bitSize - 1);
  case ifind_msb: return signedBetween(-1, a.bitSize - 2);
  case uadd_carry:
  case usub_borrow:
  case b2i32: return between(0, 1);
  case i2i8:
  case i2i16:
  case i2i32:
  case i2i64: return resized(a, bitSize, true);
  case u2u8:
  case u2u16:
  case u2u32:
  case u2u64: return resized(a, bitSize, false);
  default: break;
  }
  return IntegerFacts::unknown(bitSize);
}

} // namespace spirnir
