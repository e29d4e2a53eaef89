#include "text/DriverOpSyntax.h"
#include "text/Syntax.h"

namespace spirnir::text {
namespace {

Fields declarationFields(DriverOp &op) { return {Field(op.flags), Field("stages", op.stages)}; }

Operand parseOperand(Scanner &in) {
  Position at = in.position();
  std::string_view text = in.name();
  std::optional<Operand> operand = operandSpelt(text);
  if (!operand)
    in.failAt(at, spelt(text), " is no operand such as f, u32x1 or \"x*x*\"");
  return *operand;
}

} // namespace

void printDriverOp(Writer &out, const DriverOp &op) {
  auto list = [&](const auto &items, auto spellItem) {
    std::string_view separator;
    out << " (";
    for (const auto &item : items)
      out << std::exchange(separator, ", ") << spellItem(item);
    out << ')';
  };
  auto operand = [](Operand each) { return spelt(spell(each)); };
  out << "decl_op " << op.kind << ' '
      << (op.result.kind == Operand::Kind::Void ? "void" : operand(op.result)) << ' ' << op.name;
  list(op.srcs, operand);
  if (!op.attrs.empty()) {
    out << " with";
    list(op.attrs, [](std::string_view attr) { return attr; });
  }
  DriverOp columns = op;
  out.fields(declarationFields(columns));
  out << '\n';
}

void parseDriverOp(Scanner &in, Shader &shader) {
  DriverOp op{.kind = in.enumerator<DriverOpKind>("kind of op")};
  if (!in.accept("void"))
    op.result = parseOperand(in);
  Position at = in.position();
  op.name = in.word("the op's name");
  std::vector<Operand> srcs;
  in.list([&] { srcs.push_back(parseOperand(in)); });
  std::vector<std::string_view> attrs;
  if (in.accept("with"))
    in.list([&] { attrs.push_back(in.word("an attribute's name")); });
  in.optionalFields(declarationFields(op));
  op.srcs = srcs;
  op.attrs = attrs;
  if (Diagnostics refusal; !declareOp(shader, op, refusal))
    in.failAt(at, refusal.back().message);
}

Fields fieldsOf(const DriverOp &op, const IntrinsicInstr &instr) {
  Fields fields;
  for (size_t i = 0; i < op.attrs.size(); ++i)
    fields.add({Field(op.attrs[i], attrsOf(op, instr)[i])});
  return fields;
}

} // namespace spirnir::text
