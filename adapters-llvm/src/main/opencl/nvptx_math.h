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
