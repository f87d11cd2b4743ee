// The relational functions and shuffles. True is 1 for a scalar and -1 in a vector.
#include "overloads.h"

#define VECTOR_TEST_1(N, f, T, S) BUILTIN S##N f(T##N x) COMPONENTWISE(S, N, -f(x[i]))
#define VECTOR_TEST_2(N, f, T, S) BUILTIN S##N f(T##N x, T##N y) COMPONENTWISE(S, N, -f(x[i], y[i]))
#define TEST_1(f, T, S, test) BUILTIN int f(T x) { return test; } VECTOR_WIDTHS(VECTOR_TEST_1, f, T, S)
#define TEST_2(f, T, S, test) BUILTIN int f(T x, T y) { return test; } VECTOR_WIDTHS(VECTOR_TEST_2, f, T, S)

#define TESTS(T, S, ...)                                                                           \
  TEST_2(isequal, T, S, x == y) TEST_2(isnotequal, T, S, x != y)                                   \
  TEST_2(isgreater, T, S, x > y) TEST_2(isgreaterequal, T, S, x >= y)                              \
  TEST_2(isless, T, S, x < y) TEST_2(islessequal, T, S, x <= y)                                    \
  TEST_2(islessgreater, T, S, x < y || x > y)                                                      \
  TEST_2(isordered, T, S, x == x && y == y) TEST_2(isunordered, T, S, x != x || y != y)            \
  TEST_1(isnan, T, S, x != x) TEST_1(signbit, T, S, AS(S, x) < 0)                                  \
  TEST_1(isinf, T, S, __builtin_elementwise_abs(x) == (T)INFINITY)                                 \
  TEST_1(isfinite, T, S, __builtin_elementwise_abs(x) < (T)INFINITY)                               \
  TEST_1(isnormal, T, S, __builtin_isnormal(x))
REAL_TYPES(TESTS)

#define VECTOR_VOTES(N, T)                                                                         \
  BUILTIN int any(T##N x) { T bits = 0; FOR_EACH(i, N) bits |= x[i]; return bits < 0; }            \
  BUILTIN int all(T##N x) { T bits = -1; FOR_EACH(i, N) bits &= x[i]; return bits < 0; }
#define VOTES(T, ...)                                                                              \
  BUILTIN int any(T x) { return x < 0; }                                                           \
  BUILTIN int all(T x) { return x < 0; }                                                           \
  VECTOR_WIDTHS(VECTOR_VOTES, T)
SIGNED_TYPES(VOTES)

#define VECTOR_SELECT(N, T, S, C)                                                                  \
  BUILTIN T##N select(T##N a, T##N b, C##N c) COMPONENTWISE(T, N, (S)c[i] < 0 ? b[i] : a[i])
#define SELECT(T, S, C)                                                                            \
  BUILTIN T select(T a, T b, C c) { return c ? b : a; }                                            \
  VECTOR_WIDTHS(VECTOR_SELECT, T, S, C)

#define SHUFFLE(T, U, M, N)                                                                        \
  BUILTIN T##N shuffle(T##M x, U##N mask) COMPONENTWISE(T, N, x[mask[i] & (M - 1)])                \
  BUILTIN T##N shuffle2(T##M x, T##M y, U##N mask)                                                 \
      COMPONENTWISE(T, N, mask[i] & M ? y[mask[i] & (M - 1)] : x[mask[i] & (M - 1)])
#define SHUFFLES(T, U, M) SHUFFLE(T, U, M, 2) SHUFFLE(T, U, M, 4) SHUFFLE(T, U, M, 8) SHUFFLE(T, U, M, 16)

#define CHOICES(T, S, U, ...)                                                                      \
  SELECT(T, S, S) SELECT(T, S, U)                                                                  \
  DEFINE_3(T, bitselect, T, a, T, b, T, c) {                                                       \
    return AS(T, (U)((AS(U, a) & ~AS(U, c)) | (AS(U, b) & AS(U, c))));                             \
  }                                                                                                \
  SHUFFLES(T, U, 2) SHUFFLES(T, U, 4) SHUFFLES(T, U, 8) SHUFFLES(T, U, 16)
ALL_TYPES(CHOICES)
