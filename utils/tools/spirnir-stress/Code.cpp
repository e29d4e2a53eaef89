// Fills the blocks with code. An operand is any value that dominates its use, however far away, and
// values are folded into running digests, so that a wrong path or a wrong value shows in the
// result.
#include "BlockWriter.h"

#include "llvm/ADT/BitVector.h"

#include <algorithm>
#include <map>

namespace spirnir::stress {
namespace {

/// Each reachable block's immediate dominator. The order in which the blocks were drawn
/// has every forward edge run forward, and back edges change no dominator, so one sweep is enough.
std::map<const Node *, const Node *> findDominators(const Routine &routine) {
  std::map<const Node *, llvm::BitVector> sets;
  std::map<const Node *, const Node *> parents;
  for (size_t i = 0; i < routine.order.size(); ++i) {
    const Node *node = routine.order[i];
    llvm::BitVector above(routine.order.size(), i > 0);
    bool reachable = i == 0;
    for (const Node *predecessor : node->predecessors)
      if (auto found = sets.find(predecessor); found != sets.end()) {
        above &= found->second;
        reachable = true;
      }
    if (!reachable)
      continue;
    parents[node] = i ? routine.order[above.find_last()] : nullptr;
    sets[node] = above.set(i);
  }
  return parents;
}

class CodeDrawer : BlockWriter {
public:
  CodeDrawer(Program &program, Routine &routine, Globals &globals, Values privates, Random &random)
      : BlockWriter(program, globals, random, privates.front().id), routine_(routine),
        everywhere_(std::move(privates)) {}

  void draw() {
    const auto dominators = findDominators(routine_);
    std::map<const Node *, Values> atEnd;
    for (Node *node : routine_.order) {
      node_ = node;
      auto found = dominators.find(node);
      available_ = found != dominators.end() && found->second ? atEnd[found->second] : everywhere_;
      if (node == routine_.order.front())
        drawPrologue();
      drawBlock();
      atEnd[node] = available_;
    }
    for (Node *node : routine_.order)
      for (Inst &phi : node->phis)
        for (const Node *predecessor : node->predecessors) {
          available_ = atEnd[predecessor];
          Id value = dominators.contains(predecessor) || random_.oneIn(2)
                         ? pick(phi.type)
                         : globals_.add(Op::Undef, phi.type);
          phi.operands.insert(phi.operands.end(), {value, predecessor->label});
        }
    if (random_.oneIn(3))
      shuffleBlocks(dominators);
  }

private:
  /// It goes from `start` by `step` while `test` holds against `end`.
  struct Counter {
    Id variable;
    uint32_t start, step, end;
    Op test;
  };

  bool isEntryPoint() const { return &routine_ == &program_.routines.back(); }

  /// A pointer in either storage class, with its own type. There is a private one to every type.
  Value pickPointer(Id pointee) {
    if (Id local = random_.oneIn(4) ? 0 : find(localPointerTo(pointee)))
      return {local, localPointerTo(pointee)};
    return {find(privatePointerTo(pointee)), privatePointerTo(pointee)};
  }

  void drawPrologue() {
    const auto storage = uint32_t(spv::StorageClass::Function);
    std::vector<std::pair<Id, Id>> unset;
    for (uint32_t count = 1 + random_.below(4); count; --count) {
      Id type = count == 1 ? kRecord : random_.among(kDataTypes);
      if (random_.oneIn(2))
        offer(Op::Variable, localPointerTo(type), {storage, globals_.anyConstant(type)});
      else
        unset.emplace_back(offer(Op::Variable, localPointerTo(type), {storage}), type);
    }
    for (uint32_t i = 0; i < routine_.numCounters; ++i)
      counters_.push_back(drawCounter(emit(Op::Variable, localPointerTo(kUint), {storage})));
    declareTables();
    for (size_t i = 0; !isEntryPoint() && i < std::size(kParamTypes); ++i)
      available_.push_back({routine_.params.emplace_back(program_.bound++), kParamTypes[i]});
    for (auto [variable, type] : unset)
      emit(Op::Store, 0, {variable, pick(type)});
    if (isEntryPoint()) {
      fold(digest_, offer(Op::Load, kUint, {kLane}));
      fillSharedOrOutput();
    }
    fillTables();
  }

