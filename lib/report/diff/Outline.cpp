#include "report/diff/Outline.h"
#include "text/Syntax.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"

#include <algorithm>

using llvm::StringRef;
using spirnir::text::Span;

namespace spirnir::report {
namespace {

Outline::Role roleOf(const Instr &instr) {
  switch (instr.kind()) {
  case InstrKind::LoadConst:
  case InstrKind::Undef: return Outline::Role::Leaf;
  case InstrKind::Deref: return instr.numSrcs() ? Outline::Role::Pure : Outline::Role::Leaf;
  case InstrKind::Alu:
  case InstrKind::Phi: return Outline::Role::Pure;
  default: return Outline::Role::Ordered;
  }
}

/// A declaration's symbol without the number that tells it from its namesakes.
StringRef stemOf(StringRef symbol) {
  if (symbol == R"("")")
    return "";
  StringRef stem = symbol.rtrim("0123456789");
  return stem.consume_back("#") || stem.consume_back("$") ? stem : symbol;
}

} // namespace

class Outline::Reader {
public:
  Reader(Outline &outline, const text::Listing &listing)
      : outline_(outline), listing_(listing), spans_(listing.spans) {}

  void read() {
    listing_.forEachLine([&](StringRef line, const text::Mark *mark) {
      if (!line.empty() && !line.starts_with("spirnir "))
        addLine(line, mark);
    });
    // A phi or a call may name what is defined further down.
    for (auto [symbol, entity] : llvm::zip_equal(outline_.symbols_, entities_))
      symbol.line = lineOf(entity);
    for (uint32_t &operand : outline_.operands_)
      operand = outline_.symbols_[operand].line;
    for (uint32_t phi : phis_)
      sortByPredecessor(outline_.lines_[phi].operands);
  }

private:
  void addLine(StringRef text, const text::Mark *mark) {
    auto begin = static_cast<uint32_t>(text.data() - listing_.text.data());
    Line line{.text = {begin, begin + static_cast<uint32_t>(text.size())}};
    uint32_t number = outline_.size();
    bool isHead = open_.empty();
    if (isHead)
      outline_.heads_.push_back(number);
    else if (mark && mark->instr)
      line.role = roleOf(*mark->instr);
    else if (!text.starts_with("    decl_var "))
      line.role = Role::Ordered;
    line.head = outline_.heads_.back();
    line.isFunction = mark && mark->function;
    if (line.isFunction && outline_.entryPoint_ == kNone)
      outline_.entryPoint_ = number;
    line.wordOffset = mark ? mark->wordOffset() : 0;

    readLabel(line, /*hasOwnName=*/!mark || mark->function);
    if (mark && mark->instr)
      describe(line, *mark->instr);
    nest(line, text.ltrim());
    outline_.lines_.push_back(line);
    outline_.lines_[outline_.heads_.back()].endOfBody = number + 1;
  }

  void nest(Line &line, StringRef text) {
    uint32_t number = outline_.size();
    if (text.starts_with("block ")) {
      block_ = number;
      line.lead = number - 1;
    }
    line.block = block_;
    if (text.starts_with("}"))
      line.lead = open_.pop_back_val();
    if (text.ends_with("{"))
      open_.push_back(number);
  }

  void readLabel(Line &line, bool hasOwnName) {
    StringRef text = listing_.text;
    auto count = [](const auto &list) { return static_cast<uint32_t>(list.size()); };
    line.symbols.begin = count(outline_.symbols_);
    line.operands.begin = count(outline_.operands_);
    label_.clear();
    size_t at = line.text.begin;
    for (; !spans_.empty() && spans_[0].begin <= line.text.end; spans_ = spans_.drop_front()) {
      const Span &span = spans_[0];
      bool isInRemark = span.begin < at;
      if (!isInRemark)
        label_ += text.slice(std::exchange(at, span.end), span.begin);
      if (span.kind == Span::Remark)
        continue;
      if (span.kind == Span::Definition)
        definitions_[span.entity] = outline_.size();
      if (StringRef stem = stemOf(text.slice(span.begin, span.end));
          span.kind == Span::Definition && hasOwnName && !stem.empty()) {
        line.gist = mixHashes(llvm::xxh3_64bits(StringRef(label_).split(' ').first),
                              llvm::xxh3_64bits(stem));
        label_ += stem;
      }
      // Until all is read, an operand is the number of its symbol.
      if (span.kind == Span::Use && !isInRemark)
        outline_.operands_.push_back(count(outline_.symbols_));
      outline_.symbols_.push_back(
          {{static_cast<uint32_t>(span.begin), static_cast<uint32_t>(span.end)}, kNone});
      entities_.push_back(span.entity);
    }
    label_ += text.slice(at, line.text.end);
    line.label = llvm::xxh3_64bits(StringRef(label_).ltrim());
    line.symbols.end = count(outline_.symbols_);
    line.operands.end = count(outline_.operands_);
  }

  void describe(Line &line, const Instr &instr) {
    StringRef text = label_;
    StringRef op = (instr.hasResult() ? text.split(" = ").second : text.ltrim()).split(' ').first;
    line.gist = llvm::xxh3_64bits(op);
    if (isa<PhiInstr>(&instr))
      phis_.push_back(outline_.size());
    // Whether a constant is printed as a float depends on its uses.
    if (const auto *constant = dyn_cast<LoadConstInstr>(&instr)) {
      line.label = mixHashes(line.gist, constant->bitSize());
      for (uint64_t bits : constant->values())
        line.label = mixHashes(line.label, bits);
    }
  }

  /// Broken IR, as a faulty pass leaves it, may name what nothing defines; the first line stands
  /// in.
  uint32_t lineOf(const void *entity) const { return definitions_.lookup(entity); }

  void sortByPredecessor(Range operands) {
    std::vector<std::pair<uint32_t, uint32_t>> sources;
    for (uint32_t i = operands.begin; i < operands.end; i += 2)
      sources.emplace_back(outline_.operands_[i], outline_.operands_[i + 1]);
    std::ranges::sort(sources);
    for (auto [block, value] : sources) {
      outline_.operands_[operands.begin++] = block;
      outline_.operands_[operands.begin++] = value;
    }
  }

  Outline &outline_;
  const text::Listing &listing_;
  llvm::ArrayRef<Span> spans_;         ///< Those still to read.
  std::vector<const void *> entities_; ///< Of each symbol.
  llvm::DenseMap<const void *, uint32_t> definitions_;
  llvm::SmallVector<uint32_t> open_, phis_;
  uint32_t block_ = kNone;
  std::string label_;
};

Outline::Outline(const Shader &shader) {
  text::Listing listing = text::listWithSpans(shader);
  Reader(*this, listing).read();
  text_ = std::move(listing.text);
}

StringRef Outline::name(uint32_t line) const {
  const Symbol *own = llvm::find_if(symbols(line), [&](Symbol each) { return each.line == line; });
  return own == symbols(line).end() ? "?" : text(own->text);
}

} // namespace spirnir::report
