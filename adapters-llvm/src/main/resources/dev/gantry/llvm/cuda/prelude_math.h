// The maths functions, most of which are the builtin library's under C's and C++'s names.
#pragma once

#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define HUGE_VALF __builtin_huge_valf()
#define HUGE_VAL __builtin_huge_val()
#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440

#define __GANTRY_FUNCTION __host__ __device__

#define __GANTRY_UNARY_AS(name, builtin)                                                           \
  __GANTRY_FUNCTION float name##f(float) __GANTRY_BUILTIN(builtin, f);                             \
  __GANTRY_FUNCTION float name(float) __GANTRY_BUILTIN(builtin, f);                                \
  __GANTRY_FUNCTION double name(double) __GANTRY_BUILTIN(builtin, d)                               \
      __attribute__((enable_if(true, "an integer argument picks this one")));
#define __GANTRY_UNARY(name) __GANTRY_UNARY_AS(name, name)

__GANTRY_UNARY(acos) __GANTRY_UNARY(acosh) __GANTRY_UNARY(asin) __GANTRY_UNARY(asinh)
__GANTRY_UNARY(atan) __GANTRY_UNARY(atanh) __GANTRY_UNARY(cbrt) __GANTRY_UNARY(ceil)
__GANTRY_UNARY(cos) __GANTRY_UNARY(cosh) __GANTRY_UNARY(cospi) __GANTRY_UNARY(erf)
__GANTRY_UNARY(erfc) __GANTRY_UNARY(exp) __GANTRY_UNARY(exp2) __GANTRY_UNARY(exp10)
__GANTRY_UNARY(expm1) __GANTRY_UNARY(fabs) __GANTRY_UNARY(floor) __GANTRY_UNARY(lgamma)
__GANTRY_UNARY(log) __GANTRY_UNARY(log10) __GANTRY_UNARY(log1p) __GANTRY_UNARY(log2)
__GANTRY_UNARY(logb) __GANTRY_UNARY(rint) __GANTRY_UNARY(round) __GANTRY_UNARY(rsqrt)
__GANTRY_UNARY(sin) __GANTRY_UNARY(sinh) __GANTRY_UNARY(sinpi) __GANTRY_UNARY(sqrt)
__GANTRY_UNARY(tan) __GANTRY_UNARY(tanh) __GANTRY_UNARY(tgamma) __GANTRY_UNARY(trunc)
__GANTRY_UNARY_AS(nearbyint, rint)

#define __GANTRY_BINARY(name)                                                                      \
  __GANTRY_FUNCTION float name##f(float, float) __GANTRY_BUILTIN(name, ff);                        \
  __GANTRY_FUNCTION float name(float, float) __GANTRY_BUILTIN(name, ff);                           \
  __GANTRY_FUNCTION double name(double, double) __GANTRY_BUILTIN(name, dd);                        \
  template <class _A, class _B>                                                                    \
  __GANTRY_INLINE __gantry::_If<__is_arithmetic(_A) && __is_arithmetic(_B), double> name(_A __a, _B __b) { \
    return name((double)__a, (double)__b);                                                         \
  }

__GANTRY_BINARY(atan2) __GANTRY_BINARY(copysign) __GANTRY_BINARY(fdim) __GANTRY_BINARY(fmax)
__GANTRY_BINARY(fmin) __GANTRY_BINARY(fmod) __GANTRY_BINARY(hypot) __GANTRY_BINARY(nextafter)
__GANTRY_BINARY(pow) __GANTRY_BINARY(remainder)
__GANTRY_FUNCTION float pow(float, int) __GANTRY_BUILTIN(pown, fi);

