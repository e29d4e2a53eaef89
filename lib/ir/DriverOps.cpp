#include "ir/DriverOps.h"
#include "ir/OpTraits.h"
#include "ir/OperandMatcher.h"
#include "support/Failure.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <bit>

namespace spirnir {
namespace {

constexpr std::string_view kOperandKinds[] = {"", "x", "b", "i", "u", "f", "deref"};

/// The shader's copy knows its place.
struct DeclaredOp : DriverOp {
  uint32_t index;
};

bool isIdentifier(std::string_view text) {
  return !text.empty() && !llvm::isDigit(text[0]) &&
         llvm::all_of(text, [](char letter) { return llvm::isAlnum(letter) || letter == '_'; });
}

bool isPossible(Operand operand) {
  using enum Operand::Kind;
  auto isOpen = [](uint8_t amount) {
    return amount == Operand::kShared || amount == Operand::kFree;
  };
  if (operand.kind == Void || operand.kind >= Deref ||
      (operand.components > 4 && !isOpen(operand.components)))
    return false;
  if (operand.kind == Bool)
    return operand.bitSize == 1;
  return isOpen(operand.bitSize) ||
         Type::get(operand.kind == Float ? ScalarKind::Float : ScalarKind::Uint, operand.bitSize);
}

bool sameOperand(Operand a, Operand b) {
  return a.kind == b.kind && a.bitSize == b.bitSize && a.components == b.components;
}

void checkDeclaration(const DriverOp &op) {
  auto require = [&](bool holds, const auto &...rule) {
    if (!holds)
      fail("the op \"", op.name, "\" needs ", rule...);
  };
  require(isIdentifier(op.name), "a name of letters, digits and underscores");
  require(op.srcs.size() <= IntrinsicInfo::kMaxSrcs, "at most ", IntrinsicInfo::kMaxSrcs,
          " sources");
  require(op.attrs.size() <= DriverOp::kMaxAttrs, "at most ", DriverOp::kMaxAttrs, " attributes");
  for (std::string_view attr : op.attrs)
    require(isIdentifier(attr) && llvm::count(op.attrs, attr) == 1 && !fromName<InstrFlag>(attr),
            "attributes with names of their own, of letters, digits and underscores");
  require(llvm::all_of(op.srcs, isPossible), "sources that are values, of sizes that the IR has");
  require(isPossible(op.result) ||
              (sameOperand(op.result, Operand()) && op.kind == DriverOpKind::Effect),
          "a result of a size that the IR has");
  if (op.flags.has(DriverOpFlag::Commutative))
    require(op.srcs.size() >= 2 && sameOperand(op.srcs[0], op.srcs[1]),
            "two sources that are alike, to be commutative");
  if (op.kind != DriverOpKind::Alu)
    return require(!op.evaluate, "to be an ALU op, to have an evaluation");
  auto isShared = [](Operand operand) { return operand.components == Operand::kShared; };
  require(!op.srcs.empty() && isShared(op.result) && llvm::all_of(op.srcs, isShared) &&
              !op.flags.has(DriverOpFlag::Convergent),
          "to work on each component of its sources alone, to be an ALU op");
}

bool sameColumns(const DriverOp &a, const DriverOp &b) {
  return a.kind == b.kind && a.flags == b.flags && a.stages == b.stages &&
         sameOperand(a.result, b.result) && std::ranges::equal(a.srcs, b.srcs, sameOperand) &&
         std::ranges::equal(a.attrs, b.attrs);
}

} // namespace

const DriverOp *findDriverOp(const Shader &shader, std::string_view name) {
  auto found = std::ranges::find(shader.driverOps(), name, &DriverOp::name);
  return found == shader.driverOps().end() ? nullptr : *found;
}

const DriverOp *addDriverOp(Shader &shader, const DriverOp &op) {
  checkDeclaration(op);
  if (const DriverOp *known = findDriverOp(shader, op.name)) {
    if (!sameColumns(*known, op))
      fail("the shader has another op named \"", op.name, "\"");
    const_cast<DriverOp *>(known)->evaluate = op.evaluate;
    return known;
  }
  size_t count = shader.driverOps_.size();
  if (count == DriverOp::kMaxPerShader)
    fail("a shader can declare at most ", DriverOp::kMaxPerShader, " ops");

  detail::Arena &arena = shader.arena();
  auto *copy = arena.make<DeclaredOp>(DeclaredOp{op, static_cast<uint32_t>(count)});
  copy->name = arena.copy(op.name);
  copy->srcs = arena.copy(op.srcs);
  std::span<std::string_view> attrs = arena.copy(op.attrs);
  for (std::string_view &attr : attrs)
    attr = arena.copy(attr);
  copy->attrs = attrs;

  // The list has room up to the next power of two.
  const DriverOp **list = shader.driverOps_.data();
  if (count == 0 || std::has_single_bit(count)) {
    list = arena.uninitialized<const DriverOp *>(std::max<size_t>(1, 2 * count)).data();
    std::ranges::copy(shader.driverOps_, list);
  }
  shader.driverOps_ = {list, count + 1};
  return list[count] = copy;
}

const DriverOp *declareOp(Shader &shader, const DriverOp &op, Diagnostics &diagnostics) {
  const DriverOp *declared = nullptr;
  guarded(diagnostics, [&] { declared = addDriverOp(shader, op); });
  return declared;
}

Intrinsic carrierOf(const DriverOp &op) {
  using enum Intrinsic;
  if (op.flags.has(DriverOpFlag::Convergent))
    return op.kind == DriverOpKind::Effect ? driver_effect_across : driver_reads_across;
  bool alike = op.flags.has(DriverOpFlag::LikeSources);
  switch (op.kind) {
  case DriverOpKind::Alu: return driver_pure_alike;
  case DriverOpKind::Pure: return alike ? driver_pure_alike : driver_pure;
  case DriverOpKind::Reads: return alike ? driver_reads_alike : driver_reads;
  default: return driver_effect;
  }
}

IntrinsicInstr *buildOp(Builder &builder, const DriverOp *op, std::span<Instr *const> srcs,
                        std::span<const uint32_t> attrs, unsigned bitSize, unsigned numComponents) {
  uint32_t index = static_cast<const DeclaredOp *>(op)->index;
  assert(llvm::is_contained(builder.shader().driverOps(), op) && "the op is another shader's");
  assert(srcs.size() == op->srcs.size() && "the op takes another number of sources");
  assert(attrs.size() <= op->attrs.size() && "the op has fewer attributes");
  inferResultShape(op->result, op->srcs.data(), srcs, bitSize, numComponents);
  IntrinsicInstr *instr =
      builder.intrinsic(carrierOf(*op), srcs, {{AttrValue(index)}}, bitSize, numComponents);
  std::ranges::copy(attrs, attrsOf(*op, *instr).begin());
  if (op->kind == DriverOpKind::Alu)
    instr->setFlags(builder.aluFlags());
  return instr;
}

const DriverOp *driverOpOf(const Shader &shader, const Instr *instr) {
  if (!has(instr, IntrinsicTrait::Declared))
    return nullptr;
  uint32_t index = cast<IntrinsicInstr>(instr)->attrs()[0];
  return index < shader.driverOps().size() ? shader.driverOps()[index] : nullptr;
}

std::string spell(Operand operand) {
  std::string text(kOperandKinds[static_cast<size_t>(operand.kind)]);
  if (operand.kind == Operand::Kind::Deref)
    return text;
  auto amount = [](uint8_t count) { return count == Operand::kFree ? "*" : concat(count); };
  if (operand.bitSize != Operand::kShared && operand.kind != Operand::Kind::Bool)
    text += amount(operand.bitSize);
  return operand.components == Operand::kShared ? text : text + "x" + amount(operand.components);
}

std::optional<Operand> operandSpelt(std::string_view text) {
  llvm::StringRef rest = text;
  const auto *kind = llvm::find(kOperandKinds, text.substr(0, 1));
  if (text.empty() || kind == std::end(kOperandKinds))
    return std::nullopt;
  auto amount = [&] {
    uint8_t number = Operand::kShared;
    if (rest.consume_front("*"))
      return Operand::kFree;
    return rest.consumeInteger(10, number) ? Operand::kShared : number;
  };
  rest = rest.drop_front();
  Operand operand{static_cast<Operand::Kind>(kind - kOperandKinds)};
  operand.bitSize = operand.kind == Operand::Kind::Bool ? 1 : amount();
  if (rest.consume_front("x"))
    operand.components = amount();
  return spell(operand) == text ? std::optional(operand) : std::nullopt;
}

} // namespace spirnir
