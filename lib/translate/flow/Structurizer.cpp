// Turns a function's graph into the IR's tree, in one forward walk.
//
// The state is the list of edges that leave the block at the cursor, of which exactly one is taken.
// Each of them is one of three things:
//  - an exit of a loop or a switch, which becomes a jump;
//  - ready: it stands for every way into its target, and no open construct has that target as its
//    merge. The target is translated here, inside a new if when there are other edges;
//  - neither. It falls off the end of the list, and is merged with others after the construct.
//
// So each block is translated once, where its last predecessor allows, and a declared merge comes
// right after its construct. Leaving several constructs at once needs no rule of its own: the join
// after the inner one gets a phi that says which edge was taken, and the same three cases apply.
//
// An OpenCL function declares no merges. Its FlowPlan says what its loops are instead, and an edge
// is an exit when its target belongs to another loop than the one that is open.
#include "translate/flow/Structurizer.h"
#include "edit/RepairDominance.h"
#include "translate/flow/Switch.h"
#include "translate/ops/Dispatch.h"

namespace spirnir::translator {
namespace {

/// An open list of control flow.
struct Frame {
  enum class Kind : uint8_t { Then, Else, Body, Continue, Switch, Case } kind;
  Construct *node;
  /// kNone in a loop that has not branched yet. What it has defined so far dominates all that comes
  /// after, in the loop and past it, and so belongs to the region around it.
  uint32_t outerRegion;
  /// The position of the innermost frame that is a loop in the IR, this one included.
  uint32_t loop;
  Target *merge;
  /// What reaches the block after the construct, latest first.
  Arrival *arrivals;
  union {
    Edge *elseEdges;
    Edge *entry; ///< Of a loop.
    Switch *cases;
  };
  Target *continueTarget;
  Arrival *continues;
};

/// For OpSelectionMerge and OpLoopMerge alike, the first bit asks and the second forbids.
Hint hintOf(uint32_t control) {
  return control & 2 ? Hint::Never : control & 1 ? Hint::Always : Hint::None;
}

/// Takes an edge out of a list, and gives the rest.
Edge *without(Edge *edges, Edge *edge) {
  Edge **link = &edges;
  while (*link != edge)
    link = &(*link)->next;
  *link = std::exchange(edge->next, nullptr);
  return edges;
}

template <class Predicate> Edge *findEdge(Edge *edges, Predicate predicate) {
  while (edges && !predicate(*edges))
    edges = edges->next;
  return edges;
}

class Structurizer {
public:
  Structurizer(Context &ctx, const FunctionInfo &function)
      : ctx_(ctx), builder_(ctx.builder), graph_(ctx, function), frames_(ctx.scratch, 4) {}

  void run() {
    Edge start{.target = &graph_.entry()};
    Edge *edges = &start;
    for (;;) {
      edges = takeJumps(edges);
      Edge *ready = findEdge(edges, [&](const Edge &edge) { return isReady(edge); });
      if (ready && edges->next)
        edges = openIf(ready, without(edges, ready), nullptr);
      else if (ready)
        edges = translateBlock(*ready);
      else if (!frames_.empty())
        edges = closeList(edges);
      else
        break;
    }
    if (edges)
      failAt(edges->target->info->label, "the branches to ", ctx_.describe(edges->target->id),
             " make control flow unstructured; that is not supported");
    settleDominance();
  }

private:
  using Kind = Frame::Kind;

  bool isReady(const Edge &edge) {
    const Target &target = *edge.target;
    return edge.weight == target.numPredecessors && !target.numHolders &&
           target.progress != Target::Progress::Translated && !isPlannedElsewhere(target);
  }
  bool isPlannedElsewhere(const Target &target) {
    return target.plan && graph_.planned(target.plan->loop) != plannedLoop_;
  }

  Block *block() const { return builder_.cursor().block; }
  Frame *innermostLoop() const {
    return frames_.empty() || frames_.back().loop == kNone ? nullptr
                                                           : &frames_[frames_.back().loop];
  }
  void arrive(Arrival *&arrivals, Edge *edges) {
    if (edges || !block()->jump())
      arrivals = ctx_.scratch.make<Arrival>(Arrival{block(), edges, arrivals});
  }
  void startBlock(CfList &list) {
    Block *fresh = builder_.function().createBlock();
    list.append(fresh);
    builder_.setCursor({fresh, nullptr});
  }

