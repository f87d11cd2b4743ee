// a * b + c with one rounding, on drivers whose fma has two. A format is given by its numbers of
// fraction and exponent bits.

// Shifts right, and sets the lowest bit if any that is set falls out.
u64vec2 sticky_shift(u64vec2 a, uint count) {
  uint n = min(count, 127u);
  u64vec2 kept = wide_lshr(a, n);
  return u64vec2(kept.x | uint64_t(wide_shl(kept, n) != a), kept.y);
}

// Returns the bits of the number nearest to digits * 2^(exponent - 63), where digits >= 2^63.
uint64_t rounded(uint64_t digits, int exponent, const int F, const int E) {
  int biased = min(exponent + (1 << E - 1) - 1, (1 << E) - 1);
  uint drop = uint(min(61 - F + max(1 - biased, 0), 63));
  uint64_t kept = digits >> drop | uint64_t(digits << 64u - drop != 0ul);
  uint64_t nearest = kept + 1ul + (kept >> 2 & 1ul) >> 2;
  return min((uint64_t(max(biased, 1) - 1) << F) + nearest, (1ul << E) - 1ul << F);
}

// Splits the magnitude of a finite number into digits * 2^(exponent - 62), with digits >= 2^62.
uint64_t digits_of(uint64_t bits, out int exponent, const int F, const int E) {
  int biased = int(bits >> F) & (1 << E) - 1;
  uint64_t digits = bits & (1ul << F) - 1ul | uint64_t(biased != 0) << F;
  uint shift = leading_zeros(digits) - 1u;
  exponent = digits == 0ul ? -9999 : max(biased, 1) - ((1 << E - 1) - 1) - F + 62 - int(shift);
  return digits << shift;
}

uint64_t fma_of_bits(uint64_t a, uint64_t b, uint64_t c, const int F, const int E) {
  int ea, eb, ec;
  u64vec2 product = wide_mul(u64vec2(digits_of(a, ea, F, E), 0), u64vec2(digits_of(b, eb, F, E), 0));
  u64vec2 addend = wide_shl(u64vec2(digits_of(c, ec, F, E), 0), 62u);
  int gap = ea + eb - ec;
  u64vec2 large = gap >= 0 ? product : addend;
  u64vec2 small = sticky_shift(gap >= 0 ? addend : product, uint(abs(gap)));
  const uint64_t SIGN = 1ul << F + E;
  u64vec2 sum = ((a ^ b ^ c) & SIGN) == 0ul ? wide_add(large, small) : wide_sub(large, small);
  bool reversed = int64_t(sum.y) < 0l;
  sum = reversed ? wide_sub(u64vec2(0), sum) : sum;
  uint zeros = leading_zeros(sum);
  sum = wide_shl(sum, zeros & 127u);
  uint64_t sign = ((gap >= 0 ? a ^ b : c) & SIGN) ^ (reversed ? SIGN : 0ul);
  uint64_t size = rounded(sum.y | uint64_t(sum.x != 0ul), max(ea + eb, ec) + 3 - int(zeros), F, E);
  return zeros == 128u ? 0ul : sign | size;
}

#define EXACT_FMA(real, to_bits, from_bits, F, E)                                                  \
  real exact_fma(real a, real b, real c) {                                                         \
    precise real plain = fma(a, b, c);                                                             \
    if (FUSED_FMA != 0u) return plain;                                                             \
    const uint64_t SIZE = (1ul << F + E) - 1ul, INFINITE = (1ul << E) - 1ul << F;                  \
    uint64_t x = to_bits(a), y = to_bits(b), z = to_bits(c);                                       \
    bool ordinary = max((x & SIZE) - 1ul, (y & SIZE) - 1ul) < INFINITE - 1ul;                      \
    real computed = from_bits(fma_of_bits(x, y, z, F, E));                                         \
    return !ordinary ? plain : (z & SIZE) >= INFINITE ? c : computed;                              \
  }

float float_of(uint64_t bits) { return uintBitsToFloat(uint(bits)); }
EXACT_FMA(float, floatBitsToUint, float_of, 23, 8)
EXACT_FMA(double, doubleBitsToUint64, uint64BitsToDouble, 52, 11)

// The product is exact as a double. The sum is rounded to odd, so that rounding it again is right.
float exact_fma_by_doubles(float a, float b, float c) {
  precise float plain = fma(a, b, c);
  if (FUSED_FMA != 0u) return plain;
  precise double product = double(a) * double(b), sum = product + double(c), part = sum - product;
  precise double error = (product - (sum - part)) + (double(c) - part);
  uint64_t bits = doubleBitsToUint64(sum);
  uint64_t odd = bits - ((bits ^ doubleBitsToUint64(error)) >> 63) | 1ul;
  precise float result = float(uint64BitsToDouble(abs(error) > 0.0lf ? odd : bits));
  return result;
}
