// The maths functions that NVIDIA's special function units compute. These replace the portable
// scalar forms, which the vector forms call.
#pragma once

// PTX bounds the error of both by 2 ulp, subnormals included. OpenCL allows 2 and 3.
BUILTIN float rsqrt(float x) { return __nvvm_rsqrt_approx_f(x); }
BUILTIN float exp2(float x) { return __nvvm_ex2_approx_f(x); }

// Taking out a whole power of two first keeps the rounding of x * log2(e) under 0.7 ulp.
BUILTIN float exp(float x) {
  const float log2e_rest = 0x1.4ae0cp-26f, rounder = 0x1.8p23f + 127;
  float biased = __builtin_fminf(__builtin_fmaxf(x * M_LOG2E_F, -126), 127) + rounder;
  float fraction = __builtin_fmaf(x, log2e_rest, __builtin_fmaf(x, M_LOG2E_F, rounder - biased));
  return __nvvm_ex2_approx_ftz_f(fraction) * as_float(as_uint(biased) << 23);
}

// The portable log and erf divide, which here costs as much as ten more terms. These are Chebyshev
// fits, with the highest power first.

// (log(1 + f) - f) / f^2, for |f| <= 1/3
static constant float log_tail[] = {
  0x1.12f598p-3f, -0x1.3408ecp-3f, 0x1.21249ap-3f, -0x1.51927cp-3f,
  0x1.99ad6cp-3f, -0x1.000adep-2f, 0x1.55554cp-2f, -0x1.fffff6p-2f,
};
// erf(x) / x by x^2, for |x| <= 1
static constant float erf_ratio[] = {
  0x1.4a569p-14f, -0x1.a45088p-11f, 0x1.54127p-8f, -0x1.b7fabap-6f,
  0x1.ce2d1p-4f, -0x1.81273ep-2f, 0x1.20dd74p+0f,
};
// log2(erfc(x)), for 1 <= x <= 4
static constant float log2_erfc[] = {
  -0x1.413fe8p-16f, 0x1.df745cp-12f, -0x1.448608p-8f, 0x1.0b27e2p-5f,
  -0x1.312892p-3f, -0x1.d81ba6p-1f, -0x1.9fd384p+0f, -0x1.21a868p-10f,
};

#define SERIES(x, terms)                                                                           \
  ({ float sum = terms[0]; FOR_EACH(i, sizeof terms / sizeof *terms - 1) sum = sum * x + terms[i + 1]; sum; })

// The hardware's logarithm is too rough near 1, but has the right results for special values.
BUILTIN float log(float x) {
  bool tiny = x < FLT_MIN;
  float normal = tiny ? x * 0x1p23f : x;
  int exponent = (as_int(normal) - as_int(2 / 3.0f)) & 0xff800000;
  float f = as_float(as_int(normal) - exponent) - 1, twos = exponent * 0x1p-23f + (tiny ? -23 : 0);
  float result = twos * M_LN2_F + (f * SERIES(f, log_tail) * f + f);
  return as_uint(normal) - 1 < as_uint(FLT_MAX) ? result : __nvvm_lg2_approx_ftz_f(normal);
}

BUILTIN float erf(float x) {
  float size = __builtin_fabsf(x), z = x * x, capped = __builtin_fminf(size, 4);
  float small = x * SERIES(z, erf_ratio);
  float large = 1 - __nvvm_ex2_approx_ftz_f(SERIES(capped, log2_erfc));
  return size >= 1 ? __builtin_copysignf(large, x) : small;
}

BUILTIN float native_sqrt(float x) { return __nvvm_sqrt_approx_ftz_f(x); }
BUILTIN float native_rsqrt(float x) { return __nvvm_rsqrt_approx_ftz_f(x); }
BUILTIN float native_divide(float x, float y) { return __nvvm_div_approx_ftz_f(x, y); }
BUILTIN float native_recip(float x) { return __nvvm_rcp_approx_ftz_f(x); }
BUILTIN float native_exp2(float x) { return __nvvm_ex2_approx_ftz_f(x); }
BUILTIN float native_exp(float x) { return __nvvm_ex2_approx_ftz_f(x * M_LOG2E_F); }
BUILTIN float native_exp10(float x) { return __nvvm_ex2_approx_ftz_f(x * (M_LN10_F * M_LOG2E_F)); }
BUILTIN float native_log2(float x) { return __nvvm_lg2_approx_ftz_f(x); }
BUILTIN float native_log(float x) { return __nvvm_lg2_approx_ftz_f(x) * M_LN2_F; }
BUILTIN float native_log10(float x) { return __nvvm_lg2_approx_ftz_f(x) * (M_LN2_F * M_LOG10E_F); }
BUILTIN float native_powr(float x, float y) { return __nvvm_ex2_approx_ftz_f(y * __nvvm_lg2_approx_ftz_f(x)); }
BUILTIN float native_sin(float x) { return __nvvm_sin_approx_ftz_f(x); }
BUILTIN float native_cos(float x) { return __nvvm_cos_approx_ftz_f(x); }
BUILTIN float native_tan(float x) { return __nvvm_div_approx_ftz_f(__nvvm_sin_approx_ftz_f(x), __nvvm_cos_approx_ftz_f(x)); }
