// The functions that the code generator calls for what a processor cannot do itself. None of them may
// use the operation that it implements.
#include <stdint.h>

typedef __int128 i128;
typedef unsigned __int128 u128;

static int width_of(u128 x) {
  return x >> 64 ? 128 - __builtin_clzll(x >> 64) : x ? 64 - __builtin_clzll(x) : 0;
}

static u128 magnitude(i128 x) { return x < 0 ? -(u128)x : (u128)x; }
static i128 negated_if(int negate, u128 x) { return negate ? -x : x; }

u128 __udivmodti4(u128 dividend, u128 divisor, u128 *remainder) {
  u128 quotient = 0;
  if ((dividend | divisor) >> 64 == 0 && divisor != 0) {
    quotient = (uint64_t)dividend / (uint64_t)divisor;
    dividend = (uint64_t)dividend % (uint64_t)divisor;
  }
  for (int shift = width_of(dividend) - width_of(divisor); divisor != 0 && shift >= 0; shift--) {
    if (dividend >= divisor << shift) {
      dividend -= divisor << shift;
      quotient |= (u128)1 << shift;
    }
  }
  if (remainder) *remainder = dividend;
  return quotient;
}

u128 __udivti3(u128 a, u128 b) { return __udivmodti4(a, b, 0); }
u128 __umodti3(u128 a, u128 b) { u128 rest; __udivmodti4(a, b, &rest); return rest; }
i128 __divti3(i128 a, i128 b) { return negated_if((a < 0) != (b < 0), __udivti3(magnitude(a), magnitude(b))); }
i128 __modti3(i128 a, i128 b) { return negated_if(a < 0, __umodti3(magnitude(a), magnitude(b))); }

// The bits that do not fit in 64 are folded into the last, so that there is one rounding.
#define WIDE_CONVERSIONS(real, mode)                                                               \
  real __floatunti##mode(u128 x) {                                                                 \
    int shift = x >> 64 ? width_of(x) - 64 : 0;                                                    \
    uint64_t top = x >> shift | (x >> shift << shift != x);                                        \
    return (real)top * (real)(1ULL << shift / 2) * (real)(1ULL << (shift - shift / 2));            \
  }                                                                                                \
  real __floatti##mode(i128 x) { return (x < 0 ? -1 : 1) * __floatunti##mode(magnitude(x)); }      \
  u128 __fixuns##mode##ti(real x) {                                                                \
    uint64_t high = x * (real)0x1p-64;                                                             \
    return (u128)high << 64 | (uint64_t)(x - high * (real)0x1p64);                                 \
  }                                                                                                \
  i128 __fix##mode##ti(real x) { return negated_if(x < 0, __fixuns##mode##ti(x < 0 ? -x : x)); }   \
  real __powi##mode##2(real x, int n) {                                                            \
    real product = 1;                                                                              \
    for (unsigned left = n < 0 ? -(unsigned)n : n; left; left >>= 1, x *= x)                       \
      if (left & 1) product *= x;                                                                  \
    return n < 0 ? 1 / product : product;                                                          \
  }
WIDE_CONVERSIONS(float, sf)
WIDE_CONVERSIONS(double, df)

#define BITS(to, x) __builtin_bit_cast(to, x)

double __extendhfdf2(_Float16 half) {
  uint64_t bits = BITS(uint16_t, half), size = bits & 0x7fff;
  double value = size >= 0x7c00 ? BITS(double, 0x7ffULL << 52 | size << 42) : BITS(double, size << 42) * 0x1p1008;
  return bits >> 15 ? -value : value;
}

float __extendhfsf2(_Float16 half) { return __extendhfdf2(half); }

// Scaling puts the half's exponent in the low bits of the double's, subnormals included.
_Float16 __truncdfhf2(double x) {
  double size = __builtin_fabs(x);
  uint16_t bits;
  if (x != x) bits = 0x7e00;
  else if (size >= 65520) bits = 0x7c00;
  else if (size < 0x1p-14) bits = BITS(uint64_t, size + 0x1p28);
  else {
    uint64_t scaled = BITS(uint64_t, size * 0x1p-1008);
    bits = (scaled + (1ULL << 41) - 1 + (scaled >> 42 & 1)) >> 42;
  }
  return BITS(_Float16, (uint16_t)(bits | (BITS(uint64_t, x) >> 48 & 0x8000)));
}

_Float16 __truncsfhf2(float x) { return __truncdfhf2(x); }

// Only the address of this matters: it tells __cxa_atexit which library is asking.
char __dso_handle;
