#include "report/History.h"

#include "ir/Walks.h"
#include "llvm/ADT/SmallPtrSet.h"

using llvm::StringRef;
using llvm::json::OStream;

namespace spirnir::report {
namespace {

/// Writes [location, first component, components] for each piece of an input or output.
class CellWriter {
public:
  CellWriter(OStream &json, const Variable &variable, Stage stage)
      : json_(json), whole_{variable.slotType(stage), variable.io().component},
        location_(variable.io().location) {}

  void write() {
    unsigned steps = 0;
    auto enter = [&](const Part &part) {
      if (++steps > kMostSteps)
        return kLeaf;
      if (!part.type->isValue())
        return std::min(part.type->length(), kMostSteps - steps);
      writeValue(part);
      return kLeaf;
    };
    walkLeaves(whole_, enter, [&](const Part &part, uint32_t index) { return child(part, index); });
  }

private:
  /// Well past the locations of any device, and so past what a grid can usefully show.
  static constexpr unsigned kMostSteps = 1024;
  struct Part {
    const Type *type;
    uint32_t component;
  };

  Part child(const Part &parent, uint32_t index) {
    if (!parent.type->is(TypeKind::Struct))
      return {parent.type->element(), parent.component};
    const InterfaceInfo *io = parent.type->members()[index].io;
    // A member's own location is that of the first block of an array.
    if (io && io->location != kNone && seenMembers_.insert(io).second)
      location_ = io->location;
    return {parent.type->child(index), io ? io->component : 0U};
  }

  /// A component is 32 bits, so 64-bit values take two each and may run into the next location.
  void writeValue(const Part &part) {
    uint32_t left = part.type->numComponents() * (part.type->bitSize() == 64 ? 2 : 1);
    for (uint32_t first = std::min(part.component, 3U); left; first = 0) {
      uint32_t count = std::min(left, 4 - first);
      json_.value(llvm::json::Array{location_++, first, count});
      left -= count;
    }
  }

  OStream &json_;
  Part whole_;
  uint64_t location_;
  llvm::SmallPtrSet<const InterfaceInfo *, 8> seenMembers_;
};

std::string variablesAsJson(const Shader &shader) {
  std::string text;
  llvm::raw_string_ostream os(text);
  OStream json(os);
  json.array([&] {
    for (const Variable *variable : shader.variables())
      json.object([&] {
        writeVariableFields(json, *variable, shader.stage());
        if (variable->slot(shader.stage()).kind != Slot::Kind::None &&
            variable->io().builtIn == BuiltIn::None)
          json.attributeArray("cells",
                              [&] { CellWriter(json, *variable, shader.stage()).write(); });
      });
  });
  return text;
}

const void *nodeOf(const text::Mark &mark) {
  if (mark.instr)
    return mark.instr;
  return mark.node ? static_cast<const void *>(mark.node) : mark.function;
}

} // namespace

History::History(const Shader &translated)
    : name_(translated.name()), stage_(translated.stage()),
      variables_(variablesAsJson(translated)) {
  record("translation", translated);
}

bool History::afterPass(const Pass &pass, const Shader &shader, bool progress) {
  if (progress)
    record(pass.name, shader);
  else
    steps_.push_back({pass.name, steps_.back().instructions, {}});
  return true;
}

uint32_t History::intern(const void *owner, Line line) {
  if (auto known = lineNumbers_.find({owner, line.text}); known != lineNumbers_.end())
    return known->second;
  line.text = {strings_.copy(line.text), line.text.size()};
  lines_.push_back(line);
  return lineNumbers_[{owner, line.text}] = static_cast<uint32_t>(lines_.size() - 1);
}

void History::record(std::string_view name, const Shader &shader) {
  Step &step = steps_.emplace_back(Step{name, shader.countInstructions(), {}});
  // A line with no node of its own, such as a closing brace, belongs to the line that opened it.
  std::vector<const void *> open = {nullptr};
  text::list(shader, numbers_).forEachLine([&](StringRef line, const text::Mark *mark) {
    line = mark ? line.substr(mark->indent) : line.ltrim();
    const void *owner = mark ? nodeOf(*mark) : open.back();
    Line entry{line, 0, 0};
    if (mark) {
      entry.wordOffset = mark->wordOffset();
      entry.node = nodeNumbers_.try_emplace(owner, nodeNumbers_.size() + 1).first->second;
    }
    uint32_t number = intern(owner, entry);
    if (line == "}")
      open.pop_back();
    else if (line.ends_with("{") && !line.starts_with("}"))
      open.push_back(owner ? owner : lines_[number].text.data());

    if (step.runs.empty() || step.runs.back().first + step.runs.back().count != number)
      step.runs.push_back({number, 0});
    ++step.runs.back().count;
  });
}

void History::write(OStream &json) const {
  json.object([&] {
    writeString(json, "name", name_);
    writeString(json, "stage", name(stage_));
    json.attributeBegin("variables");
    json.rawValue(variables_);
    json.attributeEnd();
    json.attributeArray("lines", [&] {
      for (const Line &line : lines_)
        json.array([&] {
          writeString(json, line.text);
          json.value(line.wordOffset);
          json.value(line.node);
        });
    });
    json.attributeArray("steps", [&] {
      for (const Step &step : steps_)
        json.object([&] {
          writeString(json, "name", step.name);
          json.attribute("instructions", step.instructions);
          json.attributeArray("runs", [&] {
            for (Run run : step.runs)
              json.value(llvm::json::Array{run.first, run.count});
          });
        });
    });
  });
}

} // namespace spirnir::report
