// SPIR-V's edges on their way through the IR's tree. An edge leaves its block with the values for
// its target's phis, and is merged with others wherever IR control flow joins, until one edge
// stands for every way into the target.
#pragma once

#include "translate/Context.h"
#include "translate/flow/unstructured/FlowPlan.h"

namespace spirnir::translator {

struct SwitchCase;
struct Edge;

/// The OpPhis of a block, read when the first edge leaves for it. A hub has no OpPhi: its leaves
/// are the ticket, and room for the values of whichever block that names.
struct PhiTable {
  struct Incoming {
    uint32_t block;
    uint32_t operand;
  };
  struct Phi {
    uint32_t offset;
    std::span<Incoming> incoming; ///< Sorted, or a switch of many cases is quadratic.
  };
  struct Leaf {
    uint32_t offset; ///< Of its OpPhi.
    /// A stored value has no phi: each edge copies it here, and the block copies it out.
    DerefInstr *staging;
    Shape shape;
    /// Where a hub carries it, if one leads to its block.
    uint32_t placeInHub = 0;
  };

  explicit PhiTable(Arena &scratch) : phis(scratch), leaves(scratch) {}
  ArenaVector<Phi> phis;
  ArenaVector<Leaf> leaves;
};

/// A block of the function being translated, or a fork or relay of its FlowPlan.
struct Target {
  /// A fork or a relay has that of a block that it leads to, for messages and word offsets.
  const BlockInfo *info;
  /// Null in a function that declares its own structure.
  const PlannedNode *plan;
  uint32_t id;
  /// The reachable blocks that branch to it, back edges aside.
  uint32_t numPredecessors;
  /// The open constructs that it is the merge or continue target of. It waits for them to close.
  uint32_t numHolders;
  /// Those of them that are loops in the IR, so that a jump leads to it.
  uint32_t numLoopHolders;
  enum class Progress : uint8_t { Unseen, Searching, Found, Translated } progress;
  PhiTable *phis;
  /// A mark for whoever is collecting distinct targets.
  const void *markedBy;
  const Edge **joinColumn;
  /// In the latest switch that leads to it.
  SwitchCase *switchCase;

  bool isBlock() const { return !plan || plan->kind == PlannedNode::Kind::Block; }
};

/// One of a list of edges, of which exactly one is taken.
struct Edge {
  Target *target;
  /// Says whether this is the one; meaningless when it is alone.
  Instr *condition;
  bool negated;
  /// How many of the target's predecessors it stands for.
  uint32_t weight;
  /// For the leaves of the target's phis.
  Instr **values;
  Edge *next;
};

/// An IR block that leads to a join, and the edges that it carries: none if it is unreachable.
struct Arrival {
  Block *block;
  Edge *edges;
  Arrival *next;
};

class Edges {
public:
  Edges(Context &ctx, const FunctionInfo &function);

  Target &entry() { return targets_[0]; }
  Target &target(uint32_t id) {
    return targets_[ctx_.module.blockIndex(id, function_) - function_.firstBlock];
  }

  /// For the node of a FlowPlan; null for kNone.
  Target *planned(uint32_t node) { return node == kNone ? nullptr : &targets_[node]; }

  /// The edge that leaves a block at the cursor, for another block or a node on the way to it.
  Edge *depart(const Target &from, Target &to, Instr *condition = nullptr, bool negated = false);
  /// The edges that leave a fork or a relay, which the given edge has reached.
  Edge *passThrough(const Edge &edge);
  /// Merges what arrives at the cursor's block, with phis for values and for which edge it was.
  Edge *join(const Arrival *arrivals);
  /// Whether a join has mixed edges to different targets, which makes paths that SPIR-V lacked.
  bool addedPaths() const { return addedPaths_; }

  /// Makes a loop header's phis at the cursor, with the entry's values, and puts them in the edge.
  void openLoop(Edge &entry, Block *preheader);
  /// Gives them their second source. With no back edge, the end of the loop is never reached.
  void closeLoop(const Edge &entry, const Edge *backEdge, Block *latch);
  /// Defines the results of the target's OpPhis.
  void enter(const Edge &edge);

  /// The edge's condition as a value.
  Instr *conditionOf(const Edge &edge);

private:
  void countPredecessors();
  void makePlan();
  uint32_t nodeOf(const Target &target) const { return &target - targets_.data(); }
  Instr **readPhiValues(const Target &from, Target &to);
  Target &pastRelay(Target &node);
  PhiTable &phisOfHub(Target &hub);
  Edge *towards(Target &node, Target &destination, Instr **values);
  template <class Visit> void forEachSuccessor(const Target &from, Visit visit);
  PhiTable &phisOf(Target &target);
  Instr *mergeValue(std::span<const Arrival *const> rows, std::span<const Edge *const> column,
                    uint32_t leaf);
  Instr *mergeCondition(std::span<const Arrival *const> rows, std::span<const Edge *const> column);

  Context &ctx_;
  const FunctionInfo &function_;
  std::span<Target> targets_;
  const FlowPlan *plan_ = nullptr;
  bool addedPaths_ = false;
};

/// The operands of an OpSwitch that each of its cases takes.
inline unsigned switchCaseWords(const SpvType &selector) {
  return selector.shape.bitSize > 32 ? 3 : 2;
}

template <class Visit> void Edges::forEachSuccessor(const Target &from, Visit visit) {
  Instruction inst = ctx_.module.at(from.info->terminator);
  ctx_.builder.setWordOffset(from.info->terminator);
  if (inst.op() == Op::Branch) {
    visit(target(inst[0]));
  } else if (inst.op() == Op::BranchConditional || inst.op() == Op::Switch) {
    visit(target(inst[1]));
    if (inst.op() == Op::BranchConditional)
      return visit(target(inst[2]));
    // The selector is not translated yet, but its definition tells how wide the literals are.
    Instruction selector = ctx_.module.definition(inst[0]);
    if (!spv::info(selector.op()).hasType())
      fail("the selector ", ctx_.describe(inst[0]), " is not a value");
    unsigned words = switchCaseWords(ctx_.types.result(selector));
    for (uint32_t operand = 2; inst.has(operand); operand += words)
      visit(target(inst[operand + words - 1]));
  }
}

} // namespace spirnir::translator
