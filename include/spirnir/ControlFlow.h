// Control flow is a tree. A list starts and ends with a block, and has a block between any two ifs
// or loops. The edges between blocks follow from the tree and the jumps, so none is stored.
#pragma once

#include "spirnir/Instr.h"

namespace spirnir {

class CfList;

enum class CfKind : uint8_t { Block, If, Loop };

class CfNode : public ListNode<CfNode> {
public:
  CfNode(const CfNode &) = delete;
  CfNode &operator=(const CfNode &) = delete;

  CfKind kind() const { return kind_; }
  CfList *list() const { return list_; }
  /// The if or loop around it; null at the top of the function.
  inline CfNode *parent() const;

protected:
  friend class CfList;
  explicit CfNode(CfKind kind) : kind_(kind) {}

  CfList *list_ = nullptr;
  CfKind kind_;
};

/// A function's body, a branch of an if, or a part of a loop.
class CfList : private List<CfNode> {
public:
  explicit CfList(CfNode *owner) : owner_(owner) {}
  CfList(const CfList &) = delete;
  CfList &operator=(const CfList &) = delete;

  /// Null for a function's body.
  CfNode *owner() const { return owner_; }
  using List::begin, List::empty, List::end, List::reversed;
  inline Block *firstBlock() const;
  inline Block *lastBlock() const;

  /// These only link and unlink: the caller keeps the list's shape and the phis right.
  void insertBefore(CfNode *position, CfNode *node) {
    node->list_ = this;
    List::insertBefore(position, node);
  }
  void append(CfNode *node) { insertBefore(nullptr, node); }
  using List::remove;

private:
  CfNode *owner_;
};

class Block : public CfNode {
public:
  static bool classof(const CfNode *node) { return node->kind() == CfKind::Block; }

  /// Below Function::numBlockIndices(), for side tables.
  uint32_t index() const { return index_; }
  const List<Instr> &instrs() const { return instrs_; }
  /// Null when control falls out of it.
  JumpInstr *jump() const { return dyn_cast<JumpInstr>(instrs_.back()); }
  /// Null when it holds only phis.
  Instr *firstNonPhi() const {
    Instr *instr = instrs_.front();
    while (instr && isa<PhiInstr>(instr))
      instr = instr->next();
    return instr;
  }

  /// The neighbours in program order, which is the order of the text form; null at the ends.
  inline Block *nextBlock() const;
  inline Block *prevBlock() const;

private:
  friend class Builder;
  friend class Function;
  friend class Instr;
  explicit Block(uint32_t index) : CfNode(CfKind::Block), index_(index) {}

  uint32_t index_;
  List<Instr> instrs_;
};

/// An if or a loop.
class Construct : public CfNode {
public:
  static bool classof(const CfNode *node) { return node->kind() != CfKind::Block; }

  Block *before() const { return cast<Block>(prev()); }
  Block *after() const { return cast<Block>(next()); }
  /// Whether to flatten or unroll it.
  Hint hint() const { return hint_; }
  void setHint(Hint hint) { hint_ = hint; }
  /// As Instr::wordOffset().
  uint32_t wordOffset() const { return wordOffset_; }

  /// The then branch or the body.
  CfList &firstList() const { return first_; }
  /// The else branch or the continue construct.
  CfList &secondList() const { return second_; }

protected:
  Construct(CfKind kind, uint32_t wordOffset) : CfNode(kind), wordOffset_(wordOffset) {}

private:
  Hint hint_ = Hint::None;
  uint32_t wordOffset_;
  mutable CfList first_{this};
  mutable CfList second_{this};
};

class If : public Construct {
public:
  static bool classof(const CfNode *node) { return node->kind() == CfKind::If; }

  /// One boolean.
  Instr *condition() const { return conditionUse().value(); }
  /// It trails the node, as an instruction's sources do.
  Use &conditionUse() const { return *reinterpret_cast<Use *>(const_cast<If *>(this) + 1); }
  CfList &thenList() const { return firstList(); }
  CfList &elseList() const { return secondList(); }

private:
  friend class Function;
  If(Instr *condition, uint32_t wordOffset) : Construct(CfKind::If, wordOffset) {
    new (&conditionUse()) Use(Use::kCondition, condition);
  }
};

/// Runs until a break. The end of the body and `continue` lead to the continue construct, if the
/// loop has one, and from there to the start of the body.
///
/// A continue construct is left only at its end. It holds no return or halt and no continue of this
/// loop, and at most one break of it: alone in one branch of a final if whose other branch and
/// following block are empty.
class Loop : public Construct {
public:
  static bool classof(const CfNode *node) { return node->kind() == CfKind::Loop; }

  CfList &body() const { return firstList(); }
  /// The only list that may be empty.
  CfList &continueList() const { return secondList(); }
  bool hasContinueConstruct() const { return !continueList().empty(); }
  Block *header() const { return body().firstBlock(); }
  Block *continueTarget() const {
    return hasContinueConstruct() ? continueList().firstBlock() : header();
  }

private:
  friend class Function;
  explicit Loop(uint32_t wordOffset) : Construct(CfKind::Loop, wordOffset) {}
};

CfNode *CfNode::parent() const { return list_->owner(); }
Block *CfList::firstBlock() const { return cast<Block>(front()); }
Block *CfList::lastBlock() const { return cast<Block>(back()); }

Block *Block::nextBlock() const {
  if (next())
    return cast<Construct>(next())->firstList().firstBlock();
  auto *owner = cast<Construct>(parent());
  if (!owner)
    return nullptr;
  if (list_ == &owner->firstList() && !owner->secondList().empty())
    return owner->secondList().firstBlock();
  return owner->after();
}

Block *Block::prevBlock() const {
  if (auto *before = cast<Construct>(prev()))
    return (before->secondList().empty() ? before->firstList() : before->secondList()).lastBlock();
  auto *owner = cast<Construct>(parent());
  if (!owner)
    return nullptr;
  return list_ == &owner->secondList() ? owner->firstList().lastBlock() : owner->before();
}

} // namespace spirnir
