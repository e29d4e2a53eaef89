// Arithmetic with twice the digits. The error of a sum or a product is itself a float.
#include "passes/lower/math/Math.h"

#include <cmath>

namespace spirnir::formula {

Pair Precise::like(Term term) const {
  const double first = term.bitSize() == 64 ? high : static_cast<float>(high);
  return {term.real(first), term.real(high - first + low)};
}

Pair exactSum(Source a, Term b) {
  const Term sum = a + b, fromB = sum - a;
  return {sum, (a - (sum - fromB)) + (b - fromB)};
}

Pair exactProduct(Term a, Source b) {
  const Term product = a * b;
  return {product, fused(a, b, -product)};
}

Pair operator-(Pair a) { return {-a.high, -a.low}; }

Pair operator+(Pair a, Term b) {
  const Pair sum = exactSum(a.high, b);
  return exactSum(sum.high, sum.low + a.low);
}

Pair operator+(Pair a, Pair b) { return Pair{a.high, a.low + b.low} + b.high; }

Pair operator*(Pair a, Term b) {
  const Pair product = exactProduct(a.high, b);
  return {product.high, fused(a.low, b, product.low)};
}

Pair operator*(Pair a, Pair b) {
  const Pair product = a * b.high;
  return {product.high, fused(a.high, b.low, product.low)};
}

Pair operator/(Pair a, Pair b) {
  const Term quotient = a.high / b.high;
  const Term rest = fused(-quotient, b.low, fused(-quotient, b.high, a.high) + a.low);
  return {quotient, rest / b.high};
}

Pair choose(Term condition, Pair a, Pair b) {
  return {choose(condition, a.high, b.high), choose(condition, a.low, b.low)};
}

Term series(Term x, double largest, llvm::function_ref<double(int)> coefficient) {
  const double negligible = std::ldexp(1.0, -x.digits() - 2);
  int last = 1;
  for (double bound = largest * largest; std::fabs(coefficient(last + 1)) * bound >= negligible;
       bound *= largest)
    ++last;
  Term total = x.real(coefficient(last));
  while (last-- > 0)
    total = fused(total, x, coefficient(last));
  return total;
}

double factorial(int n) {
  double product = 1;
  for (; n > 1; --n)
    product *= n;
  return product;
}

} // namespace spirnir::formula
