// The functions of OpenCL.std that the C library lacks, or may round poorly. They work in the
// host's widest floats, and have OpenCL's edge cases.
#pragma once

#include <cstdint>

namespace spirnir::math {

double root(double x, int32_t n);
double sinPi(double x);
double cosPi(double x);
double erfc(double x);
double gamma(double x);
double logGamma(double x);
/// The sign and the lowest 7 bits of the quotient that goes with IEEE's remainder.
int32_t lowQuotient(double x, double y);

} // namespace spirnir::math