// For one type, whose letter in a mangled name is t, the functions whose names have a suffix.
#define __GANTRY_REAL(Real, t, suffix)                                                             \
  __GANTRY_FUNCTION Real fma##suffix(Real, Real, Real) __GANTRY_BUILTIN(fma, t##t##t);             \
  __GANTRY_FUNCTION Real ldexp##suffix(Real, int) __GANTRY_BUILTIN(ldexp, t##i);                   \
  __GANTRY_FUNCTION Real scalbn##suffix(Real, int) __GANTRY_BUILTIN(ldexp, t##i);                  \
  __GANTRY_FUNCTION int ilogb##suffix(Real) __GANTRY_BUILTIN(ilogb, t);                            \
  __GANTRY_FUNCTION Real frexp##suffix(Real, int *) __GANTRY_BUILTIN(frexp, t##PU3AS4i);           \
  __GANTRY_FUNCTION Real modf##suffix(Real, Real *) __GANTRY_BUILTIN(modf, t##PU3AS4##t);          \
  __GANTRY_FUNCTION Real remquo##suffix(Real, Real, int *) __GANTRY_BUILTIN(remquo, t##t##PU3AS4i); \
  __GANTRY_INLINE void sincos##suffix(Real __x, Real *__sine, Real *__cosine) {                    \
    *__sine = sin(__x), *__cosine = cos(__x);                                                      \
  }                                                                                                \
  __GANTRY_INLINE void sincospi##suffix(Real __x, Real *__sine, Real *__cosine) {                  \
    *__sine = sinpi(__x), *__cosine = cospi(__x);                                                  \
  }                                                                                                \
  __GANTRY_INLINE long lrint##suffix(Real __x) { return rint(__x); }                               \
  __GANTRY_INLINE long long llrint##suffix(Real __x) { return rint(__x); }                         \
  __GANTRY_INLINE long lround##suffix(Real __x) { return round(__x); }                             \
  __GANTRY_INLINE long long llround##suffix(Real __x) { return round(__x); }

__GANTRY_REAL(float, f, f) __GANTRY_REAL(float, f, ) __GANTRY_REAL(double, d, )

#define __GANTRY_CLASSES(Real, Bits)                                                               \
  __GANTRY_INLINE bool isnan(Real __x) { return __x != __x; }                                      \
  __GANTRY_INLINE bool isinf(Real __x) { return fabs(__x) == INFINITY; }                           \
  __GANTRY_INLINE bool isfinite(Real __x) { return fabs(__x) < INFINITY; }                         \
  __GANTRY_INLINE bool signbit(Real __x) { return __builtin_bit_cast(Bits, __x) < 0; }

__GANTRY_CLASSES(float, int) __GANTRY_CLASSES(double, long long)
__GANTRY_INLINE float nanf(const char *) { return NAN; }
__GANTRY_INLINE double nan(const char *) { return NAN; }

#define __GANTRY_EXTREMES(Type, least, most, tt)                                                   \
  __GANTRY_FUNCTION Type min(Type, Type) __GANTRY_BUILTIN(least, tt);                              \
  __GANTRY_FUNCTION Type max(Type, Type) __GANTRY_BUILTIN(most, tt);

__GANTRY_EXTREMES(int, min, max, ii) __GANTRY_EXTREMES(unsigned, min, max, jj)
__GANTRY_EXTREMES(float, fmin, fmax, ff) __GANTRY_EXTREMES(double, fmin, fmax, dd)
__GANTRY_EXTREMES(long, min, max, ll) __GANTRY_EXTREMES(unsigned long, min, max, mm)
__GANTRY_EXTREMES(long long, min, max, ll) __GANTRY_EXTREMES(unsigned long long, min, max, mm)

// Numbers of two types are compared as their sum would be computed.
#define __GANTRY_MIXED(name)                                                                       \
  template <class _A, class _B,                                                                    \
            __gantry::_If<__is_arithmetic(_A) && __is_arithmetic(_B) && !__is_same(_A, _B), int> = 0> \
  __GANTRY_INLINE auto name(_A __a, _B __b) {                                                      \
    return name(decltype(__a + __b)(__a), decltype(__a + __b)(__b));                               \
  }

__GANTRY_MIXED(min) __GANTRY_MIXED(max)
__GANTRY_FUNCTION unsigned umin(unsigned, unsigned) __GANTRY_BUILTIN(min, jj);
__GANTRY_FUNCTION unsigned umax(unsigned, unsigned) __GANTRY_BUILTIN(max, jj);
__GANTRY_FUNCTION long long llmin(long long, long long) __GANTRY_BUILTIN(min, ll);
__GANTRY_FUNCTION long long llmax(long long, long long) __GANTRY_BUILTIN(max, ll);
__GANTRY_FUNCTION unsigned long long ullmin(unsigned long long, unsigned long long) __GANTRY_BUILTIN(min, mm);
__GANTRY_FUNCTION unsigned long long ullmax(unsigned long long, unsigned long long) __GANTRY_BUILTIN(max, mm);

