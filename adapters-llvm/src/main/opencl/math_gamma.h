// The gamma function and its logarithm. Both work on z >= 1, and reach smaller arguments by
// gamma(1 + a) = a gamma(a), and negative ones by gamma(x) gamma(1 - x) = pi / sinpi(x).

// Stirling's formula, (z - 1/2) (log z - 1) + (log(2 pi) - 1) / 2, with what it leaves out fitted.
HELPER pair stirling(real z) {
  real inverse = 1 / z, w = inverse * inverse;
  real rest = inverse * (POLYNOMIAL(w, STIRLING_ABOVE) / POLYNOMIAL(w, STIRLING_BELOW));
  pair logarithm = precise_log(z), less_one = exact_sum_of_any(logarithm.high, -1);
  pair product = exact_product(z - (real)0.5, less_one.high), sum = exact_sum_of_any(product.high, STIRLING_1);
  real low = sum.low + product.low + (z - (real)0.5) * (less_one.low + logarithm.low) + STIRLING_2;
  pair total = exact_sum_of_any(sum.high, rest);
  return (pair){total.high, total.high < INFINITE ? total.low + low : 0};
}

UNARY(tgamma) {
  // Beyond the limit, the result is infinite or zero.
  real a = at_most(magnitude(x), BY_PRECISION(50.0f, 200.0)), sine = sinpi(x);
  bool small = a < 1, reflected = x < 0;
  pair logarithm = stirling(small ? a + 1 : a);
  real factor = (reflected ? PI : 1) / (reflected ? (small ? sine : sine * a) : small ? x : 1);
  sbits n;
  real r = reduced_by_ln2(negate_if(reflected, logarithm.high), &n) + negate_if(reflected, logarithm.low);
  return reflected && sine == 0 ? NOT_A_NUMBER : scaled(factor * (1 + small_expm1(r)), n);
}

HELPER real lgamma_r_parts(real x, private int *sign) {
  real a = magnitude(x), sine = sinpi(x);
  bool small = a < 1, pole = x <= 0 && !(magnitude(sine) > 0);
  *sign = pole ? 0 : x < 0 && sine < 0 ? -1 : 1;

  // Stirling's formula cancels near the zeros at 1 and 2, so there they are factored out.
  real t = small ? a : a - 1, near_zeros = t * (t - 1) * (POLYNOMIAL(t, LGAMMA_ABOVE) / POLYNOMIAL(t, LGAMMA_BELOW));
  pair far = stirling(a);
  real of_z = a < 3 ? near_zeros : far.high + far.low;

  bool reflected = x < -BY_PRECISION(0x1p-30f, 0x1p-60);
  real divisor = reflected ? magnitude(small ? sine : sine * a) * (real)M_1_PI : small ? a : 1;
  return pole || a == INFINITE ? INFINITE : unsigned_zero(negate_if(reflected, of_z) - log(divisor));
}
WITH_OUTPUT(lgamma_r, int)

UNARY(lgamma) {
  int sign;
  return lgamma_r_parts(x, &sign);
}
