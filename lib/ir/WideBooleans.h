// The ops that take or give a 32-bit boolean where another has one bit.
#pragma once

#include "spirnir/Ops.h"

#include <utility>

namespace spirnir {

inline constexpr std::pair<AluOp, AluOp> kNarrowAndWide[] = {
    {AluOp::bcsel, AluOp::b32csel}, {AluOp::feq, AluOp::feq32}, {AluOp::fneu, AluOp::fneu32},
    {AluOp::flt, AluOp::flt32},     {AluOp::fge, AluOp::fge32}, {AluOp::ieq, AluOp::ieq32},
    {AluOp::ine, AluOp::ine32},     {AluOp::ilt, AluOp::ilt32}, {AluOp::ige, AluOp::ige32},
    {AluOp::ult, AluOp::ult32},     {AluOp::uge, AluOp::uge32}};

constexpr std::optional<AluOp> wideFormOf(AluOp op) {
  for (auto [narrow, wide] : kNarrowAndWide)
    if (narrow == op)
      return wide;
  return std::nullopt;
}

constexpr std::optional<AluOp> narrowFormOf(AluOp op) {
  for (auto [narrow, wide] : kNarrowAndWide)
    if (wide == op)
      return narrow;
  return std::nullopt;
}

} // namespace spirnir
