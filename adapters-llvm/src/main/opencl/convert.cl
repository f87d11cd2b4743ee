// The explicit conversions, with saturation and rounding modes.
#include "overloads.h"

#define VECTOR_CONVERSION(N, R, T, suffix)                                                         \
  BUILTIN R##N convert_##R##N##suffix(T##N x) COMPONENTWISE(R, N, convert_##R##suffix(x[i]))
#define CONVERSION(R, T, suffix, expression)                                                       \
  BUILTIN R convert_##R##suffix(T x) { return expression; }                                        \
  VECTOR_WIDTHS(VECTOR_CONVERSION, R, T, suffix)

// A macro cannot expand inside itself, so the types to convert to are listed apart.
#define TO_INTEGERS(M, ...)                                                                        \
  M(char, 8, __VA_ARGS__) M(uchar, 8, __VA_ARGS__) M(short, 16, __VA_ARGS__)                       \
  M(ushort, 16, __VA_ARGS__) M(int, 32, __VA_ARGS__) M(uint, 32, __VA_ARGS__)                      \
  M(long, 64, __VA_ARGS__) M(ulong, 64, __VA_ARGS__)

// Integers need no rounding, so each mode is the plain conversion.
#define SAME_IN(N, mode, R, T, sat)                                                                \
  BUILTIN R##N convert_##R##N##sat##mode(T##N x) { return convert_##R##N##sat(x); }
#define EXACT_CONVERSION(R, T, sat, expression)                                                    \
  CONVERSION(R, T, sat, expression)                                                                \
  ALL_WIDTHS(SAME_IN, _rte, R, T, sat) ALL_WIDTHS(SAME_IN, _rtz, R, T, sat)                        \
  ALL_WIDTHS(SAME_IN, _rtp, R, T, sat) ALL_WIDTHS(SAME_IN, _rtn, R, T, sat)
#define INTEGER_TO_INTEGER(R, bits, T)                                                             \
  EXACT_CONVERSION(R, T, , (R)x)                                                                   \
  EXACT_CONVERSION(R, T, _sat, (R)SATURATED(x, T, R, bits))

// Clamps within x's own type, to whichever of R's limits that type can pass.
#define SATURATED(x, T, R, bits)                                                                   \
  (IS_SIGNED(T) && (!IS_SIGNED(R) || sizeof(R) < sizeof(T)) && x < (T)LOWEST(R, bits) ? (T)LOWEST(R, bits) \
   : sizeof(R) * 2 - IS_SIGNED(R) < sizeof(T) * 2 - IS_SIGNED(T) && x > (T)HIGHEST(R, bits) ? (T)HIGHEST(R, bits) : x)

#define WHOLE(x, mode)                                                                             \
  (mode == ROUND_rte ? __builtin_elementwise_roundeven(x)                                          \
   : mode == ROUND_rtp ? __builtin_elementwise_ceil(x)                                             \
   : mode == ROUND_rtn ? __builtin_elementwise_floor(x) : x)
#define REAL_TO_INTEGER_IN(mode, R, bits, T)                                                       \
  CONVERSION(R, T, mode, (R)WHOLE(x, ROUND##mode))                                                 \
  CONVERSION(R, T, _sat##mode,                                                                     \
             x != x ? 0 : x <= (T)LOWEST(R, bits) ? LOWEST(R, bits)                                \
             : x >= (T)HIGHEST(R, bits) ? HIGHEST(R, bits) : (R)WHOLE(x, ROUND##mode))
#define REAL_TO_INTEGER(R, bits, T) ROUNDINGS(REAL_TO_INTEGER_IN, R, bits, T)

// Moves the nearest value by one place, if it lies on the wrong side of the exact one.
#define DIRECTED(R, S, ...)                                                                        \
  HELPER R directed(R nearest, bool above, bool below, enum rounding mode) {                       \
    bool negative = AS(S, nearest) < 0;                                                            \
    bool down = above && (mode == ROUND_rtn || (mode == ROUND_rtz && !negative));                  \
    bool up = below && (mode == ROUND_rtp || (mode == ROUND_rtz && negative));                     \
    return AS(R, AS(S, nearest) + (negative ? (S)down - (S)up : (S)up - (S)down));                 \
  }
REAL_TYPES(DIRECTED)

#define PAST(R, T, bits, x) ((R)x >= 2 * (R)(HIGHEST(T, bits) / 2 + 1))
#define INTEGER_TO_REAL(mode, R, T, bits)                                                          \
  CONVERSION(R, T, mode,                                                                           \
             directed((R)x, PAST(R, T, bits, x) || (T)(R)x > x,                                    \
                      !PAST(R, T, bits, x) && (T)(R)x < x, ROUND##mode))
#define REAL_TO_REAL(mode, R, T) CONVERSION(R, T, mode, directed((R)x, (R)x > x, (R)x < x, ROUND##mode))

#define FROM_INTEGER(T, S, U, bits, ...)                                                           \
  TO_INTEGERS(INTEGER_TO_INTEGER, T)                                                               \
  ROUNDINGS(INTEGER_TO_REAL, float, T, bits) ROUNDINGS(INTEGER_TO_REAL, double, T, bits)
#define FROM_REAL(T, ...)                                                                          \
  TO_INTEGERS(REAL_TO_INTEGER, T) ROUNDINGS(REAL_TO_REAL, float, T) ROUNDINGS(REAL_TO_REAL, double, T)
INTEGER_TYPES(FROM_INTEGER)
REAL_TYPES(FROM_REAL)