  /// Appends a construct and the block after it, and moves into the construct's first list.
  void append(Construct *node) {
    uint32_t limit = ctx_.options.limits.controlFlowNesting;
    if (frames_.size() >= limit)
      failLimit("the nesting of ifs and loops", "control-flow-nesting", limit);
    openRegionOfLoop();
    CfList &list = *block()->list();
    list.append(node);
    startBlock(list);
    startBlock(node->firstList());
  }
  Frame &push(Kind kind, Construct *node, Target *merge) {
    append(node);
    bool isLoop = isa<Loop>(node);
    uint32_t loop = isLoop            ? static_cast<uint32_t>(frames_.size())
                    : frames_.empty() ? kNone
                                      : frames_.back().loop;
    hold(merge, isLoop, 1);
    ctx_.values.regions.setDepth(frames_.size() + 1);
    Frame &frame = frames_.push();
    frame.kind = kind;
    frame.node = node;
    frame.outerRegion = isLoop ? kNone : ctx_.values.regions.open();
    frame.loop = loop;
    frame.merge = merge;
    return frame;
  }
  void openRegionOfLoop() {
    if (!frames_.empty() && frames_.back().outerRegion == kNone)
      frames_.back().outerRegion = ctx_.values.regions.open();
  }
  /// Moves from the construct's first list to its second.
  void advance(Frame &frame, Kind kind) {
    openRegionOfLoop();
    frame.kind = kind;
    ctx_.values.regions.close(frame.outerRegion);
    ctx_.values.regions.open();
    startBlock(frame.node->secondList());
  }
  Edge *pop() {
    openRegionOfLoop();
    Frame frame = frames_.pop();
    ctx_.values.regions.setDepth(frames_.size());
    hold(frame.merge, isa<Loop>(frame.node), -1);
    ctx_.values.regions.close(frame.outerRegion);
    builder_.setCursor({frame.node->after(), nullptr});
    builder_.setWordOffset(frame.node->wordOffset());
    return graph_.join(frame.arrivals);
  }
  static void hold(Target *target, bool byLoop, int change) {
    if (!target)
      return;
    target->numHolders += change;
    target->numLoopHolders += byLoop ? change : 0;
  }

  /// Leaves or continues the innermost loop with the given edges.
  void jump(JumpKind kind, Edge *edges) {
    Frame &loop = *innermostLoop();
    builder_.jump(kind);
    arrive(kind == JumpKind::Break ? loop.arrivals : loop.continues, edges);
  }
  void jumpIf(Instr *condition, bool negated, JumpKind kind, Edge *edges) {
    If *node = builder_.function().createIf(condition, builder_.wordOffset());
    append(node);
    if (negated)
      startBlock(node->elseList());
    jump(kind, edges);
    if (!negated)
      startBlock(node->elseList());
    builder_.setCursor({node->after(), nullptr});
  }
  /// Breaks unless the given edge, which stays, is the one taken.
  void breakUnless(Edge *kept, Edge *edges) {
    if (Edge *others = without(edges, kept))
      jumpIf(kept->condition, !kept->negated, JumpKind::Break, others);
  }

  /// Gives the edges that are no jumps. A continue construct jumps only at its end.
  Edge *takeJumps(Edge *edges) {
    Frame *loop = innermostLoop();
    if (!loop || loop->kind == Kind::Continue)
      return edges;
    const Target *repeat = loop->continueTarget;
    for (JumpKind kind : {JumpKind::Break, JumpKind::Continue}) {
      auto isJump = [&](const Edge &edge) {
        return (edge.target->numLoopHolders || isPlannedElsewhere(*edge.target)) &&
               (edge.target == repeat) == (kind == JumpKind::Continue);
      };
      while (Edge *edge = findEdge(edges, isJump)) {
        if (kind == JumpKind::Continue && !edges->next && loop == &frames_.back())
          return edges; // The end of the body leads there anyway.
        edges = without(edges, edge);
        if (edges)
          jumpIf(edge->condition, edge->negated, kind, edge);
        else
          jump(kind, edge);
      }
    }
    return edges;
  }

