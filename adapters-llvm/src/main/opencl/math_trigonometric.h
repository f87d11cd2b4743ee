// The trigonometric functions and their inverses.

#define PI ((real)M_PI)

constant static ulong two_over_pi[] = {TWO_OVER_PI_WORDS};

HELPER ulong two_over_pi_at(int bit) {
  int word = bit >> 6, shift = bit & 63;
  return two_over_pi[word] << shift | two_over_pi[word + 1] >> 1 >> (63 - shift);
}

// Multiplies a large |x| by the 192 bits of 2/pi that matter to it. Gives the bits of the
// remainder, and the number of quarter turns.
OUTLINED JOIN(sbits, 2) reduce_large(real a) {
  if (a == INFINITE) return bits_of(NOT_A_NUMBER);
  int exponent;
  ulong digits = normalized(a, &exponent) * WHOLE_LIMIT;
  int first = exponent - FRACTION_BITS + 62;
  ulong middle = two_over_pi_at(first + 64), low = digits * middle;
  ulong carried = mul_hi(digits, two_over_pi_at(first + 128));
  low += carried;
  ulong high = digits * two_over_pi_at(first) + mul_hi(digits, middle) + (low < carried);

  sbits turns = (high + (1UL << 61)) >> 62;
  long fraction = high << 2 | low >> 62;
  real head = fraction >> 32, rest = (real)(uint)fraction * (real)0x1p-32 + (real)(low << 2) * (real)0x1p-96;
  // Adding the two loses the low bits if they cancel, so a negative fraction is mirrored first.
  if (fraction < 0) {
    head = -(real)(~fraction >> 32);
    rest = -((real)(uint)~fraction * (real)0x1p-32 + (real)(~low << 2) * (real)0x1p-96);
  }
  const real unit = 0x1p-32;
  real r = fused(head, HALF_PI_1 * unit, fused(rest, HALF_PI_1 * unit, head * (HALF_PI_2 * unit)));
  return (JOIN(sbits, 2))(bits_of(r), turns);
}

// Returns r, such that a = r + turns * pi / 2 and |r| <= pi / 4.
HELPER real reduced_by_half_pi(real a, private sbits *turns) {
  real n = nearest_whole(a, (real)M_2_PI, turns);
  real r = fused(n, -HALF_PI_3, fused(n, -HALF_PI_2, fused(n, -HALF_PI_1, a)));
  if (__builtin_expect(a > BY_PRECISION(0x1p16f, 0x1p30), 0)) {
    JOIN(sbits, 2) reduced = reduce_large(a);
    r = from_bits(reduced.x);
    *turns = reduced.y;
  }
  return r;
}

// Returns r, such that pi * a = r + turns * pi / 2.
HELPER real reduced_half_turns(real a, private sbits *turns) {
  real within = a - 2 * floor(a * (real)0.5);
  return (within - (real)0.5 * nearest_whole(within, 2, turns)) * PI;
}

HELPER real small_sin(real r) { real z = r * r; return r + r * (z * POLYNOMIAL(z, SIN_TAIL)); }
HELPER real small_cos(real r) { real z = r * r; return 1 + z * POLYNOMIAL(z, COS_TAIL); }

HELPER real turned_sin(real r, ubits turns) {
  real sine = small_sin(r), cosine = small_cos(r);
  return negate_if(turns & 2, turns & 1 ? cosine : sine);
}

HELPER real turned_tan(real r, ubits turns) {
  real sine = small_sin(r), cosine = small_cos(r);
  return (turns & 1 ? -cosine : sine) / (turns & 1 ? sine : cosine);
}

SHARED JOIN(real, 2) __sine_and_cosine(real x) {
  sbits turns;
  real r = reduced_by_half_pi(magnitude(x), &turns);
  return (JOIN(real, 2))(negate_if(bits_of(x) < 0, turned_sin(r, turns)), turned_sin(r, (ubits)turns + 1));
}

UNARY(sin) { return __sine_and_cosine(x).x; }
UNARY(cos) { return __sine_and_cosine(x).y; }

HELPER real sincos_parts(real x, private real *cosine) {
  *cosine = cos(x);
  return sin(x);
}
WITH_OUTPUT(sincos, real)

UNARY(tan) {
  sbits turns;
  real r = reduced_by_half_pi(magnitude(x), &turns);
  return negate_if(bits_of(x) < 0, turned_tan(r, turns));
}

UNARY(sinpi) {
  sbits turns;
  real r = reduced_half_turns(magnitude(x), &turns);
  return negate_if(bits_of(x) < 0, unsigned_zero(turned_sin(r, turns)));
}

UNARY(cospi) {
  sbits turns;
  real r = reduced_half_turns(magnitude(x), &turns);
  return unsigned_zero(turned_sin(r, (ubits)turns + 1));
}

UNARY(tanpi) { return sinpi(x) / cospi(x); }

// Returns asin(|x|) for |x| <= 1/2, and else asin(sqrt((1 - |x|) / 2)), which is acos(|x|) / 2.
HELPER real folded_asin(real x) {
  real a = magnitude(x), z = a > (real)0.5 ? (1 - a) * (real)0.5 : a * a, s = a > (real)0.5 ? sqrt(z) : a;
  return s + s * (z * LONG_POLYNOMIAL(z, ASIN_TAIL));
}

HELPER real from_half_pi(real angle) { return HALF_PI_1 - (angle - HALF_PI_2); }
HELPER real from_pi(real angle) { return 2 * HALF_PI_1 - (angle - 2 * HALF_PI_2); }

UNARY(asin) {
  real angle = folded_asin(x);
  return with_sign(magnitude(x) > (real)0.5 ? from_half_pi(2 * angle) : angle, x);
}

UNARY(acos) {
  real angle = folded_asin(x);
  return x > (real)0.5 ? 2 * angle : x < (real)-0.5 ? from_pi(2 * angle) : from_half_pi(with_sign(angle, x));
}

// Returns the angle between the point (x, y) and the axis that is nearer to it.
HELPER real from_nearer_axis(real y, real x) {
  real up = magnitude(y), across = magnitude(x);
  real ratio = (up > across ? across : up) / (up > across ? up : across);
  real t = up == across ? (up == 0 ? 0 : 1) : ratio, z = t * t;
  return t + t * (z * POLYNOMIAL(z, ATAN_TAIL));
}

DEFINE_2(real, atan2, real, y, real, x) {
  real angle = with_sign(from_nearer_axis(y, x), x);
  return with_sign(magnitude(y) > magnitude(x) ? from_half_pi(angle) : bits_of(x) < 0 ? from_pi(-angle) : angle, y);
}

DEFINE_2(real, atan2pi, real, y, real, x) {
  bool diagonal = magnitude(y) == magnitude(x) && y != 0;
  real turn = with_sign(diagonal ? (real)0.25 : from_nearer_axis(y, x) * (real)M_1_PI, x);
  return with_sign(magnitude(y) > magnitude(x) ? (real)0.5 - turn : bits_of(x) < 0 ? 1 + turn : turn, y);
}

UNARY(atan) { return atan2(x, (real)1); }
UNARY(atanpi) { return atan2pi(x, (real)1); }
UNARY(asinpi) { return asin(x) / PI; }
UNARY(acospi) { return acos(x) / PI; }
