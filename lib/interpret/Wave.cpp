// A wave's values and addresses.
#include "interpret/Wave.h"

#include "interpret/Observer.h"

#include "llvm/Support/MathExtras.h"

namespace spirnir::interpret {

Wave::Wave(Machine &machine, uint32_t firstInvocation)
    : machine_(machine), program_(machine.program), loops_(RowLoops::forThisProcessor()),
      firstInvocation_(firstInvocation) {
  machine.budget.allocate(machine.numWords(), sizeof(Word));
  machine.budget.allocate(program_.numMasks, sizeof(LaneMask));
  chunks_.resize(machine.numWords() / kChunkLanes);
  words_ = reinterpret_cast<Word *>(chunks_.data());
  for (auto [row, word] : program_.constants)
    std::fill_n(&words_[row], machine.rowLength, word);
}

void Wave::reset(LaneMask lanes) {
  function_ = nullptr;
  returns_.clear();
  masks_.assign(program_.numMasks, 0);
  alive_ = active_ = lanes & lanesBelow(machine_.grid.invocations - firstInvocation_);
  helpers_ = discarded_ = 0;
  atBarrier_ = false;
  machine_.budget.step(1 + (machine_.numPrivateWords() + program_.numMasks) / machine_.rowLength);
  std::fill_n(words_, machine_.numPrivateWords(), machine_.undefined(32));
  for (const auto &[number, rows] : largeRegions_)
    machine_.budget.release(rows.size() * sizeof(Word));
  largeRegions_.clear();

  if (!machine_.batch && !machine_.job.inputs.ports.empty())
    for (unsigned lane : Lanes{active_})
      if (machine_.ports.input(
              {.invocation = invocation(lane), .builtIn = BuiltIn::HelperInvocation}))
        helpers_ |= laneBit(lane);
  observer_ = machine_.observer && machine_.observer->watches(*this) ? machine_.observer : nullptr;
}

void Wave::discard(LaneMask lanes) {
  if (!machine_.batch)
    for (unsigned lane : Lanes{lanes & ~discarded_})
      machine_.ports.discard(invocation(lane));
  discarded_ |= lanes;
  helpers_ |= lanes;
}

Components Wave::read(const Instr *value, unsigned lane) const {
  Components result{};
  for (unsigned i = 0; i < value->numComponents(); ++i)
    result[i] = scalar(value, lane, i);
  return result;
}

void Wave::write(const Instr *value, unsigned lane, const Components &components) {
  for (unsigned i = 0; i < value->numComponents(); ++i)
    set(cellsOf(value, i), lane, components[i]);
}

Components Wave::undefined(const Instr &instr, unsigned lane) {
  if (observer_)
    observer_->madeUndefined(*this, lane);
  Components result;
  result.fill(machine_.undefined(instr.bitSize()));
  return result;
}

void Wave::fill(Cells cells, LaneMask lanes, uint64_t bits) {
  if (Lanes{lanes}.isOne())
    return set(cells, Lanes{lanes}.first(), bits);
  loops_.fill(lanes, &words_[cells.low], llvm::Lo_32(bits));
  if (cells.bitSize == 64)
    loops_.fill(lanes, &words_[cells.high], llvm::Hi_32(bits));
}

Pointer Wave::follow(const DerefInstr *deref, unsigned lane, bool checked) const {
  const Address &address = addressOf(deref);
  if (address.isConstant())
    return address.start;
  Pointer pointer = address.base.low == kNone ? address.start : get(address.base, lane);
  auto advance = [&](int64_t count, uint64_t stride) {
    pointer =
        address.isPhysical ? pointer + count * stride : Memory::advance(pointer, count, stride);
  };
  advance(1, address.offset);
  for (uint32_t i = address.lastIndex; i != kNone; i = program_.indices[i].previous) {
    const Index &index = program_.indices[i];
    const int64_t count = llvm::SignExtend64(get(index.value, lane), index.value.bitSize);
    if (checked && index.limit && static_cast<uint64_t>(count) >= index.limit)
      fail("out of bounds: index ", count, " into ",
           index.limit == Index::kNotNegative ? "a runtime array"
                                              : concat(index.limit, " elements"));
    advance(count, index.stride);
  }
  return pointer;
}

LaneMask Wave::agreeing(Cells cells, unsigned lane, LaneMask among) const {
  for (Row row : {cells.low, cells.high})
    if (row != kNone)
      among = loops_.find(among, &words_[row], words_[row + lane]);
  return among;
}

LaneMask Wave::agreeing(std::span<const Use> srcs, unsigned lane, LaneMask among) const {
  for (const Use &use : srcs) {
    if (const auto *deref = dyn_cast<DerefInstr>(use.value())) {
      const Address &address = addressOf(deref);
      among = agreeing(address.base, lane, among);
      for (uint32_t i = address.lastIndex; i != kNone; i = program_.indices[i].previous)
        among = agreeing(program_.indices[i].value, lane, among);
    } else if (!isa<LoadConstInstr>(use.value())) {
      for (unsigned i = 0; i < use.value()->numComponents(); ++i)
        among = agreeing(cellsOf(use.value(), i), lane, among);
    }
  }
  return among;
}

} // namespace spirnir::interpret