  Edge *translateBlock(Edge &edge) {
    Target &target = *edge.target;
    const BlockInfo &info = *target.info;
    target.progress = Target::Progress::Translated;
    bool isLoop = info.merge && ctx_.module.at(info.merge).op() == Op::LoopMerge;
    if (target.plan && target.plan->isLoopHeader)
      openPlannedLoop(edge, isLoop && target.isBlock());
    else if (!target.plan && isLoop)
      openDeclaredLoop(edge, ctx_.module.at(info.merge));
    if (!target.isBlock())
      return graph_.passThrough(edge);
    graph_.enter(edge);
    translateInstructions(ctx_, info);

    Instruction inst = ctx_.module.at(info.terminator);
    builder_.setWordOffset(info.terminator);
    uint32_t selection = isLoop || target.plan ? 0 : info.merge;
    switch (inst.op()) {
    case Op::Branch: return graph_.depart(target, graph_.target(inst[0]));
    case Op::BranchConditional: return branch(target, inst, selection);
    case Op::Switch: return openSwitch(target, inst, selection);
    default: leaveFunction(inst); return nullptr;
    }
  }

  Edge *branch(const Target &from, Instruction inst, uint32_t selection) {
    Instr *condition = ctx_.values.boolean(inst, 0);
    Edge *whenTrue = graph_.depart(from, graph_.target(inst[1]), condition);
    if (inst[1] == inst[2])
      return whenTrue;
    Edge *whenFalse = graph_.depart(from, graph_.target(inst[2]), condition, true);
    // A list has one edge for each target, and these two may be on their way to one hub.
    if (whenTrue->target == whenFalse->target)
      return openIf(whenTrue, whenFalse, nullptr);
    if (!selection) {
      whenTrue->next = whenFalse;
      return whenTrue;
    }
    Instruction merge = ctx_.module.at(selection);
    openIf(whenTrue, whenFalse, &graph_.target(merge[0]));
    frames_.back().node->setHint(hintOf(merge[1]));
    return whenTrue;
  }

  void leaveFunction(Instruction inst) {
    if (openContinues_)
      fail("a continue construct can be left only through its back-edge block");
    if (inst.op() != Op::Return && inst.op() != Op::ReturnValue)
      return translateHalt(ctx_, inst);
    ctx_.functions.storeResult(inst);
    if (!frames_.empty())
      builder_.jump(JumpKind::Return);
  }

  /// One branch gets the chosen edge and the other the rest. Gives those of the then branch.
  Edge *openIf(Edge *chosen, Edge *rest, Target *merge) {
    If *node = builder_.function().createIf(chosen->condition, builder_.wordOffset());
    push(Kind::Then, node, merge).elseEdges = chosen->negated ? chosen : rest;
    return chosen->negated ? rest : chosen;
  }

  void openLoop(Edge &entry, Target *merge, Target &continueTarget, Hint hint) {
    Block *preheader = block();
    Frame &frame = push(Kind::Body, builder_.function().createLoop(builder_.wordOffset()), merge);
    frame.node->setHint(hint);
    frame.entry = &entry;
    frame.continueTarget = &continueTarget;
    hold(frame.continueTarget, true, 1);
    graph_.openLoop(entry, preheader);
  }
  void openDeclaredLoop(Edge &entry, Instruction merge) {
    ctx_.visit(merge);
    Target &after = graph_.target(merge[0]);
    openLoop(entry, &after, graph_.target(merge[1]), hintOf(merge[2]));
  }
  /// Of a merge that the header declares all the same, only the hint counts.
  void openPlannedLoop(Edge &entry, bool hasMerge) {
    const BlockInfo &header = *entry.target->info;
    builder_.setWordOffset(header.label);
    plannedLoop_ = entry.target;
    openLoop(entry, nullptr, *entry.target,
             hasMerge ? hintOf(ctx_.module.at(header.merge)[2]) : Hint::None);
  }

  Edge *openSwitch(const Target &header, Instruction inst, uint32_t selection) {
    if (!selection && !header.plan)
      fail("a switch with no OpSelectionMerge makes control flow unstructured; that is not "
           "supported");
    auto *cases = ctx_.scratch.make<Switch>(ctx_, graph_, header, inst);
    Target *merge = header.plan ? graph_.planned(header.plan->merge)
                                : &graph_.target(ctx_.module.at(selection)[0]);
    push(Kind::Switch, builder_.function().createLoop(header.info->terminator), merge).cases =
        cases;
    return openCase(cases->next(), nullptr);
  }

  /// `fallen` is the edge that stands for both the switch's and the one from the case before.
  Edge *openCase(SwitchCase &chosen, Edge *fallen) {
    const Frame &frame = frames_.back();
    builder_.setWordOffset(frame.node->wordOffset());
    if (Instr *condition = frame.cases->take(chosen, fallen != nullptr))
      push(Kind::Case, builder_.function().createIf(condition, builder_.wordOffset()), nullptr);
    return fallen ? fallen : chosen.edge;
  }

