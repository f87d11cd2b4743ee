// One kernel for each common maths function. Each calls it eight times, so that memory costs little.
#define TIMED(name, real, call)                                                                    \
  kernel void name(global const real *in, global real *out) {                                      \
    int i = get_global_id(0);                                                                      \
    real sum = 0, y = in[i] + (real)0.5;                                                           \
    for (int step = 0; step < 8; step++) {                                                         \
      real x = in[i] * (1 - step / (real)64);                                                      \
      sum += fabs(call);                                                                           \
    }                                                                                              \
    out[i] = sum;                                                                                  \
  }
#define BOTH(name, call) TIMED(name##_float, float, call) TIMED(name##_double, double, call)

BOTH(exp, exp(x))
BOTH(log, log(x))
BOTH(sin, sin(x))
BOTH(sincos, sin(x) + 2 * cos(x))
BOTH(tan, tan(x))
BOTH(pow, pow(x, y))
BOTH(atan2, atan2(x, y))
BOTH(acos, acos(x))
BOTH(tanh, tanh(x))
BOTH(erf, erf(x))
BOTH(cbrt, cbrt(x))
BOTH(lgamma, lgamma(x))
