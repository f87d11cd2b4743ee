// Loads and stores of half-precision numbers. They use integers, which every device has.
#include "overloads.h"

BUILTIN float __from_half(ushort bits) {
  uint size = bits & 0x7fff, rebias = (size < 0x7c00 ? 127 - 15 : 255 - 31) << 23;
  uint widened = size < 0x400 ? as_uint((int)size * 0x1p-24f) : (size << 13) + rebias;
  return as_float(widened | (uint)(bits & 0x8000) << 16);
}

#define TO_HALF(T, U, bits, fraction_bits, bias)                                                   \
  BUILTIN ushort __to_half(T x, enum rounding mode) {                                              \
    U size = AS(U, x) << 1 >> 1, infinite = AS(U, (T)INFINITY);                                    \
    bool negative = size != AS(U, x), nearest = mode == ROUND || mode == ROUND_rte;                \
    bool outward = mode == (negative ? ROUND_rtn : ROUND_rtp);                                     \
    /* A subnormal half has the least exponent, and loses more digits. */                          \
    int exponent = clamp((int)(size >> fraction_bits), 1, bias - 14);                              \
    int lost = fraction_bits - 10 + min(bias - 14 - exponent, 12);                                 \
    U digits = size - ((U)(exponent - 1) << fraction_bits), below = ((U)1 << lost) - 1;            \
    U rounded = (digits + (nearest ? below / 2 + (digits >> lost & 1) : outward ? below : 0)) >> lost; \
    U largest = nearest || outward || size == infinite ? 0x7c00 : 0x7bff;                          \
    return (size > infinite ? 0x7e00 : min(rounded, largest)) | negative << 15;                    \
  }
TO_HALF(float, uint, 32, 23, 127)
TO_HALF(double, ulong, 64, 52, 1023)

#define ELEMENT(space, stride, i) ((space ushort *)p + offset * (stride))[i]
// The aligned forms give three components the room of four.
#define ALIGNED(N) (N == 3 ? 4 : N)

#define VECTOR_LOADS(N, space)                                                                     \
  BUILTIN float##N vload_half##N(size_t offset, const space half *p)                               \
      COMPONENTWISE(float, N, __from_half(ELEMENT(space, N, i)))                                   \
  BUILTIN float##N vloada_half##N(size_t offset, const space half *p) {                            \
    return vload_half##N(0, (const space half *)&ELEMENT(space, ALIGNED(N), 0));                   \
  }
#define LOADS(space, ...)                                                                          \
  BUILTIN float vload_half(size_t offset, const space half *p) { return __from_half(ELEMENT(space, 1, 0)); } \
  VECTOR_WIDTHS(VECTOR_LOADS, space)
READABLE_SPACES(LOADS)

#define VECTOR_STORES(N, mode, space, T)                                                           \
  BUILTIN void vstore_half##N##mode(T##N data, size_t offset, space half *p) {                     \
    FOR_EACH(i, N) ELEMENT(space, N, i) = __to_half(data[i], ROUND##mode);                         \
  }                                                                                                \
  BUILTIN void vstorea_half##N##mode(T##N data, size_t offset, space half *p) {                    \
    vstore_half##N##mode(data, 0, (space half *)&ELEMENT(space, ALIGNED(N), 0));                   \
  }
#define STORES_IN(mode, space, T)                                                                  \
  BUILTIN void vstore_half##mode(T data, size_t offset, space half *p) {                           \
    ELEMENT(space, 1, 0) = __to_half(data, ROUND##mode);                                           \
  }                                                                                                \
  VECTOR_WIDTHS(VECTOR_STORES, mode, space, T)
#define STORES(space, ...) ROUNDINGS(STORES_IN, space, float) ROUNDINGS(STORES_IN, space, double)
WRITABLE_SPACES(STORES)
