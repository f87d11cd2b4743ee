// Judges results in the type that real names, by the C library's long double functions.
#include <float.h>
#include <limits.h>
#include <math.h>

typedef long double exact;

#define PI 3.14159265358979323846264338327950288L
#define SINGLE (sizeof(real) == sizeof(float))
// A function that the C library rounds correctly in each type.
#define OWN(name, ...) (SINGLE ? name##f(__VA_ARGS__) : name(__VA_ARGS__))

static exact sin_pi(exact x) {
  exact turn = remainderl(x, 2);
  if (turn == truncl(turn)) return copysignl(0, x);
  return sinl(PI * (fabsl(turn) > 0.5 ? copysignl(1, turn) - turn : turn));
}

static exact cos_pi(exact x) {
  exact turn = fabsl(remainderl(x, 2));
  return turn < 0.25 ? cosl(PI * turn) : sin_pi(0.5 - turn);
}

static exact power_of_positive(exact x, exact y) {
  return x < 0 || isnan(y * logl(x)) ? NAN : powl(fabsl(x), y);
}

static exact root(exact x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return NAN;
  return copysignl(powl(fabsl(x), 1.0L / n), n % 2 == 0 ? 1 : x);
}

static exact fraction(exact x) {
  if (x == 0 || isinf(x)) return copysignl(0, x);
  return isnan(x) ? x : fminl((real)x - (real)floorl(x), OWN(nextafter, 1, 0));
}

static int low_quotient(exact x, exact y) {
  exact within = fmodl(x, 128 * y), rest = remainderl(within, y);
  return isnan(rest) ? 0 : (int)rintl((within - rest) / y) % 128;
}

static exact direction(exact x, exact y) {
  if (isnan(x) || isnan(y)) return NAN;
  if (isinf(x) || isinf(y)) return direction(copysignl(!!isinf(x), x), !!isinf(y));
  return x == 0 && y == 0 ? x : x / hypotl(x, y);
}

// At zero and infinity, a result that the type can hold must be exact. So must a zero's sign.
static double error_of(exact x, real result, exact wanted) {
  real rounded = wanted;
  if (isnan(wanted) || isnan(result)) return isnan(wanted) && isnan(result) ? 0 : INFINITY;
  if (result == 0 && rounded == 0 && !signbit(result) != !signbit(rounded)) return INFINITY;
  if (result == wanted || (isinf(rounded) && result == rounded)) return 0;
  if (wanted == 0 || isinf(wanted) || ((x == 0 || isinf(x)) && rounded == wanted && fabsl(wanted) <= 2)) return INFINITY;
  exact given = isinf(result) ? copysignl(ldexpl(1, SINGLE ? FLT_MAX_EXP : DBL_MAX_EXP), result) : result;
  int exponent = fmaxl(logbl(wanted), (SINGLE ? FLT_MIN_EXP : DBL_MIN_EXP) - 1);
  return ldexpl(fabsl(given - wanted), (SINGLE ? FLT_MANT_DIG : DBL_MANT_DIG) - 1 - exponent);
}

int reference_digits(void) { return LDBL_MANT_DIG; }

#define CASE(index, reference) case index: return error_of(x, result, reference);

double error_in_ulp(int function, double first, double second, double third, int n, double result) {
  exact x = first, y = second, z = third, part;
  int count;
  switch (function) { CASES }
  return INFINITY;
}