__GANTRY_FUNCTION int abs(int) __GANTRY_BUILTIN(abs, i);
__GANTRY_FUNCTION long abs(long) __GANTRY_BUILTIN(abs, l);
__GANTRY_FUNCTION long labs(long) __GANTRY_BUILTIN(abs, l);
__GANTRY_FUNCTION long long abs(long long) __GANTRY_BUILTIN(abs, l);
__GANTRY_FUNCTION long long llabs(long long) __GANTRY_BUILTIN(abs, l);
__GANTRY_FUNCTION float abs(float) __GANTRY_BUILTIN(fabs, f);
__GANTRY_FUNCTION double abs(double) __GANTRY_BUILTIN(fabs, d);

namespace __gantry {
// Solves erf(x) = y, given also 1 - |y| with all its digits, by Halley's method.
template <class _Real> __GANTRY_INLINE _Real __inverse_erf(_Real __y, _Real __rest) {
  _Real __size = fabs(__y), __t = sqrt(2 * (_Real(M_LN2) - log(__rest)));
  bool __central = __size < _Real(0.5);
  _Real __x = __central ? __size / _Real(M_2_SQRTPI) : sqrt(__t * __t / 2 - log(__t * _Real(1.2533)));
  for (int __step = 0; __step < 4; __step++) {
    _Real __excess = __central ? erf(__x) - __size : __rest - erfc(__x);
    __x -= __excess / (_Real(M_2_SQRTPI) * exp(-__x * __x) + __x * __excess);
  }
  return copysign(__rest == 0 ? _Real(INFINITY) : __x, __y);
}
}

// CUDA's additions to C's functions.
#define __GANTRY_ADDITIONS(Real, suffix)                                                           \
  __GANTRY_INLINE Real fdivide##suffix(Real __a, Real __b) { return __a / __b; }                   \
  __GANTRY_INLINE Real rcbrt##suffix(Real __x) { return 1 / cbrt(__x); }                           \
  __GANTRY_INLINE Real rhypot##suffix(Real __a, Real __b) { return 1 / hypot(__a, __b); }          \
  __GANTRY_INLINE Real norm3d##suffix(Real __a, Real __b, Real __c) {                              \
    return hypot(hypot(__a, __b), __c);                                                            \
  }                                                                                                \
  __GANTRY_INLINE Real norm4d##suffix(Real __a, Real __b, Real __c, Real __d) {                    \
    return hypot(hypot(__a, __b), hypot(__c, __d));                                                \
  }                                                                                                \
  __GANTRY_INLINE Real rnorm3d##suffix(Real __a, Real __b, Real __c) {                             \
    return 1 / norm3d##suffix(__a, __b, __c);                                                      \
  }                                                                                                \
  __GANTRY_INLINE Real rnorm4d##suffix(Real __a, Real __b, Real __c, Real __d) {                   \
    return 1 / norm4d##suffix(__a, __b, __c, __d);                                                 \
  }                                                                                                \
  __GANTRY_INLINE Real normcdf##suffix(Real __x) { return erfc(__x * -Real(M_SQRT1_2)) / 2; }      \
  template <class = void> __GANTRY_INLINE Real erfinv##suffix(Real __y) {                          \
    return __gantry::__inverse_erf(__y, 1 - fabs(__y));                                            \
  }                                                                                                \
  template <class = void> __GANTRY_INLINE Real erfcinv##suffix(Real __y) {                         \
    return __gantry::__inverse_erf(1 - __y, __y < 1 ? __y : 2 - __y);                              \
  }                                                                                                \
  template <class _Late = void> __GANTRY_INLINE Real normcdfinv##suffix(Real __p) {                \
    return erfcinv##suffix<_Late>(2 * __p) * -Real(M_SQRT2);                                       \
  }

__GANTRY_ADDITIONS(float, f) __GANTRY_ADDITIONS(double, )
