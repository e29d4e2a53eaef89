// merge_memory_accesses: loads of neighbouring bytes in one block become one, where the first of
// them stood, and stores one where the last stood. Only accesses that the target has are made.
//
// Each move is checked against where the others stood at first, so a load and a store must not both
// move. All the loads are therefore merged before the stores are looked at.
#include "analysis/memory/MemoryEvents.h"
#include "ir/OpTraits.h"
#include "passes/lower/Rewrite.h"
#include "passes/lower/target/AccessShapes.h"
#include "passes/lower/target/TargetPasses.h"

#include <algorithm>
#include <tuple>

namespace spirnir {
namespace {

/// Without a limit from the target, and the most accesses that become one.
constexpr unsigned kMaxMergedBytes = 16, kMaxMerged = 16;

class AccessMerger {
public:
  AccessMerger(Function &function, const Target &target, MemoryEvent::Kind kind, Arena &scratch)
      : target_(target), scratch_(scratch), kind_(kind),
        events_(function, {}, scratch, kWritable, MemoryEvents::Loads::All), builder_(function),
        members_(scratch) {}

  bool run() {
    const Block *block = nullptr;
    uint32_t numBases = 0;
    for (MemoryEvent &event : events_.all()) {
      // What follows a discard may be out of bounds for the invocations that it ended.
      if (std::exchange(block, event.block) != event.block ||
          has(event.instr, IntrinsicTrait::Discards))
        mergeMembers();
      std::optional<LoweredAccess> access =
          event.kind == kind_ ? LoweredAccess::of(event.instr) : std::nullopt;
      if (!access || event.at.mask != (1U << access->value()->numComponents()) - 1)
        continue;
      uint32_t &base = event.at.base->child(kNone, scratch_)->note;
      base = base == kNone ? numBases++ : base;
      members_.push({&event, *access, base});
    }
    mergeMembers();
    return progress_;
  }

private:
  struct Member {
    const MemoryEvent *event;
    LoweredAccess access;
    uint32_t base;

    int64_t start() const { return event->at.offset; }
    int64_t end() const { return start() + access.bytes(); }
    auto group() const {
      const IntrinsicInstr *instr = access.instr;
      return std::tuple(base, instr->op(), instr->access().bits(), instr->attr(Attr::MemoryScope),
                        instr->attr(Attr::Bank));
    }
  };
  using Run = std::span<const Member>;

  void mergeMembers() {
    std::ranges::sort(members_, {}, [](const Member &member) {
      return std::tuple(member.group(), member.start(), member.event->position);
    });
    for (Run rest = members_.from(0); !rest.empty();) {
      size_t count = countNeighbours(rest);
      while (count > 1 && !merge(rest.first(count)))
        --count;
      rest = rest.subspan(count);
    }
    members_.clear();
  }

  /// Loads may overlap.
  size_t countNeighbours(Run members) const {
    uint32_t limit = AccessLimits::of(target_, members[0].access.mode).maxBytes;
    int64_t end = members[0].end(), last = members[0].start() + (limit ? limit : kMaxMergedBytes);
    size_t count = 1;
    for (; count < std::min<size_t>(members.size(), kMaxMerged); ++count) {
      const Member &next = members[count];
      if (next.group() != members[0].group() || next.start() > end || next.end() > last ||
          (next.access.isStore() && next.start() != end))
        break;
      end = std::max(end, next.end());
    }
    return count;
  }

  bool canMove(const MemoryEvent &event, const MemoryEvent &anchor) const {
    if (&event == &anchor)
      return true;
    if (event.reads)
      return !events_.isWrittenBetween(anchor, event, event.at);
    return !events_.isWrittenBetween(event, anchor, event.at) &&
           !events_.isReadBetween(event, anchor, event.at);
  }

  bool merge(Run run) {
    auto position = [](const Member &member) { return member.event->position; };
    bool isStore = run[0].access.isStore();
    const Member &anchor = isStore ? *std::ranges::max_element(run, {}, position)
                                   : *std::ranges::min_element(run, {}, position);
    // The member that knows most about the alignment speaks for all.
    const Member &best = *std::ranges::max_element(
        run, {}, [](const Member &member) { return member.access.alignMul; });
    LoweredAccess merged = anchor.access;
    merged.alignMul = best.access.alignMul;
    merged.alignOffset =
        static_cast<uint32_t>(best.access.alignOffset + anchor.start() - best.start());

    int64_t start = run[0].start(), offset = start - anchor.start();
    auto bytes = static_cast<unsigned>(std::ranges::max(run, {}, &Member::end).end() - start);
    AccessShape shape = AccessLimits::of(target_, merged.mode)
                            .longest(bytes, merged.alignmentAt(offset), merged.value()->bitSize());
    if (shape.bytes() != bytes || !std::ranges::all_of(run, [&](const Member &member) {
          return canMove(*member.event, *anchor.event);
        }))
      return false;

    builder_.setCursorBefore(anchor.access.instr);
    ByteImage image(builder_);
    for (const Member &member : isStore ? run : Run())
      image.add(member.access.value(), member.start() - start);
    IntrinsicInstr *instr =
        merged.repeat(builder_, offset, shape, isStore ? image.extract(0, shape) : nullptr);
    if (!isStore)
      image.add(instr, 0);
    for (const Member &member : run) {
      absorb(*instr, *member.access.instr);
      const Instr *value = member.access.value();
      if (!isStore)
        value->replaceAllUsesWith(
            image.extract(member.start() - start, {value->bitSize(), value->numComponents()}));
    }
    for (const Member &member : run)
      member.access.instr->erase();
    return progress_ = true;
  }

  static void absorb(IntrinsicInstr &merged, const IntrinsicInstr &part) {
    merged.setFlags((merged.flags() & part.flags()) |
                    ((merged.flags() | part.flags()) & InstrFlag::NonUniform));
    auto endOf = [](const IntrinsicInstr &instr) {
      return uint64_t{instr.attr(Attr::RangeBase)} + instr.attr(Attr::Range);
    };
    uint32_t start = std::min(merged.attr(Attr::RangeBase), part.attr(Attr::RangeBase));
    uint64_t end = std::max(endOf(merged), endOf(part));
    merged.setAttr(Attr::RangeBase, start);
    merged.setAttr(Attr::Range, std::min<uint64_t>(end - start, UINT32_MAX));
  }

  const Target &target_;
  Arena &scratch_;
  MemoryEvent::Kind kind_;
  MemoryEvents events_;
  Builder builder_;
  ArenaVector<Member> members_; ///< Of the block so far.
  bool progress_ = false;
};

} // namespace

bool mergeMemoryAccesses(Shader &shader, const Target &target) {
  return target.options().mergeAccesses && lowerFunctions(shader, [&](Function &function) {
           bool progress = false;
           for (MemoryEvent::Kind kind : {MemoryEvent::Kind::Load, MemoryEvent::Kind::Store}) {
             Scratch<16384> scratch(shader.limits().memoryBytes);
             progress |= AccessMerger(function, target, kind, scratch).run();
           }
           return progress;
         });
}

} // namespace spirnir
