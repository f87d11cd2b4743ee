// Floating-point functions with IEEE's results, where GLSL's own promise less.

#define REAL_FUNCTIONS(real, to_bits, from_bits, SIGN, WHOLE, FAR)                           \
  real with_sign(real size, real sign) {                                                           \
    return from_bits(to_bits(size) & ~SIGN | to_bits(sign) & SIGN);                                \
  }                                                                                                \
  real lesser(real a, real b) { bool second = b < a, none = isnan(a); return second || none ? b : a; }  \
  real greater(real a, real b) { bool second = b > a, none = isnan(a); return second || none ? b : a; } \
  real minimum(real a, real b) {                                                                   \
    return isnan(a) ? a : a == b ? from_bits(to_bits(a) | to_bits(b)) : a < b ? a : b;             \
  }                                                                                                \
  real maximum(real a, real b) {                                                                   \
    return isnan(a) ? a : a == b ? from_bits(to_bits(a) & to_bits(b)) : a > b ? a : b;             \
  }                                                                                                \
  real exact_roundeven(real a) {                                                                   \
    precise real shifted = abs(a) + WHOLE, whole = shifted - WHOLE;                                \
    return abs(a) < WHOLE ? with_sign(whole, a) : a;                                               \
  }                                                                                                \
  real exact_floor(real a) { precise real whole = floor(a); return abs(a) < WHOLE ? with_sign(whole, a) : a; } \
  real exact_ceil(real a) { precise real whole = ceil(a); return abs(a) < WHOLE ? with_sign(whole, a) : a; }   \
  real exact_trunc(real a) { return with_sign(exact_floor(abs(a)), a); }                           \
  real exact_round(real a) {                                                                       \
    precise real whole = exact_floor(abs(a)), away = whole + real(abs(a) - whole >= real(0.5));    \
    return with_sign(away, a);                                                                     \
  }                                                                                                \
  /* A driver may divide by way of a reciprocal, which an extreme divisor overflows. */            \
  real exact_divide(real a, real b) {                                                              \
    precise real plain = a / b;                                                                    \
    if (EXACT_DIVISION != 0u) return plain;                                                        \
    precise real scale = abs(b) > FAR ? real(1) / WHOLE : abs(b) < real(1) / FAR ? WHOLE : real(1); \
    precise real x = a * scale, y = b * scale, rough = x / y;                                      \
    precise real refined = rough + fma(-rough, y, x) / y;                                          \
    return isnan(refined) || isinf(refined) || rough == real(0) || FUSED_FMA == 0u ? rough : refined; \
  }                                                                                                \
  real exact_sqrt(real a) {                                                                        \
    precise real rough = sqrt(a);                                                                  \
    if (EXACT_DIVISION != 0u) return rough;                                                        \
    precise real refined = rough + fma(-rough, rough, a) / (rough + rough);                        \
    return a < real(0) ? from_bits(~SIGN) : a == real(0) || isinf(a) ? a : FUSED_FMA == 0u ? rough : refined; \
  }

REAL_FUNCTIONS(float, floatBitsToUint, uintBitsToFloat, 0x80000000u, 8388608.0, 1e30)
REAL_FUNCTIONS(double, doubleBitsToUint64, uint64BitsToDouble, 0x8000000000000000ul, 4503599627370496.0lf, 1e290lf)

float from_half(uint bits) {
  uint size = bits & 0x7fffu;
  precise float subnormal = float(size) / 16777216.0;
  uint normal = (size << 13) + (size >= 0x7c00u ? 0x70000000u : 0x38000000u);
  return uintBitsToFloat((size < 0x400u ? floatBitsToUint(subnormal) : normal) | (bits & 0x8000u) << 16);
}

uint half_of_bits(uint64_t bits, const int F, const int E) {
  int exponent;
  uint64_t digits = digits_of(bits, exponent, F, E);
  bool nan = (bits & (1ul << F + E) - 1ul) > (1ul << E) - 1ul << F;
  return uint(bits >> F + E) << 15 | (nan ? 0x7e00u : uint(rounded(digits << 1, exponent, 10, 5)));
}

uint to_half(float a) { return half_of_bits(floatBitsToUint(a), 23, 8); }
uint to_half(double a) { return half_of_bits(doubleBitsToUint64(a), 52, 11); }
