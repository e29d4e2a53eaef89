#include "report/diff/Matching.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace spirnir::report {
namespace {

using Role = Outline::Role;
using LineList = std::vector<uint32_t>;
using LineRange = llvm::ArrayRef<uint32_t>;

/// When the lines that have one key are paired, each with the one of the same rank.
enum class Evidence : uint8_t { Unique, SameCount, Any };

struct Round {
  /// How many levels of operands count.
  enum Depth : int8_t { Gist = -1, Label, Near, Far = 3, Whole } depth;
  Evidence evidence;
};

constexpr Round kRounds[] = {
    {Round::Whole, Evidence::Unique}, {Round::Whole, Evidence::Unique},
    {Round::Far, Evidence::Unique},   {Round::Whole, Evidence::SameCount},
    {Round::Near, Evidence::Unique},  {Round::Whole, Evidence::SameCount},
    {Round::Near, Evidence::Any},     {Round::Label, Evidence::Unique},
    {Round::Whole, Evidence::Any},    {Round::Label, Evidence::Any},
    {Round::Gist, Evidence::Any},
};

class Matcher {
public:
  Matcher(const Outline &before, const Outline &after) : outlines_{&before, &after} {
    for (Side side : {Before, After}) {
      result_.partner[side].assign(outlines_[side]->size(), kNone);
      result_.isChanged[side].assign(outlines_[side]->size(), true);
      for (uint32_t line = 0; line < outlines_[side]->size(); ++line)
        keys_[side].push_back(at(side, line).label);
    }
  }

  Matching run() && {
    pair(outlines_[Before]->entryPoint(), outlines_[After]->entryPoint());
    LineRange heads[] = {outlines_[Before]->heads(), outlines_[After]->heads()};
    pairAnywhere(heads, {Round::Label, Evidence::Unique});
    pairAnywhere(heads, {Round::Gist, Evidence::Unique});
    matchBodies();
    // Namesakes wait for their uses to tell them apart, but some have none.
    pairAnywhere(heads, {Round::Label, Evidence::Any});
    matchBodies();
    for (uint32_t head : heads[Before])
      if (partner(Before, head) != kNone)
        judge(head);
    return std::move(result_);
  }

private:
  const Outline::Line &at(Side side, uint32_t line) const { return (*outlines_[side])[line]; }
  uint32_t partner(Side side, uint32_t line) const { return result_.partner[side][line]; }
  bool hasPlace(Side side, uint32_t line) const { return at(side, line).role >= Role::Pure; }

  void pair(uint32_t before, uint32_t after) {
    result_.partner[Before][before] = after;
    result_.partner[After][after] = before;
    keys_[Before][before] = keys_[After][after] = before;
    fresh_.push_back(before);
    if (at(Before, before).endOfBody > before + 1 && at(After, after).endOfBody > after + 1)
      bodies_.push_back(before);
  }

  void matchBodies() {
    followOperands(/*evenIfEdited=*/true);
    while (!bodies_.empty()) {
      uint32_t head = bodies_.pop_back_val();
      Body body[] = {split(Before, head), split(After, partner(Before, head))};
      LineRange placed[] = {body[Before].placed, body[After].placed};
      LineRange loose[] = {body[Before].loose, body[After].loose};
      for (Round round : kRounds) {
        pairAnywhere(loose, {Round::Whole, Evidence::Unique});
        pairInGaps(placed, round);
        followOperands(/*evenIfEdited=*/false);
      }
      pairAnywhere(placed, {Round::Near, Evidence::Any});
      llvm::append_range(fresh_, body[Before].placed);
      followOperands(/*evenIfEdited=*/true);
      pairAnywhere(loose, {Round::Label, Evidence::Any}, Role::Declaration);
      pairAnywhere(loose, {Round::Near, Evidence::Any});
    }
  }

  struct Body {
    LineList placed, loose;
  };
  Body split(Side side, uint32_t head) const {
    Body body;
    for (uint32_t line : outlines_[side]->body(head))
      (hasPlace(side, line) ? body.placed : body.loose).push_back(line);
    return body;
  }

