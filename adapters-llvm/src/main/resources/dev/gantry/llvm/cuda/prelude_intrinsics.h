// The fast maths, conversion, bit and cache intrinsics.
#pragma once

#define __GANTRY_NATIVE(name) __device__ float __##name##f(float) __GANTRY_BUILTIN(native_##name, f);
__GANTRY_NATIVE(sin) __GANTRY_NATIVE(cos) __GANTRY_NATIVE(tan) __GANTRY_NATIVE(exp)
__GANTRY_NATIVE(exp10) __GANTRY_NATIVE(log) __GANTRY_NATIVE(log2) __GANTRY_NATIVE(log10)
__device__ float __powf(float, float) __GANTRY_BUILTIN(native_powr, ff);
__device__ float __fdividef(float, float) __GANTRY_BUILTIN(native_divide, ff);
__device__ float __tanhf(float) __GANTRY_BUILTIN(tanh, f);
__device__ float __frsqrt_rn(float) __GANTRY_BUILTIN(rsqrt, f);
__device__ float __fmaf_rn(float, float, float) __GANTRY_BUILTIN(fma, fff);
__device__ double __fma_rn(double, double, double) __GANTRY_BUILTIN(fma, ddd);
__GANTRY_DEVICE float __saturatef(float __x) { return fminf(fmaxf(__x, 0), 1); }
__GANTRY_DEVICE void __sincosf(float __x, float *__sine, float *__cosine) {
  *__sine = __sinf(__x), *__cosine = __cosf(__x);
}

// Operations are fused only within one expression, so never across these calls.
#define __GANTRY_ROUNDED(Real, t)                                                                  \
  __GANTRY_DEVICE Real __##t##add_rn(Real __a, Real __b) { return __a + __b; }                     \
  __GANTRY_DEVICE Real __##t##sub_rn(Real __a, Real __b) { return __a - __b; }                     \
  __GANTRY_DEVICE Real __##t##mul_rn(Real __a, Real __b) { return __a * __b; }                     \
  __GANTRY_DEVICE Real __##t##div_rn(Real __a, Real __b) { return __a / __b; }                     \
  __GANTRY_DEVICE Real __##t##rcp_rn(Real __x) { return 1 / __x; }                                 \
  __device__ Real __##t##sqrt_rn(Real) __GANTRY_BUILTIN(sqrt, t);
__GANTRY_ROUNDED(float, f) __GANTRY_ROUNDED(double, d)

#define __GANTRY_CONVERSION(To, name, From, builtin, t)                                            \
  __device__ To __##name##_rn(From) __GANTRY_BUILTIN(convert_##builtin##_rte, t);                  \
  __device__ To __##name##_rz(From) __GANTRY_BUILTIN(convert_##builtin##_rtz, t);                  \
  __device__ To __##name##_ru(From) __GANTRY_BUILTIN(convert_##builtin##_rtp, t);                  \
  __device__ To __##name##_rd(From) __GANTRY_BUILTIN(convert_##builtin##_rtn, t);
