// Each mathematical op, as the evaluator computes it and as its definition does, against the host's
// long doubles: within the units in the last place that OpenCL allows, and alike at the edge cases.
//
// --gtest_random_seed=N draws other arguments, and many more.
#include "interpret/Interpreter.h"
#include "passes/lower/alu/AluPasses.h"
#include "spirnir/Builder.h"
#include "target/Target.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <random>

namespace spirnir {
namespace {

using Wide = long double;
constexpr Wide kWidePi = std::numbers::pi_v<Wide>;

struct MathClaim {
  AluOp op;
  double ulps;
  Wide (*reference)(Wide x, Wide y);
  /// Most arguments are drawn up to this size, where the results are finite and varied.
  double range;
};

Wide wideSinPi(Wide x, Wide /*y*/) {
  const Wide rest = std::remainder(x, 1);
  if (rest == 0)
    return std::copysign(0, x);
  return std::sin(rest * kWidePi) * (std::fmod(x - rest, 2) == 0 ? 1 : -1);
}

Wide wideCosPi(Wide x, Wide /*y*/) {
  const Wide value = wideSinPi(0.5L - std::fabs(std::remainder(x, 2)), 0);
  return value == 0 ? 0 : value;
}

Wide wideRoot(Wide x, Wide n) {
  const bool isOdd = std::fmod(n, 2) != 0;
  if (n == 0 || (x < 0 && !isOdd))
    return NAN;
  return std::copysign(std::exp(std::log(std::fabs(x)) / n), isOdd ? x : 1);
}

// By long division, a bit at a time.
Wide wideQuotient(Wide x, Wide y) {
  if (std::isnan(std::remainder(x, y)) || std::isinf(y) || x == 0)
    return 0;
  Wide rest = std::fabs(x);
  unsigned quotient = 0;
  for (int bit = std::ilogb(x) - std::ilogb(y); bit >= 0; --bit) {
    const Wide part = std::ldexp(std::fabs(y), bit);
    quotient = quotient * 2 + (rest >= part);
    rest -= rest >= part ? part : 0;
  }
  quotient += 2 * rest > std::fabs(y) || (2 * rest == std::fabs(y) && quotient % 2);
  return static_cast<int>(quotient % 128) * (std::signbit(x) == std::signbit(y) ? 1 : -1);
}

#define OF(expression)                                                                             \
  []([[maybe_unused]] Wide x, [[maybe_unused]] Wide y) -> Wide { return expression; }
const MathClaim kMathClaims[] = {
    {AluOp::fexp, 3, OF(std::exp(x)), 750},
    {AluOp::fexp2, 3, OF(std::exp2(x)), 1080},
    {AluOp::fexp10, 3, OF(std::pow(10.0L, x)), 330},
    {AluOp::fexpm1, 3, OF(std::expm1(x)), 50},
    {AluOp::flog, 3, OF(std::log(x)), 4},
    {AluOp::flog2, 3, OF(std::log2(x)), 4},
    {AluOp::flog10, 3, OF(std::log10(x)), 4},
    {AluOp::flog1p, 2, OF(std::log1p(x)), 2},
    {AluOp::fsinh, 4, OF(std::sinh(x)), 712},
    {AluOp::fcosh, 4, OF(std::cosh(x)), 712},
    {AluOp::ftanh, 5, OF(std::tanh(x)), 24},
    {AluOp::fasinh, 4, OF(std::asinh(x)), 8},
    {AluOp::facosh, 4, OF(std::acosh(x)), 8},
    {AluOp::fatanh, 5, OF(std::atanh(x)), 1},
    {AluOp::fpow, 16, OF(std::pow(x, y)), 1000},
    {AluOp::fpown, 16, OF(std::pow(x, y)), 4},
    {AluOp::frootn, 2, wideRoot, 1000}, // It is cbrt too, whose bound is the tighter.
    {AluOp::fsin, 4, OF(std::sin(x)), 100},
    {AluOp::fcos, 4, OF(std::cos(x)), 100},
    {AluOp::ftan, 5, OF(std::tan(x)), 100},
    {AluOp::fsinpi, 2, wideSinPi, 8}, // Their quotient is tanpi, which has 6.
    {AluOp::fcospi, 2, wideCosPi, 8},
    {AluOp::fasin, 4, OF(std::asin(x)), 1},
    {AluOp::facos, 4, OF(std::acos(x)), 1},
    {AluOp::fatan, 4, OF(std::atan(x)), 4},
    {AluOp::fatan2, 4, OF(std::atan2(x, y)), 4},
    {AluOp::fhypot, 4, OF(std::hypot(x, y)), 4},
    {AluOp::frem, 0, OF(std::fmod(x, y) + 0), 1000},
    {AluOp::fremainder, 0, OF(std::remainder(x, y)), 1000},
    {AluOp::fremquo, 0, wideQuotient, 1000},
    {AluOp::ferf, 16, OF(std::erf(x)), 6},
    {AluOp::ferfc, 16, OF(std::erfc(x)), 28},
    {AluOp::ftgamma, 16, OF(std::tgamma(x)), 180},
    // OpenCL sets no bound. Near its zeros, this one is in units of the last place of 1.
    {AluOp::flgamma, 4, OF(std::lgamma(x)), 100},
};
#undef OF

using Arguments = std::vector<std::array<uint64_t, 2>>;

Arguments drawArguments(const MathClaim &claim, unsigned bitSize) {
  const bool takesInteger = info(claim.op).srcs[1].kind == Operand::Kind::Int;
  // The last two lie nearer to a multiple of π/2 than any other number of their sizes.
  std::vector<double> edges = {0,
                               1,
                               0.5,
                               2,
                               1.5,
                               3,
                               INFINITY,
                               NAN,
                               0x1p-149,
                               0x1p-1074,
                               0x1.fffffep127,
                               0x1.fp1023,
                               16367173 * 0x1p72,
                               6381956970095103 * 0x1p797};
  for (size_t i = 0, end = edges.size(); i < end; ++i)
    edges.push_back(-edges[i]);
  Arguments arguments;
  for (double x : edges) {
    if (takesInteger)
      for (uint32_t n : {0, 1, -1, 2, -2, 3, -3, INT32_MAX, INT32_MIN})
        arguments.push_back({encodeFloat(x, bitSize), n});
    else
      for (double y : std::span(edges).first(info(claim.op).numSrcs == 2 ? edges.size() : 1))
        arguments.push_back({encodeFloat(x, bitSize), encodeFloat(y, bitSize)});
  }

  std::mt19937_64 random(GTEST_FLAG_GET(random_seed));
  auto draw = [&] {
    const double fraction = static_cast<double>(static_cast<int64_t>(random())) * 0x1p-63;
    switch (random() % 4) {
    case 0: return random() >> (64 - bitSize);
    case 1: return encodeFloat(1 + std::ldexp(fraction, -static_cast<int>(random() % 24)), bitSize);
    default:
      return encodeFloat(std::ldexp(fraction * claim.range, -static_cast<int>(random() % 8)),
                         bitSize);
    }
  };
  for (int i = 0; i < (GTEST_FLAG_GET(random_seed) ? 8000 : 300); ++i)
    arguments.push_back({draw(), takesInteger ? static_cast<uint32_t>(
                                                    static_cast<int32_t>(random()) >> random() % 32)
                                              : draw()});
  return arguments;
}

/// It has no function but the square root, and no 64-bit integers.
Target plainTarget() {
  using enum AluOp;
  Target target;
  for (AluOp op : {iand, ior, ixor, inot})
    target.add(op, 1);
  for (AluOp op : {bcsel, iadd, isub, imul, ieq, ine, ilt, ult, iand, ior, ixor, ishl, ishr, ushr,
                   i2f32, u2u16, u2u32, f2f16_rtne})
    target.add(op, 32);
  for (AluOp op : {fneg, fabs, fadd, fmul, ffma, fdiv, fmin, fmax, ffloor, ftrunc, fround_even,
                   fsqrt, feq, fneu, flt, fge, f2i32, f2f32})
    for (unsigned bitSize : {32, 64})
      target.add(op, bitSize);
  for (AluOp op : {f2f64, i2f64})
    target.add(op, 64);
  return target;
}

/// Runs the op's definition on the interpreter, an invocation for each pair of arguments.
std::vector<uint64_t> runDefinition(AluOp op, unsigned bitSize, const Arguments &arguments) {
  const ShaderPtr shader = Shader::create(Stage::Vertex, "main");
  shader->setEnvironment(Environment::OpenCl);
  Builder builder(*shader->createFunction("main"));
  auto variable = [&](Mode mode, uint32_t location, unsigned size) {
    Variable *made = shader->createVariable(mode, Type::get(ScalarKind::Uint, size), "");
    made->io().location = location;
    return builder.derefVar(made);
  };
  interpret::Job job{.invocations = static_cast<uint32_t>(arguments.size()),
                     .maxSteps = UINT64_MAX};
  std::vector<AluSrc> srcs;
  for (uint32_t i = 0; i < info(op).numSrcs; ++i) {
    const unsigned size = info(op).srcs[i].bitSize ? info(op).srcs[i].bitSize : bitSize;
    srcs.emplace_back(builder.load(variable(Mode::ShaderIn, i, size)));
    for (uint32_t row = 0; row < arguments.size(); ++row)
      job.inputs.set({.invocation = row, .location = i}, arguments[row][i], ScalarKind::Uint, size);
  }
  Instr *result = builder.alu(op, srcs);
  const unsigned resultSize = result->bitSize();
  builder.store(variable(Mode::ShaderOut, 0, resultSize), result);

  EXPECT_TRUE(lowerAlu(*shader, plainTarget()));
  Diagnostics errors;
  interpret::Outcome outcome;
  EXPECT_TRUE(verify(*shader, errors) && interpret::run(*shader, job, outcome, errors))
      << errors.back().message;
  std::vector<uint64_t> results(arguments.size());
  for (uint32_t row = 0; row < arguments.size(); ++row)
    results[row] = outcome.outputs.get({.invocation = row}, resultSize).value_or(0);
  return results;
}

/// Infinite where a NaN, an infinity or the sign of an exact zero is wrong.
double errorInUlps(AluOp op, uint64_t bits, unsigned bitSize, Wide exact) {
  if (op == AluOp::fremquo)
    return static_cast<int32_t>(bits) == exact ? 0 : INFINITY;
  const double actual = decodeFloat(bits, bitSize);
  const double rounded = decodeFloat(encodeFloat(static_cast<double>(exact), bitSize), bitSize);
  if (!std::isfinite(rounded) || !std::isfinite(actual) || exact == 0)
    return bits == encodeFloat(rounded, bitSize) || (std::isnan(rounded) && std::isnan(actual))
               ? 0
               : INFINITY;
  const int digits = bitSize == 64 ? 53 : bitSize == 32 ? 24 : 11;
  const int least = op == AluOp::flgamma ? 0 : bitSize == 64 ? -1022 : bitSize == 32 ? -126 : -14;
  return static_cast<double>(
      std::ldexp(std::fabs(actual - exact), digits - 1 - std::max(std::ilogb(exact), least)));
}

class MathOps : public testing::TestWithParam<size_t> {};

TEST_P(MathOps, HaveOpenClsPrecision) {
  const MathClaim &claim = kMathClaims[GetParam()];
  for (unsigned bitSize : {16, 32, 64}) {
    const Arguments arguments = drawArguments(claim, bitSize);
    const std::vector<uint64_t> defined = runDefinition(claim.op, bitSize, arguments);
    double worst = 0;
    for (size_t i = 0; i < arguments.size(); ++i) {
      const auto [a, b] = arguments[i];
      const double x = decodeFloat(a, bitSize);
      const double y = info(claim.op).srcs[1].kind == Operand::Kind::Int ? static_cast<int32_t>(b)
                                                                         : decodeFloat(b, bitSize);
      const Wide exact = claim.reference(x, y);
      for (uint64_t bits : {evaluate(claim.op, bitSize, 1, {{{a}, {b}}})[0], defined[i]}) {
        const double error = errorInUlps(claim.op, bits, bitSize, exact);
        worst = std::max(worst, error);
        ASSERT_LE(error, claim.ulps)
            << (bits == defined[i] ? "the definition" : "the evaluator") << " at " << bitSize
            << " bits: " << std::hexfloat << x << ", " << y << " gives "
            << decodeFloat(bits, bitSize) << ", not " << static_cast<double>(exact);
      }
    }
    RecordProperty("ulps" + std::to_string(bitSize), std::to_string(worst));
  }
}

INSTANTIATE_TEST_SUITE_P(Each, MathOps, testing::Range<size_t>(0, std::size(kMathClaims)),
                         [](const auto &row) {
                           return std::string(name(kMathClaims[row.param].op));
                         });

} // namespace
} // namespace spirnir
