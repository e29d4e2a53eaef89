#include "text/BodyPrinter.h"
#include "text/DriverOpSyntax.h"
#include "text/Syntax.h"

#include <algorithm>
#include <utility>

namespace spirnir::text {
namespace {

// Without these bounds, deep nesting, long chains and deep types would make the text quadratic.
constexpr unsigned kDeepestIndent = 24;
constexpr unsigned kLongestPath = 16;
constexpr unsigned kDeepestTypeInComment = 16;

constexpr unsigned kIndentWidth = 4, kShapeWidth = 6;

std::optional<ScalarKind> kindOf(Operand operand) {
  switch (operand.kind) {
  case Operand::Kind::Int: return ScalarKind::Int;
  case Operand::Kind::Uint: return ScalarKind::Uint;
  case Operand::Kind::Float: return ScalarKind::Float;
  default: return std::nullopt;
  }
}

/// How a use reads its value, where that is known.
std::optional<ScalarKind> kindOf(const Use &use) {
  const Instr *user = use.user();
  if (const auto *alu = dyn_cast<AluInstr>(user))
    return kindOf(info(alu->op()).srcs[use.position()]);
  if (const auto *intrinsic = dyn_cast<IntrinsicInstr>(user)) {
    if (intrinsic->op() != Intrinsic::store_deref)
      return kindOf(info(intrinsic->op()).srcs[use.position()]);
    if (const auto *to = dyn_cast<DerefInstr>(intrinsic->src(0)))
      return to->type()->scalarKind();
  }
  return dyn_cast<DerefInstr>(user) ? std::optional(ScalarKind::Int) : std::nullopt;
}

/// The kind that all uses agree on, or else a guess.
ScalarKind kindOf(const LoadConstInstr &constant) {
  Flags<ScalarKind> kinds;
  for (const Use *use : constant.uses())
    if (std::optional<ScalarKind> kind = kindOf(*use))
      kinds |= *kind;
  for (ScalarKind kind : {ScalarKind::Float, ScalarKind::Uint, ScalarKind::Int})
    if (kinds == kind)
      return kind;
  return guessKind(constant.values(), constant.bitSize());
}

template <class Node>
uint32_t lasting(std::unordered_map<const Node *, uint32_t> &numbers, const Node *node) {
  return numbers.try_emplace(node, static_cast<uint32_t>(numbers.size())).first->second;
}

class BodyPrinter {
public:
  BodyPrinter(const Function &function, const Symbols &symbols, Writer &out, Extras extras)
      : shader_(function.shader()), symbols_(symbols), out_(out), marks_(extras.marks),
        values_(function.numInstrIndices(), kNone), blocks_(function.numBlockIndices(), kNone) {
    uint32_t numValues = 0, numBlocks = 0;
    for (const Block *block : function.blocks()) {
      blocks_[block->index()] =
          extras.numbers ? lasting(extras.numbers->blocks, block) : numBlocks++;
      for (const Instr *instr : block->instrs())
        if (instr->hasResult())
          values_[instr->index()] =
              extras.numbers ? lasting(extras.numbers->values, instr) : numValues++;
    }
  }

  void printBlock(const Block &block) {
    startLine({.node = &block});
    out_ << "block ";
    label(&block, Span::Definition);
    out_ << ":\n";
    for (const Instr *instr : block.instrs())
      printInstr(*instr);
    if (const auto *construct = cast<Construct>(block.next()))
      open(*construct);
    else if (const auto *owner = cast<Construct>(block.parent()))
      close(*owner, block.list() == &owner->firstList() && !owner->secondList().empty());
  }

private:
  unsigned indent() const { return std::min(depth_, kDeepestIndent) * kIndentWidth; }

  void startLine(Mark mark) {
    mark.begin = out_.size();
    mark.indent = indent();
    if (marks_)
      marks_->push_back(mark);
    out_.spaces(indent());
  }

  void open(const Construct &construct) {
    startLine({.node = &construct});
    if (const auto *branch = dyn_cast<If>(&construct)) {
      out_ << "if ";
      source(branch->conditionUse());
    } else {
      out_ << "loop";
    }
    Hint hint = construct.hint();
    out_.fields(hintFields(construct.kind(), hint));
    out_ << " {\n";
    ++depth_;
  }

  void close(const Construct &construct, bool reopen) {
    --depth_;
    out_.spaces(indent());
    out_ << (!reopen ? "}\n" : isa<If>(&construct) ? "} else {\n" : "} continue {\n");
    depth_ += reopen;
  }

