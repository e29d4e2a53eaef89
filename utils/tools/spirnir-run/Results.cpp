#include "Results.h"

#include "support/Failure.h"
#include "tool/Tool.h"

namespace spirnir::runner {

using interpret::Port;

std::string describePort(const Port &port) {
  std::string text = "output";
  if (port.invocation)
    text += concat(" invocation ", port.invocation);
  if (port.vertex != kNone)
    text += concat(" vertex ", port.vertex);
  text += port.builtIn == BuiltIn::None ? concat(" location ", port.location)
                                        : concat(" ", port.builtIn);
  if (port.index)
    text += concat(" index ", port.index);
  return port.component ? concat(text, " component ", port.component) : text;
}

std::vector<std::string> describeEvents(const interpret::Outcome &outcome) {
  std::vector<std::string> lines;
  lines.reserve(outcome.events.size());
  for (const auto &[invocation, text] : outcome.events)
    lines.push_back(invocation ? concat(text, " in ", invocation) : text);
  return lines;
}

namespace {

void printBuffer(const Resource &buffer, llvm::raw_ostream &os) {
  const Format &format = *buffer.shownAs;
  constexpr size_t kPerLine = 8;
  os << (buffer.shape ? "image " : "buffer ") << tool::printable(buffer.name) << " (" << format.name
     << ')';
  for (size_t i = 0; i * format.bytes() < buffer.bytes.size(); ++i) {
    if (i % kPerLine == 0)
      os << "\n  +" << i * format.bytes() << ':';
    os << ' ' << format.show(buffer.bytes, i);
  }
  os << '\n';
}

/// A line holds the neighbours of one format, within a location or a built-in.
void printOutputs(const interpret::Signals &outputs, llvm::raw_ostream &os) {
  for (auto entry = outputs.ports.begin(); entry != outputs.ports.end();) {
    const auto [first, signal] = *entry;
    const Format &format = Format::of(signal.kind, signal.bitSize);
    os << describePort(first) << " (" << format.name << "):";
    for (Port next = first; entry != outputs.ports.end() && entry->first == next &&
                            &Format::of(entry->second.kind, entry->second.bitSize) == &format;) {
      os << ' ' << format.show(outputs.get(next, format.bitSize).value_or(entry->second.word));
      uint32_t words = format.bitSize == 64 ? 2 : 1;
      entry = outputs.ports.upper_bound(next.advanced(words - 1));
      next.component += words;
    }
    os << '\n';
  }
}

} // namespace

void printResults(const Test &test, const interpret::Outcome &outcome, llvm::raw_ostream &os) {
  for (const Resource &resource : test.resources)
    printBuffer(resource, os);
  printOutputs(outcome.outputs, os);
  for (const std::string &event : describeEvents(outcome))
    os << "event " << event << '\n';
}

} // namespace spirnir::runner
