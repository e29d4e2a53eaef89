// Appends instructions to a block, with operands from among the values that dominate it.
#pragma once

#include "Program.h"

#include <algorithm>
#include <map>

namespace spirnir::stress {

struct Value {
  Id id, type;
};
using Values = std::vector<Value>;

/// Makes the module's constants and variables.
class Globals {
public:
  Globals(Program &program, Random &random) : program_(program), random_(random) {}

  Id add(Op op, Id type, std::vector<uint32_t> operands = {}) {
    return program_.globals.emplace_back(op, type, program_.bound++, std::move(operands)).result;
  }
  Id number(uint32_t value) {
    Id &id = numbers_[value];
    return id ? id : id = add(Op::Constant, kUint, {value});
  }
  Id anyConstant(Id type) {
    if (random_.oneIn(8))
      return add(Op::ConstantNull, type);
    switch (type) {
    case kBool: return add(random_.oneIn(2) ? Op::ConstantTrue : Op::ConstantFalse, type);
    case kUint: return number(random_.word());
    default:
      return add(Op::ConstantComposite, type,
                 {anyConstant(kUint), anyConstant(type == kRecord ? kArray : kUint)});
    }
  }
  Id anyTable() {
    std::vector<uint32_t> elements(kTableWords);
    std::ranges::generate(elements, [&] { return anyConstant(kUint); });
    return add(Op::ConstantComposite, kTable, elements);
  }
  Value variable(Id type) {
    Id pointer = privatePointerTo(type);
    return {add(Op::Variable, pointer, {uint32_t(spv::StorageClass::Private), anyConstant(type)}),
            pointer};
  }

private:
  Program &program_;
  Random &random_;
  std::map<uint32_t, Id> numbers_;
};

class BlockWriter {
protected:
  BlockWriter(Program &program, Globals &globals, Random &random, Id digest)
      : program_(program), globals_(globals), random_(random), digest_(digest) {}

  /// A value that nothing else will pick.
  Id emit(Op op, Id type, std::vector<uint32_t> operands) {
    return node_->code.emplace_back(op, type, type ? program_.bound++ : 0, std::move(operands))
        .result;
  }
  Id offer(Op op, Id type, std::vector<uint32_t> operands) {
    return available_.emplace_back(emit(op, type, std::move(operands)), type).id;
  }
  Id number(uint32_t value) { return globals_.number(value); }

  /// Recent values are likelier, so that chains form. Null if there is none of the type.
  Id find(Id type) {
    std::vector<Id> found;
    for (const Value &value : available_)
      if (value.type == type)
        found.push_back(value.id);
    if (found.empty())
      return 0;
    size_t range = random_.oneIn(2) ? found.size() : std::min<size_t>(found.size(), 3);
    return found.rbegin()[random_.below(range)];
  }
  Id pick(Id type) {
    Id found = random_.oneIn(10) ? 0 : find(type);
    return found ? found : globals_.anyConstant(type);
  }

  /// Mostly from the digest, which differs from lane to lane and from trip to trip.
  Id fewBits(uint32_t count) {
    Id source = pick(kUint);
    if (!random_.oneIn(5))
      source = emit(Op::IAdd, kUint, {emit(Op::Load, kUint, {digest_}), source});
    Id scaled = emit(Op::IMul, kUint, {source, number(random_.word() | 1)});
    return offer(Op::ShiftRightLogical, kUint, {scaled, number(32 - count)});
  }

  // Arithmetic.cpp. Each gives its result, which SPIR-V defines to the bit.
  Id drawInteger();
  Id drawPair();
  Id drawComparison();
  Id drawThroughFloats();

  // Accesses.cpp
  void declareTables();
  void fillTables();
  void fillSharedOrOutput();
  void drawTableAccess();
  void drawOwnWordAccess();
  void drawOutputAccess();

  Program &program_;
  Globals &globals_;
  Random &random_;
  Id digest_;
  Node *node_ = nullptr;
  Values available_;

private:
  Id operand();
  Id glsl(spv::Glsl op, Id type, std::vector<uint32_t> operands);
  Id drawFloat(unsigned depth);
  Id indexBelow(uint32_t length);
  Id elementOf(Value table, Id index);
  Id ownWord(bool isShared, Id index);

  std::vector<Value> unfilled_;
};

} // namespace spirnir::stress
