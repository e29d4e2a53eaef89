#include "report/Annotate.h"
#include "support/Failure.h"
#include "text/Listing.h"

#include <algorithm>
#include <utility>

namespace spirnir::report {

std::string printAnnotated(std::span<const ShaderPtr> shaders, const ModuleText &module,
                           Notes notes) {
  constexpr size_t kCommentColumn = 72;
  std::string out;
  auto comment = [&](unsigned indent, std::string_view text) {
    out.append(indent, ' ').append("// ").append(text) += '\n';
  };
  const ModuleText::Instruction *previous = nullptr, *placed = nullptr;
  text::Listing listing = shaders.empty() ? text::Listing() : text::list(shaders);
  listing.forEachLine([&](std::string_view line, const text::Mark *mark) {
    if (mark && mark->function)
      placed = nullptr;
    uint32_t offset = mark ? mark->wordOffset() : 0;
    const ModuleText::Instruction *origin = module.find(offset);
    if (origin && origin->place.file != kNone &&
        !(placed && origin->place == placed->place && origin->code == placed->code)) {
      placed = origin;
      comment(mark->indent, module.describeSource(*origin));
    }
    while (auto note = offset ? notes.extract(offset) : Notes::node_type())
      comment(mark->indent, note.mapped());
    out += line;
    if (origin && origin != previous) {
      out.append(std::max(line.size() + 2, kCommentColumn) - line.size(), ' ');
      out += "// " + commentText(origin->text);
    }
    previous = origin;
    out += '\n';
  });
  std::string body = std::exchange(out, {});
  for (const auto &[offset, note] : notes)
    comment(0, note);
  return out.empty() ? body : out + body;
}

} // namespace spirnir::report
