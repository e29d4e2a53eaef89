// Draws accesses to arrays, to the buffer, to shared memory and to the output, at indices that may
// or may not meet. An invocation touches only words of its own, so the order of invocations does
// not matter.
#include "BlockWriter.h"

#include <utility>

namespace spirnir::stress {

/// The variables of a function come before all its other code, so some are filled later.
void BlockWriter::declareTables() {
  const auto storage = uint32_t(spv::StorageClass::Function);
  for (uint32_t count = random_.below(3); count; --count)
    if (random_.oneIn(3))
      offer(Op::Variable, kLocalTablePointer, {storage, globals_.anyTable()});
    else
      unfilled_.push_back({offer(Op::Variable, kLocalTablePointer, {storage}), kLocalTablePointer});
}

void BlockWriter::fillTables() {
  for (Value table : std::exchange(unfilled_, {})) {
    const uint32_t way = random_.below(3);
    if (way == 0)
      emit(Op::Store, 0, {table.id, globals_.anyTable()});
    else if (way == 1)
      emit(Op::CopyMemory, 0,
           {table.id, program_.isFragment ? Id{kInputTable} : find(kPrivateTablePointer)});
    for (uint32_t i = 0; way == 2 && i < kTableWords; ++i)
      emit(Op::Store, 0, {elementOf(table, number(i)), pick(kUint)});
  }
}

void BlockWriter::fillSharedOrOutput() {
  if (program_.isFragment)
    emit(Op::Store, 0, {kOutput, pick(kPair)});
  for (uint32_t i = 0; !program_.isFragment && i < kOwnWords; ++i)
    emit(Op::Store, 0, {ownWord(true, number(i)), pick(kUint)});
}

/// For a length of at least 4.
Id BlockWriter::indexBelow(uint32_t length) {
  switch (random_.below(7)) {
  case 0: return emit(Op::UMod, kUint, {pick(kUint), number(length)});
  case 1: return emit(Op::BitwiseAnd, kUint, {pick(kUint), number(3)});
  case 2: return emit(Op::IAdd, kUint, {fewBits(1), number(random_.below(length - 1))});
  case 3: return glsl(spv::Glsl::UMin, kUint, {pick(kUint), number(length - 1)});
  default: return number(random_.below(length));
  }
}

Id BlockWriter::elementOf(Value table, Id index) {
  Id type = table.type == kLocalTablePointer ? localPointerTo(kUint) : privatePointerTo(kUint);
  return emit(Op::AccessChain, type, {table.id, index});
}

void BlockWriter::drawTableAccess() {
  auto anyTable = [&]() -> Value {
    if (Id local = random_.oneIn(4) ? 0 : find(kLocalTablePointer))
      return {local, kLocalTablePointer};
    return {find(kPrivateTablePointer), kPrivateTablePointer};
  };
  const Value table = anyTable();
  if (random_.oneIn(12))
    emit(Op::CopyMemory, 0, {table.id, anyTable().id});
  else if (random_.oneIn(3))
    emit(Op::Store, 0, {elementOf(table, indexBelow(kTableWords)), pick(kUint)});
  else
    offer(Op::Load, kUint, {elementOf(table, indexBelow(kTableWords))});
}

Id BlockWriter::ownWord(bool isShared, Id index) {
  Id first = emit(Op::IMul, kUint, {emit(Op::Load, kUint, {kLane}), number(kOwnWords)});
  Id word = emit(Op::IAdd, kUint, {first, index});
  if (isShared)
    return emit(Op::AccessChain, kSharedPointer, {kShared, word});
  return emit(Op::AccessChain, kBufferPointer,
              {kBuffer, number(0), emit(Op::IAdd, kUint, {word, number(kFirstOwnWord)})});
}

void BlockWriter::drawOwnWordAccess() {
  constexpr uint32_t kAcquireReleaseOfBuffers = 0x48;
  const Id device = number(uint32_t(spv::Scope::Device));
  const bool isShared = !program_.isFragment && random_.oneIn(3);
  const Id word = ownWord(isShared, indexBelow(kOwnWords));
  switch (random_.below(12)) {
  case 0: emit(Op::MemoryBarrier, 0, {device, number(kAcquireReleaseOfBuffers)}); break;
  case 1:
    // What an atomic gives to a helper invocation is undefined.
    if (Id old = emit(Op::AtomicIAdd, kUint, {word, device, number(0), pick(kUint)});
        !program_.isFragment)
      available_.push_back({old, kUint});
    break;
  default:
    random_.oneIn(2) ? emit(Op::Store, 0, {word, pick(kUint)}) : offer(Op::Load, kUint, {word});
  }
}

void BlockWriter::drawOutputAccess() {
  if (random_.oneIn(3)) {
    emit(Op::Store, 0, {kOutput, pick(kPair)});
    return;
  }
  Id word = emit(Op::AccessChain, kOutputPointer, {kOutput, number(random_.below(kOutputWords))});
  random_.oneIn(2) ? emit(Op::Store, 0, {word, pick(kUint)}) : offer(Op::Load, kUint, {word});
}

} // namespace spirnir::stress