  Counter drawCounter(Id variable) {
    const uint32_t trips = random_.below(6), start = random_.oneIn(2) ? 0 : random_.word();
    switch (random_.below(6)) {
    case 0: return {variable, start, 3, start + 3 * trips, Op::INotEqual};
    case 1: return {variable, trips, UINT32_MAX, 0, Op::SGreaterThanEqual};
    case 2: return {variable, 0U - trips, 2, 1, Op::SLessThan};
    case 3: return {variable, 1, 1, trips, Op::ULessThanEqual};
    default: return {variable, 0, 1, trips, Op::ULessThan};
    }
  }

  void runCounters() {
    if (node_->steps) {
      const Counter &counter = counters_[*node_->steps];
      Id next =
          offer(Op::IAdd, kUint, {emit(Op::Load, kUint, {counter.variable}), number(counter.step)});
      emit(Op::Store, 0, {counter.variable, next});
    }
    if (node_->resets)
      emit(Op::Store, 0,
           {counters_[*node_->resets].variable, number(counters_[*node_->resets].start)});
  }

  /// At times the end is known only at run time, or the loop has a second reason to end.
  Id testCounter(const Counter &counter) {
    Id end = counter.test == Op::ULessThan && random_.oneIn(3) ? fewBits(2) : number(counter.end);
    Id goesOn = emit(counter.test, kBool, {offer(Op::Load, kUint, {counter.variable}), end});
    return random_.oneIn(6) ? emit(Op::LogicalAnd, kBool, {goesOn, condition()}) : goesOn;
  }

  Id bufferWord(uint32_t first) {
    Id index = emit(Op::IAdd, kUint, {emit(Op::Load, kUint, {kLane}), number(first)});
    return emit(Op::AccessChain, kBufferPointer, {kBuffer, number(0), index});
  }
  void fold(Id pointer, Id value) {
    Id mixed = emit(Op::BitwiseXor, kUint, {emit(Op::Load, kUint, {pointer}), value});
    Id scaled = emit(Op::IMul, kUint, {mixed, number(0x9e3779b1)});
    emit(Op::Store, 0, {pointer, emit(Op::IAdd, kUint, {scaled, number(node_->label)})});
  }

  /// The literals that lead to one word of a pair or a record.
  std::vector<uint32_t> withPath(std::vector<uint32_t> operands, Id type) {
    if (type == kRecord)
      operands.push_back(random_.below(3) > 0);
    if (type == kPair || operands.back() == 1)
      operands.push_back(random_.below(2));
    return operands;
  }
  void observe(Value value) {
    Id word = value.id;
    if (value.type == kBool)
      word = emit(Op::Select, kUint, {word, number(1), number(2)});
    else if (value.type != kUint)
      word = emit(Op::CompositeExtract, kUint, withPath({word}, value.type));
    fold(random_.oneIn(6) ? bufferWord(0) : digest_, word);
  }

  Id condition() {
    if (random_.oneIn(6))
      return pick(kBool);
    if (random_.oneIn(4))
      return drawComparison();
    return offer(Op::ULessThan, kBool, {fewBits(2), number(1 + random_.below(3))});
  }

  void drawAccessChain(Id type) {
    auto [base, baseType] = pickPointer(type);
    std::vector<uint32_t> operands = withPath({base}, type);
    bool dynamic = (type == kPair || operands.size() == 3) && random_.oneIn(2);
    for (uint32_t &index : std::span(operands).subspan(1))
      index = dynamic && &index == &operands.back() ? fewBits(1) : number(index);
    offer(Op::AccessChain, baseType - type + kUint, operands);
  }

  void drawCall() {
    size_t numCallees = 0;
    while (&program_.routines[numCallees] != &routine_)
      ++numCallees;
    Id record = find(localPointerTo(kRecord));
    if (numCallees == 0 || !record)
      return;
    const Routine &callee = program_.routines[random_.below(numCallees)];
    offer(Op::FunctionCall, callee.returnType, {callee.id, pick(kUint), pick(kRecord), record});
  }

  void drawBallot() {
    Id ballot =
        emit(Op::GroupNonUniformBallot, kBallot,
             {number(uint32_t(spv::Scope::Subgroup)), globals_.add(Op::ConstantTrue, kBool)});
    Id word = emit(Op::CompositeExtract, kUint, {ballot, 0});
    fold(bufferWord(kFirstBallot), word);
  }

  /// Several in a row, since rules match chains.
  Id drawArithmetic() {
    if (random_.oneIn(5))
      return drawThroughFloats();
    if (random_.oneIn(5))
      return offer(Op::CompositeExtract, kUint, {drawPair(), random_.below(2)});
    for (uint32_t count = random_.below(4); count; --count)
      drawInteger();
    return drawInteger();
  }

