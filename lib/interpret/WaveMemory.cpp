// Loads and stores. Private memory is kept in rows, as values are: the same word of every lane's
// copy lies in one row. So lanes that share a pointer move whole rows.
#include "interpret/Observer.h"
#include "interpret/Wave.h"
#include "ir/Kernels.h"
#include "ir/Walks.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

namespace spirnir::interpret {
namespace {

namespace endian = llvm::support::endian;

bool isWholeWords(Place place, unsigned bytes) {
  return (place.offset | bytes) % sizeof(Word) == 0;
}

uint64_t readBytes(const uint8_t *from, unsigned count) {
  if (count == sizeof(Word))
    return endian::read32le(from);
  return count == 1 ? *from : count == 2 ? endian::read16le(from) : endian::read64le(from);
}

void writeBytes(uint8_t *to, uint64_t bits, unsigned count) {
  if (count == sizeof(Word))
    return endian::write32le(to, bits);
  for (unsigned i = 0; i < count; ++i)
    to[i] = static_cast<uint8_t>(bits >> 8 * i);
}

/// Calls `visit(word, shiftInWord, shiftInScalar, mask)` for each word that a scalar has bits in.
template <class Visit>
void forEachWord(Word *word, size_t rowLength, Place place, unsigned bytes, Visit visit) {
  unsigned shift = place.offset % sizeof(Word) * 8;
  for (unsigned done = 0, row = 0; done < bytes * 8; ++row) {
    const unsigned count = std::min(32 - shift, bytes * 8 - done);
    visit(word[row * rowLength], shift, done, static_cast<Word>(llvm::maxUIntN(count)));
    done += count;
    shift = 0;
  }
}

} // namespace

Word *Wave::privateRow(Place place, uint64_t count) {
  const uint64_t start = place.offset / sizeof(Word) * machine_.rowLength;
  if (place.region.firstRow != kNone)
    return &words_[place.region.firstRow + start];
  std::vector<Word> &rows = largeRegions_[place.region.number];
  if (const uint64_t end =
          llvm::divideCeil(place.offset + count, sizeof(Word)) * machine_.rowLength;
      end > rows.size()) {
    machine_.budget.allocate(end - rows.size(), sizeof(Word));
    rows.resize(end, machine_.undefined(32));
  }
  return &rows[start];
}

std::optional<uint64_t> Wave::loadStray(Place place, unsigned bitSize, unsigned lane) {
  const auto [region, offset] = place;
  const uint64_t bytes = bytesOf(bitSize), end = offset + bytes;
  const auto *instr = dyn_cast<IntrinsicInstr>(machine_.site.instr);
  if (!region.buffer || offset < 0 || end <= region.size ||
      end - region.size >= kLargestKernelAlignment || !machine_.job.forgivesStrayLoads ||
      machine_.shader.stage() != Stage::Kernel || !instr || instr->hasAttr(Attr::MemorySemantics))
    return std::nullopt;
  if (Outcome &outcome = machine_.outcome; outcome.warning.empty()) {
    outcome.warning = Memory::describeStray(place, bytes);
    outcome.warnedAt = siteOf(lane);
  }
  uint64_t bits = 0;
  for (uint64_t at = end; at-- > end - bytes;)
    bits = bits << 8 | (at < region.size ? region.buffer[at] : machine_.job.undefinedByte);
  return bits & llvm::maxUIntN(bitSize);
}

uint64_t Wave::load(Pointer from, unsigned bitSize, unsigned lane, Cells cells) {
  const Place place = machine_.memory.locate(from);
  const unsigned bytes = bytesOf(bitSize);
  if (const std::optional<uint64_t> bits = loadStray(place, bitSize, lane))
    return *bits;
  if (!machine_.memory.inBounds(from, place, bytes))
    return 0;
  if (observer_)
    observer_->accessed(*this, {lane, from, bytes, std::nullopt, cells});
  uint64_t bits = 0;
  if (place.region.kind == Region::Kind::Private) {
    forEachWord(privateRow(place, bytes) + lane, machine_.rowLength, place, bytes,
                [&](Word word, unsigned inWord, unsigned inScalar, Word mask) {
                  bits |= uint64_t{word >> inWord & mask} << inScalar;
                });
  } else if (place.region.kind == Region::Kind::Interface) {
    loadVarying(varyingAt(place), program_.spare(bitSize), laneBit(lane));
    bits = get(program_.spare(bitSize), lane);
  } else {
    bits = readBytes(machine_.memory.bytes(place, bytes), bytes);
  }
  return bitSize == 1 ? bits & 1 : bits;
}

void Wave::store(Pointer to, uint64_t bits, unsigned bitSize, unsigned lane, Cells cells) {
  const Place place = machine_.memory.locate(to);
  const unsigned bytes = bytesOf(bitSize);
  if ((place.region.kind == Region::Kind::Buffer && helpers_ >> lane & 1) ||
      !machine_.memory.inBounds(to, place, bytes))
    return;
  if (observer_)
    observer_->accessed(*this, {lane, to, bytes, bits, cells});
  if (place.region.kind == Region::Kind::Private) {
    forEachWord(privateRow(place, bytes) + lane, machine_.rowLength, place, bytes,
                [&](Word &word, unsigned inWord, unsigned inScalar, Word mask) {
                  word = (word & ~(mask << inWord)) | (bits >> inScalar & mask) << inWord;
                });
  } else if (place.region.kind == Region::Kind::Interface) {
    set(program_.spare(bitSize), lane, bits);
    storeVarying(varyingAt(place), program_.spare(bitSize), laneBit(lane));
  } else {
    writeBytes(machine_.memory.bytes(place, bytes), bits, bytes);
  }
}

void Wave::load(Pointer from, Cells to, LaneMask lanes) {
  if (!Lanes{lanes}.isOne() && !observer_) {
    const Place place = machine_.memory.locate(from);
    const unsigned bytes = bytesOf(to.bitSize);
    const Region::Kind kind = place.region.kind;
    if ((kind != Region::Kind::Private && kind != Region::Kind::Interface) ||
        !machine_.memory.inBounds(from, place, bytes))
      return fill(to, lanes, load(from, to.bitSize, Lanes{lanes}.first()));
    if (kind == Region::Kind::Interface)
      return loadVarying(varyingAt(place), to, lanes);
    if (isWholeWords(place, bytes)) {
      const Word *row = privateRow(place, bytes);
      loops_.copy(lanes, &words_[to.low], row, llvm::maxUIntN(to.bitSize));
      if (to.bitSize == 64)
        loops_.copy(lanes, &words_[to.high], row + machine_.rowLength, ~Word{0});
      return;
    }
  }
  for (unsigned lane : Lanes{lanes}) {
    machine_.site.invocation = invocation(lane);
    set(to, lane, load(from, to.bitSize, lane, to));
  }
}

void Wave::store(Pointer to, Cells from, LaneMask lanes) {
  if (!Lanes{lanes}.isOne() && !observer_) {
    const Place place = machine_.memory.locate(to);
    const unsigned bytes = bytesOf(from.bitSize);
    if (place.region.kind == Region::Kind::Interface && machine_.memory.inBounds(to, place, bytes))
      return storeVarying(varyingAt(place), from, lanes);
    if (place.region.kind == Region::Kind::Private && isWholeWords(place, bytes) &&
        machine_.memory.inBounds(to, place, bytes)) {
      Word *row = privateRow(place, bytes);
      loops_.copy(lanes, row, &words_[from.low], ~Word{0});
      if (from.bitSize == 64)
        loops_.copy(lanes, row + machine_.rowLength, &words_[from.high], ~Word{0});
      return;
    }
  }
  for (unsigned lane : Lanes{lanes}) {
    machine_.site.invocation = invocation(lane);
    store(to, get(from, lane), from.bitSize, lane, from);
  }
}

// Lanes that each have an element of their own are what most compute shaders do.
inline uint8_t *Wave::bytesInBuffer(Pointer pointer, const Instr &value, LaneMask lanes,
                                    uint64_t stride) const {
  const auto [region, offset] = machine_.memory.locate(pointer);
  const bool fits = offset >= 0 && offset + stride * value.numComponents() <= region.size;
  return region.buffer && fits && !observer_ && value.bitSize() == 32 && stride >= sizeof(Word) &&
                 Lanes{lanes}.isOne()
             ? region.buffer + offset
             : nullptr;
}

void Wave::loadValue(Pointer from, const Instr &result, LaneMask lanes, uint64_t stride) {
  stride = stride ? stride : bytesOf(result.bitSize());
  if (const uint8_t *bytes = bytesInBuffer(from, result, lanes, stride)) {
    for (unsigned i = 0, lane = Lanes{lanes}.first(); i < result.numComponents(); ++i)
      words_[cellsOf(&result, i).low + lane] = endian::read32le(bytes + i * stride);
    return;
  }
  for (unsigned i = 0; i < result.numComponents(); ++i)
    load(Memory::advance(from, i, stride), cellsOf(&result, i), lanes);
}

void Wave::storeValue(Pointer to, const Instr &value, uint32_t mask, LaneMask lanes,
                      uint64_t stride) {
  stride = stride ? stride : bytesOf(value.bitSize());
  if (uint8_t *bytes = helpers_ ? nullptr : bytesInBuffer(to, value, lanes, stride)) {
    for (unsigned i = 0, lane = Lanes{lanes}.first(); i < value.numComponents(); ++i)
      if (mask >> i & 1)
        endian::write32le(bytes + i * stride, words_[cellsOf(&value, i).low + lane]);
    return;
  }
  for (unsigned i = 0; i < value.numComponents(); ++i)
    if (mask >> i & 1)
      store(Memory::advance(to, i, stride), cellsOf(&value, i), lanes);
}

void Wave::clear(Pointer start, uint64_t size, LaneMask lanes) {
  fill(program_.spare(32), lanes, 0);
  for (uint64_t done = 0; done < size;) {
    const unsigned bytes = size - done < sizeof(Word) ? 1 : sizeof(Word);
    machine_.budget.step();
    store(Memory::advance(start, 1, done), program_.spare(bytes * 8), lanes);
    done += bytes;
  }
}

void Wave::initialize(const Variable &variable, LaneMask lanes) {
  struct Part {
    const Type *type;
    const Constant *value;
    Pointer pointer;
  };
  Layout &layout = machine_.layoutOf(variable.mode());
  auto enter = [&](const Part &part) {
    machine_.budget.step(Lanes{lanes}.count());
    const auto [type, value, pointer] = part;
    if (type->isValue()) {
      const Cells cells = program_.spare(type->bitSize());
      for (unsigned i = 0; i < type->numComponents(); ++i) {
        fill(cells, lanes, value->isZero() ? 0 : value->components()[i]);
        store(Memory::advance(pointer, i, layout.stride(type)), cells, lanes);
      }
    } else if (value->isZero() && variable.mode() != Mode::ShaderOut) {
      // Padding is cleared too, since another shared block may see it.
      clear(pointer, layout.size(type), lanes);
    } else if (type->isAggregate()) {
      return type->length();
    }
    return kLeaf;
  };
  auto child = [&](const Part &part, uint32_t index) {
    return Part{part.type->child(index),
                part.value->isZero() ? part.value : part.value->elements()[index],
                Memory::advance(part.pointer, 1, layout.offset(part.type, index))};
  };
  walkLeaves(Part{variable.type(), variable.initializer(), machine_.addressOf(variable)}, enter,
             child);
}

} // namespace spirnir::interpret
