#include "Results.h"

#include "tool/Tool.h"

#include "llvm/ADT/StringExtras.h"

namespace spirnir::runner {
namespace {

using interpret::Port;

std::string describe(const Port &port) {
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

void printBuffer(const interpret::Buffer &buffer, const Format &format, llvm::raw_ostream &os) {
  constexpr size_t kPerLine = 8;
  os << "buffer " << tool::printable(buffer.name) << " (" << format.name << ')';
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
    os << describe(first) << " (" << format.name << "):";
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

class Mismatches {
public:
  void add(const std::string &place, const std::string &expected, const std::string &actual) {
    if (++count_ <= kMaxShown)
      lines_.push_back(concat(place, ": expected ", expected, ", got ", actual));
  }
  std::vector<std::string> take() {
    if (count_ > kMaxShown)
      lines_.push_back(concat(count_ - kMaxShown, " more values differ"));
    return std::move(lines_);
  }

private:
  static constexpr size_t kMaxShown = 16;
  size_t count_ = 0;
  std::vector<std::string> lines_;
};

void compare(const interpret::Buffer &buffer, const Part &part, Mismatches &mismatches) {
  const Format &format = *part.numbers.format;
  auto actual = std::span(buffer.bytes).subspan(part.offset, part.numbers.bytes.size());
  for (size_t i = 0; i < part.numbers.size(); ++i)
    if (!part.numbers.accepts(i, format.load(actual, i)))
      mismatches.add(
          concat(buffer.name, " +", part.offset + i * format.bytes(), " (", format.name, ")"),
          part.numbers.show(i), format.show(actual, i));
}

void compare(const interpret::Signals &outputs, const PortValues &expected,
             Mismatches &mismatches) {
  const Format &format = *expected.numbers.format;
  for (size_t i = 0; i < expected.numbers.size(); ++i) {
    std::optional<uint64_t> bits = outputs.get(expected.port(i), format.bitSize);
    if (bits && expected.numbers.accepts(i, *bits))
      continue;
    Numbers actual{&format};
    actual.append(bits.value_or(0));
    mismatches.add(concat(describe(expected.port(i)), " (", format.name, ")"),
                   expected.numbers.show(i), bits ? actual.show(0) : "nothing");
  }
}

} // namespace

void printResults(const Case &test, const interpret::Outcome &outcome, llvm::raw_ostream &os) {
  for (size_t i = 0; i < test.notes.size(); ++i)
    printBuffer(test.job.buffers[i], *test.notes[i].format, os);
  printOutputs(outcome.outputs, os);
  for (const std::string &event : describeEvents(outcome))
    os << "event " << event << '\n';
}

std::vector<std::string> findMismatches(const Case &test, const interpret::Outcome &outcome) {
  Mismatches mismatches;
  if (std::vector<std::string> events = describeEvents(outcome);
      test.events && events != *test.events)
    mismatches.add("events", "[" + llvm::join(*test.events, ", ") + "]",
                   "[" + llvm::join(events, ", ") + "]");
  for (size_t i = 0; i < test.notes.size(); ++i)
    for (const Part &part : test.notes[i].expected)
      compare(test.job.buffers[i], part, mismatches);
  for (const PortValues &expected : test.outputs)
    compare(outcome.outputs, expected, mismatches);
  return mismatches.take();
}

} // namespace spirnir::runner
