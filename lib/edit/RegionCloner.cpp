// BodyCloner for callers outside the library, who cannot mend a list that holds adjacent blocks.
#include "spirnir/RegionCloner.h"
#include "edit/BodyCloner.h"
#include "edit/Edit.h"

namespace spirnir {

struct RegionCloner::State {
  explicit State(Function &function)
      : function(function), memory(function.shader().limits().memoryBytes), cloner({}, memory) {}

  Function &function;
  Scratch<1024> memory;
  BodyCloner cloner;
};

RegionCloner::RegionCloner(Function &function) : state_(std::make_unique<State>(function)) {}
RegionCloner::~RegionCloner() = default;

void RegionCloner::clone(Builder &builder, const Block *first, const Block *last) {
  auto [tail, resume] = builder.cursor();
  assert(&builder.function() == &state_->function && "the builder is in another function");
  assert(!last->jump() && "the region ends in a jump");
  assert(!(resume && isa<PhiInstr>(resume)) && "a region cannot part phis");

  CfList copy(nullptr);
  state_->cloner.cloneRegion(first, last, state_->function, copy);
  Block *head = copy.firstBlock(), *end = copy.lastBlock();
  if (head == end) {
    for (Instr *instr : head->instrs())
      instr->moveTo(tail, resume);
    return;
  }
  Instr *front = head->instrs().front();
  while (tail->instrs().front() != resume)
    tail->instrs().front()->moveTo(head, front);
  moveNodes(head, *tail->list(), tail);
  mergeBlocks(end, tail);
}

void RegionCloner::map(const Instr *original, Instr *replacement) {
  state_->cloner.map(original, replacement);
}

Instr *RegionCloner::copyOf(const Instr *original) const { return state_->cloner.copyOf(original); }

void RegionCloner::forget() { state_->cloner.forget(); }

} // namespace spirnir
