// Operands that find faults: the edges of each format, small numbers, and seeded random ones.
#pragma once

#include "ir/Evaluate.h"

#include <cmath>
#include <limits>
#include <random>

namespace spirnir {

class EdgeValues {
public:
  explicit EdgeValues(uint64_t seed) : random_(seed) {}

  uint64_t below(uint64_t bound) { return random_() % bound; }

  uint64_t integer(unsigned bitSize) {
    uint64_t power = uint64_t{1} << below(bitSize), sign = uint64_t{1} << (bitSize - 1);
    const uint64_t choices[] = {below(3),
                                below(9),
                                below(bitSize + 2),
                                -below(9),
                                power,
                                power - 1,
                                power + 1,
                                -power,
                                sign - 1 + below(3),
                                random_(),
                                random_() & (power - 1),
                                random_() * power,
                                below(8) * power};
    return choices[below(std::size(choices))] & UINT64_MAX >> (64 - bitSize);
  }

  uint64_t real(unsigned bitSize) {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    constexpr double kEdges[] = {0,     0,     1,   0.5, 2,       kInfinity, NAN,
                                 65504, 65520, 448, 464, 0x1p-14, 0x1p31};
    double fraction = static_cast<double>(random_() >> 11) * 0x1p-53;
    const double choices[] = {kEdges[below(std::size(kEdges))],
                              static_cast<double>(below(17)) / 2,
                              fraction,
                              fraction * 8,
                              std::ldexp(1 + fraction, static_cast<int>(below(96)) - 30),
                              std::ldexp(1.0, static_cast<int>(below(40)) - 26)};
    uint64_t choice = below(std::size(choices) + 1);
    if (choice == std::size(choices))
      return integer(bitSize);
    return encodeFloat(below(3) ? choices[choice] : -choices[choice], bitSize);
  }

private:
  std::mt19937_64 random_;
};

} // namespace spirnir
