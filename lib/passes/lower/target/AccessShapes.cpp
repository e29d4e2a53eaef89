#include "passes/lower/target/AccessShapes.h"
#include "ir/OpTraits.h"
#include "passes/lower/Rewrite.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <bit>

namespace spirnir {

AccessLimits AccessLimits::of(const Target &target, Mode mode) {
  const TargetOptions &options = target.options();
  switch (mode) {
  case Mode::Ssbo:
  case Mode::Global:
    return {options.bufferBitSizes, options.bufferMaxBytes, options.bufferAlignment};
  case Mode::Shared:
    return {options.sharedBitSizes, options.sharedMaxBytes, options.sharedAlignment};
  case Mode::FunctionTemp:
    return {options.scratchBitSizes, options.scratchMaxBytes, options.scratchAlignment};
  default: return {options.uniformBitSizes, options.uniformMaxBytes, options.uniformAlignment};
  }
}

// Every target has an aligned word, which is what the others are made from in the end.
AccessShape AccessLimits::longest(unsigned bytes, uint32_t aligned, unsigned preferred) const {
  AccessShape best;
  for (unsigned bitSize : {preferred, 32U, 64U, 16U, 8U}) {
    if ((bitSizes && !((bitSizes | 32) & bitSize)) || bitSize / 8 > aligned)
      continue;
    for (AccessShape shape{bitSize, 1}; shape.count <= 4; ++shape.count)
      if (shape.bytes() > best.bytes() && shape.bytes() <= bytes &&
          (!maxBytes || shape.bytes() <= std::max(maxBytes, 4U)) &&
          std::min(std::bit_ceil(shape.bytes()), alignment) <= aligned)
        best = shape;
  }
  return best;
}

std::optional<LoweredAccess> LoweredAccess::of(Instr *instr) {
  auto *intrinsic = dyn_cast<IntrinsicInstr>(instr);
  std::optional<Mode> mode = intrinsic ? memoryOf(intrinsic->op()) : std::nullopt;
  if (!mode || !intrinsic->hasAttr(Attr::AlignMul))
    return std::nullopt;
  LoweredAccess access{intrinsic, *mode, intrinsic->attr(Attr::AlignMul),
                       intrinsic->attr(Attr::AlignOffset)};
  if (access.value()->bitSize() == 1 || access.value()->numComponents() > 4)
    return std::nullopt;
  if (!std::has_single_bit(access.alignMul)) {
    access.alignMul = access.componentBytes();
    access.alignOffset = 0;
  }
  return access;
}

uint32_t LoweredAccess::alignmentAt(int64_t offset) const {
  return static_cast<uint32_t>(
      llvm::MinAlign(alignMul, static_cast<uint64_t>(alignOffset + offset)));
}

IntrinsicInstr *LoweredAccess::repeat(Builder &builder, int64_t offset, AccessShape shape,
                                      Instr *data) const {
  Instr *at = address().value();
  if (offset != 0)
    at = builder.iadd(at, builder.immInt(static_cast<uint64_t>(offset), at->bitSize()));
  IntrinsicInstr *copy = isStore() ? cloneIntrinsic(builder, instr)
                                   : cloneIntrinsic(builder, instr, shape.bitSize, shape.count);
  copy->use(copy->numSrcs() - 1).set(at);
  if (isStore())
    copy->use(0).set(data);
  // Half of a float's bits are not a less precise float.
  if (shape.bitSize != value()->bitSize())
    copy->setFlags(copy->flags().without(InstrFlag::RelaxedPrecision));
  copy->setAttr(Attr::WriteMask, (1U << shape.count) - 1);
  copy->setAttr(Attr::AlignMul, alignMul);
  copy->setAttr(Attr::AlignOffset, static_cast<uint32_t>(alignOffset + offset) & (alignMul - 1));
  return copy;
}

void ByteImage::add(Instr *value, unsigned offset) {
  for (unsigned i = 0; i < value->numComponents(); ++i)
    pieces_.push_back({channel(value, i), offset + i * value->bitSize() / 8});
}

Instr *ByteImage::extract(unsigned offset, AccessShape shape) {
  AluSrc components[4];
  for (unsigned i = 0; i < shape.count; ++i)
    components[i] = scalar(offset + i * shape.bitSize / 8, shape.bitSize / 8);
  return builder_.vec({components, shape.count});
}

// It calls itself on halves, so at most three deep.
AluSrc ByteImage::scalar(unsigned offset, unsigned bytes) {
  for (auto [value, start] : pieces_) {
    unsigned size = value.value->bitSize() / 8;
    if (offset < start || offset + bytes > start + size || (offset - start) % bytes != 0)
      continue;
    for (; size > bytes; size /= 2) {
      AluOp unpack = size == 8   ? AluOp::unpack_64_2x32
                     : size == 4 ? AluOp::unpack_32_2x16
                                 : AluOp::unpack_16_2x8;
      value = channel(builder_.alu(unpack, {value}), (offset - start) % size / (size / 2));
    }
    return value;
  }
  assert(bytes > 1 && "a byte was never added");
  AluSrc low = scalar(offset, bytes / 2), high = scalar(offset + bytes / 2, bytes / 2);
  AluOp pack = bytes == 8   ? AluOp::pack_64_2x32
               : bytes == 4 ? AluOp::pack_32_2x16
                            : AluOp::pack_16_2x8;
  return builder_.alu(pack, {builder_.vec2(low, high)});
}

} // namespace spirnir
