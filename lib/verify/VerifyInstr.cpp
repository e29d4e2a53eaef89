// The rules about the shapes and types of one instruction.
#include "ir/Closures.h"
#include "ir/OpTraits.h"
#include "ir/OperandMatcher.h"
#include "verify/Shapes.h"
#include "verify/Verifier.h"

#include <algorithm>
#include <bit>

namespace spirnir {
namespace {

bool isPointer(const Instr *value) {
  return value->bitSize() == kPointerBits && value->numComponents() == 1;
}

void checkResultSize(const Instr &instr) {
  if (isa<CallInstr>(&instr) || isa<JumpInstr>(&instr) ||
      (isa<IntrinsicInstr>(&instr) && !instr.hasResult()))
    return;
  unsigned bits = instr.bitSize();
  if (bits != 32 && bits != 1 && bits != 64 && bits != 16 && bits != 8)
    fail("a value has 1, 8, 16, 32 or 64 bits, not ", bits);
  if (instr.numComponents() >= 1 && instr.numComponents() <= 4)
    return;
  const auto *tex = dyn_cast<TexInstr>(&instr);
  const auto *intrinsic = dyn_cast<IntrinsicInstr>(&instr);
  // Phis and undefs may stand in for the result of a sparse load.
  bool mayBeSparse = isa<PhiInstr>(&instr) || isa<UndefInstr>(&instr) ||
                     (tex && tex->texInfo().sparse) ||
                     (intrinsic && intrinsic->op() == Intrinsic::image_deref_sparse_load);
  if (instr.numComponents() < 1 || instr.numComponents() > (mayBeSparse ? kMaxComponents : 4))
    fail("a value has 1 to 4 components, not ", instr.numComponents());
}

void checkAlu(const AluInstr &alu) {
  if (isPlainlyRight(alu, alu.srcs()))
    return;
  const AluInfo &entry = info(alu.op());
  checkResultSize(alu);
  if (alu.numSrcs() != entry.numSrcs)
    fail(alu.op(), " takes ", counted(entry.numSrcs, "source"), ", not ", alu.numSrcs());
  OperandMatcher matcher(name(alu.op()));
  matcher.matchResult(alu, entry.result);
  for (unsigned i = 0; i < entry.numSrcs; ++i) {
    matcher.matchSource(i, *alu.src(i), alu.srcComponents(i), entry.srcs[i]);
    for (unsigned component = 0; component < alu.srcComponents(i); ++component)
      if (alu.use(i).swizzle()[component] >= alu.src(i)->numComponents())
        fail("source ", i, " of ", alu.op(), " reads a component that its value lacks");
  }
}

/// The type that a step from a parent leads to.
const Type *typeOfStep(const DerefInstr &deref, const Type *from) {
  if (deref.derefKind() == DerefKind::Struct) {
    if (!from->is(TypeKind::Struct) || deref.member() >= from->length())
      fail("deref_struct needs a struct that has member ", deref.member());
    return from->child(deref.member());
  }
  if (!isIndex(*deref.arrayIndex()))
    fail("the index of a deref must be one integer");
  if (deref.derefKind() == DerefKind::PtrAsArray)
    return from;
  if (!canBeIndexed(from))
    fail("deref_array needs an array, a matrix or a vector");
  return from->element();
}

void checkDeref(const DerefInstr &deref) {
  if (deref.derefKind() == DerefKind::Var) {
    if (deref.type() != deref.variable()->type() || deref.mode() != deref.variable()->mode())
      fail("deref_var must have the type and mode of its variable");
  } else if (deref.derefKind() == DerefKind::Cast) {
    if (!isPointer(deref.src(0)))
      fail("deref_cast needs one component of 64 bits");
    if (deref.alignment() && !std::has_single_bit(deref.alignment()))
      fail("an alignment must be a power of two");
  } else if (!deref.parent()) {
    fail("the parent of ", deref.derefKind(), " must be a deref");
  } else if (deref.type() != typeOfStep(deref, deref.parent()->type()) ||
             deref.mode() != deref.parent()->mode()) {
    fail("the type and mode of ", deref.derefKind(), " must follow from its parent's");
  }
}

void checkCall(const CallInstr &call) {
  std::span<const Param> params = call.callee()->params();
  if (call.isClosure()) {
    params = params.last(std::min<size_t>(params.size(), call.numSrcs()));
    for (const Use *use : call.uses())
      if (!has(use->user(), IntrinsicTrait::TakesClosure))
        fail("only a cooperative matrix intrinsic can take a closure");
  }
  if (call.numSrcs() != params.size())
    fail("the callee takes ", counted(params.size(), "argument"), ", not ", call.numSrcs());
  for (unsigned i = 0; i < params.size(); ++i) {
    const Instr *argument = call.src(i);
    if (const Type *element = boundElement(call.use(i));
        element && element->bitSize() == params[i].bitSize && params[i].numComponents == 1)
      continue;
    if (argument->bitSize() != params[i].bitSize ||
        argument->numComponents() != params[i].numComponents)
      fail("argument ", i, " differs in size from its parameter");
    const auto *deref = dyn_cast<DerefInstr>(argument);
    if (params[i].pointee &&
        (!deref || deref->type() != params[i].pointee || deref->mode() != params[i].mode))
      fail("argument ", i, " must be a deref of its parameter's type and mode");
  }
}

void checkPhi(const PhiInstr &phi) {
  for (const Use &use : phi.srcs())
    if (use.value()->bitSize() != phi.bitSize() ||
        use.value()->numComponents() != phi.numComponents())
      fail("source ", use.position(), " of the phi differs in size from its result");
}

} // namespace

void checkInstr(const Instr &instr, const Function &function) {
  if (const auto *alu = dyn_cast<AluInstr>(&instr))
    return checkAlu(*alu);
  checkResultSize(instr);
  switch (instr.kind()) {
  case InstrKind::Deref: return checkDeref(*cast<DerefInstr>(&instr));
  case InstrKind::Intrinsic: return checkIntrinsic(*cast<IntrinsicInstr>(&instr), function);
  case InstrKind::Tex: return checkTex(*cast<TexInstr>(&instr));
  case InstrKind::Call: return checkCall(*cast<CallInstr>(&instr));
  case InstrKind::Phi: return checkPhi(*cast<PhiInstr>(&instr));
  default: return;
  }
}

} // namespace spirnir
