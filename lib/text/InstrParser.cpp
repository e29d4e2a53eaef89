#include "text/InstrParser.h"
#include "text/DriverOpSyntax.h"
#include "text/Symbols.h"
#include "text/Syntax.h"

#include <algorithm>

namespace spirnir::text {
namespace {

constexpr std::string_view kValue = "a value such as %1";

Shape shapeOf(const Instr *value) { return {value->bitSize(), value->numComponents()}; }

/// Every component of the source that a store writes, which is the one of no fixed width.
uint32_t fullWriteMask(const IntrinsicInstr &store) {
  for (const Use &use : store.srcs())
    if (uint8_t count = info(store.op()).srcs[use.position()].components;
        count == Operand::kFree || count == Operand::kShared)
      return (1U << use.value()->numComponents()) - 1;
  return 0;
}

/// False where the op's operands left the result's shape open.
bool hasPossibleShape(const Instr &instr) {
  return instr.hasResult() && instr.bitSize() != Operand::kFree && instr.numComponents() >= 1 &&
         instr.numComponents() <= kMaxComponents;
}

/// Zero where the builder infers it from the table.
Shape impliedShape(Intrinsic op, std::span<Instr *const> srcs) {
  const auto *from = op == Intrinsic::load_deref ? dyn_cast<DerefInstr>(srcs[0]) : nullptr;
  if (from && from->type()->isValue())
    return {from->type()->bitSize(), from->type()->numComponents()};
  return {};
}

} // namespace

Instr *InstrParser::value() {
  Position at = in_.position();
  std::string_view name = in_.wordAfter('%', kValue);
  Instr **known = values_.find(name);
  if (!known)
    in_.failAt(at, "%", name, " is not defined before this use");
  return *known;
}

// The numbers after a constant's name only repeat it. One that was edited must not go unnoticed.
void InstrParser::checkEcho(const Instr *value, Swizzle swizzle, unsigned count) {
  Position at = in_.position();
  if (in_.peek() != '(' || !in_.atLiteralList())
    return;
  const auto *constant = dyn_cast<LoadConstInstr>(value);
  bool matches = constant && count <= Swizzle::kLanes;
  unsigned read = 0;
  in_.list([&] {
    uint64_t bits = in_.literal(value->bitSize());
    matches = matches && read < count && bits == constant->value(swizzle[read]);
    ++read;
  });
  if (!matches || read != count)
    in_.failAt(at, "these numbers differ from the value's definition; correct or remove them");
}

Instr *InstrParser::source() {
  Instr *result = value();
  checkEcho(result, Swizzle(), result->numComponents());
  return result;
}

AluSrc InstrParser::aluSource() {
  Position at = in_.position();
  Instr *whole = value();
  Swizzle swizzle;
  unsigned count = whole->numComponents();
  if (in_.accept('.')) {
    at = in_.position();
    std::string_view lanes = in_.word("a swizzle such as xyz");
    count = static_cast<unsigned>(lanes.size());
    for (unsigned i = 0; i < std::min<size_t>(lanes.size(), Swizzle::kLanes); ++i) {
      size_t lane = kLanes.find(lanes[i]);
      if (lane >= whole->numComponents())
        in_.failAt(at + i, "the value has no component ", lanes.substr(i, 1), ", only ",
                   kLanes.substr(0, whole->numComponents()));
      swizzle.set(i, static_cast<unsigned>(lane));
    }
  }
  if (count > Swizzle::kLanes)
    in_.failAt(at, "an ALU op reads at most ", Swizzle::kLanes, " components");
  checkEcho(whole, swizzle, count);
  return {whole, swizzle, count};
}

std::span<Instr *const> InstrParser::sourceList() {
  sources_.clear();
  if (in_.peek() == '(')
    in_.list([&] { sources_.push(source()); });
  return sources_.from(0);
}

Shape InstrParser::requiredShape() const {
  if (!shape_)
    in_.failAt(opAt_, "the size of this result cannot be inferred; write it, as in 32x4 %a = ...");
  return shape_;
}

Instr *InstrParser::alu(AluOp op) {
  const AluInfo &entry = info(op);
  constexpr size_t kMostSrcs = std::extent_v<decltype(AluInfo::srcs)>;
  AluSrc storage[kMostSrcs];
  Position positions[kMostSrcs];
  unsigned count = 0;
  do {
    positions[count] = in_.position();
    storage[count++] = aluSource();
  } while (count < entry.numSrcs && in_.accept(','));
  if (count < entry.numSrcs || in_.peek() == ',')
    in_.failAt(opAt_, op, " takes ", counted(entry.numSrcs, "source"));

  std::span<const AluSrc> srcs(storage, count);
  AluInstr *instr = shape_ ? builder_.alu(op, shape_.bitSize, shape_.numComponents, srcs)
                           : builder_.alu(op, srcs);
  for (unsigned i = 0; i < count; ++i)
    if (srcs[i].numComponents != 1 && srcs[i].numComponents != instr->srcComponents(i))
      in_.failAt(positions[i], "this source has ", counted(srcs[i].numComponents, "component"),
                 ", but ", op, " reads ", instr->srcComponents(i));
  return instr;
}

DerefInstr *InstrParser::parentDeref() {
  in_.expect('&');
  Position at = in_.position();
  auto *parent = dyn_cast<DerefInstr>(value());
  if (!parent)
    in_.failAt(at, "this value is no deref; give it a type with deref_cast");
  return parent;
}

Instr *InstrParser::arrayDeref(DerefKind kind) {
  DerefInstr *parent = parentDeref();
  const Type *type = parent->type();
  if (kind == DerefKind::Array && (type->is(TypeKind::Struct) || !type->element()))
    in_.failAt(in_.position(), typeName(type), " has no elements");
  in_.expect('[');
  Instr *index = in_.peek() == '%' ? source() : builder_.immInt(in_.literal(32, ScalarKind::Int));
  in_.expect(']');
  uint32_t stride = 0;
  fieldsAndFlags([&] { return derefFields(kind, stride); });
  return kind == DerefKind::Array ? builder_.derefArray(parent, index)
                                  : builder_.derefPtrAsArray(parent, index, stride);
}

Instr *InstrParser::deref(DerefKind kind) {
  switch (kind) {
  case DerefKind::Var: {
    in_.expect('&');
    Symbol symbol = in_.symbol();
    Variable *local = locals_.find(symbol);
    return builder_.derefVar(local ? local : declarations_.globals.get(in_, symbol));
  }
  case DerefKind::Struct: {
    DerefInstr *parent = parentDeref();
    if (!parent->type()->is(TypeKind::Struct))
      in_.failAt(in_.position(), typeName(parent->type()), " has no members");
    in_.expect("->");
    return builder_.derefStruct(parent, declarations_.member(parent->type()));
  }
  case DerefKind::Cast: {
    in_.expect('(');
    auto mode = in_.enumerator<Mode>("mode");
    const Type *type = declarations_.type();
    in_.expect(')');
    Instr *pointer = source();
    uint32_t alignment = 0;
    fieldsAndFlags([&] { return derefFields(kind, alignment); });
    return builder_.derefCast(pointer, mode, type, alignment);
  }
  default: return arrayDeref(kind);
  }
}

Instr *InstrParser::intrinsic() {
  auto op = in_.enumerator<Intrinsic>("intrinsic");
  const IntrinsicInfo &entry = info(op);
  std::span<Instr *const> srcs = sourceList();
  if (srcs.size() != entry.numSrcs)
    in_.failAt(opAt_, op, " takes ", counted(entry.numSrcs, "source"));

  bool hasResult = entry.result.kind != Operand::Kind::Void;
  Shape shape = shape_ && hasResult ? shape_ : impliedShape(op, srcs);
  IntrinsicInstr *instr = builder_.intrinsic(op, srcs, {}, shape.bitSize, shape.numComponents);
  if (hasResult && !hasPossibleShape(*instr))
    requiredShape();
  if (instr->hasAttr(Attr::WriteMask))
    instr->setAttr(Attr::WriteMask, fullWriteMask(*instr));
  fieldsAndFlags([&] { return fieldsOf(*instr); });
  return instr;
}

Instr *InstrParser::driverOp() {
  std::string_view name = in_.word("the name of a declared op");
  const DriverOp *op = findDriverOp(builder_.shader(), name);
  if (!op)
    in_.failAt(opAt_, "no decl_op declares ", name);
  std::span<Instr *const> srcs = sourceList();
  if (srcs.size() != op->srcs.size())
    in_.failAt(opAt_, name, " takes ", counted(op->srcs.size(), "source"));
  IntrinsicInstr *instr = buildOp(builder_, op, srcs, {}, shape_.bitSize, shape_.numComponents);
  if (op->result.kind != Operand::Kind::Void && !hasPossibleShape(*instr))
    requiredShape();
  fieldsAndFlags([&] { return fieldsOf(*op, *instr); });
  return instr;
}

Instr *InstrParser::tex(TexOp op) {
  ArenaVector<TexSource> &srcs = texSources_;
  srcs.clear();
  in_.list([&] {
    if (srcs.size() == std::size(EnumNames<TexSrc>::all))
      in_.failAt(in_.position(), "more sources than there are kinds of them");
    auto role = in_.enumerator<TexSrc>("texture source");
    in_.expect(':');
    srcs.push({role, source()});
  });
  TexInfo texInfo{.op = op};
  fieldsAndFlags([&] { return fieldsOf(texInfo); });
  Shape shape = requiredShape();
  return builder_.tex(texInfo, srcs.from(0), shape.bitSize, shape.numComponents);
}

Instr *InstrParser::constant() {
  ArenaVector<uint64_t> &components = components_;
  components.clear();
  unsigned bitSize = shape_.bitSize;
  in_.list([&] {
    if (!bitSize)
      bitSize = in_.sees("true") || in_.sees("false") ? 1 : 32;
    components.push(in_.literal(bitSize));
  });
  if (components.empty() || components.size() > kMaxComponents)
    in_.failAt(opAt_, "a constant has 1 to ", kMaxComponents, " components");
  return builder_.constant(bitSize, components.from(0));
}

// Sources may be defined further down, so they are only counted now, and read again at the end.
Instr *InstrParser::phi() {
  Position list = in_.position();
  size_t count = 0;
  in_.list([&] {
    in_.word("a block's label");
    in_.expect(':');
    if (std::string_view name = in_.wordAfter('%', kValue); !shape_ && values_.find(name))
      shape_ = shapeOf(*values_.find(name));
    if (in_.peek() == '(')
      in_.skipBracketed('(', ')');
    ++count;
  });
  Shape shape = requiredShape();
  return phis_.push({builder_.phi(count, shape.bitSize, shape.numComponents), list}).instr;
}

void InstrParser::resolvePhis() {
  for (auto [instr, list] : phis_) {
    in_.seek(list);
    in_.list([&, phi = instr, position = 0U]() mutable {
      Position at = in_.position();
      std::string_view label = in_.word("a block's label");
      Block **block = labels_.find(label);
      if (!block)
        in_.failAt(at, "no block has the label ", label);
      in_.expect(':');
      phi->setIncoming(position++, *block, source());
    });
  }
}

void InstrParser::defineLabel(Block *block) {
  Position at = in_.position();
  std::string_view label = in_.word("a block's label");
  if (!labels_.insert(label, block))
    in_.failAt(at, "two blocks have the label ", label);
  in_.expect(':');
}

Instr *InstrParser::call(bool isClosure) {
  Function *callee = declarations_.functions.get(in_, in_.symbol());
  return isClosure ? builder_.closure(callee, sourceList()) : builder_.call(callee, sourceList());
}

Instr *InstrParser::operation() {
  if (in_.accept('@'))
    return in_.accept('@') ? driverOp() : intrinsic();
  std::string_view op = in_.word("an instruction");
  if (op == "load_const")
    return constant();
  if (op == "phi")
    return phi();
  if (op == "call" || op == "closure")
    return call(op == "closure");
  if (op == "undef")
    return builder_.undef(requiredShape().bitSize, shape_.numComponents);
  if (auto kind = lookUp<DerefKind>(op))
    return deref(*kind);
  if (auto aluOp = lookUp<AluOp>(op))
    return alu(*aluOp);
  if (auto kind = lookUp<JumpKind>(op))
    return builder_.jump(*kind);
  if (auto texOp = lookUp<TexOp>(op))
    return tex(*texOp);
  if (lookUp<Intrinsic>(op))
    in_.failAt(opAt_, "an intrinsic is written with an at sign: @", op);
  in_.failAt(opAt_, "unknown instruction '", op, "'");
}

void InstrParser::instruction(Block *block) {
  Position start = in_.position();
  shape_ = isDigit(in_.peek()) ? in_.shape() : Shape();
  Position nameAt = in_.position();
  std::string_view name;
  if (shape_ || in_.peek() == '%') {
    name = in_.wordAfter('%', kValue);
    in_.expect('=');
  }
  opAt_ = in_.position();
  flags_ = {};
  builder_.setCursor({block, nullptr});
  Instr *instr = operation();
  fieldsAndFlags([] { return Fields(); });
  instr->setFlags(flags_);
  declarations_.record(instr, opAt_);

  if (instr->hasResult() == name.empty())
    in_.failAt(start, name.empty() ? "the result needs a name, as in %a = ..."
                                   : "this instruction has no result");
  if (shape_ && shape_ != shapeOf(instr))
    in_.failAt(start, "the size of this result is ", instr->bitSize(), "x", instr->numComponents());
  if (!name.empty() && !values_.insert(name, instr))
    in_.failAt(nameAt, "%", name, " is defined twice");
}

} // namespace spirnir::text
