// The maths functions, written once for the precision that BITS names.
//
// They compute every case and then select, so that they vectorise without masks. Only paths that
// are both long and rare are branches.
#include "overloads.h"
#include "coefficients.h"

#if BITS == 32
#define real float
#define sbits int
#define ubits uint
#define BY_PRECISION(single, double) single
#else
#define real double
#define sbits long
#define ubits ulong
#define BY_PRECISION(single, double) double
#endif

#define FRACTION_BITS BY_PRECISION(23, 52)
#define EXPONENT_BIAS BY_PRECISION(127, 1023)
#define SMALLEST_NORMAL BY_PRECISION(FLT_MIN, DBL_MIN)
#define INFINITE ((real)INFINITY)
#define NOT_A_NUMBER ((real)NAN)
// From here on, every value is a whole number.
#define WHOLE_LIMIT ((real)((ubits)1 << FRACTION_BITS))

#define UNARY(f) DEFINE_1(real, f, real, x)
#define BINARY(f) DEFINE_2(real, f, real, x, real, y)
#define WITH_INT(f) DEFINE_2(real, f, real, x, int, n)

// Adds the overloads of f(operands, pointer), given the helper f_parts(operands, private pointer).
// The macro for the operands puts its first argument before each, and its second after.
#define VECTOR_WITH_OUTPUT(N, space, f, O, operands)                                               \
  BUILTIN JOIN(real, N) f(operands(JOIN(real, N), ), space JOIN(O, N) *out) {                      \
    JOIN(real, N) first = 0;                                                                       \
    JOIN(O, N) second = 0;                                                                         \
    FOR_EACH(i, N) { O part; first[i] = f(operands(, [i]), &part); second[i] = part; }             \
    *out = second;                                                                                 \
    return first;                                                                                  \
  }
#define SCALAR_WITH_OUTPUT(space, f, O, operands)                                                  \
  BUILTIN real f(operands(real, ), space O *out) {                                                 \
    O part;                                                                                        \
    real first = f##_parts(operands(, ), &part);                                                   \
    *out = part;                                                                                   \
    return first;                                                                                  \
  }
#define VECTORS_WITH_OUTPUT(space, ...) VECTOR_WIDTHS(VECTOR_WITH_OUTPUT, space, __VA_ARGS__)
#define WITH_OPERANDS(...) WRITABLE_SPACES(SCALAR_WITH_OUTPUT, __VA_ARGS__) WRITABLE_SPACES(VECTORS_WITH_OUTPUT, __VA_ARGS__)
#define ONE_OPERAND(before, after) before x after
#define TWO_OPERANDS(before, after) before x after, before y after
#define WITH_OUTPUT(f, O) WITH_OPERANDS(f, O, ONE_OPERAND)

// Horner's rule, in one chain or in two: one for the even powers and one for the odd.
#define HORNER(chains, x, ...)                                                                     \
  ({                                                                                               \
    const real terms[] = {__VA_ARGS__};                                                            \
    const int count = sizeof terms / sizeof *terms;                                                \
    real power = chains == 2 ? (x) * (x) : (x), sums[] = {terms[0], terms[1]};                     \
    FOR_EACH(i, count - chains) sums[i % chains] = sums[i % chains] * power + terms[i + chains];   \
    chains == 2 ? sums[count % 2] * (x) + sums[1 - count % 2] : sums[0];                           \
  })
#define POLYNOMIAL(...) HORNER(1, __VA_ARGS__)
// Has half the latency. The two chains cancel if the terms alternate in sign and fall slowly.
#define LONG_POLYNOMIAL(...) HORNER(BY_PRECISION(1, 2), __VA_ARGS__)

// A number to twice the precision: high + low.
typedef struct { real high, low; } pair;

HELPER sbits bits_of(real x) { return AS(sbits, x); }
HELPER real from_bits(sbits bits) { return AS(real, bits); }
HELPER real power_of_two(sbits n) { return from_bits((ubits)(n + EXPONENT_BIAS) << FRACTION_BITS); }
// For sums that cancel. Elsewhere a * b + c is as good, and costs less where it is not fused.
HELPER real fused(real a, real b, real c) { return __builtin_elementwise_fma(a, b, c); }
HELPER real magnitude(real x) { return __builtin_elementwise_abs(x); }
HELPER real with_sign(real x, real sign) { return __builtin_elementwise_copysign(x, sign); }
HELPER real negate_if(bool negate, real x) { return from_bits(bits_of(x) ^ (ubits)negate << (BITS - 1)); }
// Some drivers drop an addition of zero, which would do this too.
HELPER real unsigned_zero(real x) { return from_bits(bits_of(x) == bits_of(-(real)0) ? 0 : bits_of(x)); }
// These two let a NaN through.
HELPER real at_most(real x, real limit) { return x > limit ? limit : x; }
HELPER real at_least(real x, real limit) { return x < limit ? limit : x; }

// Rounds x * factor, which is small, to a whole number. It also gives that as an integer, without
// a conversion that a NaN would make undefined.
HELPER real nearest_whole(real x, real factor, private sbits *whole) {
  const real shift = (real)1.5 * WHOLE_LIMIT;
  real shifted = x * factor + shift;
  *whole = (ubits)bits_of(shifted) - (ubits)bits_of(shift);
  return shifted - shift;
}

// Splits a positive finite x into 2^exponent times a value in [least, 2 * least). The exponent is
// built in the digits of a real, since vectors of doubles are slow to convert to and from integers.
HELPER real fraction_of(real x, real least, private real *exponent) {
  bool subnormal = x < SMALLEST_NORMAL;
  ubits bits = bits_of(subnormal ? x * WHOLE_LIMIT : x) + (bits_of((real)1) - bits_of(least));
  const real offset = WHOLE_LIMIT + EXPONENT_BIAS;
  *exponent = from_bits(bits >> FRACTION_BITS | bits_of(WHOLE_LIMIT)) - (subnormal ? offset + FRACTION_BITS : offset);
  return from_bits((bits & ((ubits)1 << FRACTION_BITS) - 1) + bits_of(least));
}

// The same, for a value in [1, 2).
HELPER real normalized(real x, private int *exponent) {
  real count, fraction = fraction_of(x, 1, &count);
  *exponent = count;
  return fraction;
}

HELPER pair exact_product(real a, real b) {
  real high = a * b;
  return (pair){high, fused(a, b, -high)};
}

// Needs |a| >= |b|, or a = 0.
HELPER pair exact_sum(real a, real b) {
  real high = a + b;
  return (pair){high, b - (high - a)};
}

HELPER pair exact_sum_of_any(real a, real b) {
  real high = a + b, of_b = high - a;
  return (pair){high, (a - (high - of_b)) + (b - of_b)};
}

#include "math_basic.h"
#include "math_exponential.h"
#include "math_power.h"
#include "math_trigonometric.h"
#include "math_gamma.h"
