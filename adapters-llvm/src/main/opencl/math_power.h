// Powers and roots. The logarithm is kept to more than the precision, since exp magnifies its error.

// Takes a positive finite x. With s = (m - 1) / (m + 1), log(m) = 2 s + 2/3 s^3 + ...
HELPER pair precise_log(real x) {
  real n, f = fraction_of(x, (real)M_SQRT1_2, &n) - 1;
  real inverse = 1 / (2 + f), s = f * inverse, twice = s + s, z = s * s;
  real s_low = fused(-s, f, f - twice) * inverse, low = n * LN2_REST + s_low * (2 * z + 2);
#if BITS == 32
  real head = twice;
  low += s * z * POLYNOMIAL(z, LOG_TAIL, TWO_THIRDS_1);
#else
  // The exponents of doubles are larger, so here the second term needs the precision too.
  pair cube = exact_product(z, s), third = exact_product(cube.high, TWO_THIRDS_1), series = exact_sum(twice, third.high);
  real head = series.high;
  low += series.low + third.low + (fused(s, s, -z) * s + cube.low) * TWO_THIRDS_1 +
         cube.high * (TWO_THIRDS_2 + z * POLYNOMIAL(z, LOG_TAIL));
#endif
  pair total = exact_sum(n * LN2_SHORT, head);
  return exact_sum(total.high, total.low + low);
}

// Returns a^(y + y_low), for a positive finite a and a finite y.
HELPER real ordinary_power(real a, real y, real y_low) {
  pair logarithm = precise_log(a), power = exact_product(logarithm.high, y);
  real low = power.low + logarithm.low * y;
  return exp_times(power.high, magnitude(power.high) < EXP_LIMIT ? (y_low == 0 ? low : low + logarithm.high * y_low) : 0, 1);
}

// Extends that to all a >= 0 and all y. It is NaN where the limit depends on the approach.
HELPER real power_or_limit(real a, real y, real ordinary) {
  real trend = (a - 1) * y;
  return is_ordinary(a) && magnitude(y) < INFINITE ? ordinary : trend > 0 ? INFINITE : trend < 0 ? 0 : NOT_A_NUMBER;
}

HELPER real signed_power(real x, real y, real y_low, bool odd) {
  real a = magnitude(x);
  return negate_if(odd && bits_of(x) < 0, power_or_limit(a, y, ordinary_power(a, y, y_low)));
}

// Programs often square by pow and pown, and then all but the product folds away.
BINARY(pow) {
  real a = magnitude(x), result = ordinary_power(a, y, 0);
  if (__builtin_expect(!((x > 0) & (x < INFINITE) & (magnitude(y) < INFINITE)), 0)) {
    real half_y = y * (real)0.5;
    bool whole = trunc(y) == y, odd = whole && trunc(half_y) != half_y;
    result = negate_if(odd && bits_of(x) < 0, a == 1 ? 1 : power_or_limit(a, y, result));
    result = y == 0 || x == 1 ? 1 : x < 0 && a < INFINITE && !whole ? NOT_A_NUMBER : result;
  }
  return y == 2 ? x * x : result;
}

WITH_INT(pown) {
  pair y = BY_PRECISION(exact_sum(n & ~0xff, n & 0xff), ((pair){n, 0}));
  real result = signed_power(x, y.high, y.low, n & 1);
  return n == 0 ? 1 : n == 2 ? x * x : result;
}

BINARY(powr) {
  real result = signed_power(x, y, 0, false);
  return x < 0 ? NOT_A_NUMBER : result;
}

WITH_INT(rootn) {
  real degree = n, y = 1 / degree, result = signed_power(x, y, fused(-y, degree, 1) * y, n & 1);
  return n == 0 || (x < 0 && !(n & 1)) ? NOT_A_NUMBER : result;
}

// A polynomial's guess at the root of a number in [1/2, 4), which one step of Halley's method refines.
UNARY(cbrt) {
  sbits third;
  real exponent, fraction = fraction_of(magnitude(x), 1, &exponent);
  real left = exponent - 3 * nearest_whole(exponent, (real)1 / 3, &third);
  // For -1, 0 and 1, these parabolas give 2^left and its cube root.
  real wanted = fraction * POLYNOMIAL(left, 0.25f, 0.75f, 1);
  real root = POLYNOMIAL(fraction, CBRT_GUESS) * POLYNOMIAL(left, CBRT_OF_STEP), cube = root * root * root;
  root -= root * (cube - wanted) / (2 * cube + wanted);
  return is_ordinary(x) ? with_sign(root * power_of_two(third), x) : x;
}