  /// Whoever debugs a pass prints broken IR too, so a dangling reference shows as "?".
  template <class Node> void number(char sigil, const Node *node, std::span<const uint32_t> table) {
    out_ << sigil;
    if (node && node->index() < table.size() && table[node->index()] != kNone)
      out_ << table[node->index()];
    else
      out_ << '?';
  }
  void label(const Block *block, Span::Kind kind = Span::Use) {
    out_.span(kind, block, [&] { number('b', block, blocks_); });
  }
  void value(const Instr *instr, Span::Kind kind = Span::Use) {
    out_.span(kind, instr, [&] { number('%', instr, values_); });
  }

  /// Repeats the components that a use reads, if its value is a constant.
  void echo(const Use &use, Swizzle swizzle, unsigned count) {
    const auto *constant = dyn_cast<LoadConstInstr>(use.value());
    if (!constant || count > Swizzle::kLanes)
      return;
    uint64_t components[Swizzle::kLanes];
    for (unsigned i = 0; i < count; ++i)
      components[i] = constant->value(swizzle[i] % constant->numComponents());
    std::span read(components, count);
    std::optional<ScalarKind> kind = kindOf(use);
    out_.remark([&] {
      out_ << ' ';
      out_.literals(read, constant->bitSize(), kind ? *kind : guessKind(read, constant->bitSize()));
    });
  }

  void source(const Use &use) {
    value(use.value());
    if (use.value())
      echo(use, Swizzle(), use.value()->numComponents());
  }

  void aluSource(const Use &use, unsigned count) {
    value(use.value());
    Swizzle swizzle = use.swizzle();
    bool whole = use.value() && use.value()->numComponents() == count && swizzle.matches({}, count);
    if (!whole) {
      out_ << '.';
      for (unsigned i = 0; i < count; ++i)
        out_ << kLanes[swizzle[i] % kLanes.size()];
    }
    echo(use, swizzle, count);
  }

  void sourceList(const Instr &instr) {
    out_ << " (";
    for (const Use &use : instr.srcs()) {
      if (use.position())
        out_ << ", ";
      if (const auto *phi = dyn_cast<PhiInstr>(&instr)) {
        label(phi->predecessor(use.position()));
        out_ << ": ";
      } else if (isa<TexInstr>(&instr)) {
        out_ << use.role() << ": ";
      }
      source(use);
    }
    out_ << ')';
  }

  /// Ends the operands: the instruction's own fields, then its flags.
  void fieldsAndFlags(const Instr &instr, Fields fields) {
    Flags<InstrFlag> flags = instr.flags();
    out_.fields(fields.add({Field(flags)}));
  }

  void printInstr(const Instr &instr) {
    startLine({.instr = &instr});
    size_t start = out_.size();
    if (instr.hasResult())
      out_.shape(instr.bitSize(), instr.numComponents());
    out_.spaces(kShapeWidth - std::min<size_t>(out_.size() - start, kShapeWidth));
    if (instr.hasResult()) {
      value(&instr, Span::Definition);
      out_ << " = ";
    }
    if (const auto *deref = dyn_cast<DerefInstr>(&instr)) {
      printDeref(*deref);
    } else if (const DriverOp *op = driverOpOf(shader_, &instr)) {
      out_ << "@@" << op->name;
      sourceList(instr);
      fieldsAndFlags(instr, fieldsOf(*op, *cast<IntrinsicInstr>(&instr)));
    } else if (const auto *intrinsic = dyn_cast<IntrinsicInstr>(&instr)) {
      out_ << '@' << intrinsic->op();
      sourceList(instr);
      fieldsAndFlags(instr, fieldsOf(*intrinsic));
    } else if (const auto *tex = dyn_cast<TexInstr>(&instr)) {
      TexInfo texInfo = tex->texInfo();
      out_ << texInfo.op;
      sourceList(instr);
      fieldsAndFlags(instr, fieldsOf(texInfo));
    } else {
      printPlain(instr);
      if (!instr.flags().empty())
        fieldsAndFlags(instr, {});
    }
    if (isa<IntrinsicInstr>(&instr) || isa<TexInstr>(&instr) || isa<CallInstr>(&instr))
      out_.remark([&] { pathsOfSources(instr); });
    out_ << '\n';
  }

  /// A deref may stand far above its use, which would then not say what it reads or writes.
  void pathsOfSources(const Instr &instr) {
    const DerefInstr *previous = nullptr;
    for (const Use &use : instr.srcs()) {
      if (const auto *deref = dyn_cast<DerefInstr>(use.value()); deref && deref != previous) {
        out_ << (std::exchange(previous, deref) ? ", " : "  // ");
        path(*deref);
      }
    }
  }

