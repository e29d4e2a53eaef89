#include "report/diff/Diff.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

using llvm::StringRef;

namespace spirnir::report {
namespace {

constexpr size_t kContextLines = 2;

class DiffPrinter {
public:
  DiffPrinter(const Outline &before, const Outline &after, Locator locate)
      : outlines_{&before, &after}, matching_(match(before, after)), locate_(locate) {}

  std::string print() && {
    for (bool functions : {false, true}) {
      std::vector<uint32_t> heads[2];
      for (Side side : {Before, After})
        llvm::copy_if(outlines_[side]->heads(), std::back_inserter(heads[side]),
                      [&](uint32_t head) { return at({side, head}).isFunction == functions; });
      for (Row head : merge(heads[Before], heads[After]))
        if (head.side == After || partner(head) == kNone)
          functions ? printFunction(head) : printDeclaration(head);
    }
    return std::move(out_);
  }

private:
  struct Row {
    Side side;
    uint32_t line;
  };

  const Outline::Line &at(Row row) const { return (*outlines_[row.side])[row.line]; }
  uint32_t partner(Row row) const { return matching_.partner[row.side][row.line]; }
  bool isChanged(Row row) const { return matching_.isChanged[row.side][row.line]; }

  /// All the lines of `after`, with the changed ones of `before` where they stood.
  std::vector<Row> merge(llvm::ArrayRef<uint32_t> before, llvm::ArrayRef<uint32_t> after) const {
    std::vector<Row> rows;
    auto takeBelow = [&](Side side, llvm::ArrayRef<uint32_t> &lines, uint32_t end) {
      for (; !lines.empty() && lines[0] < end; lines = lines.drop_front())
        if (side == After || isChanged({side, lines[0]}))
          rows.push_back({side, lines[0]});
    };
    for (uint32_t anchor : matching_.inOrder(before)) {
      for (uint32_t through : {0, 1}) {
        takeBelow(Before, before, anchor + through);
        takeBelow(After, after, partner({Before, anchor}) + through);
      }
    }
    takeBelow(Before, before, kNone);
    takeBelow(After, after, kNone);
    return rows;
  }

  /// Of a line and its body, together with its partner's.
  std::vector<Row> rowsOf(Row head) const {
    std::vector<uint32_t> lines[2];
    for (Side side : {Before, After})
      if (uint32_t first = side == head.side ? head.line : partner(head); first != kNone)
        llvm::append_range(lines[side], llvm::seq(first, at({side, first}).endOfBody));
    return merge(lines[Before], lines[After]);
  }

  /// Calls `visit` for each run of changed rows with the rows around it.
  void forEachHunk(llvm::ArrayRef<Row> rows,
                   llvm::function_ref<void(llvm::ArrayRef<Row>)> visit) const {
    size_t begin = 0, end = 0;
    for (size_t i = 0; i < rows.size(); ++i) {
      if (!isChanged(rows[i]))
        continue;
      if (!end || i > end + kContextLines) {
        if (end)
          visit(rows.slice(begin, end - begin));
        begin = i - std::min(i, kContextLines);
      }
      end = std::min(i + 1 + kContextLines, rows.size());
    }
    if (end)
      visit(rows.slice(begin, end - begin));
  }

  void printDeclaration(Row head) {
    forEachHunk(rowsOf(head), [&](llvm::ArrayRef<Row> hunk) {
      if (out_.empty())
        out_ += "@@ interface @@\n";
      // A member means little without the name of its struct.
      if (at(hunk[0]).head != hunk[0].line)
        printRow(head, ' ');
      printRows(hunk);
    });
  }

  void printFunction(Row head) {
    forEachHunk(rowsOf(head), [&](llvm::ArrayRef<Row> hunk) {
      out_ += "@@ impl " + nameOf(head) + " @@" + placeOf(hunk) + '\n';
      printRows(hunk);
    });
  }

  std::string placeOf(llvm::ArrayRef<Row> hunk) const {
    for (Side side : {After, Before})
      for (Row row : hunk)
        if (locate_ && row.side == side && isChanged(row) && at(row).role >= Outline::Role::Pure)
          if (std::string place = locate_(side, at(row).wordOffset); !place.empty())
            return ' ' + place;
    return "";
  }

  void printRows(llvm::ArrayRef<Row> rows) {
    for (Row row : rows)
      printRow(row, isChanged(row) ? "-+"[row.side] : ' ');
  }

  void printRow(Row row, char sign) {
    const Outline &outline = *outlines_[row.side];
    Outline::Range rest = at(row).text;
    out_ += sign;
    for (Outline::Symbol symbol : outline.symbols(row.line)) {
      out_ += outline.text({rest.begin, symbol.text.begin});
      // A definition shows its old name, since that may be what has changed.
      bool isOwn = symbol.line == row.line && !isLocal(row);
      if (row.side == After || isOwn)
        out_ += outline.text(symbol.text);
      else
        out_ += nameOf({Before, symbol.line});
      rest.begin = symbol.text.end;
    }
    out_.append(outline.text(rest)) += '\n';
  }

  /// Whether the line defines a value or a block, whose names are only numbers.
  bool isLocal(Row row) const {
    return at(row).role != Outline::Role::Declaration && at({row.side, at(row).head}).isFunction;
  }

  std::string nameOf(Row row) const {
    if (row.side == Before && partner(row) != kNone)
      row = {After, partner(row)};
    std::string name = outlines_[row.side]->name(row.line).str();
    // Its number may be that of something else in `after`.
    if (row.side == Before && isLocal(row))
      name.insert(name[0] == '%' ? 1 : 0, name[0] == '%' ? "old" : "old_");
    return name;
  }

  const Outline *outlines_[2];
  Matching matching_;
  Locator locate_;
  std::string out_;
};

} // namespace

std::string printDiff(const Outline &before, const Outline &after, Locator locate) {
  return DiffPrinter(before, after, locate).print();
}

Sketch::Sketch(const Outline &outline) {
  for (uint32_t line = 0; line < outline.size(); ++line) {
    uint64_t &hash = hashes_.emplace_back(outline[line].label);
    for (uint32_t operand : outline.operands(line))
      hash = mixHashes(hash, outline[operand].label);
  }
  std::ranges::sort(hashes_);
  hashes_.erase(std::ranges::unique(hashes_).begin(), hashes_.end());
  hashes_.resize(std::min(hashes_.size(), kSize));
}

double Sketch::likeness(const Sketch &other) const {
  size_t seen = 0, shared = 0;
  llvm::ArrayRef<uint64_t> mine = hashes_, theirs = other.hashes_;
  for (; seen < kSize && !(mine.empty() && theirs.empty()); ++seen) {
    bool takesMine = !mine.empty() && (theirs.empty() || mine[0] <= theirs[0]);
    bool takesTheirs = !theirs.empty() && (mine.empty() || theirs[0] <= mine[0]);
    shared += takesMine && takesTheirs;
    mine = mine.drop_front(takesMine);
    theirs = theirs.drop_front(takesTheirs);
  }
  return static_cast<double>(shared) / static_cast<double>(seen);
}

} // namespace spirnir::report
