// Runs one invocation at a time along the graph's edges, and takes no notice of its merges.
#include "Program.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace spirnir::stress {
namespace {

/// The words of a value. A pointer is a position in the one array that holds all variables.
using Data = std::array<uint32_t, kTableWords>;

unsigned wordsOf(Id type) {
  switch (type) {
  case kTable: return kTableWords;
  case kRecord: return 3;
  case kPair:
  case kArray: return 2;
  default: return 1;
  }
}

class Invocation {
public:
  Invocation(const Program &program, uint32_t lane)
      : program_(program), values_(program.bound), types_(program.bound), nodes_(program.bound),
        memory_(kBufferWords + kLanes * kOwnWords) {
    values_[kShared] = {kBufferWords};
    values_[kLane] = {static_cast<uint32_t>(memory_.size())};
    memory_.push_back(lane);
    values_[kInputTable] = {static_cast<uint32_t>(memory_.size())};
    for (uint32_t i = 0; i < kTableWords; ++i)
      memory_.push_back(inputWord(lane, i));
    values_[kOutput] = {static_cast<uint32_t>(memory_.size())};
    memory_.resize(memory_.size() + kOutputWords);
    for (const Routine &routine : program.routines)
      for (const Node &node : routine.nodes)
        nodes_[node.label] = &node;
    for (const Inst &inst : program.globals)
      execute(inst);
    call(program.routines.back());
  }

  bool ranTooLong() const { return blocksLeft_ == 0; }
  uint32_t bufferWord(uint32_t index) const { return memory_[index]; }
  uint32_t outputWord(uint32_t index) const {
    return killed_ || demoted_ ? 0 : memory_[values_[kOutput][0] + index];
  }

private:
  void define(const Inst &inst, Data data) {
    values_[inst.result] = data;
    types_[inst.result] = inst.type;
  }

  Data call(const Routine &routine) {
    const Node *from = nullptr, *node = routine.order.front();
    for (; blocksLeft_ > 0; from = std::exchange(node, nodes_[successor(node->terminator)])) {
      --blocksLeft_;
      takePhis(*node, from);
      for (const Inst &inst : node->code)
        if (!killed_)
          execute(inst);
      const Inst &end = node->terminator;
      killed_ |= end.op == Op::Kill;
      if (killed_ || end.op == Op::Return)
        break;
      if (end.op == Op::ReturnValue)
        return values_[end.operands[0]];
    }
    return {};
  }

  Id successor(const Inst &branch) const {
    const std::vector<uint32_t> &operands = branch.operands;
    if (branch.op == Op::Branch)
      return operands[0];
    uint32_t selector = values_[operands[0]][0];
    if (branch.op == Op::BranchConditional)
      return operands[selector ? 1 : 2];
    for (size_t i = 2; i < operands.size(); i += 2)
      if (operands[i] == selector)
        return operands[i + 1];
    return operands[1];
  }

  void takePhis(const Node &node, const Node *from) {
    std::vector<Data> incoming;
    incoming.reserve(node.phis.size());
    for (const Inst &phi : node.phis)
      incoming.push_back(values_[*(std::ranges::find(phi.operands, from->label) - 1)]);
    for (size_t i = 0; i < incoming.size(); ++i)
      define(node.phis[i], incoming[i]);
  }

  void execute(const Inst &inst) { define(inst, compute(inst)); }