#define __GANTRY_BOTH_WAYS(Real, r, Integer, name, builtin, i)                                     \
  __GANTRY_CONVERSION(Integer, Real##2##name, Real, builtin##_sat, r)                              \
  __GANTRY_CONVERSION(Real, name##2##Real, Integer, Real, i)
#define __GANTRY_CONVERSIONS(Real, r)                                                              \
  __GANTRY_BOTH_WAYS(Real, r, int, int, int, i)                                                    \
  __GANTRY_BOTH_WAYS(Real, r, unsigned, uint, uint, j)                                             \
  __GANTRY_BOTH_WAYS(Real, r, long long, ll, long, l)                                              \
  __GANTRY_BOTH_WAYS(Real, r, unsigned long long, ull, ulong, m)
__GANTRY_CONVERSIONS(float, f) __GANTRY_CONVERSIONS(double, d)
__GANTRY_CONVERSION(float, double2float, double, float, d)

#define __GANTRY_BITS(To, name, From)                                                              \
  __GANTRY_INLINE To name(From __x) { return __builtin_bit_cast(To, __x); }
__GANTRY_BITS(int, __float_as_int, float) __GANTRY_BITS(float, __int_as_float, int)
__GANTRY_BITS(unsigned, __float_as_uint, float) __GANTRY_BITS(float, __uint_as_float, unsigned)
__GANTRY_BITS(long long, __double_as_longlong, double) __GANTRY_BITS(double, __longlong_as_double, long long)

namespace __gantry {
__GANTRY_DEVICE unsigned long long __joined(unsigned __high, unsigned __low) {
  return (unsigned long long)__high << 32 | __low;
}
__device__ long long __set_bits(unsigned long long) __GANTRY_BUILTIN(popcount, m);
__device__ long long __leading_zeros(unsigned long long) __GANTRY_BUILTIN(clz, m);
}

__GANTRY_DEVICE int __double2hiint(double __x) { return __double_as_longlong(__x) >> 32; }
__GANTRY_DEVICE int __double2loint(double __x) { return __double_as_longlong(__x); }
__GANTRY_DEVICE double __hiloint2double(int __high, int __low) {
  return __longlong_as_double(__gantry::__joined(__high, __low));
}

__device__ int __popc(unsigned) __GANTRY_BUILTIN(popcount, j);
__device__ int __clz(int) __GANTRY_BUILTIN(clz, i);
__device__ int __mulhi(int, int) __GANTRY_BUILTIN(mul_hi, ii);
__device__ unsigned __umulhi(unsigned, unsigned) __GANTRY_BUILTIN(mul_hi, jj);
__device__ long long __mul64hi(long long, long long) __GANTRY_BUILTIN(mul_hi, ll);
__device__ unsigned long long __umul64hi(unsigned long long, unsigned long long) __GANTRY_BUILTIN(mul_hi, mm);
__device__ int __hadd(int, int) __GANTRY_BUILTIN(hadd, ii);
__device__ int __rhadd(int, int) __GANTRY_BUILTIN(rhadd, ii);
__device__ unsigned __uhadd(unsigned, unsigned) __GANTRY_BUILTIN(hadd, jj);
__device__ unsigned __urhadd(unsigned, unsigned) __GANTRY_BUILTIN(rhadd, jj);
__GANTRY_DEVICE int __popcll(unsigned long long __x) { return __gantry::__set_bits(__x); }
__GANTRY_DEVICE int __clzll(long long __x) { return __gantry::__leading_zeros(__x); }
__GANTRY_DEVICE int __ffs(int __x) { return 32 - __clz(__x & -(unsigned)__x); }
__GANTRY_DEVICE int __ffsll(long long __x) { return 64 - __clzll(__x & -(unsigned long long)__x); }
__GANTRY_DEVICE unsigned __brev(unsigned __x) { return __builtin_bitreverse32(__x); }
__GANTRY_DEVICE unsigned long long __brevll(unsigned long long __x) { return __builtin_bitreverse64(__x); }
__GANTRY_DEVICE unsigned __umul24(unsigned __a, unsigned __b) { return (__a & 0xffffff) * (__b & 0xffffff); }
__GANTRY_DEVICE int __mul24(int __a, int __b) { return unsigned(__a << 8 >> 8) * (__b << 8 >> 8); }
__GANTRY_DEVICE unsigned __sad(int __a, int __b, unsigned __sum) { return __sum + max(__a, __b) - min(__a, __b); }
__GANTRY_DEVICE unsigned __usad(unsigned __a, unsigned __b, unsigned __sum) {
  return __sum + max(__a, __b) - min(__a, __b);
}

__GANTRY_DEVICE unsigned __funnelshift_lc(unsigned __low, unsigned __high, unsigned __by) {
  return __gantry::__joined(__high, __low) << min(__by, 32u) >> 32;
}
__GANTRY_DEVICE unsigned __funnelshift_rc(unsigned __low, unsigned __high, unsigned __by) {
  return __gantry::__joined(__high, __low) >> min(__by, 32u);
}
__GANTRY_DEVICE unsigned __funnelshift_l(unsigned __low, unsigned __high, unsigned __by) {
  return __funnelshift_lc(__low, __high, __by & 31);
}
__GANTRY_DEVICE unsigned __funnelshift_r(unsigned __low, unsigned __high, unsigned __by) {
  return __funnelshift_rc(__low, __high, __by & 31);
}

__GANTRY_DEVICE unsigned __byte_perm(unsigned __low, unsigned __high, unsigned __picks) {
  unsigned __result = 0;
  for (int __i = 0; __i < 4; __i++)
    __result |= (__gantry::__joined(__high, __low) >> (__picks >> 4 * __i & 7) * 8 & 0xff) << 8 * __i;
  return __result;
}

#define __GANTRY_DOT(Word, Byte)                                                                   \
  __GANTRY_DEVICE Word __dp4a(Word __a, Word __b, Word __sum) {                                    \
    for (int __at = 0; __at < 32; __at += 8) __sum += (Byte)(__a >> __at) * (Byte)(__b >> __at);   \
    return __sum;                                                                                  \
  }
__GANTRY_DOT(int, int8_t) __GANTRY_DOT(unsigned, unsigned char)

#define __GANTRY_LOAD(name)                                                                        \
  template <class _Type> __GANTRY_DEVICE _Type name(const _Type *__from) { return *__from; }
#define __GANTRY_STORE(name)                                                                       \
  template <class _Type> __GANTRY_DEVICE void name(_Type *__to, __gantry::_Like<_Type> __x) { *__to = __x; }
__GANTRY_LOAD(__ldg) __GANTRY_LOAD(__ldca) __GANTRY_LOAD(__ldcg) __GANTRY_LOAD(__ldcs) __GANTRY_LOAD(__ldlu)
__GANTRY_STORE(__stwb) __GANTRY_STORE(__stcg) __GANTRY_STORE(__stcs) __GANTRY_STORE(__stwt)
