// Draws a function's graph: whatever SPIR-V's rules of structured control flow allow, and not only
// what compilers of GLSL write.
#include "Program.h"

#include <algorithm>
#include <utility>

namespace spirnir::stress {
namespace {

/// The constructs around a block, as the ways in which it may leave them.
struct Around {
  Node *ifMerge = nullptr; ///< Only while the if is the innermost construct.
  Node *switchMerge = nullptr;
  Node *loopMerge = nullptr;
  Node *continueTarget = nullptr;
  bool inContinue = false; ///< Every path must reach the back edge.
  unsigned depth = 0;

  std::vector<Node *> exits() const {
    std::vector<Node *> all = {ifMerge, switchMerge, loopMerge, continueTarget};
    std::erase(all, nullptr);
    return all;
  }
  Around nested() const {
    Around inner = *this;
    inner.ifMerge = nullptr;
    ++inner.depth;
    return inner;
  }
};

/// Each statement takes the open block, which has no terminator yet, and returns the next one, or
/// null if control does not go on.
class ShapeDrawer {
public:
  ShapeDrawer(Program &program, Routine &routine, Random &random)
      : program_(program), routine_(routine), random_(random),
        statementsLeft_(2 + random.below(20)) {}

  void draw() {
    Node *open = place(create());
    while (open && statementsLeft_ > 0)
      open = statement(open, {});
    if (open)
      open->terminator.op = Op::Return;
  }

private:
  static constexpr unsigned kMaxDepth = 6;

  Node *create() { return &routine_.nodes.emplace_back(Node{.label = program_.bound++}); }
  Node *place(Node *node) { return routine_.order.emplace_back(node); }

  /// The masks of selections and of loops have the same two bits.
  uint32_t hint() { return random_.oneIn(5) ? 1 + random_.below(2) : 0; }

  static Id link(Node *from, Node *to) {
    if (std::ranges::count(to->predecessors, from) == 0)
      to->predecessors.push_back(from);
    return to->label;
  }
  static void branch(Node *from, Node *to) {
    from->terminator = {.op = Op::Branch, .operands = {link(from, to)}};
  }
  void fork(Node *from, Node *a, Node *b) {
    if (random_.oneIn(2))
      std::swap(a, b);
    from->terminator = {.op = Op::BranchConditional, .operands = {0, link(from, a), link(from, b)}};
  }
  /// Ends an open block, if there is one, with a branch that may also have a way out.
  void close(Node *open, Node *to, const Around &around) {
    if (!open)
      return;
    std::vector<Node *> exits = around.exits();
    if (!exits.empty() && random_.oneIn(4))
      fork(open, to, random_.among(exits));
    else
      branch(open, to);
  }

  Node *sequence(Node *open, const Around &around) {
    for (uint32_t count = random_.below(4); open && count > 0 && statementsLeft_ > 0; --count)
      open = statement(open, around);
    return open;
  }

  Node *statement(Node *open, const Around &around) {
    --statementsLeft_;
    switch (random_.below(16)) {
    case 0:
    case 1:
    case 2: return around.depth < kMaxDepth ? drawIf(open, around) : open;
    case 3:
    case 4: return around.depth < kMaxDepth ? drawLoop(open, around) : open;
    case 5:
    case 6: return around.depth < kMaxDepth ? drawSwitch(open, around) : open;
    case 7:
    case 8: return drawExit(open, around);
    case 9:
    case 10: return around.depth < kMaxDepth ? drawCountedLoop(open, around) : open;
    case 11:
    case 12: return around.depth < kMaxDepth ? drawPlainIf(open, around) : open;
    default: break;
    }
    Node *next = create();
    if (std::vector<Node *> exits = around.exits(); !exits.empty())
      fork(open, next, random_.among(exits));
    else if (random_.oneIn(3))
      fork(open, next, next);
    else
      branch(open, next);
    return place(next);
  }

  Node *drawExit(Node *open, const Around &around) {
    std::vector<Node *> exits = around.exits();
    if (!exits.empty() && !random_.oneIn(4))
      close(open, random_.among(exits), around);
    else if (around.inContinue || around.depth == 0)
      return open;
    else
      open->terminator.op = program_.isFragment && random_.oneIn(3) ? Op::Kill : Op::Return;
    return nullptr;
  }

  /// A merge that nothing branches to may still hold code, and lead on.
  Node *reach(Node *merge, const Around &around) {
    place(merge);
    if (!merge->predecessors.empty() || around.inContinue || random_.oneIn(3))
      return merge;
    merge->terminator.op = Op::Unreachable;
    return nullptr;
  }

  /// The two sides of an if, which end at its merge or join before it.
  void drawSides(Node *header, Node *merge, const Around &inner) {
    Node *first = create(), *second = create();
    fork(header, first, second);
    Node *open = sequence(place(first), inner);
    if (open && random_.oneIn(8)) {
      close(open, second, inner);
      open = nullptr;
    }
    Node *otherOpen = sequence(place(second), inner);
    if (open && otherOpen && random_.oneIn(4)) {
      Node *join = create();
      close(std::exchange(otherOpen, nullptr), join, inner);
      close(open, join, inner);
      open = sequence(place(join), inner);
    }
    close(open, merge, inner);
    close(otherOpen, merge, inner);
  }

