// The maths functions in single precision.
#define BITS 32
#include "math.h"

// The specification lets these be less accurate. The accurate forms vectorise as well.
#define RELAXED_1(f, expression)                                                                   \
  DEFINE_1(float, native_##f, float, x) { return expression; }                                     \
  DEFINE_1(float, half_##f, float, x) { return expression; }
#define RELAXED_2(f, expression)                                                                   \
  DEFINE_2(float, native_##f, float, x, float, y) { return expression; }                           \
  DEFINE_2(float, half_##f, float, x, float, y) { return expression; }
#define RELAXED(f) RELAXED_1(f, f(x))

RELAXED(tan) RELAXED(sqrt) RELAXED(rsqrt)
RELAXED(exp) RELAXED(exp2) RELAXED(exp10) RELAXED(log) RELAXED(log2) RELAXED(log10)
RELAXED_1(recip, 1 / x) RELAXED_2(divide, x / y) RELAXED_2(powr, powr(x, y))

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

DEFINE_1(float, half_sin, float, x) { return sin(x); }
DEFINE_1(float, half_cos, float, x) { return cos(x); }
