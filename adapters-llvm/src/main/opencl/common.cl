// The common and geometric functions.
#include "overloads.h"

#define CLAMP_TO_SCALARS(N, T)                                                                     \
  BUILTIN T##N clamp(T##N x, T low, T high) { return clamp(x, (T##N)low, (T##N)high); }

#define ORDERING(T, lesser, greater)                                                               \
  DEFINE_2(T, min, T, x, T, y) { return y < x ? y : x; }                                           \
  DEFINE_2(T, max, T, x, T, y) { return x < y ? y : x; }                                           \
  DEFINE_3(T, clamp, T, x, T, low, T, high) { return lesser(greater(x, low), high); }              \
  VECTOR_WIDTHS(VECTOR_WITH_SCALAR, T, min, T)                                                     \
  VECTOR_WIDTHS(VECTOR_WITH_SCALAR, T, max, T)                                                     \
  VECTOR_WIDTHS(CLAMP_TO_SCALARS, T)
#define ORDER_BY(T, S, U, bits, lesser, greater) ORDERING(T, lesser, greater)
INTEGER_TYPES(ORDER_BY, min, max)
REAL_TYPES(ORDER_BY, fmin, fmax)

#define WITH_SCALAR_EDGES(N, T)                                                                    \
  BUILTIN T##N mix(T##N x, T##N y, T share) { return mix(x, y, (T##N)share); }                     \
  BUILTIN T##N step(T edge, T##N x) { return step((T##N)edge, x); }                                \
  BUILTIN T##N smoothstep(T low, T high, T##N x) { return smoothstep((T##N)low, (T##N)high, x); }

#define COMMON(T, ...)                                                                             \
  DEFINE_1(T, degrees, T, x) { return x * (T)(180 / M_PI); }                                       \
  DEFINE_1(T, radians, T, x) { return x * (T)(M_PI / 180); }                                       \
  DEFINE_1(T, sign, T, x) { return x > 0 ? 1 : x < 0 ? -1 : x == 0 ? x : 0; }                      \
  DEFINE_2(T, step, T, edge, T, x) { return x < edge ? 0 : 1; }                                    \
  DEFINE_3(T, mix, T, x, T, y, T, share) { return x + (y - x) * share; }                           \
  DEFINE_3(T, smoothstep, T, low, T, high, T, x) {                                                 \
    T t = clamp((x - low) / (high - low), (T)0, (T)1);                                             \
    return t * t * (3 - 2 * t);                                                                    \
  }                                                                                                \
  VECTOR_WIDTHS(WITH_SCALAR_EDGES, T)
REAL_TYPES(COMMON)

// The power of two that brings a vector, with this sum of squares, to where squaring is safe.
HELPER float rescaling(float squares) { return squares < 0x1p-100f ? 0x1p90f : isinf(squares) ? 0x1p-66f : 1; }
HELPER double rescaling(double squares) { return squares < 0x1p-900 ? 0x1p600 : isinf(squares) ? 0x1p-514 : 1; }

#define MEASURES(N, T)                                                                             \
  BUILTIN T length(T##N v) {                                                                       \
    T scale = rescaling(dot(v, v));                                                                \
    return __builtin_expect(scale == 1, 1) ? sqrt(dot(v, v)) : sqrt(dot(v * scale, v * scale)) / scale; \
  }                                                                                                \
  BUILTIN T distance(T##N a, T##N b) { return length(a - b); }                                     \
  BUILTIN T##N normalize(T##N v) {                                                                 \
    T scale = rescaling(dot(v, v));                                                                \
    if (__builtin_expect(scale != 1, 0)) {                                                         \
      v *= scale;                                                                                  \
      if (isinf(dot(v, v))) v = copysign(isinf(v) ? (T##N)1 : (T##N)0, v);                         \
      if (dot(v, v) == 0) return v;                                                                \
    }                                                                                              \
    return v * rsqrt(dot(v, v));                                                                   \
  }

#define GEOMETRIC(T, ...)                                                                          \
  BUILTIN T dot(T a, T b) { return a * b; }                                                        \
  BUILTIN T dot(T##2 a, T##2 b) { return a.x * b.x + a.y * b.y; }                                  \
  BUILTIN T dot(T##3 a, T##3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }                      \
  BUILTIN T dot(T##4 a, T##4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }          \
  BUILTIN T##3 cross(T##3 a, T##3 b) { return a.yzx * b.zxy - a.zxy * b.yzx; }                     \
  BUILTIN T##4 cross(T##4 a, T##4 b) { return (T##4)(cross(a.xyz, b.xyz), 0); }                    \
  MEASURES(, T) MEASURES(2, T) MEASURES(3, T) MEASURES(4, T)
REAL_TYPES(GEOMETRIC)

#define FAST_MEASURES(N)                                                                           \
  BUILTIN float fast_length(float##N v) { return sqrt(dot(v, v)); }                                \
  BUILTIN float fast_distance(float##N a, float##N b) { return fast_length(a - b); }               \
  BUILTIN float##N fast_normalize(float##N v) { return dot(v, v) == 0 ? v : v * rsqrt(dot(v, v)); }
FAST_MEASURES() FAST_MEASURES(2) FAST_MEASURES(3) FAST_MEASURES(4)