  Node *drawIf(Node *header, const Around &around) {
    Node *merge = create();
    header->merge = {.op = Op::SelectionMerge, .operands = {merge->label, hint()}};
    Around inner = around.nested();
    inner.ifMerge = merge;
    std::vector<Node *> exits = inner.exits();
    if (random_.oneIn(2)) {
      drawSides(header, merge, inner);
    } else if (random_.oneIn(8)) {
      Node *exit = random_.among(exits);
      fork(header, exit, random_.among(exits));
    } else {
      Node *side = create();
      fork(header, side,
           random_.oneIn(12)  ? side
           : random_.oneIn(3) ? random_.among(exits)
                              : merge);
      close(sequence(place(side), inner), merge, inner);
    }
    return reach(merge, around);
  }

  /// As a compiler of GLSL writes it, with nothing but plain ifs, or an exit, inside.
  Node *drawPlainIf(Node *header, const Around &around) {
    Node *merge = create(), *first = create(), *second = random_.oneIn(2) ? merge : create();
    header->merge = {.op = Op::SelectionMerge, .operands = {merge->label, hint()}};
    fork(header, first, second);
    const Around inner = around.nested();
    Node *open = place(first);
    first->onlyDiscards = program_.isFragment && random_.oneIn(5);
    if (first->onlyDiscards && !inner.inContinue && random_.oneIn(2))
      std::exchange(open, nullptr)->terminator.op = Op::Kill;
    else if (random_.oneIn(3) && inner.depth < kMaxDepth)
      open = drawPlainIf(open, inner);
    else if (random_.oneIn(4))
      open = drawExit(open, inner);
    if (open)
      branch(open, merge);
    if (second != merge)
      branch(place(second), merge);
    return place(merge);
  }

  /// A `for` or a `do` loop over a variable of its own.
  Node *drawCountedLoop(Node *open, const Around &around) {
    Node *header = place(create()), *first = create(), *target = create(), *merge = create();
    branch(open, header);
    header->merge = {.op = Op::LoopMerge, .operands = {merge->label, target->label, hint()}};
    const bool testsFirst = !random_.oneIn(3);
    Node *tester = testsFirst ? header : target;
    tester->tests = target->steps = open->resets = routine_.numCounters++;
    tester->terminator = {
        .op = Op::BranchConditional,
        .operands = {0, link(tester, testsFirst ? first : header), link(tester, merge)}};
    testsFirst ? branch(target, header) : branch(header, first);

    const Around body{.loopMerge = merge,
                      .continueTarget = target,
                      .inContinue = around.inContinue,
                      .depth = around.depth + 1};
    close(sequence(place(first), body), target, body);
    place(target);
    return place(merge);
  }

  Node *drawLoop(Node *open, const Around &around) {
    Node *header = open;
    if (open == routine_.order.front() || !random_.oneIn(3))
      branch(open, header = place(create()));
    Node *merge = create(), *target = random_.oneIn(8) ? header : create();
    header->merge = {.op = Op::LoopMerge, .operands = {merge->label, target->label, hint()}};
    if (target == header) {
      fork(header, header, merge);
      return reach(merge, around);
    }

    const Around body{.loopMerge = merge,
                      .continueTarget = target,
                      .inContinue = around.inContinue,
                      .depth = around.depth + 1};
    if (random_.oneIn(8)) {
      close(header, target, body);
    } else {
      Node *first = create();
      random_.oneIn(2) ? fork(header, first, merge) : close(header, first, body);
      close(sequence(place(first), body), target, body);
    }

    Node *latch = place(target);
    if (random_.oneIn(2))
      latch = sequence(latch, {.inContinue = true, .depth = body.depth});
    if (random_.oneIn(merge->predecessors.empty() ? 8 : 2))
      branch(latch, header);
    else
      fork(latch, header, merge);
    return reach(merge, around);
  }

  /// A case may fall only into the next one in the list, where the default may have no entry.
  Node *drawSwitch(Node *header, const Around &around) {
    Node *merge = create();
    header->merge = {.op = Op::SelectionMerge, .operands = {merge->label, hint()}};
    Around inner = around.nested();
    inner.switchMerge = merge;
    std::vector<Node *> targets(random_.below(5));
    std::ranges::generate(targets, [&] { return create(); });
    targets.push_back(merge);

    Node *fallback = random_.among(targets);
    header->terminator = {.op = Op::Switch, .operands = {0, link(header, fallback)}};
    std::vector<uint32_t> &operands = header->terminator.operands;
    // An odd step goes round all the selectors, which are below 8, before it repeats one.
    const uint32_t step = random_.word() | 1;
    uint32_t literal = random_.word();
    for (Node *target : targets) {
      bool mayLackLiteral = target == fallback || target == merge;
      for (uint32_t count = mayLackLiteral ? random_.oneIn(3) : 1 + random_.oneIn(3); count;
           --count)
        operands.insert(operands.end(), {(literal += step) % 8 + (operands.size() > 16 ? 8 : 0),
                                         link(header, target)});
    }
    for (size_t i = 0; targets[i] != merge; ++i) {
      Node *open = sequence(place(targets[i]), inner);
      close(open, random_.oneIn(2) ? targets[i + 1] : merge, inner);
    }
    return reach(merge, around);
  }

  Program &program_;
  Routine &routine_;
  Random &random_;
  uint32_t statementsLeft_;
};

} // namespace

void drawShape(Program &program, Routine &routine, Random &random) {
  ShapeDrawer(program, routine, random).draw();
}

Program drawProgram(Random &random) {
  Program program{.isFragment = random.oneIn(3)};
  for (uint32_t count = 1 + random.below(3); count; --count) {
    Routine &routine = program.routines.emplace_back();
    routine.id = program.bound++;
    routine.returnType = count == 1 || random.oneIn(4) ? kVoid : random.among(kDataTypes);
    drawShape(program, routine, random);
  }
  drawCode(program, random);
  return program;
}

} // namespace spirnir::stress
