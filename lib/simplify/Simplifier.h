// Simplifies one instruction at a time: copy propagation, folding, the algebraic rules and value
// numbering, in one visit. What a rule builds is simplified as it is built.
//
// The `simplify` pass shows it every instruction in dominance order. A structural pass shows it
// what it makes, so that constants are known at once and what would fold is never copied again. For
// such a pass it needs no graph, so the tree may be in pieces meanwhile, and it numbers no values.
#pragma once

#include "analysis/values/ValueFacts.h"
#include "simplify/Definitions.h"
#include "simplify/Freedom.h"

namespace spirnir {

struct Product;
class ValueTable;
namespace rules {
struct Match;
} // namespace rules

class Simplifier {
public:
  Simplifier(Function &function, const Target *target, Arena &scratch);

  /// Returns what now stands for the instruction. If that is another, it has taken over the uses
  /// and the instruction is erased; nothing else ever is. The sources must all be set.
  Instr *simplify(Instr *instr);

  /// Builds an op at the builder's cursor and with its flags, and simplifies it. Where the target
  /// lacks the op, builds its definition.
  Instr *make(Builder &builder, AluOp op, std::initializer_list<AluSrc> srcs);

  /// Hands the uses of `old` to `value`, erases it, and leaves its users for settle().
  void replace(Instr *old, Instr *value);
  /// Simplifies the users of what was replaced, and then theirs, as far as anything changes. So it
  /// may erase any ALU op or cast.
  void settle();

  /// From now on it is shown a whole function in program order, through visit().
  void startWalk(ValueTable &values, const Dominance &dominance);
  /// Returns whether anything changed. Erases the ALU ops that are left with no use.
  bool visit(AluInstr &alu);
  /// False if visit() would at most read past copies, fold and number.
  static bool mayRewrite(const AluInstr &alu);
  ValueFacts &facts() { return facts_; }

  /// From now on each op that the target lacks gives way to its definition, or fails; and only the
  /// rules that need no freedom apply.
  void lowerToTarget();

  /// Builds a rule's right side before the instruction, if the pattern as written and the
  /// condition hold. The table's test calls this.
  AluSrc applyRule(const rules::Rule &rule, AluInstr &alu);

private:
  /// These give a null value where there is nothing better.
  AluSrc rewrite(AluInstr &alu);
  AluSrc rewriteCopy(AluInstr &copy);
  AluSrc rewriteOp(AluInstr &alu);
  AluSrc rewriteConstants(AluInstr &alu);
  AluSrc rewriteByRules(AluInstr &alu, rules::Candidates candidates);
  AluSrc tryRule(const rules::Rule &rule, const rules::PatternNode *nodes, AluInstr &alu);
  AluSrc rewriteLanes(AluInstr &alu);
  AluSrc regather(AluInstr &mov);

  bool targetAllows(const rules::Rule &rule, const rules::Match &match, const AluInstr &root);
  AluSrc define(AluInstr &alu);
  AluSrc buildRightSide(const rules::Rule &rule, const rules::Match &match, AluInstr &root);
  /// These build before `root`, and give the simplest value that is equal.
  AluSrc buildOp(AluInstr &root, AluOp op, unsigned bitSize, std::span<AluSrc> srcs,
                 unsigned numComponents, Flags<InstrFlag> flags);
  AluSrc buildSum(AluInstr &root, std::span<const Product> terms, Flags<InstrFlag> flags);
  Instr *buildConstant(Instr &root, unsigned bitSize, std::span<const uint64_t> components);
  Instr *materialize(AluInstr &root, AluSrc src);
  /// In a walk: an earlier instruction in place of a new one, where there is one that is equal.
  Instr *number(Instr *made);

  Instr *simpler(Instr *instr);
  bool visitCopy(AluInstr &copy);
  bool mergeWithEarlier(AluInstr &alu);
  bool regroupProducts(AluInstr &alu);
  void handOver(AluInstr &alu, AluSrc better);
  bool forwardToUsers(AluInstr &copy);
  void eraseWithSources(Instr &instr);

  Builder builder_;
  FloatControls controls_;
  FloatFreedom freedom_;
  Definitions definitions_;
  ValueFacts facts_;
  ValueTable *values_ = nullptr;
  ArenaVector<Instr *> pending_;
  ArenaVector<AluSrc> slots_;
  ArenaVector<uint32_t> innerSums_;
  bool hasTarget_;
  bool lowers_ = false;
  /// Rules may still be applied so many times on behalf of the instruction in hand, and are being
  /// applied so many inside one another.
  unsigned fuel_ = 0, depth_ = 0;
};

} // namespace spirnir
