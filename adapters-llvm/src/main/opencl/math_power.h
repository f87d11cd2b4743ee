// Powers and roots. The logarithm is kept to twice the precision, since exp magnifies its error.

HELPER pair precise_log(real x) {
  int exponent;
  real m = normalized(x, (real)M_SQRT1_2, &exponent), f = m - 1, n = exponent;
  pair below = exact_sum(2, f);
  real inverse = 1 / below.high, s = f * inverse;
  real s_low = (fused(-s, below.high, f) - s * below.low) * inverse;

  // log(m) = 2 s + 2/3 s^3 + ...
  pair square = exact_product(s, s), cube = exact_product(square.high, s);
  real z = square.high, cube_low = cube.low + square.low * s + 3 * z * s_low;
  pair third = exact_product(cube.high, TWO_THIRDS_1), series = exact_sum(2 * s, third.high);
  real low = series.low + 2 * s_low + third.low + cube_low * TWO_THIRDS_1 +
             cube.high * (TWO_THIRDS_2 + z * POLYNOMIAL(z, LOG_TAIL));

  pair whole = exact_product(n, LN2_1), total = exact_sum(whole.high, series.high);
  pair result = exact_sum(total.high, total.low + whole.low + n * LN2_2 + low);
  return (pair){log_or_special(x, result.high), result.low};
}

// Returns a^(y + y_low), for a >= 0.
HELPER real positive_power(real a, real y, real y_low) {
  pair logarithm = precise_log(a), power = exact_product(logarithm.high, y);
  real low = power.low + logarithm.low * y + logarithm.high * y_low;
  real result = exp_times(power.high, magnitude(power.high) < EXP_LIMIT ? low : 0, 1);
  // Programs often square this way, and then all the rest folds away.
  return y == 2 ? a * a : result;
}

BINARY(pow) {
  real a = magnitude(x), half_y = y * (real)0.5;
  bool whole = trunc(y) == y, odd = whole && trunc(half_y) != half_y;
  real result = negate_if(odd && bits_of(x) < 0, a == 1 ? 1 : positive_power(a, y, 0));
  return y == 0 || x == 1 ? 1 : x < 0 && a < INFINITE && !whole ? NOT_A_NUMBER : result;
}

BINARY(powr) { return x < 0 ? NOT_A_NUMBER : positive_power(magnitude(x), y, 0); }

WITH_INT(pown) {
  pair y = BY_PRECISION(exact_sum(n & ~0xff, n & 0xff), ((pair){n, 0}));
  real result = positive_power(magnitude(x), y.high, y.low);
  return n == 0 ? 1 : negate_if((n & 1) && bits_of(x) < 0, result);
}

WITH_INT(rootn) {
  real degree = n, y = 1 / degree;
  real result = positive_power(magnitude(x), y, fused(-y, degree, 1) * y);
  return n == 0 || (x < 0 && !(n & 1)) ? NOT_A_NUMBER : negate_if((n & 1) && bits_of(x) < 0, result);
}

// A polynomial's guess at the root of a number in [1, 8), which Newton's method refines.
UNARY(cbrt) {
  const int lift = 400;
  int exponent;
  real fraction = normalized(magnitude(x), 1, &exponent);
  int third = (exponent + 3 * lift) * 21846 >> 16, left = exponent + 3 * lift - 3 * third;
  real cube = fraction * power_of_two(left);
  real root = POLYNOMIAL(fraction, CBRT_GUESS) * (left == 0 ? 1 : left == 1 ? (real)1.259921 : (real)1.587401);
  FOR_EACH(step, BY_PRECISION(1, 2)) root -= (root * root * root - cube) / (3 * (root * root));
  return is_ordinary(x) ? with_sign(root * power_of_two(third - lift), x) : x;
}
