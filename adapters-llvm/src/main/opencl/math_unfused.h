// What stands in for the fused multiply-add instruction on a device that lacks it. The linker
// calls these, and each expression here must mean the same whether or not it is contracted.

// Rounds x to half of its digits. What is left over has no more than that.
HELPER real upper_half(real x) {
  const ubits unit = (ubits)1 << BY_PRECISION(12, 27);
  real rounded = from_bits((bits_of(x) + unit / 2) & -unit);
  return magnitude(rounded) < INFINITE ? rounded : from_bits(bits_of(x) & -unit);
}

HELPER pair product_of_halves(real a, real b) {
  real a1 = upper_half(a), a2 = a - a1, b1 = upper_half(b), b2 = b - b1, high = a * b;
  return (pair){high, a1 * b1 - high + a1 * b2 + a2 * b1 + a2 * b2};
}

// Serves the library's own functions, which need a * b + c to be exact only where it cancels.
BUILTIN real __compensated_fma(real a, real b, real c) {
  pair product = product_of_halves(a, b);
  real sum = product.high + c;
  return magnitude(product.low) < INFINITE && product.low != 0 ? sum + product.low : sum;
}

// Gives the odd neighbour of a sum that is not exact, so that rounding it again does no harm.
HELPER real rounded_to_odd(pair sum) {
  sbits bits = bits_of(sum.high);
  return from_bits(sum.low == 0 ? bits : (bits - ((bits ^ bits_of(sum.low)) < 0)) | 1);
}

// Works on the fractions, which can neither overflow nor underflow, and scales the result.
BUILTIN real __exact_fma(real a, real b, real c) {
  const int digits = FRACTION_BITS + 1;
  int of_a, of_b, of_c;
  pair product = product_of_halves(frexp_parts(a, &of_a), frexp_parts(b, &of_b));
  real addend = frexp_parts(c, &of_c);
  int exponent = of_a + of_b, lead = of_c - exponent;
  pair sum = exact_sum_of_any(product.high, addend * power_of_two(clamp(lead, -2 * digits - 4, digits + 2)));
  sum = exact_sum_of_any(sum.high, rounded_to_odd(exact_sum_of_any(sum.low, product.low)));

  // A subnormal result is rounded twice, which goes wrong if the first rounding made a tie.
  real result = ldexp(sum.high, exponent), lost = sum.high - ldexp(result, -exponent);
  bool tie = lost != 0 && magnitude(lost) == ldexp(SMALLEST_NORMAL, -digits - exponent);
  bool misled = tie && sum.low != 0 && (sum.low < 0) == (lost < 0);
  result = from_bits(bits_of(result) + (!misled ? 0 : (lost < 0) == (sum.high < 0) ? 1 : -1));

  real plain = a * b;
  return !is_ordinary(a) || !is_ordinary(b) ? plain + c
         : c == 0                           ? plain
         : !is_ordinary(c) || lead >= digits + 2 ? c : result;
}