  /// Gives the unpaired lines their keys, and returns them.
  LineList rekey(Side side, LineRange lines, Round::Depth depth) {
    LineList open;
    llvm::copy_if(lines, std::back_inserter(open),
                  [&](uint32_t line) { return partner(side, line) == kNone; });
    std::vector<uint64_t> &keys = keys_[side];
    for (uint32_t line : open)
      keys[line] =
          depth == Round::Gist && at(side, line).gist ? at(side, line).gist : at(side, line).label;
    auto deepen = [&](uint32_t line) {
      uint64_t key = at(side, line).label;
      for (uint32_t operand : outlines_[side]->operands(line))
        key = mixHashes(key, keys[operand]);
      keys[line] = at(side, line).lead == kNone ? key : mixHashes(key, keys[at(side, line).lead]);
    };
    // Operands come first, so a sweep forward takes in all of them, and one backward one more
    // level.
    if (depth == Round::Whole)
      llvm::for_each(open, deepen);
    else
      for (int level = 0; level < depth; ++level)
        llvm::for_each(llvm::reverse(open), deepen);
    return open;
  }

  void pairAnywhere(const LineRange (&lines)[2], Round round, std::optional<Role> only = {}) {
    LineList open[2];
    for (Side side : {Before, After}) {
      open[side] = rekey(side, lines[side], round.depth);
      std::erase_if(open[side], [&](uint32_t line) { return only && at(side, line).role != only; });
    }
    pairByKey(open[Before], open[After], round.evidence);
  }

  void pairInGaps(const LineRange (&lines)[2], Round round) {
    LineList open[] = {rekey(Before, lines[Before], round.depth),
                       rekey(After, lines[After], round.depth)};
    if (open[Before].empty() || open[After].empty())
      return;
    LineRange rest[] = {open[Before], open[After]};
    auto takeUpTo = [&](Side side, uint32_t end) {
      LineRange gap = rest[side].take_while([&](uint32_t line) { return line < end; });
      rest[side] = rest[side].drop_front(gap.size());
      return gap;
    };
    for (uint32_t anchor : result_.inOrder(lines[Before]))
      pairInGap(takeUpTo(Before, anchor), takeUpTo(After, partner(Before, anchor)), round.evidence);
    pairInGap(rest[Before], rest[After], round.evidence);
  }

  void pairInGap(LineRange before, LineRange after, Evidence evidence) {
    auto pairIfAlike = [&](uint32_t a, uint32_t b) {
      bool areAlike = evidence != Evidence::Unique && keys_[Before][a] == keys_[After][b];
      if (areAlike)
        pair(a, b);
      return areAlike;
    };
    while (!before.empty() && !after.empty() && pairIfAlike(before.front(), after.front()))
      before = before.drop_front(), after = after.drop_front();
    while (!before.empty() && !after.empty() && pairIfAlike(before.back(), after.back()))
      before = before.drop_back(), after = after.drop_back();
    pairByKey(before, after, evidence);
  }

  void pairByKey(LineRange before, LineRange after, Evidence evidence) {
    if (before.empty() || after.empty())
      return;
    std::vector<std::tuple<uint64_t, Side, uint32_t>> sorted;
    for (Side side : {Before, After})
      for (uint32_t line : side == Before ? before : after)
        sorted.emplace_back(keys_[side][line], side, line);
    std::ranges::sort(sorted);
    for (size_t first = 0, end = 0; first < sorted.size(); first = end) {
      size_t counts[2] = {};
      for (; end < sorted.size() && get<uint64_t>(sorted[end]) == get<uint64_t>(sorted[first]);
           ++end)
        ++counts[get<Side>(sorted[end])];
      if ((evidence != Evidence::Any && counts[Before] != counts[After]) ||
          (evidence == Evidence::Unique && counts[Before] != 1))
        continue;
      for (size_t i = first; i < first + std::min(counts[Before], counts[After]); ++i)
        pair(get<uint32_t>(sorted[i]), get<uint32_t>(sorted[i + counts[Before]]));
    }
  }

  /// Where paired lines have unpaired operands in the same place, those are partners too.
  void followOperands(bool evenIfEdited) {
    while (!fresh_.empty()) {
      uint32_t line = fresh_.pop_back_val();
      if (partner(Before, line) == kNone)
        continue;
      LineRange before = outlines_[Before]->operands(line);
      LineRange after = outlines_[After]->operands(partner(Before, line));
      if (before.size() == after.size())
        for (auto [a, b] : llvm::zip_equal(before, after))
          if (mayBePartners(a, b, evenIfEdited))
            pair(a, b);
    }
  }

