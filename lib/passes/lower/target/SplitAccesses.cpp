// split_memory_accesses: each load or store becomes the fewest that the target has, from its first
// byte on, and no store is left with a hole in its mask. Bytes that are too few or too badly
// aligned for any of them are reached through the word that holds them. Other invocations may be
// writing the rest of that word, so outside scratch memory a store takes two atomics.
#include "passes/lower/Rewrite.h"
#include "passes/lower/target/AccessShapes.h"
#include "passes/lower/target/TargetPasses.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <bit>

namespace spirnir {
namespace {

constexpr AccessShape kWord{32, 1};
constexpr unsigned kBytesInWord = 4;

class AccessSplitter {
public:
  AccessSplitter(Builder &builder, const LoweredAccess &access, const AccessLimits &limits)
      : builder_(builder), access_(access), limits_(limits), image_(builder) {}

  bool run() {
    unsigned count = access_.value()->numComponents(), bitSize = access_.value()->bitSize();
    uint32_t all = (1U << count) - 1;
    uint32_t mask = access_.isStore() ? access_.instr->attr(Attr::WriteMask) : all;
    AccessShape whole = limits_.longest(access_.bytes(), access_.alignmentAt(0), bitSize);
    if (mask == all && whole.bitSize == bitSize && whole.count == count)
      return false;
    if (access_.isStore())
      image_.add(access_.value(), 0);
    while (mask) {
      unsigned first = std::countr_zero(mask), end = first + std::countr_one(mask >> first);
      accessBytes(first * access_.componentBytes(), end * access_.componentBytes());
      mask &= ~0U << end;
    }
    if (!access_.isStore())
      access_.instr->replaceAllUsesWith(image_.extract(0, {bitSize, count}));
    access_.instr->erase();
    return true;
  }

private:
  void accessBytes(unsigned offset, unsigned end) {
    while (offset < end) {
      uint32_t aligned = access_.alignmentAt(offset);
      AccessShape shape = limits_.longest(end - offset, aligned, access_.value()->bitSize());
      if (shape.count == 0) {
        shape = {std::min({aligned, std::bit_floor(end - offset), 2U}) * 8, 1};
        accessInWord(offset, shape);
      } else if (access_.isStore()) {
        access_.repeat(builder_, offset, shape, image_.extract(offset, shape));
      } else {
        image_.add(access_.repeat(builder_, offset, shape, nullptr), offset);
      }
      offset += shape.bytes();
    }
  }

  /// The address of the word that holds a byte, and the byte's first bit in it.
  std::pair<Instr *, Instr *> locateWord(unsigned offset) {
    Instr *address = access_.address().value();
    unsigned bitSize = address->bitSize();
    if (access_.alignMul >= kBytesInWord) {
      unsigned inWord = (access_.alignOffset + offset) % kBytesInWord;
      Instr *word = builder_.iadd(address, builder_.immInt(uint64_t{offset} - inWord, bitSize));
      return {word, builder_.immInt(inWord * 8)};
    }
    address = builder_.iadd(address, builder_.immInt(offset, bitSize));
    Instr *low = builder_.convert(address, ScalarKind::Uint, ScalarKind::Uint, 32);
    Instr *inWord = builder_.iand(low, builder_.immInt(kBytesInWord - 1));
    Instr *word = builder_.iand(address, builder_.immInt(~uint64_t{kBytesInWord - 1}, bitSize));
    return {word, builder_.ishl(inWord, builder_.immInt(3))};
  }

  IntrinsicInstr *accessWord(Instr *address, Instr *data) {
    LoweredAccess word = access_;
    word.alignMul = kBytesInWord;
    word.alignOffset = 0;
    IntrinsicInstr *instr = word.repeat(builder_, 0, kWord, data);
    instr->use(instr->numSrcs() - 1).set(address);
    uint64_t start = instr->attr(Attr::RangeBase), end = start + instr->attr(Attr::Range);
    start = llvm::alignDown(start, kBytesInWord);
    instr->setAttr(Attr::RangeBase, static_cast<uint32_t>(start));
    instr->setAttr(Attr::Range,
                   std::min<uint64_t>(llvm::alignTo(end, kBytesInWord) - start, UINT32_MAX));
    return instr;
  }

  void accessInWord(unsigned offset, AccessShape shape) {
    auto [address, shift] = locateWord(offset);
    if (!access_.isStore()) {
      Instr *bits = builder_.ushr(accessWord(address, nullptr), shift);
      return image_.add(builder_.convert(bits, ScalarKind::Uint, ScalarKind::Uint, shape.bitSize),
                        offset);
    }
    Instr *bits = builder_.ishl(builder_.u2u32(image_.extract(offset, shape)), shift);
    Instr *others =
        builder_.inot(builder_.ishl(builder_.immInt(llvm::maxUIntN(shape.bitSize)), shift));
    if (access_.mode != Mode::FunctionTemp) {
      update(address, AtomicOp::IAnd, others);
      return update(address, AtomicOp::IOr, bits);
    }
    Instr *old = builder_.intrinsic(Intrinsic::load_scratch, {address},
                                    {access_.instr->access(), kBytesInWord}, 32, 1);
    accessWord(address, builder_.ior(builder_.iand(old, others), bits));
  }

  void update(Instr *address, AtomicOp op, Instr *operand) {
    Flags<Access> access = access_.instr->access().without(
        Access::NonReadable | Access::MakeAvailable | Access::NonPrivate);
    Scope scope = access_.mode == Mode::Shared ? Scope::Workgroup : Scope::Device;
    if (access_.mode == Mode::Ssbo)
      builder_.intrinsic(Intrinsic::ssbo_atomic, {access_.instr->src(1), address, operand},
                         {op, access, scope});
    else
      builder_.intrinsic(access_.mode == Mode::Shared ? Intrinsic::shared_atomic
                                                      : Intrinsic::global_atomic,
                         {address, operand}, {op, access, scope});
  }

  Builder &builder_;
  const LoweredAccess &access_;
  const AccessLimits &limits_;
  ByteImage image_; ///< What is to be stored, or what has been loaded.
};

/// So that the word around the last byte is there.
bool roundUpDeclaration(IntrinsicInstr *instr) {
  if (!instr || (instr->op() != Intrinsic::decl_shared && instr->op() != Intrinsic::decl_scratch))
    return false;
  uint32_t size = instr->attr(Attr::Size);
  if (size % kBytesInWord == 0 || size > UINT32_MAX - kBytesInWord)
    return false;
  instr->setAttr(Attr::Size, llvm::alignTo(size, kBytesInWord));
  return true;
}

} // namespace

bool splitMemoryAccesses(Shader &shader, const Target &target) {
  constexpr Mode kKinds[] = {Mode::Ubo, Mode::Ssbo, Mode::Shared, Mode::FunctionTemp};
  if (std::ranges::none_of(kKinds, [&](Mode mode) { return AccessLimits::of(target, mode).any(); }))
    return false;
  return lowerInstrs(shader, [&](Builder &builder, Instr *instr) {
    std::optional<LoweredAccess> access = LoweredAccess::of(instr);
    if (!access)
      return roundUpDeclaration(dyn_cast<IntrinsicInstr>(instr));
    AccessLimits limits = AccessLimits::of(target, access->mode);
    return limits.any() && AccessSplitter(builder, *access, limits).run();
  });
}

} // namespace spirnir
