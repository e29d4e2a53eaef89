#include "Readings.h"

#include "ir/Descriptors.h"
#include "ir/OpTraits.h"
#include "text/Numbers.h"

#include "llvm/ADT/SetVector.h"

#include <cmath>

namespace spirnir::runner {
namespace {

using Kind = std::optional<ScalarKind>;

Kind kindOf(const Operand &operand) {
  switch (operand.kind) {
  case Operand::Kind::Float: return ScalarKind::Float;
  case Operand::Kind::Int:
  case Operand::Kind::Uint: return ScalarKind::Int;
  default: return std::nullopt;
  }
}

/// Of what an intrinsic loads or stores.
Kind kindOfData(const IntrinsicInstr &instr) {
  if (instr.hasAttr(Attr::TexelKind))
    return instr.attr<ScalarKind>(Attr::TexelKind);
  const auto *deref = instr.numSrcs() ? dyn_cast<DerefInstr>(instr.src(0)) : nullptr;
  return deref && deref->type()->isValue() ? Kind(deref->type()->scalarKind()) : std::nullopt;
}

Kind kindOfResult(const Instr &instr) {
  if (const auto *alu = dyn_cast<AluInstr>(&instr))
    return kindOf(info(alu->op()).result);
  if (const auto *tex = dyn_cast<TexInstr>(&instr))
    return tex->texInfo().resultKind;
  const auto *intrinsic = dyn_cast<IntrinsicInstr>(&instr);
  if (!intrinsic)
    return std::nullopt;
  const Kind stated = kindOf(info(intrinsic->op()).result);
  return stated ? stated : kindOfData(*intrinsic);
}

Kind kindOfUse(const Use &use) {
  if (const auto *alu = dyn_cast<AluInstr>(use.user()))
    return kindOf(info(alu->op()).srcs[use.position()]);
  const auto *intrinsic = dyn_cast<IntrinsicInstr>(use.user());
  if (!intrinsic)
    return dyn_cast<DerefInstr>(use.user()) ? Kind(ScalarKind::Int) : std::nullopt;
  const Kind stated = kindOf(info(intrinsic->op()).srcs[use.position()]);
  return stated ? stated : kindOfData(*intrinsic);
}

bool onlyMoves(const Instr *instr) {
  return dyn_cast<PhiInstr>(instr) || has(instr, AluTrait::Copy | AluTrait::Select);
}

Kind searchForKind(const Instr &start) {
  constexpr size_t kMostVisits = 64;
  llvm::SmallSetVector<const Instr *, 8> met;
  met.insert(&start);
  for (size_t i = 0; i < std::min(met.size(), kMostVisits); ++i) {
    const Instr *value = met[i];
    if (Kind kind = kindOfResult(*value))
      return kind;
    // One constant serves all the kinds that have its bits.
    if (i > 0 && isa<LoadConstInstr>(value))
      continue;
    for (const Use &use : onlyMoves(value) ? value->srcs() : std::span<Use>())
      if (use.value()->bitSize() == value->bitSize())
        met.insert(use.value());
    for (const Use *use : value->uses()) {
      if (Kind kind = kindOfUse(*use))
        return kind;
      if (onlyMoves(use->user()))
        met.insert(use->user());
    }
  }
  return std::nullopt;
}

std::string showFinite(uint64_t bits, unsigned bitSize, ScalarKind kind) {
  std::string shown;
  text::appendLiteral(shown, bits, bitSize, kind);
  // The text form gives the bits of a denormal or of a rare format. A double holds either.
  if (kind >= ScalarKind::Float && shown.starts_with("0x"))
    text::appendLiteral(shown.erase(), encodeFloat(decodeFloat(bits, bitSize, kind), 64), 64,
                        ScalarKind::Float);
  return shown;
}

/// Moves one step from an object to the part that holds a byte of it.
bool descend(std::string &path, const Type *&type, uint64_t &offset, interpret::Layout &layout) {
  if (type->is(TypeKind::Struct)) {
    uint32_t best = kNone;
    for (uint32_t i = 0; i < type->length(); ++i)
      if (layout.offset(type, i) <= offset &&
          (best == kNone || layout.offset(type, i) >= layout.offset(type, best)))
        best = i;
    if (best == kNone)
      return false;
    const std::string_view name = type->members()[best].name;
    path += concat(path.empty() ? "" : ".", name.empty() ? concat("member", best) : name);
    offset -= layout.offset(type, best);
    type = type->child(best);
    return true;
  }
  if (!type->isAggregate() && !type->is(TypeKind::Vector))
    return false;
  const uint64_t stride = std::max<uint64_t>(layout.stride(type), 1);
  uint64_t index = offset / stride;
  if (type->is(TypeKind::Matrix) && type->isRowMajor())
    index = offset % std::max(type->stride(), 1U) / stride;
  path += type->is(TypeKind::Vector) && index < 4 ? concat(".", std::string_view(&"xyzw"[index], 1))
                                                  : concat("[", index, "]");
  offset -= index * stride;
  type = type->element();
  return true;
}

} // namespace

Kind ValueKinds::of(const Instr &value) {
  auto [entry, isNew] = known_.try_emplace(&value);
  if (isNew)
    entry->second = value.bitSize() == 1 ? ScalarKind::Bool : searchForKind(value);
  // Only IR text can call 8 bits a float.
  return entry->second == ScalarKind::Float && value.bitSize() < 16 ? std::nullopt : entry->second;
}

std::string ValueKinds::show(const Instr &value, const Components &components, uint32_t mask) {
  const unsigned bitSize = value.bitSize();
  const ScalarKind kind = of(value).value_or(
      text::guessKind(std::span(components).first(value.numComponents()), bitSize));
  std::string shown;
  for (unsigned i = 0; i < value.numComponents(); ++i) {
    shown += i ? " " : "";
    const double real = kind >= ScalarKind::Float ? decodeFloat(components[i], bitSize, kind) : 0;
    if (!(mask >> i & 1))
      shown += '_';
    else if (!std::isfinite(real))
      shown += std::isnan(real) ? "nan" : real < 0 ? "-inf" : "inf";
    else
      shown += showFinite(components[i], bitSize, kind);
  }
  return shown;
}

std::string nameOfPlace(interpret::Machine &machine, const DerefInstr &deref,
                        interpret::Pointer pointer) {
  const auto [region, start] = machine.memory.locate(pointer);
  const Variable *variable = deref.rootVariable() ? deref.rootVariable() : region.variable;
  if (!variable || start < 0)
    return concat(region.name, " +", start);
  std::string path(variable->name());
  const Type *type = variable->type();
  if (isBufferMode(variable->mode()) && type->is(TypeKind::Array)) {
    path += concat("[", region.name, "]");
    type = type->withoutArrays();
  } else if (path.empty() && !type->isBlock()) {
    const InterfaceInfo &io = variable->io();
    path = io.builtIn != BuiltIn::None ? concat(io.builtIn)
           : io.location != kNone      ? concat("location ", io.location)
                                       : "an unnamed variable";
  }
  auto offset = static_cast<uint64_t>(start);
  while (type != deref.type() && descend(path, type, offset, machine.layoutOf(variable->mode()))) {
  }
  return path;
}

} // namespace spirnir::runner
