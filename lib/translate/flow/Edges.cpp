#include "translate/flow/Edges.h"
#include "translate/memory/Pointers.h"
#include "translate/values/Walk.h"

#include <algorithm>

namespace spirnir::translator {

Edges::Edges(Context &ctx, const FunctionInfo &function)
    : ctx_(ctx), function_(function),
      targets_(ctx.scratch.filled<Target>(function.endOfBlocks - function.firstBlock)) {
  for (uint32_t i = 0; i < targets_.size(); ++i) {
    targets_[i].info = &ctx.module.blocks()[function.firstBlock + i];
    targets_[i].id = ctx.module.at(targets_[i].info->label)[0];
  }
  if (ctx.shader.environment() == Environment::OpenCl)
    makePlan();
  else
    countPredecessors();
}

/// A depth-first search, in which an edge to a block that is being searched is a back edge.
void Edges::countPredecessors() {
  using enum Target::Progress;
  struct Step {
    Target *block;
    bool leaving;
  };
  ArenaVector<Step> stack(ctx_.scratch, 16);
  for (stack.push({&entry(), false}); !stack.empty();) {
    auto [from, leaving] = stack.pop();
    if (leaving)
      from->progress = Found;
    if (from->progress != Unseen)
      continue;
    from->progress = Searching;
    stack.push({from, true});
    forEachSuccessor(*from, [&, from = from](Target &to) {
      if (std::exchange(to.markedBy, from) == from)
        return;
      if (to.progress != Searching) {
        ++to.numPredecessors;
        stack.push({&to, false});
      } else if (&to == &entry() || !to.info->merge ||
                 ctx_.module.at(to.info->merge).op() != Op::LoopMerge) {
        fail("the branch back to ", ctx_.describe(to.id),
             ", which is no loop header, makes control flow unstructured; that is not supported");
      }
    });
  }
}

PhiTable &Edges::phisOf(Target &target) {
  if (target.phis)
    return *target.phis;
  PhiTable &table = *(target.phis = ctx_.scratch.make<PhiTable>(ctx_.scratch));
  const Module &module = ctx_.module;
  for (uint32_t offset = target.info->label; offset <= target.info->lastPhi;
       offset = module.after(offset)) {
    Instruction inst = module.at(offset);
    if (inst.op() != Op::Phi)
      continue;
    std::span<PhiTable::Incoming> incoming =
        ctx_.scratch.uninitialized<PhiTable::Incoming>((inst.numOperands() - 1) / 2);
    for (uint32_t i = 0; i < incoming.size(); ++i)
      incoming[i] = {inst[3 + 2 * i], 2 + 2 * i};
    std::ranges::sort(incoming, {}, &PhiTable::Incoming::block);
    table.phis.push({offset, incoming});
    flattenType(ctx_, ctx_.types.result(inst), [&](const SpvType &leaf) {
      bool stored = leaf.is(SpvType::Kind::Stored);
      table.leaves.push(
          {offset, stored ? ctx_.prologue.local(leaf.simple(), "phi") : nullptr, leaf.shape});
    });
  }
  return table;
}

Edge *Edges::depart(const Target &from, Target &to, Instr *condition, bool negated) {
  Instr **values = to.info->lastPhi ? readPhiValues(from, to) : nullptr;
  Edge *edge = plan_ ? towards(targets_[plan_->route(nodeOf(from), nodeOf(to))], to, values)
                     : new (ctx_.scratch.allocate(sizeof(Edge)))
                           Edge{.target = &to, .weight = 1, .values = values};
  edge->condition = condition;
  edge->negated = negated;
  return edge;
}

Instr **Edges::readPhiValues(const Target &from, Target &to) {
  uint32_t resume = ctx_.builder.wordOffset();
  ctx_.builder.setWordOffset(to.info->lastPhi);
  PhiTable &table = phisOf(to);
  Instr **values = ctx_.scratch.uninitialized<Instr *>(table.leaves.size()).data();
  size_t position = 0;
  for (const PhiTable::Phi &phi : table.phis) {
    Instruction inst = ctx_.module.at(phi.offset);
    ctx_.builder.setWordOffset(phi.offset);
    auto found = std::ranges::lower_bound(phi.incoming, from.id, {}, &PhiTable::Incoming::block);
    if (found == phi.incoming.end() || found->block != from.id)
      fail("the phi has no value for its predecessor ", ctx_.describe(from.id));
    const SpvType &type = ctx_.types.result(inst);
    flattenValue(ctx_, type, ctx_.values.ofType(inst, found->operand, type),
                 [&](Instr *value, const SpvType &leaf) {
                   if (DerefInstr *staging = table.leaves[position].staging) {
                     store(ctx_, {.deref = staging}, value, leaf);
                     value = staging;
                   }
                   values[position++] = value;
                 });
  }
  ctx_.builder.setWordOffset(resume);
  return values;
}

Instr *Edges::conditionOf(const Edge &edge) {
  return edge.negated ? ctx_.builder.inot(edge.condition) : edge.condition;
}

Edge *Edges::join(const Arrival *arrivals) {
  size_t count = 0, live = 0;
  Edge *only = nullptr;
  for (const Arrival *at = arrivals; at; at = at->next, ++count)
    if (at->edges) {
      only = at->edges;
      ++live;
    }
  if (live <= 1)
    return only;

  // A table with a row for each arrival, in program order, and a column for each target.
  std::span<const Arrival *> rows = ctx_.scratch.uninitialized<const Arrival *>(count);
  for (const Arrival *at = arrivals; at; at = at->next)
    rows[--count] = at;
  Edge *merged = nullptr, **last = &merged;
  // Real modules have at most a break, a continue and two merges pending. Others could ask for a
  // table that is quadratic in their size.
  constexpr unsigned kUsualTargets = 4;
  unsigned numTargets = 0;
  for (size_t row = 0; row < rows.size(); ++row)
    for (const Edge *edge = rows[row]->edges; edge; edge = edge->next) {
      Target &target = *edge->target;
      if (std::exchange(target.markedBy, rows.data()) != rows.data()) {
        if (++numTargets > kUsualTargets)
          ctx_.values.expand(rows.size());
        target.joinColumn = ctx_.scratch.filled<const Edge *>(rows.size()).data();
        *last = ctx_.scratch.make<Edge>(Edge{.target = &target});
        last = &(*last)->next;
      }
      target.joinColumn[row] = edge;
    }

  addedPaths_ |= merged->next != nullptr;
  for (Edge *edge = merged; edge; edge = edge->next) {
    std::span<const Edge *const> column(edge->target->joinColumn, rows.size());
    for (const Edge *part : column)
      edge->weight += part ? part->weight : 0;
    if (edge == merged->next && !edge->next) {
      edge->condition = merged->condition;
      edge->negated = true;
    } else if (merged->next) {
      edge->condition = mergeCondition(rows, column);
    }
    if (const PhiTable *table = edge->target->phis) {
      edge->values = ctx_.scratch.uninitialized<Instr *>(table->leaves.size()).data();
      for (uint32_t leaf = 0; leaf < table->leaves.size(); ++leaf)
        edge->values[leaf] = mergeValue(rows, column, leaf);
    }
  }
  return merged;
}

Instr *Edges::mergeValue(std::span<const Arrival *const> rows, std::span<const Edge *const> column,
                         uint32_t leaf) {
  const Edge *some =
      *std::ranges::find_if(column, [](const Edge *edge) { return edge != nullptr; });
  Instr *value = some->values[leaf];
  if (std::ranges::all_of(column,
                          [&](const Edge *edge) { return !edge || edge->values[leaf] == value; }))
    return value;
  ctx_.builder.setWordOffset(some->target->phis->leaves[leaf].offset);
  PhiInstr *phi = ctx_.builder.phi(rows.size(), value->bitSize(), value->numComponents());
  for (unsigned row = 0; row < rows.size(); ++row)
    phi->setIncoming(row, rows[row]->block,
                     column[row] ? column[row]->values[leaf]
                                 : ctx_.prologue.undef(phi->bitSize(), phi->numComponents()));
  return phi;
}

Instr *Edges::mergeCondition(std::span<const Arrival *const> rows,
                             std::span<const Edge *const> column) {
  Builder &builder = ctx_.builder;
  PhiInstr *phi = builder.phi(rows.size(), 1, 1);
  Cursor resume = builder.cursor();
  for (unsigned row = 0; row < rows.size(); ++row) {
    const Edge *edge = column[row];
    // The block of a continue construct's final break has to stay empty.
    Block *block = rows[row]->block;
    auto *branch = dyn_cast<If>(block->parent());
    bool isOnlyJump =
        branch && !block->prev() && block->jump() == block->instrs().front() && block->jump();
    builder.setCursor(Cursor::atEnd(isOnlyJump ? branch->before() : block));
    phi->setIncoming(row, block,
                     !edge                    ? ctx_.prologue.zero(1, 1)
                     : rows[row]->edges->next ? conditionOf(*edge)
                                              : ctx_.prologue.imm(1, 1));
  }
  builder.setCursor(resume);
  return phi;
}

void Edges::openLoop(Edge &entry, Block *preheader) {
  const PhiTable *table = entry.target->phis;
  for (size_t leaf = 0; table && leaf < table->leaves.size(); ++leaf) {
    if (table->leaves[leaf].staging)
      continue;
    Instr *&value = entry.values[leaf];
    ctx_.builder.setWordOffset(table->leaves[leaf].offset);
    PhiInstr *phi = ctx_.builder.phi(2, value->bitSize(), value->numComponents());
    phi->setIncoming(0, preheader, value);
    value = phi;
  }
}

void Edges::closeLoop(const Edge &entry, const Edge *backEdge, Block *latch) {
  const PhiTable *table = entry.target->phis;
  for (size_t leaf = 0; table && leaf < table->leaves.size(); ++leaf)
    if (!table->leaves[leaf].staging) {
      auto *phi = cast<PhiInstr>(entry.values[leaf]);
      phi->setIncoming(1, latch, backEdge ? backEdge->values[leaf] : phi->src(0));
    }
}

void Edges::enter(const Edge &edge) {
  const PhiTable *table = edge.target->phis;
  if (!table)
    return;
  size_t position = 0;
  for (const PhiTable::Phi &phi : table->phis) {
    Instruction inst = ctx_.module.at(phi.offset);
    ctx_.builder.setWordOffset(phi.offset);
    ctx_.values.result.read(ctx_.module.decorations(inst[1]));
    ctx_.values.define(inst, buildValue(ctx_, ctx_.types.result(inst), [&](const SpvType &) {
                         DerefInstr *staging = table->leaves[position].staging;
                         Instr *value = edge.values[position++];
                         return staging ? copyStored(ctx_, staging) : value;
                       }));
    ctx_.values.result.clear();
  }
}

} // namespace spirnir::translator
