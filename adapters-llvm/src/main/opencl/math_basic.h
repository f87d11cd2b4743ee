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
  real fraction = normalized(magnitude(x), (real)0.5, exponent);
  *exponent = is_ordinary(x) ? *exponent : 0;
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
  real root = sqrt(fused(a * scale, a * scale, (b * scale) * (b * scale)));
  return a == INFINITE || b == INFINITE ? INFINITE : root / scale;
}

// One step of long division: exact while the quotient fits the fraction.
HELPER real short_remainder(real a, real b) {
  real quotient = trunc(a / b), rest = fused(-quotient, b, a);
  return rest < 0 ? fused(1 - quotient, b, a) : rest;
}

OUTLINED real long_remainder(real a, real b) {
  while (a >= b) a = short_remainder(a, ldexp(b, max(ilogb(a) - ilogb(b) - (FRACTION_BITS - 2), 0)));
  return a;
}

BINARY(fmod) {
  real a = magnitude(x), b = magnitude(y), rest = a < b ? a : short_remainder(a, b);
  bool defined = a < INFINITE && b > 0;
  if (__builtin_expect(defined && a / b >= WHOLE_LIMIT, 0)) rest = long_remainder(a, b);
  return defined ? with_sign(rest, x) : NOT_A_NUMBER;
}

BINARY(remainder) {
  real b = magnitude(y), rest = magnitude(fmod(x, b + b));
  bool odd = rest >= b;
  rest = odd ? rest - b : rest;
  return negate_if(bits_of(x) < 0, rest > b - rest || (odd && rest == b - rest) ? rest - b : rest);
}
