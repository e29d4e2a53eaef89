#include "interpret/observe/UndefinedCheck.h"

#include "ir/OpTraits.h"

#include "llvm/Support/MathExtras.h"

namespace spirnir::interpret {
namespace {

/// Other memory holds what the host, or another stage, put there.
bool startsUndefined(const Region &region) {
  return (region.kind == Region::Kind::Private || region.kind == Region::Kind::Shared) &&
         (!region.variable ||
          (Mode::FunctionTemp | Mode::ShaderTemp | Mode::Shared).has(region.variable->mode()));
}

/// Whether a source with these bits decides the result, whatever the other source is.
bool absorbs(AluOp op, uint64_t bits, unsigned bitSize) {
  if (op == AluOp::ior)
    return bits == llvm::maxUIntN(bitSize);
  return (op == AluOp::iand || op == AluOp::imul) && bits == 0;
}

/// Whether a source that is no deref says where a lowered access or an image access goes.
bool isAddress(const IntrinsicInstr &instr, unsigned position) {
  const IntrinsicTraits &row = traits(instr.op());
  if (row.address != IntrinsicTraits::kNoAddress)
    return position == row.address ||
           (position == row.address + 1U && (row.memory == Mode::Ubo || row.memory == Mode::Ssbo));
  const auto *image = dyn_cast<DerefInstr>(instr.src(0));
  return position == 1 && image && image->type()->hasImageInfo();
}

/// The sample index of an image that has one sample is `undef`, and is never read.
bool isUnread(const Use &use) {
  const auto *image = dyn_cast<DerefInstr>(use.user()->src(0));
  return use.position() == 2 && isa<IntrinsicInstr>(use.user()) && image &&
         image->type()->is(TypeKind::Image) && !image->type()->image().multisampled;
}

} // namespace

void UndefinedCheck::startWorkgroup(Machine &machine) {
  ShadowObserver::startWorkgroup(machine);
  origins_.clear();
  tags_.clear();
}

Tag UndefinedCheck::originAt(Wave &wave, unsigned lane, const Region *unwritten) {
  Tag &tag = tags_[{wave.machine().site.instr, wave.invocation(lane)}];
  if (!tag) {
    origins_.push_back({unwritten ? concat("it was read from ", unwritten->name,
                                           ", where nothing had been written")
                                  : "it arose here",
                        wave.siteOf(lane)});
    tag = origins_.size();
  }
  return tag;
}

void UndefinedCheck::report(Wave &wave, unsigned lane, Tag tag, const char *what,
                            uint32_t wordOffset) {
  if (tag && !(wave.helpers() & laneBit(lane)))
    findings_.add(wave.machine().site.instr, [&] {
      return Finding{concat("an undefined value reaches ", what), wave.siteOf(lane),
                     origins_[tag - 1].how, origins_[tag - 1].site, wordOffset};
    });
}

void UndefinedCheck::before(Wave &wave, const Instr &instr, bool computes) {
  ShadowObserver::before(wave, instr, computes);
  const auto *alu = dyn_cast<AluInstr>(&instr);
  const auto *intrinsic = dyn_cast<IntrinsicInstr>(&instr);
  for (unsigned lane : Lanes{wave.active()}) {
    if (isa<DerefInstr>(&instr)) {
      if (instr.numSrcs() == 2)
        report(wave, lane, tagOf(wave, instr.src(1), lane), "an address");
      continue;
    }
    if (intrinsic)
      checkSources(wave, *intrinsic, lane);
    if (!computes || !instr.hasResult())
      continue;
    if (alu) {
      for (unsigned i = 0; i < instr.numComponents(); ++i)
        setTag(wave, wave.cellsOf(alu, i), lane, tagOfResult(wave, *alu, i, lane));
      continue;
    }
    // What one lane gives an op across lanes may well go unread.
    Tag tag = 0;
    if (!intrinsic || (!info(intrinsic->op()).convergent && intrinsic->op() != Intrinsic::freeze))
      for (const Use &use : instr.srcs())
        tag = tag || isUnread(use) ? tag : tagOf(wave, use.value(), lane);
    setTag(wave, &instr, lane, tag);
  }
}

Tag UndefinedCheck::tagOfResult(Wave &wave, const AluInstr &alu, unsigned component,
                                unsigned lane) {
  auto cellsOf = [&](unsigned position, unsigned i) {
    return wave.cellsOf(alu.src(position), alu.use(position).swizzle()[i]);
  };
  auto tagOfSource = [&](unsigned position) {
    return tagOf(wave, cellsOf(position, component), lane);
  };
  if (alu.op() == AluOp::bcsel)
    return tagOfSource(0) ? tagOfSource(0)
                          : tagOfSource(wave.get(cellsOf(0, component), lane) ? 1 : 2);

  Tag found = 0;
  bool someDefined = false;
  // Tags are too coarse for a word that is filled in pieces, which is taken to be defined.
  for (unsigned position = alu.op() == AluOp::bitfield_insert; position < alu.numSrcs();
       ++position) {
    const unsigned fixed = info(alu.op()).srcs[position].components;
    for (unsigned i = fixed ? 0 : component; i < (fixed ? fixed : component + 1); ++i) {
      const Cells cells = cellsOf(position, i);
      const Tag tag = tagOf(wave, cells, lane);
      if (!tag && absorbs(alu.op(), wave.get(cells, lane), cells.bitSize))
        return 0;
      found = found ? found : tag;
      someDefined |= !tag;
    }
  }
  return someDefined && has(alu.op(), AluTrait::Repack) ? 0 : found;
}

void UndefinedCheck::checkSources(Wave &wave, const IntrinsicInstr &instr, unsigned lane) {
  const IntrinsicTraits &row = traits(instr.op());
  for (const Use &use : instr.srcs()) {
    if (isUnread(use))
      continue;
    const unsigned position = use.position();
    const Instr *value = use.value();
    if (!usesOf(instr.op(), position).empty() || isAddress(instr, position)) {
      report(wave, lane, tagOf(wave, value, lane), "an address");
    } else if (row.memory == Mode::ShaderOut && instr.hasAttr(Attr::WriteMask)) {
      for (unsigned i = 0; i < value->numComponents(); ++i)
        if (position > 0 || instr.attr(Attr::WriteMask) >> i & 1)
          report(wave, lane, tagOf(wave, wave.cellsOf(value, i), lane),
                 position > 0 ? "an address" : "a store");
    } else if ((instr.hasResult() && instr.hasAttr(Attr::MemorySemantics)) ||
               (position == 3 && isAddress(instr, 1) &&
                row.address == IntrinsicTraits::kNoAddress)) {
      // Of a texel, the format may drop all but the first component.
      report(wave, lane, tagOf(wave, wave.cellsOf(value), lane), "a store");
    } else if (has(instr.op(), IntrinsicTrait::Discards)) {
      report(wave, lane, tagOf(wave, value, lane), "a branch");
    }
  }
}

void UndefinedCheck::branching(Wave &wave, const If &node) {
  for (unsigned lane : Lanes{wave.active()})
    report(wave, lane, tagOf(wave, node.condition(), lane), "a branch", node.wordOffset());
}

void UndefinedCheck::accessed(Wave &wave, const MemoryAccess &access) {
  const Region &region = wave.machine().memory.regionOf(access.pointer);
  const unsigned lane = access.lane;
  const auto *instr = dyn_cast<IntrinsicInstr>(wave.machine().site.instr);
  // An atomic's result is what it read. What it writes follows from that, unless it exchanges.
  Cells cells = access.cells;
  if (cells.low == kNone && instr && instr->hasResult() &&
      !(access.written && instr->attr<AtomicOp>(Attr::AtomicOp) == AtomicOp::Exchange))
    cells = wave.cellsOf(instr);

  if (access.written && startsUndefined(region)) {
    setTagInMemory(wave, access, tagOf(wave, cells, lane));
  } else if (access.written) {
    report(wave, lane, tagOf(wave, cells, lane), "a store");
  } else {
    const std::optional<Tag> tag = startsUndefined(region) ? tagInMemory(wave, access) : 0;
    setTag(wave, cells, lane, tag ? *tag : originAt(wave, lane, &region));
  }
}

void UndefinedCheck::madeUndefined(Wave &wave, unsigned lane) {
  setTag(wave, wave.machine().site.instr, lane, originAt(wave, lane, nullptr));
}

} // namespace spirnir::interpret
