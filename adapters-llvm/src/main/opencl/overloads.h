// Macros that stamp out a builtin for every type, vector width and address space.
#pragma once

#define BUILTIN __attribute__((overloadable))
#define HELPER static inline __attribute__((overloadable, always_inline))
// A rare, long path that touches no memory of the kernel's. It stays a call to scalar code.
#define OUTLINED static __attribute__((noinline, const, cold, section("gantry.outlined")))
// Work that several builtins share. It is inlined only once equal calls have been merged.
#define SHARED __attribute__((overloadable, noinline, const, section("gantry.shared")))

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define AS(type, x) JOIN(as_, type)(x)

// M(T, signed T, unsigned T, bits, ...)
#define SIGNED_TYPES(M, ...)                                                                       \
  M(char, char, uchar, 8, __VA_ARGS__) M(short, short, ushort, 16, __VA_ARGS__)                    \
  M(int, int, uint, 32, __VA_ARGS__) M(long, long, ulong, 64, __VA_ARGS__)
#define UNSIGNED_TYPES(M, ...)                                                                     \
  M(uchar, char, uchar, 8, __VA_ARGS__) M(ushort, short, ushort, 16, __VA_ARGS__)                  \
  M(uint, int, uint, 32, __VA_ARGS__) M(ulong, long, ulong, 64, __VA_ARGS__)
#define INTEGER_TYPES(M, ...) SIGNED_TYPES(M, __VA_ARGS__) UNSIGNED_TYPES(M, __VA_ARGS__)
#define REAL_TYPES(M, ...) M(float, int, uint, 32, __VA_ARGS__) M(double, long, ulong, 64, __VA_ARGS__)
#define ALL_TYPES(M, ...) INTEGER_TYPES(M, __VA_ARGS__) REAL_TYPES(M, __VA_ARGS__)

// M(N, ...), where N is empty for a scalar.
#define VECTOR_WIDTHS(M, ...)                                                                      \
  M(2, __VA_ARGS__) M(3, __VA_ARGS__) M(4, __VA_ARGS__) M(8, __VA_ARGS__) M(16, __VA_ARGS__)
#define ALL_WIDTHS(M, ...) M(, __VA_ARGS__) VECTOR_WIDTHS(M, __VA_ARGS__)

// M(space, ...)
#define WRITABLE_SPACES(M, ...)                                                                    \
  M(global, __VA_ARGS__) M(local, __VA_ARGS__) M(private, __VA_ARGS__) M(generic, __VA_ARGS__)
#define READABLE_SPACES(M, ...) WRITABLE_SPACES(M, __VA_ARGS__) M(constant, __VA_ARGS__)

// M(suffix, ...), where ROUND##suffix is the mode.
#define ROUNDINGS(M, ...) M(, __VA_ARGS__) M(_rte, __VA_ARGS__) M(_rtz, __VA_ARGS__) M(_rtp, __VA_ARGS__) M(_rtn, __VA_ARGS__)
enum rounding { ROUND, ROUND_rte, ROUND_rtz, ROUND_rtp, ROUND_rtn };

#define FOR_EACH(i, N) _Pragma("unroll") for (int i = 0; i < N; i++)

// The vector form of a builtin, whose component i is the expression.
#define COMPONENTWISE(R, N, expression)                                                            \
  {                                                                                                \
    R##N result = 0;                                                                               \
    FOR_EACH(i, N) result[i] = expression;                                                         \
    return result;                                                                                 \
  }
#define VECTOR_1(N, R, f, A) BUILTIN R##N f(A##N a) COMPONENTWISE(R, N, f(a[i]))
#define VECTOR_2(N, R, f, A, B) BUILTIN R##N f(A##N a, B##N b) COMPONENTWISE(R, N, f(a[i], b[i]))
#define VECTOR_3(N, R, f, A, B, C)                                                                 \
  BUILTIN R##N f(A##N a, B##N b, C##N c) COMPONENTWISE(R, N, f(a[i], b[i], c[i]))
#define VECTOR_WITH_SCALAR(N, R, f, B) BUILTIN R##N f(R##N a, B b) COMPONENTWISE(R, N, f(a[i], b))

// Each of these opens the definition of a scalar builtin, and adds its vector forms.
#define DEFINE_1(R, f, A, a) VECTOR_WIDTHS(VECTOR_1, R, f, A) BUILTIN R f(A a)
#define DEFINE_2(R, f, A, a, B, b) VECTOR_WIDTHS(VECTOR_2, R, f, A, B) BUILTIN R f(A a, B b)
#define DEFINE_3(R, f, A, a, B, b, C, c)                                                           \
  VECTOR_WIDTHS(VECTOR_3, R, f, A, B, C) BUILTIN R f(A a, B b, C c)

#define IS_SIGNED(T) ((T)-1 < 0)
#define LOWEST(T, bits) ((T)(IS_SIGNED(T) ? 1UL << (bits - 1) : 0))
#define HIGHEST(T, bits) ((T)~LOWEST(T, bits))
