#include "edit/BodyCloner.h"
#include "ir/Properties.h"

#include <llvm/ADT/SmallVector.h>

#include <cassert>

namespace spirnir {
namespace {

template <class T> T *substitute(std::span<T *> table, T *original) {
  T *other = original->index() < table.size() ? table[original->index()] : nullptr;
  return other ? other : original;
}

} // namespace

void BodyCloner::clone(const Function &from, Function &to, CfList &list) {
  growTable(instrs_, from.numInstrIndices(), scratch_);
  growTable(blocks_, from.numBlockIndices(), scratch_);
  cloneNodes(from.startBlock(), from.body().lastBlock(), to, list);
}

void BodyCloner::cloneRegion(const Block *first, const Block *last, Function &function,
                             CfList &list) {
  assert(first->list() == last->list() && "a region lies in one list");
  growTable(blocks_, function.numBlockIndices(), scratch_);
  cloneNodes(first, last, function, list);
}

void BodyCloner::cloneNodes(const Block *first, const Block *last, Function &to, CfList &list) {
  for (const Block *block = first;; block = block->nextBlock()) {
    Block *copy = blocks_[block->index()] = to.createBlock();
    (block->list() == first->list() ? list : listFor(block)).append(copy);
    Builder builder(to, {copy, nullptr});
    for (const Instr *instr = block == first ? block->firstNonPhi() : block->instrs().front();
         instr; instr = instr->next()) {
      bool isPure = isa<AluInstr>(instr) || isa<DerefInstr>(instr);
      Instr *made = isPure && substitutes_.value ? substitutes_.value(*instr) : nullptr;
      if (!made) {
        builder.setWordOffset(instr->wordOffset());
        made = cloneInstr(builder, instr);
        made->setFlags(instr->flags());
      }
      map(instr, made);
    }
    if (block == last)
      break;
    if (const auto *next = cast<Construct>(block->next()))
      copy->list()->append(cloneConstruct(next, to));
  }

  // A phi's sources may come after it.
  for (const Block *block = first; block != last;)
    clonePhiSources(block = block->nextBlock());
}

void BodyCloner::clonePhiSources(const Block *block) const {
  for (const auto *phi = dyn_cast<PhiInstr>(block->instrs().front()); phi;
       phi = dyn_cast<PhiInstr>(phi->next()))
    for (unsigned i = 0; i < phi->numSrcs(); ++i)
      cast<PhiInstr>(copyOf(phi))->setIncoming(i, copyOf(phi->predecessor(i)), copyOf(phi->src(i)));
}

CfList &BodyCloner::listFor(const Block *original) const {
  const auto *owner = cast<Construct>(original->parent());
  const auto *copy = cast<Construct>(copyOf(owner->before())->next());
  return original->list() == &owner->firstList() ? copy->firstList() : copy->secondList();
}

Construct *BodyCloner::cloneConstruct(const Construct *original, Function &to) const {
  Construct *copy = nullptr;
  if (const auto *branch = dyn_cast<If>(original))
    copy = to.createIf(copyOf(branch->condition()), original->wordOffset());
  else
    copy = to.createLoop(original->wordOffset());
  copy->setHint(original->hint());
  return copy;
}

Instr *BodyCloner::cloneInstr(Builder &builder, const Instr *original) const {
  unsigned bitSize = original->bitSize(), numComponents = original->numComponents();
  auto sources = [&] {
    llvm::SmallVector<Instr *, IntrinsicInfo::kMaxSrcs> copies;
    for (const Use &use : original->srcs())
      copies.push_back(copyOf(use.value()));
    return copies;
  };

  switch (original->kind()) {
  case InstrKind::Alu: {
    const auto *alu = cast<AluInstr>(original);
    AluSrc srcs[4];
    for (unsigned i = 0; i < alu->numSrcs(); ++i) {
      srcs[i].value = copyOf(alu->src(i));
      srcs[i].swizzle = alu->use(i).swizzle();
    }
    return builder.alu(alu->op(), bitSize, numComponents, {srcs, alu->numSrcs()});
  }
  case InstrKind::Deref: return cloneDeref(builder, cast<DerefInstr>(original));
  case InstrKind::Intrinsic: {
    const auto *intrinsic = cast<IntrinsicInstr>(original);
    std::span<const uint32_t> words = intrinsic->attrs();
    if (intrinsic->op() == Intrinsic::load_deref)
      return builder.load(cast<DerefInstr>(copyOf(original->src(0))),
                          Flags<Access>::fromBits(words[0]), words[1],
                          static_cast<Scope>(words[2]));
    llvm::SmallVector<AttrValue, IntrinsicInfo::kMaxAttrs> attrs;
    for (uint32_t word : words)
      attrs.emplace_back(word);
    return builder.intrinsic(intrinsic->op(), sources(), attrs, bitSize, numComponents);
  }
  case InstrKind::Tex: {
    llvm::SmallVector<TexSource, 8> srcs;
    for (const Use &use : original->srcs())
      srcs.push_back({use.role(), copyOf(use.value())});
    return builder.tex(cast<TexInstr>(original)->texInfo(), srcs, bitSize, numComponents);
  }
  case InstrKind::Call: {
    const auto *call = cast<CallInstr>(original);
    Function *callee = substitute(substitutes_.functions, call->callee());
    return call->isClosure() ? builder.closure(callee, sources()) : builder.call(callee, sources());
  }
  case InstrKind::LoadConst:
    return builder.constant(bitSize, cast<LoadConstInstr>(original)->values());
  case InstrKind::Undef: return builder.undef(bitSize, numComponents);
  case InstrKind::Phi: return builder.phi(original->numSrcs(), bitSize, numComponents);
  default: return builder.jump(cast<JumpInstr>(original)->jumpKind());
  }
}

Instr *BodyCloner::cloneDeref(Builder &builder, const DerefInstr *original) const {
  if (original->derefKind() == DerefKind::Var)
    return builder.derefVar(substitute(substitutes_.variables, original->variable()));
  Instr *parent = copyOf(original->src(0));
  if (original->derefKind() == DerefKind::Cast && substitutes_.type)
    return builder.derefCast(parent, original->mode(), substitutes_.type(original->type()),
                             original->alignment());
  return builder.derefLike(original, parent,
                           original->numSrcs() > 1 ? copyOf(original->src(1)) : nullptr);
}

void copyQualifiers(const Variable &from, Variable &to) {
  VariableQualifiers::of(from).applyTo(to);
}

} // namespace spirnir
