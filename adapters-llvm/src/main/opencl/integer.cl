// The integer functions.
#include "overloads.h"

#define NARROW_PRODUCTS(T, bits, W)                                                                \
  DEFINE_2(T, mul_hi, T, x, T, y) { return (T)(((W)x * (W)y) >> bits); }                           \
  DEFINE_3(T, mad_sat, T, x, T, y, T, z) {                                                         \
    return (T)clamp((W)x * (W)y + (W)z, (W)LOWEST(T, bits), (W)HIGHEST(T, bits));                  \
  }
NARROW_PRODUCTS(char, 8, int)
NARROW_PRODUCTS(uchar, 8, uint)
NARROW_PRODUCTS(short, 16, int)
NARROW_PRODUCTS(ushort, 16, uint)
NARROW_PRODUCTS(int, 32, long)
NARROW_PRODUCTS(uint, 32, ulong)

DEFINE_2(ulong, mul_hi, ulong, x, ulong, y) {
  ulong x0 = (uint)x, x1 = x >> 32, y0 = (uint)y, y1 = y >> 32;
  ulong first = x1 * y0 + ((x0 * y0) >> 32), second = x0 * y1 + (uint)first;
  return x1 * y1 + (first >> 32) + (second >> 32);
}

DEFINE_2(long, mul_hi, long, x, long, y) {
  return mul_hi((ulong)x, (ulong)y) - (x < 0 ? (ulong)y : 0) - (y < 0 ? (ulong)x : 0);
}

DEFINE_3(ulong, mad_sat, ulong, x, ulong, y, ulong, z) {
  return mul_hi(x, y) != 0 ? ULONG_MAX : add_sat(x * y, z);
}

DEFINE_3(long, mad_sat, long, x, long, y, long, z) {
  ulong low = (ulong)x * (ulong)y + (ulong)z;
  long high = mul_hi(x, y) + (z >> 63) + (low < (ulong)z);
  return high == (long)low >> 63 ? (long)low : high < 0 ? LONG_MIN : LONG_MAX;
}

// Two-component vectors keep narrow operands from being promoted to int.
#define UNPROMOTED(operation, T, x, y) operation((T##2)(x), (T##2)(y)).s0

#define INTEGER_FUNCTIONS(T, S, U, bits, ...)                                                      \
  DEFINE_1(U, abs, T, x) { return x < 0 ? -(U)x : (U)x; }                                          \
  DEFINE_2(U, abs_diff, T, x, T, y) { return x < y ? (U)y - (U)x : (U)x - (U)y; }                  \
  DEFINE_2(T, add_sat, T, x, T, y) { return UNPROMOTED(__builtin_elementwise_add_sat, T, x, y); }  \
  DEFINE_2(T, sub_sat, T, x, T, y) { return UNPROMOTED(__builtin_elementwise_sub_sat, T, x, y); }  \
  DEFINE_2(T, hadd, T, x, T, y) { return (x & y) + ((x ^ y) >> 1); }                               \
  DEFINE_2(T, rhadd, T, x, T, y) { return (x | y) - ((x ^ y) >> 1); }                              \
  DEFINE_1(T, clz, T, x) { return __builtin_clzg((U)x, bits); }                                    \
  DEFINE_1(T, ctz, T, x) { return __builtin_ctzg((U)x, bits); }                                    \
  DEFINE_1(T, popcount, T, x) { return __builtin_popcountg((U)x); }                                \
  DEFINE_2(T, rotate, T, x, T, count) { return __builtin_rotateleft##bits(x, count); }             \
  DEFINE_3(T, mad_hi, T, x, T, y, T, z) { return (U)mul_hi(x, y) + (U)z; }
INTEGER_TYPES(INTEGER_FUNCTIONS)

#define UPSAMPLE(R, T, U, bits) DEFINE_2(R, upsample, T, high, U, low) { return (ulong)high << bits | low; }
UPSAMPLE(short, char, uchar, 8)
UPSAMPLE(ushort, uchar, uchar, 8)
UPSAMPLE(int, short, ushort, 16)
UPSAMPLE(uint, ushort, ushort, 16)
UPSAMPLE(long, int, uint, 32)
UPSAMPLE(ulong, uint, uint, 32)

#define PRODUCTS_24(T)                                                                             \
  DEFINE_2(T, mul24, T, x, T, y) { return (uint)x * (uint)y; }                                     \
  DEFINE_3(T, mad24, T, x, T, y, T, z) { return (uint)x * (uint)y + (uint)z; }
PRODUCTS_24(int)
PRODUCTS_24(uint)
