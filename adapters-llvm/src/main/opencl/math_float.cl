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

RELAXED(sin) RELAXED(cos) RELAXED(tan) RELAXED(sqrt) RELAXED(rsqrt)
RELAXED(exp) RELAXED(exp2) RELAXED(exp10) RELAXED(log) RELAXED(log2) RELAXED(log10)
RELAXED_1(recip, 1 / x) RELAXED_2(divide, x / y) RELAXED_2(powr, powr(x, y))