  /// Ends the innermost list, which the given edges fall off, and gives the edges after that.
  Edge *closeList(Edge *edges) {
    Frame &frame = frames_.back();
    builder_.setWordOffset(frame.node->wordOffset());
    switch (frame.kind) {
    case Kind::Then:
      arrive(frame.arrivals, edges);
      advance(frame, Kind::Else);
      return frame.elseEdges;
    case Kind::Else: arrive(frame.arrivals, edges); return pop();
    case Kind::Body: return closeBody(frame, edges);
    case Kind::Continue: return closeContinue(frame, edges);
    case Kind::Case: return closeCase(frame, edges);
    default:
      if (edges)
        jump(JumpKind::Break, edges);
      return pop();
    }
  }

  Edge *closeBody(Frame &frame, Edge *edges) {
    if (edges && edges->target != frame.continueTarget)
      jump(JumpKind::Break, std::exchange(edges, nullptr));
    arrive(frame.continues, edges);
    hold(frame.continueTarget, true, -1);
    advance(frame, Kind::Continue);
    ++openContinues_;
    return graph_.join(frame.continues);
  }

  Edge *closeContinue(Frame &frame, Edge *edges) {
    Edge *back =
        findEdge(edges, [&](const Edge &edge) { return edge.target == frame.entry->target; });
    if (back)
      breakUnless(back, edges);
    else if (edges)
      jumpIf(ctx_.prologue.imm(1, 1), false, JumpKind::Break, edges);
    graph_.closeLoop(*frame.entry, back, block());
    --openContinues_;
    if (plannedLoop_)
      plannedLoop_ = graph_.planned(plannedLoop_->plan->loop);
    return pop();
  }

  Edge *closeCase(Frame &frame, Edge *edges) {
    Switch &cases = *frames_[frame.loop].cases;
    Edge *falling =
        findEdge(edges, [&](const Edge &edge) { return cases.fallthrough(edge) != nullptr; });
    SwitchCase *next = falling ? cases.fallthrough(*falling) : &cases.next();
    if (falling) {
      breakUnless(falling, edges);
      arrive(frame.arrivals, falling);
    } else if (edges) {
      jump(JumpKind::Break, edges);
    }
    advance(frame, Kind::Else);
    if (falling)
      arrive(frame.arrivals, next->edge);
    return openCase(*next, pop());
  }

  void settleDominance() {
    Function &function = builder_.function();
    if (graph_.addedPaths()) {
      repairDominance(function, ctx_.scratch);
    } else if (ctx_.values.regions.usedClosedOne()) {
      if (const Use *use = findUndominatedUse(function, ctx_.scratch))
        failAt(use->isCondition() ? use->userIf()->wordOffset() : use->user()->wordOffset(),
               "an operand's definition, at byte ", size_t{use->value()->wordOffset()} * 4,
               ", does not dominate this use");
    }
  }

  Context &ctx_;
  Builder &builder_;
  Edges graph_;
  ArenaVector<Frame> frames_;
  unsigned openContinues_ = 0;
  const Target *plannedLoop_ = nullptr; ///< The header of the innermost one that is open.
};

/// The blocks up to a return, if each just branches to the next in the module; else none.
std::span<const BlockInfo> straightLine(const Module &module, std::span<const BlockInfo> blocks) {
  for (size_t i = 0; !blocks[i].merge && !blocks[i].lastPhi; ++i) {
    Instruction last = module.at(blocks[i].terminator);
    if (last.op() == Op::Return || last.op() == Op::ReturnValue)
      return blocks.first(i + 1);
    if (last.op() != Op::Branch || i + 1 == blocks.size() ||
        last[0] != module.at(blocks[i + 1].label)[0])
      break;
  }
  return {};
}

} // namespace

void translateBody(Context &ctx, const FunctionInfo &function) {
  std::span<const BlockInfo> blocks =
      ctx.module.blocks().first(function.endOfBlocks).subspan(function.firstBlock);
  if (blocks[0].lastPhi)
    failAt(blocks[0].lastPhi, "the first block of a function cannot have a phi");
  // Most functions have no graph to speak of.
  std::span<const BlockInfo> line = straightLine(ctx.module, blocks);
  if (line.empty())
    return Structurizer(ctx, function).run();
  for (const BlockInfo &block : line)
    translateInstructions(ctx, block);
  ctx.builder.setWordOffset(line.back().terminator);
  ctx.functions.storeResult(ctx.module.at(line.back().terminator));
}

} // namespace spirnir::translator