  /// The types are such that the sum of the indices on a path is the position of its word.
  Data compute(const Inst &inst) {
    const std::vector<uint32_t> &operands = inst.operands;
    auto data = [&](size_t position) { return values_[operands[position]]; };
    auto word = [&](size_t position) { return data(position)[0]; };
    auto path = [&](size_t first) {
      return std::accumulate(operands.begin() + first, operands.end(), 0U);
    };
    Data result{};
    switch (inst.op) {
    case Op::ConstantTrue: return {1};
    case Op::Constant: return {operands[0]};
    case Op::CompositeConstruct:
    case Op::ConstantComposite:
      for (uint32_t *next = result.data(); Id operand : operands)
        next = std::copy_n(values_[operand].begin(), wordsOf(types_[operand]), next);
      break;
    case Op::VectorShuffle:
      return {data(operands[2] / 2)[operands[2] % 2], data(operands[3] / 2)[operands[3] % 2]};
    case Op::DemoteToHelperInvocation: demoted_ = true; break;
    case Op::AtomicIAdd:
      result[0] = memory_[word(0)];
      if (canWrite(word(0)))
        memory_[word(0)] += word(3);
      break;
    case Op::Select: return data(word(0) ? 1 : 2);
    case Op::CompositeExtract: return {data(0)[path(1)]};
    case Op::CompositeInsert:
      result = data(1);
      result[path(2)] = word(0);
      break;
    case Op::Variable:
      result = operands.size() > 1 ? data(1) : Data{};
      memory_.insert(memory_.end(), result.begin(), result.end());
      return {static_cast<uint32_t>(memory_.size() - result.size())};
    case Op::AccessChain:
      for (Id operand : operands)
        result[0] += values_[operand][0];
      break;
    case Op::Load: std::copy_n(&memory_[word(0)], wordsOf(inst.type), result.begin()); break;
    case Op::Store:
      if (canWrite(word(0)))
        std::copy_n(data(1).begin(), pointeeWords(operands[0]), &memory_[word(0)]);
      break;
    case Op::CopyMemory:
      for (unsigned i = 0; i < pointeeWords(operands[0]); ++i)
        memory_[word(0) + i] = memory_[word(1) + i];
      break;
    case Op::FunctionCall: {
      const Routine &callee = *std::ranges::find(program_.routines, operands[0], &Routine::id);
      for (size_t i = 0; i < callee.params.size(); ++i)
        define({.type = kParamTypes[i], .result = callee.params[i]}, data(i + 1));
      return call(callee);
    }
    default: return computeComponents(inst);
    }
    return result;
  }

  /// Zero for false, null and undefined constants, and for ballots, on which no result depends.
  Data computeComponents(const Inst &inst) const {
    Data result{};
    for (unsigned component = 0; component < (inst.type == kPair ? 2 : 1); ++component) {
      std::vector<uint32_t> words = inst.operands;
      for (uint32_t &word : std::span(words).subspan(inst.op == Op::ExtInst ? 2 : 0))
        word = values_[word][component];
      result[component] = computeWord(inst.op, words).value_or(0);
    }
    return result;
  }

  bool canWrite(uint32_t position) const { return !demoted_ || position >= kBufferWords; }

  unsigned pointeeWords(Id pointer) const {
    if (pointer == kOutput)
      return kOutputWords;
    if (types_[pointer] == kLocalTablePointer || types_[pointer] == kPrivateTablePointer)
      return kTableWords;
    for (Id type : kDataTypes)
      if (types_[pointer] == localPointerTo(type) || types_[pointer] == privatePointerTo(type))
        return wordsOf(type);
    return 1;
  }

  const Program &program_;
  std::vector<Data> values_;
  std::vector<Id> types_;
  std::vector<const Node *> nodes_;
  std::vector<uint32_t> memory_; ///< It starts with the buffer, and then shared memory.
  unsigned blocksLeft_ = 400;
  bool killed_ = false, demoted_ = false;
};

} // namespace

std::optional<Results> workOut(const Program &program) {
  Results results{};
  for (uint32_t lane = 0; lane < kLanes; ++lane) {
    Invocation invocation(program, lane);
    if (invocation.ranTooLong())
      return std::nullopt;
    results[lane] = invocation.bufferWord(lane);
    for (uint32_t i = 0, at = kFirstOwnWord + lane * kOwnWords; i < kOwnWords; ++i)
      results[at + i] = invocation.bufferWord(at + i);
    for (uint32_t i = 0; i < kOutputWords; ++i)
      results[kBufferWords + lane * kOutputWords + i] = invocation.outputWord(i);
  }
  return results;
}

} // namespace spirnir::stress
