// The maths functions in single precision.
#define BITS 32
#include "math.h"

// The specification lets the half_ and native_ forms be less accurate. Most gain too little by it.
#define SAME_AS(prefix, f) DEFINE_1(float, prefix##_##f, float, x) { return f(x); }
#define RELAXED(prefix)                                                                            \
  SAME_AS(prefix, sqrt) SAME_AS(prefix, rsqrt) SAME_AS(prefix, tan)                                \
  SAME_AS(prefix, log) SAME_AS(prefix, log2) SAME_AS(prefix, log10)                                \
  DEFINE_1(float, prefix##_recip, float, x) { return 1 / x; }                                      \
  DEFINE_2(float, prefix##_divide, float, x, float, y) { return x / y; }                           \
  DEFINE_1(float, prefix##_exp, float, x) { return prefix##_exp2(x * M_LOG2E_F); }                 \
  DEFINE_1(float, prefix##_exp10, float, x) { return prefix##_exp2(x * (float)(M_LN10 * M_LOG2E)); } \
  DEFINE_2(float, prefix##_powr, float, x, float, y) { return prefix##_exp2(y * log2(x)); }
RELAXED(half)
RELAXED(native)
SAME_AS(half, sin) SAME_AS(half, cos) SAME_AS(half, exp2)

// The polynomial is twice 2^r, so that one power of two reaches both ends. It is zero below 2^-125.5.
DEFINE_1(float, native_exp2, float, x) {
  int n;
  x = at_least(at_most(x, 128), -126);
  float r = x - nearest_whole(x, 1, &n);
  return POLYNOMIAL(r, TWICE_EXP2, 2) * power_of_two(n - 1);
}

// Returns sin(x - half_turns * pi), where that angle is within a quarter turn of zero, negated if
// asked. The series is Taylor's. Its error is under 3e-7 for |x| up to 1e5, and grows beyond.
HELPER float quick_sin(float x, float half_turns, bool negate) {
  float r = fused(half_turns, -2 * HALF_PI_2, fused(half_turns, -2 * HALF_PI_1, x));
  r = limited(r, 1.6f);
  float z = r * r;
  return negate_if(negate, r + r * z * POLYNOMIAL(z, -1 / 39916800.0f, 1 / 362880.0f, -1 / 5040.0f, 1 / 120.0f, -1 / 6.0f));
}

DEFINE_1(float, native_sin, float, x) {
  int n;
  float half_turns = nearest_whole(x, M_1_PI_F, &n);
  return quick_sin(x, half_turns, n & 1);
}

DEFINE_1(float, native_cos, float, x) {
  int n;
  float half_turns = nearest_whole(fused(x, M_1_PI_F, 0.5f), 1, &n) - 0.5f;
  return quick_sin(x, half_turns, n & 1);
}
