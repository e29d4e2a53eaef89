// Draws control flow from a listing: a node for each block, with its lines as the label, and a
// cluster for each function, if and loop. The listing's order is already the order of the nesting.

#include "analysis/Cfg.h"
#include "spirnir/Report.h"
#include "support/Failure.h"
#include "text/Listing.h"
#include "text/Syntax.h"

#include "llvm/ADT/StringRef.h"

namespace spirnir {
namespace {

// Graphviz refuses nodes and strings beyond a certain size.
constexpr size_t kLongestLine = 160;
constexpr unsigned kMostLines = 400;

/// A string that Graphviz shows as it is: it would expand both escapes and HTML entities.
std::string label(std::string_view line, std::string_view end = "") {
  std::string out = "\"";
  for (char c : text::escaped(text::shortened(line, kLongestLine), "\"\\"))
    c == '&' ? out += "&amp;" : out += c;
  return concat(out, end, "\"");
}

class DotWriter {
public:
  std::string write(const text::Listing &listing) {
    out_ = "digraph spirnir {\n"
           "graph [fontname=\"monospace\", fontsize=10, labeljust=l, style=rounded];\n"
           "node [fontname=\"monospace\", fontsize=10, shape=box, style=filled, fillcolor=white];\n"
           "edge [fontname=\"monospace\", fontsize=9];\n";
    listing.forEachLine([&](llvm::StringRef line, const text::Mark *mark) { add(line, mark); });
    return out_ + "}\n";
  }

private:
  void add(llvm::StringRef line, const text::Mark *mark) {
    if (mark && mark->instr)
      return addLine(line.substr(mark->indent));
    line = line.ltrim();
    if (!mark) {
      endBlock();
      if (line == "}" && function_)
        endCluster();
    } else if (mark->function) {
      beginFunction(*mark->function, line.drop_back(2));
    } else if (const auto *block = dyn_cast<Block>(mark->node)) {
      out_ += concat(id(block), " [label=", label(line, "\\l"));
      numLines_ = 1;
    } else {
      // The branch ends the block before the construct.
      bool isIf = isa<If>(mark->node);
      if (isIf)
        addLine(line.drop_back(2), /*always=*/true);
      endBlock();
      beginCluster(line.drop_back(2), isIf ? "#2563eb" : "#c2410c");
    }
  }

  void addLine(std::string_view line, bool always = false) {
    if (++numLines_ <= kMostLines || always)
      out_ += "\n + " + label(line, "\\l");
    else if (numLines_ == kMostLines + 1)
      out_ += "\n + " + label("...", "\\l");
  }

  void endBlock() {
    if (std::exchange(numLines_, 0))
      out_ += "];\n";
  }

  void beginFunction(const Function &function, std::string_view title) {
    function_ = &function;
    ++numFunctions_;
    const Shader &shader = function.shader();
    beginCluster(concat(shader.stage(), " shader ", text::spelt(shader.name()), ": ", title),
                 "#6b7280");
  }

  void beginCluster(std::string_view title, std::string_view colour) {
    out_ += concat("subgraph cluster_", numClusters_++, " {\nlabel=", label(title), "; color=\"",
                   colour, "\"; fontcolor=\"", colour, "\";\n");
    ++depth_;
  }

  void endCluster() {
    out_ += "}\n";
    if (--depth_ == 0) {
      writeEdges();
      function_ = nullptr;
    }
  }

  void writeEdges() {
    Scratch<> scratch(SIZE_MAX);
    Cfg cfg(*function_, scratch);
    for (const Block *to : cfg.blocks())
      for (const Block *from : cfg.predecessors(to))
        out_ += concat(id(from), " -> ", id(to), edgeStyle(cfg, *from, *to), ";\n");
  }

  static std::string_view edgeStyle(const Cfg &cfg, const Block &from, const Block &to) {
    if (cfg.position(&to) <= cfg.position(&from))
      return " [style=dashed, constraint=false]";
    if (const auto *branch = dyn_cast<If>(from.next()))
      return to.list() == &branch->thenList() ? " [label=true]" : " [label=false]";
    return "";
  }

  std::string id(const Block *block) const {
    return concat("f", numFunctions_, "_", block->index());
  }

  std::string out_;
  const Function *function_ = nullptr;
  unsigned numLines_ = 0; ///< Of the label being written; 0 between blocks.
  unsigned numFunctions_ = 0, numClusters_ = 0, depth_ = 0;
};

} // namespace

std::string printDot(std::span<const ShaderPtr> shaders) {
  try {
    return DotWriter().write(text::list(shaders));
  } catch (const Failure &) { // With no limit, scratch memory fails only when there is none.
    throw std::bad_alloc();
  }
}

} // namespace spirnir