  /// The instructions that have no fields of their own.
  void printPlain(const Instr &instr) {
    if (const auto *alu = dyn_cast<AluInstr>(&instr)) {
      out_ << alu->op();
      for (const Use &use : alu->srcs()) {
        out_ << (use.position() ? ", " : " ");
        aluSource(use, alu->srcComponents(use.position()));
      }
    } else if (const auto *constant = dyn_cast<LoadConstInstr>(&instr)) {
      out_ << "load_const ";
      out_.literals(constant->values(), constant->bitSize(), kindOf(*constant));
    } else if (const auto *call = dyn_cast<CallInstr>(&instr)) {
      out_ << (call->isClosure() ? "closure " : "call ");
      symbols_.use(out_, call->callee());
      sourceList(instr);
    } else if (const auto *jump = dyn_cast<JumpInstr>(&instr)) {
      out_ << jump->jumpKind();
    } else if (isa<PhiInstr>(&instr)) {
      out_ << "phi";
      sourceList(instr);
    } else {
      out_ << "undef";
    }
  }

  void modeAndType(const DerefInstr &deref) {
    out_ << '(' << deref.mode() << ' ';
    symbols_.writeType(out_, deref.type());
    out_ << ')';
  }

  void member(const DerefInstr &deref) {
    if (deref.parent())
      symbols_.use(out_, deref.parent()->type(), deref.member());
    else
      out_ << '?';
  }

  void printDeref(const DerefInstr &deref) {
    DerefKind kind = deref.derefKind();
    out_ << kind << (kind == DerefKind::Cast ? " " : " &");
    if (kind == DerefKind::Var) {
      symbols_.use(out_, deref.variable());
    } else if (kind == DerefKind::Cast) {
      modeAndType(deref);
      out_ << ' ';
      source(deref.use(0));
    } else if (kind == DerefKind::Struct) {
      value(deref.src(0));
      out_ << "->";
      member(deref);
    } else {
      value(deref.src(0));
      out_ << '[';
      source(deref.use(1));
      out_ << ']';
    }
    uint32_t number = kind == DerefKind::Cast         ? deref.alignment()
                      : kind == DerefKind::PtrAsArray ? deref.stride()
                                                      : 0;
    if (number || !deref.flags().empty())
      fieldsAndFlags(deref, derefFields(kind, number));
    if (kind != DerefKind::Cast)
      out_.remark([&] { explain(deref); });
  }

  void explain(const DerefInstr &deref) {
    out_ << "  // ";
    if (deref.derefKind() != DerefKind::Var) {
      path(deref);
      out_ << ' ';
    }
    if (deref.type()->depth() <= kDeepestTypeInComment)
      modeAndType(deref);
    else
      out_ << '(' << deref.mode() << " ...)";
  }

  /// "&lights[%4].color", from the variable or else from a pointer value.
  void path(const DerefInstr &last) {
    const DerefInstr *steps[kLongestPath], *root = &last;
    unsigned count = 0;
    for (; count < kLongestPath && root->parent() && root->derefKind() != DerefKind::Cast; ++count)
      steps[count] = std::exchange(root, root->parent());
    if (root->derefKind() == DerefKind::Var) {
      symbols_.use(out_ << '&', root->variable());
    } else {
      out_ << "&(*";
      value(root);
      out_ << ')';
    }
    while (count)
      pathStep(*steps[--count]);
  }

  void pathStep(const DerefInstr &step) {
    if (step.derefKind() == DerefKind::Struct) {
      out_ << '.';
      member(step);
      return;
    }
    out_ << (step.derefKind() == DerefKind::PtrAsArray ? "[+" : "[");
    if (const auto *index = dyn_cast<LoadConstInstr>(step.arrayIndex()))
      out_.literal(index->value(), index->bitSize(), ScalarKind::Int);
    else
      value(step.arrayIndex());
    out_ << ']';
  }

  const Shader &shader_;
  const Symbols &symbols_;
  Writer &out_;
  std::vector<Mark> *marks_;
  std::vector<uint32_t> values_, blocks_; ///< The printed number for each index.
  unsigned depth_ = 1;
};

} // namespace

void printBody(const Function &function, const Symbols &symbols, Writer &out, Extras extras) {
  BodyPrinter printer(function, symbols, out, extras);
  for (const Block *block : function.blocks())
    printer.printBlock(*block);
}

} // namespace spirnir::text