  bool mayBePartners(uint32_t before, uint32_t after, bool evenIfEdited) const {
    const Outline::Line &a = at(Before, before), &b = at(After, after);
    if (partner(Before, before) != kNone || partner(After, after) != kNone)
      return false;
    // The lines of a struct or function are paired only with those of its partner.
    bool isHead = a.head == before;
    if (isHead ? b.head != after || a.isFunction != b.isFunction ||
                     (a.endOfBody > before + 1) != (b.endOfBody > after + 1)
               : partner(Before, a.head) != b.head)
      return false;
    if (a.role != Role::Leaf && b.role != Role::Leaf)
      return hasPlace(Before, before) == hasPlace(After, after) &&
             (evenIfEdited || a.label == b.label);
    // Leaves stand far from their uses, so another constant or variable is a change of the use.
    auto couldMatch = [&](uint32_t x, uint32_t y) {
      return partner(Before, x) == y ||
             (partner(Before, x) == kNone && partner(After, y) == kNone &&
              (evenIfEdited || at(Before, x).label == at(After, y).label));
    };
    return a.label == b.label && std::ranges::equal(outlines_[Before]->operands(before),
                                                    outlines_[After]->operands(after), couldMatch);
  }

  void keepIfSame(uint32_t before) {
    uint32_t after = partner(Before, before);
    if (at(Before, before).label == at(After, after).label &&
        std::ranges::equal(outlines_[Before]->operands(before), outlines_[After]->operands(after),
                           [&](uint32_t a, uint32_t b) { return partner(Before, a) == b; }))
      result_.isChanged[Before][before] = result_.isChanged[After][after] = false;
  }

  void judge(uint32_t head) {
    keepIfSame(head);
    LineList ordered;
    llvm::copy_if(outlines_[Before]->body(head), std::back_inserter(ordered),
                  [&](uint32_t line) { return at(Before, line).role == Role::Ordered; });
    ordered = result_.inOrder(ordered);
    for (uint32_t line : ordered)
      keepIfSame(line);
    for (uint32_t line : outlines_[Before]->body(head)) {
      uint32_t other = partner(Before, line);
      if (other == kNone || at(Before, line).role == Role::Ordered)
        continue;
      // A new construct splits a block, and what follows it has then not moved.
      auto next = std::ranges::lower_bound(ordered, line);
      bool isBetweenTheSame = (next == ordered.end() || other < partner(Before, *next)) &&
                              (next == ordered.begin() || partner(Before, next[-1]) < other);
      if (!hasPlace(Before, line) || isBetweenTheSame ||
          partner(Before, at(Before, line).block) == at(After, other).block)
        keepIfSame(line);
    }
  }

  const Outline *outlines_[2];
  Matching result_;
  /// That of a paired line is the same on both sides, and like no other.
  std::vector<uint64_t> keys_[2];
  /// Lines of `Before`, whose operands or whose bodies are still to be looked at.
  llvm::SmallVector<uint32_t> fresh_, bodies_;
};

} // namespace

std::vector<uint32_t> Matching::inOrder(LineRange lines) const {
  // `ends[n]` is where the best run of n + 1 lines so far ends, as a position in `lines`.
  std::vector<uint32_t> ends, previous(lines.size(), kNone);
  auto partnerAt = [&](uint32_t position) { return partner[Before][lines[position]]; };
  for (uint32_t position = 0; position < lines.size(); ++position) {
    if (partnerAt(position) == kNone)
      continue;
    auto end = std::ranges::lower_bound(ends, partnerAt(position), {}, partnerAt);
    if (end != ends.begin())
      previous[position] = end[-1];
    if (end == ends.end())
      ends.push_back(position);
    else
      *end = position;
  }
  std::vector<uint32_t> run;
  for (uint32_t at = ends.empty() ? kNone : ends.back(); at != kNone; at = previous[at])
    run.push_back(lines[at]);
  std::ranges::reverse(run);
  return run;
}

Matching match(const Outline &before, const Outline &after) { return Matcher(before, after).run(); }

} // namespace spirnir::report
