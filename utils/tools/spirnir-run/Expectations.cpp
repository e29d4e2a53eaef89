#include "Expectations.h"

#include "support/Failure.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

#include <cmath>

namespace spirnir::runner {
namespace {

constexpr size_t kMaxShown = 16;

std::string showReal(double value) {
  std::string text;
  llvm::raw_string_ostream(text) << llvm::format("%.6g", value);
  return text;
}

std::string showColor(const graphics::Color &color, unsigned channels) {
  std::string text;
  for (unsigned i = 0; i < channels; ++i)
    text += concat(i ? " " : "", showReal(color[i]));
  return text;
}

std::string differs(const std::string &place, const std::string &expected,
                    const std::string &actual) {
  return concat(place, ": expected ", expected, ", got ", actual);
}

/// The byte offset, and for the first level of an image the texel too.
std::string describeOffset(const Resource &resource, uint64_t offset, const Format &format) {
  std::string text = concat(resource.name, " +", offset, " (", format.name, ")");
  if (resource.shape) {
    const uint64_t texel = offset / resource.element.stride, width = resource.shape->extent[0];
    if (texel < width * resource.shape->extent[1])
      text += concat(" at ", texel % width, ",", texel / width);
  }
  return text;
}

uint64_t countNumbers(const Resource &resource) {
  return resource.bytes.size() / resource.element.stride * resource.element.scalars.size();
}

uint64_t numberAt(const Resource &resource, uint64_t index) {
  return resource.element.formatOf(index).load(
      std::span(resource.bytes).subspan(resource.element.offsetOf(index)), 0);
}

double rootMeanSquare(const Resource &a, const Resource &b) {
  double sum = 0;
  const uint64_t count = countNumbers(a);
  for (uint64_t i = 0; i < count; ++i) {
    const Format &format = a.element.formatOf(i);
    sum += std::pow(format.toReal(numberAt(a, i)) - format.toReal(numberAt(b, i)), 2);
  }
  return std::sqrt(sum / static_cast<double>(count));
}

/// The earth mover's distance between histograms, from 0 to 1, in the channel where it is greatest.
double histogramDistance(const Resource &a, const Resource &b) {
  double greatest = 0;
  for (size_t channel = 0; channel < 4; ++channel) {
    std::array<int64_t, 256> surplus{};
    for (size_t i = channel; i < a.bytes.size(); i += 4) {
      ++surplus[a.bytes[i]];
      --surplus[b.bytes[i]];
    }
    int64_t carried = 0, work = 0;
    for (int64_t count : surplus)
      work += std::abs(carried += count);
    greatest = std::max(greatest, static_cast<double>(work) * 4 / a.bytes.size() / surplus.size());
  }
  return greatest;
}

} // namespace

void Expectations::mismatch(llvm::function_ref<std::string()> message) {
  if (++numMismatches_ <= kMaxShown)
    shown_.push_back({.message = message(), .line = line_});
}

Comparison *Expectations::comparisonFor(uint32_t resource) {
  if (session_.settings.image.empty() || !test_.resources[resource].shape)
    return nullptr;
  if (!comparison_) {
    comparison_.emplace(test_.resources[resource].image());
    compared_ = resource;
  }
  return compared_ == resource ? &*comparison_ : nullptr;
}

void Expectations::compare(const ExpectValues &expect) {
  const Resource &resource = test_.resources[expect.resource];
  for (const auto &[start, expected] : expect.parts) {
    const Numbers &numbers = expected;
    const Format &format = *numbers.format;
    auto actual = std::span(resource.bytes).subspan(start, numbers.bytes.size());
    for (size_t i = 0; i < numbers.size(); ++i) {
      if (numbers.accepts(i, format.load(actual, i)))
        continue;
      const uint64_t offset = start + i * format.bytes();
      mismatch([&] {
        return differs(describeOffset(resource, offset, format), numbers.show(i),
                       format.show(actual, i));
      });
      if (Comparison *comparison = comparisonFor(expect.resource))
        comparison->mark(offset / resource.element.stride);
    }
  }
}

void Expectations::compare(const ExpectPixels &expect) {
  Resource &resource = test_.resources[expect.resource];
  const graphics::Image image = resource.image();
  const double one = image.format->isInteger() ? 1 : expect.one;
  uint64_t count = 0;
  std::string first;
  for (uint32_t y = expect.y; y < expect.y + expect.height; ++y)
    for (uint32_t x = expect.x; x < expect.x + expect.width; ++x) {
      graphics::Color color = image.format->decode(image.texel(x, y));
      bool agrees = true;
      for (unsigned i = 0; i < expect.channels; ++i) {
        color[i] *= one;
        const double tolerance = std::max(expect.tolerance[i], ExpectPixels::kLeastTolerance * one);
        // A whole number of steps is within a tolerance of that many, whatever the rounding.
        agrees &= !image.format->channels[i].bits ||
                  std::fabs(color[i] - expect.color[i]) <= tolerance + 1e-9;
      }
      if (agrees)
        continue;
      if (!count++)
        first =
            differs(concat(resource.name, " at ", x, ",", y),
                    showColor(expect.color, expect.channels), showColor(color, expect.channels));
      if (Comparison *comparison = comparisonFor(expect.resource))
        comparison->mark(uint64_t{y} * image.extent[0] + x);
    }
  if (count)
    mismatch([&] {
      return concat(first, " (wrong in ", count, " of ",
                    counted(uint64_t{expect.width} * expect.height, "pixel"), ")");
    });
}

void Expectations::compare(const ExpectSame &expect) {
  using enum ExpectSame::Measure;
  const Resource &actual = test_.resources[expect.resource];
  const Resource &reference = test_.resources[expect.reference];
  if (actual.bytes == reference.bytes)
    return;
  const size_t before = numMismatches_;
  if (expect.measure == Bytes) {
    compareElements(actual, reference);
  } else {
    const bool isMean = expect.measure == RootMeanSquare;
    const double distance = (isMean ? rootMeanSquare : histogramDistance)(actual, reference);
    if (!(distance <= expect.tolerance))
      mismatch([&] {
        return differs(concat("the ", isMean ? "root mean square error" : "histogram distance",
                              " between ", actual.name, " and ", reference.name),
                       "at most " + showReal(expect.tolerance), showReal(distance));
      });
  }
  if (Comparison *comparison = numMismatches_ > before ? comparisonFor(expect.resource) : nullptr)
    for (size_t i = 0; i < actual.bytes.size(); ++i)
      if (actual.bytes[i] != reference.bytes[i])
        comparison->mark(i / actual.element.stride);
}

/// Padding does not count.
void Expectations::compareElements(const Resource &actual, const Resource &reference) {
  uint64_t count = 0, first = 0;
  for (uint64_t i = countNumbers(actual); i-- > 0;)
    if (numberAt(actual, i) != numberAt(reference, i)) {
      ++count;
      first = i;
    }
  if (!count)
    return;
  const Format &format = actual.element.formatOf(first);
  mismatch([&] {
    return concat(
        differs(describeOffset(actual, actual.element.offsetOf(first), format),
                concat(format.show(numberAt(reference, first)), " as in ", reference.name),
                format.show(numberAt(actual, first))),
        " (wrong in ", count, " of ", counted(countNumbers(actual), "value"), ")");
  });
}

void Expectations::compare(const ExpectOutputs &expect) {
  for (const PortValues &expected : expect.outputs) {
    const Format &format = *expected.numbers.format;
    for (size_t i = 0; i < expected.numbers.size(); ++i) {
      std::optional<uint64_t> bits = outcome_->outputs.get(expected.port(i), format.bitSize);
      if (bits && expected.numbers.accepts(i, *bits))
        continue;
      Numbers actual{&format};
      actual.append(bits.value_or(0));
      mismatch([&] {
        return differs(concat(describePort(expected.port(i)), " (", format.name, ")"),
                       expected.numbers.show(i), bits ? actual.show(0) : "nothing");
      });
    }
  }
}

void Expectations::compare(const ExpectEvents &expect) {
  if (const std::vector<std::string> events = describeEvents(*outcome_); events != expect.events)
    mismatch([&] {
      return differs("events", "[" + llvm::join(expect.events, ", ") + "]",
                     "[" + llvm::join(events, ", ") + "]");
    });
}

void Expectations::printTally() const {
  session_.out << concat(tool::printable(session_.place(0)), ": ", numMet_, " of ",
                         counted(numMet_ + numFailed_, "expectation"), " met\n");
}

llvm::Error Expectations::takeErrors() {
  if (numMismatches_ > kMaxShown)
    shown_.push_back({.message = concat(numMismatches_ - kMaxShown, " more values differ")});
  return tool::tell(std::exchange(shown_, {}), session_.path, session_.log);
}

} // namespace spirnir::runner
