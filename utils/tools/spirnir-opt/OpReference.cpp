#include "OpReference.h"

#include "ir/DriverOps.h"
#include "ir/OpTraits.h"
#include "support/Failure.h"

namespace spirnir::tool {
namespace {

constexpr std::string_view kIntroduction = R"(# ALU ops and intrinsics

This page is the output of `spirnir-opt --list-ops`. To change it, edit `AluOps.def`, `Intrinsics.def`
or `Attrs.def` in `include/spirnir`, and run `spirnir-opt --list-ops -o docs/ops.md`.

An operand is a kind, a bit size and a component count, as in `f32x2`. The kinds are `f` (float), `i`
(signed), `u` (unsigned), `b` (boolean), `x` (any bits) and `deref`. Within one instruction, the
operands that show no size all have the same size, and those that show no count the same count. A `*`
is free of the other operands.

| Property | Meaning |
|---|---|
| commutative | The first two sources can change places. |
| pure | The result depends on the sources alone. |
| reads | It has no effect, so it can go when unused, but its result depends on where it stands. |
| effect | It must stay. |
| convergent | Other invocations take part, so it is never moved or merged across control flow. |
| lowered | Only a lowering pass makes it. |
| copy, select, repack | It only moves components, chooses between them, or regroups their bits. |
| reduction | It may be applied to many values in any order, as `reduce` and the scans do. |
| conversion | It gives the same number in another type. |
| halts | It ends the invocation, and a `halt` follows it. |
| discards | The fragment's outputs are dropped. |
| derivative | Outside fragment shaders it needs a derivative group. |
| interpolates | It reads an input somewhere else than the input's qualifiers say. |
| runs_shaders | Other shaders may run meanwhile, and the invocation may go on in another subgroup. |
| repacked | It is pure, except across an intrinsic that runs shaders. |
| distinct | Two that look alike are still two things. |
| derives | Its result leads to the memory that its first source does. |
| declared | It carries [a driver's own op](back-end.md#ops-of-your-own), whose declaration has the operands. |
| takes_closure | Its last source may be a closure. |
| uniform, like_sources | All of a subgroup get one result: always, or if their sources agree. See [divergence](lowering.md#divergence) for the exceptions. |

The column Memory has what an intrinsic does through each of its derefs, or in the mode that it names.
A `query` asks only for a size or a place. No stage is listed for an intrinsic that all stages have.
)";

constexpr std::string_view kAluMeanings[] = {
#define SPIRNIR_ALU(id, result, srcs, properties, meaning) meaning,
#include "spirnir/AluOps.def"
};
constexpr std::string_view kIntrinsicMeanings[] = {
#define SPIRNIR_INTRINSIC(id, result, srcs, attrs, properties, meaning) meaning,
#include "spirnir/Intrinsics.def"
};

std::string code(std::string_view text) { return text.empty() ? "" : concat("`", text, "`"); }

using spirnir::spell;
std::string spell(Attr attr) { return std::string(name(attr)); }
std::string spell(std::string_view name) { return std::string(name); }

template <class T> std::string codeList(std::span<const T> items) {
  std::string text;
  for (const T &item : items)
    text += (text.empty() ? "" : ", ") + spell(item);
  return code(text);
}

/// With a backslash before whatever Markdown would take for markup.
std::string prose(std::string_view text) {
  std::string out;
  for (char c : text)
    out.append(c == '|' || c == '*' || c == '<' ? "\\" : "").push_back(c);
  return out;
}

std::string row(std::initializer_list<std::string> cells) {
  std::string line = "|";
  for (const std::string &cell : cells)
    line += cell.empty() ? " |" : " " + cell + " |";
  return line + '\n';
}

/// Each name, with the separator before it.
template <class E> std::string each(Flags<E> flags, std::string_view separator) {
  std::string text;
  for (size_t i = 0; i < std::size(EnumNames<E>::all); ++i)
    if (flags.has(static_cast<E>(i)))
      text += concat(separator, EnumNames<E>::all[i]);
  return text;
}

std::string withoutFirst(const std::string &text, std::string_view separator) {
  return text.starts_with(separator) ? text.substr(separator.size()) : text;
}

std::string memoryUses(Intrinsic op) {
  auto spellUses = [](Flags<MemoryUse> uses) { return uses.empty() ? " query" : each(uses, " "); };
  const IntrinsicTraits &entry = traits(op);
  std::string text = entry.memory ? concat(*entry.memory, ":", spellUses(entry.uses)) : "";
  for (unsigned i = 0; i < info(op).numSrcs; ++i)
    if (info(op).srcs[i].kind == Operand::Kind::Deref)
      text += "," + spellUses(entry.srcUses[i]);
  return withoutFirst(text, ", ");
}

std::string stagesOf(Intrinsic op) {
  Flags<Stage> stages = traits(op).stages;
  return stages == traits(Intrinsic::load_deref).stages ? ""
                                                        : withoutFirst(each(stages, ", "), ", ");
}

std::string aluTable() {
  std::string text = "\n## ALU ops\n\nThe sources are a, b, c and d.\n\n"
                     "| Op | Result | Sources | Properties | Computes |\n|---|---|---|---|---|\n";
  for (size_t op = 0; op < std::size(kAluMeanings); ++op) {
    const AluInfo &entry = info(static_cast<AluOp>(op));
    text += row({code(EnumNames<AluOp>::all[op]), code(spell(entry.result)),
                 codeList(std::span(entry.srcs, entry.numSrcs)),
                 withoutFirst((entry.commutative ? "commutative" : "") +
                                  each(traits(static_cast<AluOp>(op)), ", "),
                              ", "),
                 prose(kAluMeanings[op])});
  }
  return text;
}

std::string intrinsicTable() {
  std::string text = "\n## Intrinsics\n\n| Intrinsic | Result | Sources | Attributes | Properties "
                     "| Memory | Stages | What it does |\n|---|---|---|---|---|---|---|---|\n";
  for (size_t op = 0; op < std::size(kIntrinsicMeanings); ++op) {
    const IntrinsicInfo &entry = info(static_cast<Intrinsic>(op));
    const char *order = entry.canReorder ? "pure" : entry.canEliminate ? "reads" : "effect";
    text +=
        row({code(EnumNames<Intrinsic>::all[op]), code(spell(entry.result)),
             codeList(std::span(entry.srcs, entry.numSrcs)),
             codeList(std::span(entry.attrs, entry.numAttrs)),
             concat(order, entry.convergent ? ", convergent" : "", entry.lowered ? ", lowered" : "",
                    each(traits(static_cast<Intrinsic>(op)).flags, ", ")),
             memoryUses(static_cast<Intrinsic>(op)), stagesOf(static_cast<Intrinsic>(op)),
             prose(kIntrinsicMeanings[op])});
  }
  return text;
}

std::string valuesOf(Attr attr) {
  const AttrInfo &reading = info(attr);
  switch (reading.kind) {
  case AttrInfo::Kind::Number: return "a number";
  case AttrInfo::Kind::ComponentMask: return "components, such as `xz`";
  case AttrInfo::Kind::FlagSet: return "any of " + codeList(reading.names);
  default: return attr == Attr::AluOp ? "an ALU op" : "one of " + codeList(reading.names);
  }
}

std::string attributeTable() {
  std::string text =
      "\n## Attributes\n\nOne that is left out is zero, the first name, or the empty "
      "set.\n\n| Attribute | Value |\n|---|---|\n";
  for (size_t attr = 0; attr < std::size(EnumNames<Attr>::all); ++attr)
    text += row({code(EnumNames<Attr>::all[attr]), valuesOf(static_cast<Attr>(attr))});
  return text;
}

} // namespace

std::string opReference() {
  return concat(kIntroduction, aluTable(), intrinsicTable(), attributeTable());
}

} // namespace spirnir::tool
