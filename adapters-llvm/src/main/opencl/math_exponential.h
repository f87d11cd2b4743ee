// Exponentials, logarithms, and the hyperbolic and error functions that are made of them.

// Beyond these, exp is zero or infinite with room to spare.
#define EXP_LIMIT BY_PRECISION(110.0f, 760.0)

// Returns exp(r) - 1, for |r| <= ln(2) / 2.
HELPER real small_expm1(real r) { return r + r * r * LONG_POLYNOMIAL(r, EXP_TAIL); }
HELPER real limited(real x, real limit) { return at_least(at_most(x, limit), -limit); }

// Returns r, such that x = r + n * ln(2).
HELPER real reduced_by_ln2(real x, private sbits *n) {
  real whole = nearest_whole(x, (real)M_LOG2E, n);
  return x - whole * LN2_SHORT - whole * LN2_REST;
}

// Returns factor * exp(x + low), where the factor is near 1 and low is tiny.
HELPER real exp_times(real x, real low, real factor) {
  sbits n;
  real r = reduced_by_ln2(limited(x, EXP_LIMIT), &n) + low;
  return scaled(factor + factor * small_expm1(r), n);
}

UNARY(exp) { return exp_times(x, -(real)0, 1); }

UNARY(exp2) {
  sbits n;
  x = limited(x, EXP_LIMIT * (real)M_LOG2E);
  real r = (x - nearest_whole(x, 1, &n)) * LN2_1;
  return scaled(1 + small_expm1(r), n);
}

UNARY(exp10) {
  x = limited(x, EXP_LIMIT / LN10_1);
  pair power = exact_product(x, LN10_1);
  return exp_times(power.high, x * LN10_2 + power.low, 1);
}

UNARY(expm1) {
  sbits n;
  real tail = small_expm1(reduced_by_ln2(at_least(at_most(x, EXP_LIMIT), -40), &n));
  real unit = power_of_two(n);
  return x == 0 ? x : n > FRACTION_BITS + 2 ? scaled(1 + tail, n) : unit * tail + (unit - 1);
}

// Returns log(m), such that x = m * 2^exponent. With s = (m - 1) / (m + 1), that is 2 atanh(s).
HELPER real log_of_fraction(real x, private real *exponent) {
  real f = fraction_of(x, (real)M_SQRT1_2, exponent) - 1, s = f / (2 + f), z = s * s;
  return f - s * (f - z * POLYNOMIAL(z, LOG_TAIL, TWO_THIRDS_1));
}

HELPER real log_or_special(real x, real result) {
  return x > 0 ? (x < INFINITE ? result : x) : x == 0 ? -INFINITE : NOT_A_NUMBER;
}

UNARY(log) {
  real n, rest = log_of_fraction(x, &n);
  return log_or_special(x, n * LN2_SHORT + (n * LN2_REST + rest));
}

UNARY(log2) {
  real n, rest = log_of_fraction(x, &n);
  return log_or_special(x, rest * (real)M_LOG2E + n);
}

UNARY(log10) {
  real n, rest = log_of_fraction(x, &n);
  return log_or_special(x, n * LOG10_2_SHORT + (rest * (real)M_LOG10E + n * LOG10_2_REST));
}

UNARY(log1p) {
  real sum = 1 + x, n, rest = log_of_fraction(sum, &n);
  real lost = (x < 1 ? x - (sum - 1) : 1 - (sum - x)) / sum;
  return x == 0 ? x : log_or_special(sum, n * LN2_SHORT + (rest + (n * LN2_REST + lost)));
}

UNARY(cosh) {
  real half_exp = exp_times(magnitude(x), -(real)0, (real)0.5);
  return half_exp + (real)0.25 / half_exp;
}

UNARY(sinh) {
  sbits n;
  real a = magnitude(x), tail = small_expm1(reduced_by_ln2(at_most(a, EXP_LIMIT), &n));
  real unit = power_of_two(n), e = unit * tail + (unit - 1);
  return with_sign(a > 20 ? scaled(1 + tail, n - 1) : (real)0.5 * (e + e / (e + 1)), x);
}

UNARY(tanh) {
  sbits n;
  real tail = small_expm1(reduced_by_ln2(at_most(2 * magnitude(x), 40), &n));
  real unit = power_of_two(n), e = unit * tail + (unit - 1);
  return with_sign(e / (e + 2), x);
}

// Beyond this, 1 vanishes beside x * x.
#define HUGE_ROOT BY_PRECISION(0x1p14f, 0x1p28)

UNARY(asinh) {
  real a = magnitude(x);
  bool huge = a > HUGE_ROOT;
  return with_sign(log1p(huge ? a - 1 : a + a * a / (1 + sqrt(1 + a * a))) + (huge ? LN2_1 : 0), x);
}

UNARY(acosh) {
  real t = x - 1;
  bool huge = x > HUGE_ROOT;
  return x < 1 ? NOT_A_NUMBER : log1p(huge ? t : t + sqrt(t * t + 2 * t)) + (huge ? LN2_1 : 0);
}

UNARY(atanh) {
  real a = magnitude(x);
  return a > 1 ? NOT_A_NUMBER : with_sign((real)0.5 * log1p(2 * a / (1 - a)), x);
}

// erfc(a) * exp(a * a) * (a + 3) is smooth in (a - 3) / (a + 3).
UNARY(erfc) {
  real a = at_most(magnitude(x), BY_PRECISION(10.4f, 27.5)), inverse = 1 / (a + 3), t = (a - 3) * inverse;
  pair square = exact_product(a, a);
  real tail = exp_times(-square.high, -square.low, LONG_POLYNOMIAL(t, SCALED_ERFC) * inverse);
  return x < 0 ? 2 - tail : tail;
}

UNARY(erf) {
  const real saturated = BY_PRECISION(3.92f, 5.93);
  real a = magnitude(x), z = a * a, ratio = a * (POLYNOMIAL(z, ERF_ABOVE) / POLYNOMIAL(z, ERF_BELOW));
  return with_sign(a >= saturated ? 1 : at_most(ratio, 1), x);
}