  void drawAccesses(void (BlockWriter::*draw)()) {
    for (uint32_t count = 1 + random_.below(3); count; --count)
      (this->*draw)();
    observe({pick(kUint), kUint});
  }

  void drawInstruction() {
    const Id type = random_.among(kDataTypes), composite = random_.oneIn(2) ? kPair : kRecord;
    switch (random_.below(24)) {
    case 0:
    case 1: drawArithmetic(); break;
    case 2: offer(Op::Select, kUint, {condition(), pick(kUint), pick(kUint)}); break;
    case 3: offer(Op::CompositeExtract, kUint, withPath({pick(composite)}, composite)); break;
    case 4:
      offer(Op::CompositeInsert, composite, withPath({pick(kUint), pick(composite)}, composite));
      break;
    case 5: drawAccessChain(composite); break;
    case 6:
    case 7: observe({offer(Op::Load, type, {pickPointer(type).id}), type}); break;
    case 8:
    case 9: emit(Op::Store, 0, {pickPointer(type).id, pick(type)}); break;
    case 10: emit(Op::CopyMemory, 0, {pickPointer(type).id, pickPointer(type).id}); break;
    case 11: drawBallot(); break;
    case 12:
    case 13: drawCall(); break;
    case 14:
    case 15:
    case 16: observe({drawArithmetic(), kUint}); break;
    case 17:
    case 18:
    case 19: drawAccesses(&CodeDrawer::drawTableAccess); break;
    case 20:
    case 21:
    case 22: drawAccesses(&CodeDrawer::drawOwnWordAccess); break;
    default:
      if (program_.isFragment)
        drawAccesses(&CodeDrawer::drawOutputAccess);
    }
  }

  void drawBlock() {
    if (node_->onlyDiscards) {
      if (node_->terminator.op == Op::Kill)
        return;
      emit(Op::DemoteToHelperInvocation, 0, {});
    } else if (!random_.oneIn(4)) { // Empty blocks matter too: they are what passes remove.
      for (uint32_t count = node_->predecessors.empty() ? 0 : random_.below(3); count; --count) {
        Value phi{program_.bound++, random_.among(kDataTypes)};
        node_->phis.push_back({Op::Phi, phi.type, phi.id});
        available_.push_back(phi);
      }
      for (uint32_t count = random_.below(3); count; --count)
        drawInstruction();
      Id type = random_.among(kDataTypes);
      observe({pick(type), type});
    }
    runCounters();
    finishTerminator(node_->terminator);
  }

  void finishTerminator(Inst &terminator) {
    if (terminator.op == Op::BranchConditional)
      terminator.operands[0] = node_->tests ? testCounter(counters_[*node_->tests]) : condition();
    else if (terminator.op == Op::Switch)
      terminator.operands[0] = fewBits(3);
    else if (terminator.op == Op::Kill || (terminator.op == Op::Return && isEntryPoint()))
      fold(bufferWord(0), emit(Op::Load, kUint, {digest_}));
    else if (terminator.op == Op::Return && routine_.returnType != kVoid)
      terminator = {.op = Op::ReturnValue, .operands = {pick(routine_.returnType)}};
  }

  /// Any order will do that has each block after its dominator.
  void shuffleBlocks(const std::map<const Node *, const Node *> &dominators) {
    std::vector<Node *> order = {routine_.order.front()};
    for (Node *node : std::span(routine_.order).subspan(1)) {
      auto found = dominators.find(node);
      auto earliest =
          found == dominators.end() ? order.end() : std::ranges::find(order, found->second) + 1;
      order.insert(earliest + random_.below(order.end() - earliest + 1), node);
    }
    routine_.order = order;
  }

  Routine &routine_;
  Values everywhere_; ///< All that an unreachable block may use from outside.
  std::vector<Counter> counters_;
};

} // namespace

void drawCode(Program &program, Random &random) {
  Globals globals(program, random);
  Values privates = {globals.variable(kUint)};
  // The digest has no type here, so that nothing picks it and stores over it.
  privates.front().type = 0;
  for (Id type : kDataTypes)
    privates.push_back(globals.variable(type));
  privates.push_back({globals.add(Op::Variable, kPrivateTablePointer,
                                  {uint32_t(spv::StorageClass::Private), globals.anyTable()}),
                      kPrivateTablePointer});
  for (Routine &routine : program.routines)
    CodeDrawer(program, routine, globals, privates, random).draw();
}

} // namespace spirnir::stress
