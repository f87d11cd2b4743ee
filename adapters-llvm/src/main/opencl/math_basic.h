// Rounding, roots, remainders, and the functions that take a number apart.

UNARY(fabs) { return magnitude(x); }
UNARY(floor) { return __builtin_elementwise_floor(x); }
UNARY(ceil) { return __builtin_elementwise_ceil(x); }
UNARY(trunc) { return __builtin_elementwise_trunc(x); }
UNARY(rint) { return __builtin_elementwise_roundeven(x); }
UNARY(round) { return with_sign(trunc(x) + (magnitude(x - trunc(x)) >= (real)0.5 ? with_sign(1, x) : 0), x); }
UNARY(sqrt) { return __builtin_elementwise_sqrt(x); }
UNARY(rsqrt) { return 1 / sqrt(x); }

BINARY(copysign) { return with_sign(x, y); }
BINARY(fmin) { return __builtin_elementwise_min(x, y); }
BINARY(fmax) { return __builtin_elementwise_max(x, y); }
BINARY(fdim) { return x <= y ? 0 : x - y; }
BINARY(maxmag) { return magnitude(x) > magnitude(y) ? x : magnitude(y) > magnitude(x) ? y : fmax(x, y); }
BINARY(minmag) { return magnitude(x) < magnitude(y) ? x : magnitude(y) < magnitude(x) ? y : fmin(x, y); }
VECTOR_WIDTHS(VECTOR_WITH_SCALAR, real, fmin, real)
VECTOR_WIDTHS(VECTOR_WITH_SCALAR, real, fmax, real)

DEFINE_3(real, fma, real, a, real, b, real, c) { return fused(a, b, c); }
DEFINE_3(real, mad, real, a, real, b, real, c) { return a * b + c; }
DEFINE_1(real, nan, ubits, code) { return from_bits(bits_of(NOT_A_NUMBER) | (code & 0xffff)); }

BINARY(nextafter) {
  real stepped = from_bits(bits_of(x) + ((x < y) == (x > 0) ? 1 : -1));
  return x != x || y != y ? x + y : x == y ? y : x == 0 ? with_sign(from_bits(1), y) : stepped;
}

HELPER bool is_ordinary(real x) { return x != 0 && magnitude(x) < INFINITE; }

HELPER real frexp_parts(real x, private int *exponent) {
  real fraction = normalized(magnitude(x), exponent) * (real)0.5;
  *exponent = is_ordinary(x) ? *exponent + 1 : 0;
  return is_ordinary(x) ? with_sign(fraction, x) : x;
}
WITH_OUTPUT(frexp, int)

DEFINE_1(int, ilogb, real, x) {
  int exponent;
  frexp_parts(x, &exponent);
  return is_ordinary(x) ? exponent - 1 : x == 0 ? FP_ILOGB0 : x != x ? FP_ILOGBNAN : INT_MAX;
}

UNARY(logb) { return is_ordinary(x) ? ilogb(x) : x == 0 ? -INFINITE : magnitude(x); }

// Returns x * 2^n with one rounding, for x near 1 and |n| below twice the bias.
HELPER real scaled(real x, sbits n) { return x * power_of_two(n >> 1) * power_of_two(n - (n >> 1)); }

WITH_INT(ldexp) {
  int exponent;
  real fraction = frexp_parts(x, &exponent);
  const int limit = 2 * EXPONENT_BIAS - 8;
  return scaled(fraction, clamp(clamp(n, -4 * limit, 4 * limit) + exponent, -limit, limit));
}
VECTOR_WIDTHS(VECTOR_WITH_SCALAR, real, ldexp, int)

HELPER real modf_parts(real x, private real *whole) {
  *whole = trunc(x);
  return with_sign(magnitude(x) == INFINITE ? 0 : x - *whole, x);
}
WITH_OUTPUT(modf, real)

HELPER real fract_parts(real x, private real *whole) {
  *whole = floor(x);
  return is_ordinary(x) ? at_most(x - *whole, from_bits(bits_of((real)1) - 1)) : x != x ? x : with_sign(0, x);
}
WITH_OUTPUT(fract, real)

BINARY(hypot) {
  real a = magnitude(x), b = magnitude(y), larger = a > b ? a : b;
  const real far = BY_PRECISION(0x1p50f, 0x1p450), shift = BY_PRECISION(0x1p90f, 0x1p600);
  real scale = larger > far ? 1 / shift : larger < 1 / far ? shift : 1;
  real undone = larger > far ? shift : larger < 1 / far ? 1 / shift : 1;
  real root = sqrt((a * scale) * (a * scale) + (b * scale) * (b * scale));
  return a == INFINITE || b == INFINITE ? INFINITE : root * undone;
}

// One step of long division, which is exact for quotients of up to this many bits.
#define STEP_BITS (FRACTION_BITS - 3)
HELPER real short_remainder(real a, real b, private real *quotient) {
  // The nearest multiple of b may be larger than a, and must not overflow.
  bool large = b > 4;
  real top = large ? a * (real)0.25 : a, bottom = large ? b * (real)0.25 : b;
  real nearest = rint(top / bottom), rest = fused(-nearest, bottom, top);
  *quotient = a < b ? 0 : rest < 0 ? nearest - 1 : nearest;
  return a < b ? a : (rest < 0 ? rest + bottom : rest) * (large ? 4 : 1);
}

OUTLINED real long_remainder(real a, real b) {
  real quotient;
  while (a >= b) a = short_remainder(a, ldexp(b, max(ilogb(a) - ilogb(b) - STEP_BITS + 1, 0)), &quotient);
  return a;
}

// The specification asks for the quotient's seven lowest bits.
#define KEPT_QUOTIENT 128

// Returns |x| mod |y|, and a number that has the lowest bits of the quotient.
HELPER real divided(real x, real y, private real *quotient) {
  real a = magnitude(x), b = magnitude(y);
  bool defined = a < INFINITE && b > 0;
  if (__builtin_expect(defined && a >= b * ((ubits)1 << STEP_BITS), 0)) a = long_remainder(a, b * KEPT_QUOTIENT);
  real rest = short_remainder(a, b, quotient);
  *quotient = defined ? *quotient : 0;
  return defined ? rest : NOT_A_NUMBER;
}

BINARY(fmod) {
  real quotient;
  return with_sign(divided(x, y, &quotient), x);
}

HELPER real remquo_parts(real x, real y, private int *low_bits) {
  real quotient, b = magnitude(y), rest = divided(x, y, &quotient);
  sbits whole;
  nearest_whole(quotient, 1, &whole);
  bool up = rest > b - rest || (rest == b - rest && (whole & 1));
  int kept = (whole + up) & (KEPT_QUOTIENT - 1);
  *low_bits = (bits_of(x) ^ bits_of(y)) < 0 ? -kept : kept;
  return negate_if(bits_of(x) < 0, up ? rest - b : rest);
}
WITH_OPERANDS(remquo, int, TWO_OPERANDS)

BINARY(remainder) {
  int low_bits;
  return remquo_parts(x, y, &low_bits);
}
