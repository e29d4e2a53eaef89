// Writes a graph as an OpenCL kernel that computes what walk() does.
#include "../WordWriter.h"
#include "Graph.h"

#include <map>

namespace spirnir::stress {
namespace {

using namespace spv;

class KernelEncoder : WordWriter {
public:
  explicit KernelEncoder(const Graph &graph)
      : graph_(graph), bound_(kFirstOfBlocks + graph.blocks.size() * kIdsPerBlock) {}

  std::vector<uint32_t> encode() {
    for (uint32_t number = 0; number < graph_.blocks.size(); ++number)
      if (graph_.blocks[number].isReached)
        writeBlock(number);
    writeDeclarations();
    put(Op::Function, kVoid, kMain, 0, kEntryType);
    put(Op::FunctionParameter, kBufferPointer, kBuffer);
    for (const Inst &inst : code_)
      write(inst);
    put(Op::FunctionEnd);
    return finish(bound_);
  }

private:
  enum OwnId : Id { kLong = kFirstFree, kMain, kLaneIndex, kFirstOfBlocks };
  /// What other blocks may name of a block.
  enum Role : Id { Label, Word, Second, Long, Round, kIdsPerBlock };
  static Id idOf(uint32_t block, Role role) { return kFirstOfBlocks + block * kIdsPerBlock + role; }

  void writeDeclarations() {
    for (Capability capability :
         {Capability::Addresses, Capability::Kernel, Capability::Int64, Capability::Groups})
      put(Op::Capability, capability);
    put(Op::MemoryModel, AddressingModel::Physical64, spv::MemoryModel::OpenCL);
    put(Op::EntryPoint, ExecutionModel::Kernel, kMain, 'f', kLane);
    put(Op::ExecutionMode, kMain, spv::ExecutionMode::LocalSize, kLanes, 1, 1);
    put(Op::Decorate, kLane, Decoration::BuiltIn, spv::BuiltIn::LocalInvocationIndex);
    put(Op::TypeVoid, kVoid);
    put(Op::TypeBool, kBool);
    put(Op::TypeInt, kUint, 32, 0);
    put(Op::TypeInt, kLong, 64, 0);
    put(Op::TypePointer, kInputPointer, StorageClass::Input, kLong);
    put(Op::TypePointer, kBufferPointer, StorageClass::CrossWorkgroup, kUint);
    put(Op::TypeFunction, kEntryType, kVoid, kBufferPointer);
    for (auto [value, id] : constants_)
      put(Op::Constant, kUint, id, value);
    put(Op::Variable, kInputPointer, kLane, StorageClass::Input);
  }

  Id constant(uint32_t value) {
    Id &id = constants_[value];
    return id ? id : id = bound_++;
  }
  Id compute(Op op, Id type, std::vector<uint32_t> operands, Id result = 0) {
    return code_.emplace_back(Inst{op, type, result ? result : bound_++, std::move(operands)})
        .result;
  }
  void perform(Op op, std::vector<uint32_t> operands) {
    code_.push_back({.op = op, .operands = std::move(operands)});
  }
  Id add(Id a, Id b, Id result = 0) { return compute(Op::IAdd, kUint, {a, b}, result); }
  Id phi(const GraphBlock &block, Id type, Role role) {
    std::vector<uint32_t> operands;
    for (uint32_t from : block.predecessors)
      operands.insert(operands.end(), {idOf(from, role), idOf(from, Label)});
    return compute(Op::Phi, type, std::move(operands));
  }

  void writeBlock(uint32_t number) {
    const GraphBlock &block = graph_.blocks[number];
    perform(Op::Label, {idOf(number, Label)});
    Id round = number ? phi(block, kUint, Round) : constant(0);
    Id second = block.takesSecondWord ? phi(block, kUint, Second) : 0;
    Id wide = block.takesLong ? phi(block, kLong, Long) : 0;
    Id sum = number ? phi(block, kUint, Word)
                    : compute(Op::UConvert, kUint, {compute(Op::Load, kLong, {kLane}, kLaneIndex)});
    sum = add(sum, constant(number));
    if (second)
      sum = add(sum, second);
    if (wide)
      sum = add(sum, compute(Op::UConvert, kUint, {wide}));
    if (block.isBarrier) {
      Id scope = constant(static_cast<uint32_t>(spv::Scope::Subgroup));
      auto reduce = static_cast<uint32_t>(GroupOperation::Reduce);
      sum = add(sum, compute(Op::GroupIAdd, kUint, {scope, reduce, constant(1)}));
    }
    second = add(sum, number ? idOf(block.dominator, Word) : constant(0), idOf(number, Second));
    Id word = compute(Op::IMul, kUint, {add(second, constant(1)), constant(Graph::kMultiplier)},
                      idOf(number, Word));
    compute(Op::UConvert, kLong, {word}, idOf(number, Long));
    round = add(round, constant(block.isBarrier), idOf(number, Round));
    writeTerminator(block, word, round);
  }

  void writeTerminator(const GraphBlock &block, Id word, Id round) {
    auto count = static_cast<uint32_t>(block.successors.size());
    auto label = [&](uint32_t choice) { return idOf(block.successors[choice], Label); };
    if (count == 0) {
      Id place = compute(Op::InBoundsPtrAccessChain, kBufferPointer, {kBuffer, kLaneIndex});
      perform(Op::Store, {place, word});
      return perform(Op::Return, {});
    }
    if (count == 1)
      return perform(Op::Branch, {label(0)});
    Id high = compute(Op::ShiftRightLogical, kUint, {word, constant(Graph::kChoiceShift)});
    Id choice = compute(Op::UMod, kUint, {high, constant(count)});
    if (count == 2) {
      Id isSecond = block.isBarrier ? compute(Op::IEqual, kBool, {round, constant(Graph::kRounds)})
                                    : compute(Op::IEqual, kBool, {choice, constant(1)});
      return perform(Op::BranchConditional, {isSecond, label(1), label(0)});
    }
    std::vector<uint32_t> operands{choice, label(0)};
    for (uint32_t value = 1; value < count; ++value)
      operands.insert(operands.end(), {value, label(value)});
    perform(Op::Switch, std::move(operands));
  }

  const Graph &graph_;
  Id bound_;
  std::map<uint32_t, Id> constants_;
  std::vector<Inst> code_;
};

} // namespace

std::vector<uint32_t> encodeKernel(const Graph &graph) { return KernelEncoder(graph).encode(); }

} // namespace spirnir::stress
