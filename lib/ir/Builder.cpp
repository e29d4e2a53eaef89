#include "spirnir/Builder.h"
#include "ir/Evaluate.h"
#include "ir/OpTraits.h"
#include "ir/OperandMatcher.h"
#include "support/Failure.h"

#include <algorithm>
#include <utility>

namespace spirnir {
namespace {

void checkSourceCount(size_t count) {
  if (count > Instr::kMaxSrcs)
    fail("a phi or call needs ", count, " sources, and the IR allows ", Instr::kMaxSrcs);
}

} // namespace

LoadConstInstr *Builder::immFloat(double value, unsigned bitSize) {
  return immInt(encodeFloat(value, bitSize), bitSize);
}

UndefInstr *Builder::undef(unsigned bitSize, unsigned numComponents) {
  return insert<UndefInstr>(0, 0, bitSize, numComponents);
}

inline AluInstr *Builder::inferAlu(AluOp op, std::span<const AluSrc> srcs) {
  const AluInfo &entry = info(op);
  assert(srcs.size() == entry.numSrcs && "the op takes another number of sources");
  unsigned sharedSize = 0, widest = 0;
#pragma GCC unroll 4
  for (size_t i = 0; i < srcs.size(); ++i) {
    unsigned size = srcs[i].value->bitSize();
    sharedSize = sharedSize == 0 && entry.srcs[i].bitSize == Operand::kShared ? size : sharedSize;
    widest = std::max(widest, srcs[i].numComponents);
  }
  Operand result = entry.result;
  return alu(op, result.bitSize == Operand::kShared ? sharedSize : result.bitSize,
             result.components == Operand::kShared ? widest : result.components, srcs);
}

template <size_t Count> AluInstr *Builder::alu(AluOp op, const AluSrc (&srcs)[Count]) {
  return inferAlu(op, srcs);
}
template AluInstr *Builder::alu(AluOp, const AluSrc (&)[1]);
template AluInstr *Builder::alu(AluOp, const AluSrc (&)[2]);
template AluInstr *Builder::alu(AluOp, const AluSrc (&)[3]);
template AluInstr *Builder::alu(AluOp, const AluSrc (&)[4]);

AluInstr *Builder::alu(AluOp op, std::span<const AluSrc> srcs) { return inferAlu(op, srcs); }

DerefInstr *Builder::derefCast(Instr *pointer, Mode mode, const Type *type, uint32_t alignment) {
  DerefInstr *instr = deref(DerefKind::Cast, mode, type, pointer, nullptr);
  instr->payload<DerefInstr::Payload>()->number = alignment;
  return instr;
}

DerefInstr *Builder::derefPtrAsArray(DerefInstr *parent, Instr *index, uint32_t stride) {
  DerefInstr *instr = deref(DerefKind::PtrAsArray, parent->mode(), parent->type(), parent, index);
  instr->payload<DerefInstr::Payload>()->number = stride;
  return instr;
}

DerefInstr *Builder::derefLike(const DerefInstr *like, Instr *parent, Instr *index) {
  DerefInstr *instr = [&] {
    switch (like->derefKind()) {
    case DerefKind::Var: return derefVar(like->variable());
    case DerefKind::Array: return derefArray(cast<DerefInstr>(parent), index);
    case DerefKind::Struct: return derefStruct(cast<DerefInstr>(parent), like->member());
    case DerefKind::Cast: return derefCast(parent, like->mode(), like->type(), like->alignment());
    default: return derefPtrAsArray(cast<DerefInstr>(parent), index, like->stride());
    }
  }();
  instr->flags_ |= like->flags();
  return instr;
}

IntrinsicInstr *Builder::intrinsic(Intrinsic op, std::span<Instr *const> srcs,
                                   std::span<const AttrValue> attrs, unsigned bitSize,
                                   unsigned numComponents) {
  const IntrinsicInfo &entry = info(op);
  assert((srcs.size() == entry.numSrcs || has(op, IntrinsicTrait::Declared)) &&
         "the intrinsic takes another number of sources");
  auto number = static_cast<size_t>(op);
  static_assert(std::size(EnumNames<Intrinsic>::all) <= 8 * sizeof(Shader::builtIntrinsics_));
  shader().builtIntrinsics_[number / 64] |= uint64_t{1} << number % 64;
  inferResultShape(entry.result, entry.srcs, srcs, bitSize, numComponents);
  auto *instr = insert<IntrinsicInstr>(static_cast<unsigned>(op), srcs.size(), bitSize,
                                       numComponents, entry.numAttrs * sizeof(uint32_t));
  for (unsigned i = 0; i < srcs.size(); ++i)
    new (&instr->use(i)) Use(i, srcs[i]);
  for (size_t i = 0; i < entry.numAttrs; ++i)
    instr->payload<uint32_t>()[i] = i < attrs.size() ? attrs[i].word : 0;
  return instr;
}

TexInstr *Builder::tex(TexInfo info, std::span<const TexSource> srcs, unsigned bitSize,
                       unsigned numComponents) {
  auto *instr = insert<TexInstr>(0, srcs.size(), bitSize, numComponents, sizeof info);
  for (unsigned i = 0; i < srcs.size(); ++i)
    new (&instr->use(i)) Use(i, srcs[i].value, {}, srcs[i].role);
  new (instr->payload<TexInfo>()) TexInfo(info);
  return instr;
}

CallInstr *Builder::call(Function *callee, std::span<Instr *const> arguments) {
  checkSourceCount(arguments.size());
  auto *instr = insert<CallInstr>(0, arguments.size(), 0, 0, sizeof(void *));
  for (unsigned i = 0; i < arguments.size(); ++i)
    new (&instr->use(i)) Use(i, arguments[i]);
  *instr->payload<Function *>() = callee;
  return instr;
}

CallInstr *Builder::closure(Function *callee, std::span<Instr *const> lastArguments) {
  CallInstr *instr = call(callee, lastArguments);
  instr->bitSize_ = kPointerBits;
  instr->kindAndComponents_ |= 1 << 4;
  return instr;
}

PhiInstr *Builder::phi(size_t numSrcs, unsigned bitSize, unsigned numComponents) {
  checkSourceCount(numSrcs);
  auto *instr = insert<PhiInstr>(0, numSrcs, bitSize, numComponents, numSrcs * sizeof(void *));
  for (unsigned i = 0; i < numSrcs; ++i) {
    new (&instr->use(i)) Use(i, nullptr);
    instr->setPredecessor(i, nullptr);
  }
  return instr;
}

JumpInstr *Builder::jump(JumpKind kind) {
  return insert<JumpInstr>(static_cast<unsigned>(kind), 0, 0, 0);
}

// Phis name a predecessor by the block that control leaves, so the old block has to stay the second
// half of the split. What comes before the cursor moves to a new block instead, which also makes
// splitting one block many times from front to back take linear time.
void Builder::insertConstruct(Construct *node) {
  assert(!(cursor_.instr && isa<PhiInstr>(cursor_.instr)) && "a construct cannot part phis");
  Block *tail = cursor_.block, *head = function_->createBlock();
  while (tail->instrs().front() != cursor_.instr)
    tail->instrs().front()->moveTo(head);
  tail->list()->insertBefore(tail, head);
  tail->list()->insertBefore(tail, node);
  node->firstList().append(function_->createBlock());
  cursor_ = {node->firstList().firstBlock(), nullptr};
}

If *Builder::pushIf(Instr *condition) {
  If *node = function_->createIf(condition, wordOffset_);
  insertConstruct(node);
  node->elseList().append(function_->createBlock());
  return node;
}

Loop *Builder::pushLoop() {
  Loop *node = function_->createLoop(wordOffset_);
  insertConstruct(node);
  return node;
}

void Builder::pushContinue(Loop *loop) {
  assert(!loop->hasContinueConstruct() && "the loop has a continue construct already");
  cursor_ = {function_->createBlock(), nullptr};
  loop->continueList().append(cursor_.block);
}

PhiInstr *Builder::ifPhi(If *node, Instr *thenValue, Instr *elseValue) {
  assert(thenValue->bitSize() == elseValue->bitSize() &&
         thenValue->numComponents() == elseValue->numComponents() && "the values differ in shape");
  Cursor resume = std::exchange(cursor_, Cursor::afterPhis(node->after()));
  PhiInstr *result = phi(2, thenValue->bitSize(), thenValue->numComponents());
  cursor_ = resume;
  result->setIncoming(0, node->thenList().lastBlock(), thenValue);
  result->setIncoming(1, node->elseList().lastBlock(), elseValue);
  return result;
}

} // namespace spirnir
