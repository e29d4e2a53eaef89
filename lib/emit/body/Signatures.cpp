// The types that SPIR-V's instructions give and take. The op tables say most of it.
#include "emit/body/Inference.h"
#include "emit/module/RayDialects.h"
#include "spirv/AluForms.h"

namespace spirnir::emit {
namespace {

bool isMove(AluOp op) { return has(op, AluTrait::Copy | AluTrait::Select); }

Kind operandKind(Operand operand, Kind integer) {
  switch (operand.kind) {
  case Operand::Kind::Bool: return Kind::Bool;
  case Operand::Kind::Float: return Kind::Float;
  case Operand::Kind::Int:
  case Operand::Kind::Uint: return integer;
  default: return Kind::Any;
  }
}

Kind operandKind(AluOp op, Operand operand) {
  if (operand.kind == Operand::Kind::Float)
    return Kind::Float;
  std::optional<ScalarKind> integers = spv::formOf(op).integers;
  return integers ? kindOf(*integers) : Kind::Integer;
}

Kind resultOf(AluOp op) {
  return isMove(op) || has(op, AluTrait::Repack) ? Kind::Any : operandKind(op, info(op).result);
}

Kind sourceOf(AluOp op, unsigned position) {
  // Equality takes pointers too.
  if (has(op, AluTrait::Repack) || op == AluOp::ieq || op == AluOp::ine)
    return Kind::Any;
  return operandKind(op, info(op).srcs[position]);
}

Kind reductionKind(AluOp op) {
  if (op == AluOp::umin || op == AluOp::umax)
    return Kind::Uint;
  return resultOf(op);
}

/// The type of the operands that the intrinsic's table entry leaves open.
ValueType openType(const Context &context, const IntrinsicInstr &instr) {
  using enum Intrinsic;
  switch (instr.op()) {
  case vote_ieq: return Kind::Integer;
  case partition: return kindOf(instr.attr<ScalarKind>(Attr::TexelKind));
  default: break;
  }
  if (instr.hasAttr(Attr::RayValue))
    return kindOf(infoOf(instr.attr<RayValue>(Attr::RayValue)).kind);
  if (info(instr.op()).srcs[0].kind == Operand::Kind::Deref) {
    const Type *type = instr.deref()->type();
    if (type->hasImageInfo() || type->is(TypeKind::CooperativeMatrix))
      type = type->element();
    return type->isValue() ? context.types.loaded(type) : Kind::Any;
  }
  return instr.hasAttr(Attr::AluOp) ? reductionKind(instr.attr<AluOp>(Attr::AluOp)) : Kind::Any;
}

ValueType resultOf(const Context &context, const IntrinsicInstr &instr) {
  switch (instr.op()) {
  case Intrinsic::ptr_diff: return Kind::Any;
  case Intrinsic::load_buffer_pointer:
    return ValueType::pointer(instr.deref()->type()->mode(), nullptr);
  default: break;
  }
  Kind kind = operandKind(info(instr.op()).result, Kind::Uint);
  return kind == Kind::Any ? openType(context, instr) : kind;
}

ValueType sourceOf(const Context &context, const IntrinsicInstr &instr, unsigned position) {
  Operand operand = info(instr.op()).srcs[position];
  if (operand.kind == Operand::Kind::Bits)
    return openType(context, instr);
  bool addressesImage = info(instr.op()).srcs[0].kind == Operand::Kind::Deref &&
                        instr.deref()->type()->hasImageInfo();
  return operandKind(operand, addressesImage ? Kind::Integer : Kind::Uint);
}

Kind sourceOf(const TexInstr &tex, TexSrc role) {
  bool isOffset = role == TexSrc::Offset || role >= TexSrc::GatherOffset0;
  return isOffset || !tex.find(TexSrc::Sampler) ? Kind::Integer : Kind::Float;
}

ValueType sourceOf(const DerefInstr &deref, unsigned position) {
  if (position == 1 || deref.type()->is(TypeKind::AccelerationStructure))
    return Kind::Integer;
  return ValueType::pointer(deref.mode(), deref.type());
}

} // namespace

ValueType definedType(const Context &context, const Instr &instr) {
  if (instr.bitSize() == 1)
    return Kind::Bool;
  if (const auto *alu = dyn_cast<AluInstr>(&instr))
    return resultOf(alu->op());
  if (const auto *deref = dyn_cast<DerefInstr>(&instr))
    return ValueType::pointer(deref->mode(), deref->type());
  if (const auto *intrinsic = dyn_cast<IntrinsicInstr>(&instr))
    return resultOf(context, *intrinsic);
  const auto *tex = dyn_cast<TexInstr>(&instr);
  if (!tex)
    return Kind::Any;
  switch (tex->op()) {
  case TexOp::Lod: return Kind::Float;
  case TexOp::FragmentMaskFetch: return Kind::Uint;
  case TexOp::Txs:
  case TexOp::QueryLevels:
  case TexOp::TextureSamples: return Kind::Integer;
  default: return kindOf(tex->texture()->type()->element()->scalarKind());
  }
}

ValueType wantedType(const Context &context, const Use &use) {
  const Instr *user = use.user();
  if (use.value()->bitSize() == 1)
    return Kind::Bool;
  if (const auto *alu = dyn_cast<AluInstr>(user))
    return sourceOf(alu->op(), use.position());
  if (const auto *deref = dyn_cast<DerefInstr>(user))
    return sourceOf(*deref, use.position());
  if (const auto *intrinsic = dyn_cast<IntrinsicInstr>(user))
    return sourceOf(context, *intrinsic, use.position());
  const auto *tex = dyn_cast<TexInstr>(user);
  return tex ? sourceOf(*tex, use.role()) : Kind::Any;
}

bool passesThrough(const Use &use) {
  const Instr *user = use.user();
  if (const auto *alu = dyn_cast<AluInstr>(user))
    return isMove(alu->op()) && info(alu->op()).srcs[use.position()].kind == Operand::Kind::Bits;
  if (const auto *intrinsic = dyn_cast<IntrinsicInstr>(user)) {
    const IntrinsicInfo &entry = info(intrinsic->op());
    return entry.result.kind == Operand::Kind::Bits && entry.srcs[0].kind == Operand::Kind::Bits &&
           entry.srcs[use.position()].kind == Operand::Kind::Bits;
  }
  return isa<PhiInstr>(user);
}

} // namespace spirnir::emit
