#include "Trace.h"

#include "tool/Tool.h"

#include "llvm/ADT/SetVector.h"

#include <cmath>

namespace spirnir::runner {
namespace {

using interpret::Lanes, interpret::Site, interpret::Wave;

/// Null unless the instruction reads a value through a deref.
const DerefInstr *loadedDeref(const Instr &instr) {
  const auto *deref =
      isa<IntrinsicInstr>(&instr) && instr.numSrcs() ? dyn_cast<DerefInstr>(instr.src(0)) : nullptr;
  return deref && deref->type()->isValue() ? deref : nullptr;
}

interpret::Pointer loadedAddress(const Wave &wave, const Instr &instr, unsigned lane) {
  const DerefInstr *deref = loadedDeref(instr);
  return deref ? wave.scalar(deref, lane) : 0;
}

} // namespace

void TraceWriter::write(const Site &site, const std::string &outcome) {
  if (std::string source = sites_.sourceOf(site); !source.empty() && source != source_)
    os_ << (source_ = std::move(source)) << '\n';
  // The text form's comment names the place of an access, which the outcome does better.
  const std::string line = sites_.describe(site);
  os_ << (source_.empty() ? "" : "  ")
      << tool::printable(line.substr(0, line.find(" // ")) + " -> " + outcome) << '\n';
}

void TraceWriter::writeHeading(llvm::StringRef heading) {
  os_ << heading << '\n';
  source_.clear();
}

void TraceWriter::writeValue(interpret::Machine &machine, const Site &site, const Components &value,
                             interpret::Pointer pointer) {
  const DerefInstr *deref = loadedDeref(*site.instr);
  write(site, kinds.show(*site.instr, value) +
                  (deref ? " from " + nameOfPlace(machine, *deref, pointer) : ""));
}

void TraceWriter::writeStore(Wave &wave, const IntrinsicInstr &store, unsigned lane) {
  const auto *deref = store.op() == Intrinsic::store_deref ? store.deref() : nullptr;
  const Instr &value = *store.src(deref ? 1 : 0);
  write(wave.siteOf(lane),
        kinds.show(value, wave.read(&value, lane), store.attr(Attr::WriteMask)) +
            (deref ? " to " + nameOfPlace(wave.machine(), *deref, wave.scalar(deref, lane)) : ""));
}

void Tracer::after(Wave &wave, const Instr &instr) {
  // The lines that use these show them.
  if (isa<DerefInstr>(&instr) || isa<LoadConstInstr>(&instr))
    return;
  const auto *intrinsic = dyn_cast<IntrinsicInstr>(&instr);
  for (unsigned lane : Lanes{focus_.lanesOf(wave)})
    if (instr.hasResult())
      writer_.writeValue(wave.machine(), wave.siteOf(lane), wave.read(&instr, lane),
                         loadedAddress(wave, instr, lane));
    else if (intrinsic && intrinsic->hasAttr(Attr::WriteMask))
      writer_.writeStore(wave, *intrinsic, lane);
}

void NanWatch::startWorkgroup(interpret::Machine &machine) {
  ShadowObserver::startWorkgroup(machine);
  links_.clear();
  lastTag_ = 0;
}

const NanWatch::Link *NanWatch::find(Tag tag) const {
  return tag && lastTag_ - tag < links_.size() ? &links_[(tag - 1) % kMostKept] : nullptr;
}

void NanWatch::before(Wave &wave, const Instr &instr, bool computes) {
  ShadowObserver::before(wave, instr, computes);
  computes_ =
      instr.hasResult() && !isa<DerefInstr>(&instr) && (computes || isa<LoadConstInstr>(&instr));
  // A load leaves the tags of what it reads in its result.
  for (unsigned lane : Lanes{computes_ ? wave.active() : 0})
    setTag(wave, &instr, lane, 0);
}

void NanWatch::accessed(Wave &wave, const interpret::MemoryAccess &access) {
  if (access.written)
    setTagInMemory(wave, access, tagOf(wave, access.cells, access.lane));
  else
    setTag(wave, access.cells, access.lane, tagInMemory(wave, access).value_or(0));
}

NanWatch::Link NanWatch::linkFor(Wave &wave, const Instr &instr, unsigned lane) {
  Link link{
      wave.machine().site.function,    &instr, lane, wave.invocation(lane), wave.read(&instr, lane),
      loadedAddress(wave, instr, lane)};
  auto add = [&](const Instr *value, unsigned component) {
    const Tag tag = isa<DerefInstr>(value) ? 0 : tagOf(wave, wave.cellsOf(value, component), lane);
    if (tag && !llvm::is_contained(link.sources, tag))
      link.sources.push_back(tag);
  };
  for (unsigned i = 0; i < instr.numComponents(); ++i)
    add(&instr, i);
  const auto *alu = dyn_cast<AluInstr>(&instr);
  for (const Use &use : instr.srcs())
    for (unsigned i = 0;
         i < (alu ? alu->srcComponents(use.position()) : use.value()->numComponents()); ++i)
      add(use.value(), alu ? use.swizzle()[i] : i);
  return link;
}

llvm::StringRef NanWatch::faultOf(const Link &link) {
  const std::optional<ScalarKind> kind = writer_.kinds.of(*link.instr);
  if (kind < ScalarKind::Float || isa<LoadConstInstr>(link.instr) || isa<UndefInstr>(link.instr))
    return "";
  auto holds = [&](const Link *one, int category) {
    const bool isAlike = one && one->instr->bitSize() == link.instr->bitSize();
    return one && (isAlike || one->instr->bitSize() >= 16) &&
           llvm::any_of(one->value, [&](uint64_t bits) {
             return std::fpclassify(decodeFloat(bits, one->instr->bitSize(),
                                                isAlike ? *kind : ScalarKind::Float)) == category;
           });
  };
  for (int category : {FP_NAN, FP_INFINITE})
    if (holds(&link, category) && llvm::none_of(link.sources, [&](Tag tag) {
          const Link *source = find(tag);
          return source && holds(source, category) &&
                 (isa<LoadConstInstr>(source->instr) ||
                  writer_.kinds.of(*source->instr) >= ScalarKind::Float);
        }))
      return category == FP_NAN ? "NaN" : "infinity";
  return "";
}

void NanWatch::after(Wave &wave, const Instr &instr) {
  ShadowObserver::after(wave, instr);
  if (!std::exchange(computes_, false))
    return;
  for (unsigned lane : Lanes{focus_.lanesOf(wave)}) {
    Link link = linkFor(wave, instr, lane);
    const llvm::StringRef fault = faultOf(link);
    (links_.size() < kMostKept ? links_.emplace_back() : links_[lastTag_ % kMostKept]) =
        std::move(link);
    setTag(wave, &instr, lane, ++lastTag_);
    if (fault.empty())
      continue;
    writer_.writeHeading(concat("the values that led to the first ", fault.str(), ":"));
    writeChain(wave, lastTag_);
    wave.machine().site.invocation = wave.invocation(lane);
    fail("stopped at the first ", fault.str());
  }
}

/// The nearest sources are kept, and written in the order in which they were computed.
void NanWatch::writeChain(Wave &wave, Tag last) {
  llvm::SmallSetVector<Tag, kMostShown> met;
  met.insert(last);
  bool isCut = false;
  for (size_t i = 0; i < met.size(); ++i)
    for (Tag source : find(met[i])->sources) {
      if (find(source) && isa<LoadConstInstr>(find(source)->instr))
        continue;
      if (find(source) && met.size() < kMostShown)
        met.insert(source);
      isCut |= !met.contains(source);
    }
  if (isCut)
    writer_.writeHeading("(earlier ones are left out)");
  llvm::SmallVector<Tag, kMostShown> chain = met.takeVector();
  llvm::sort(chain);
  for (Tag tag : chain) {
    const Link &link = *find(tag);
    Site site = wave.siteOf(link.lane);
    site.function = link.function;
    site.instr = link.instr;
    if (!wave.machine().batch)
      site.invocation = link.invocation;
    writer_.writeValue(wave.machine(), site, link.value, link.pointer);
  }
}

} // namespace spirnir::runner
