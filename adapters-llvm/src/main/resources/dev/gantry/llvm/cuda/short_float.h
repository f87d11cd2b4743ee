// A 16-bit floating-point type and its pair, which compute in float and round each result.
//
// The includer defines _Short and _Pair, the two types; __GANTRY_NAMED(before, after), a name with
// the type's word in it; and the conversions __GANTRY_WIDEN and __GANTRY_NARROW.

struct __align__(2) _Short {
  unsigned short __bits;
  _Short() = default;
  template <class _Number, __gantry::_If<__is_arithmetic(_Number), int> = 0>
  __GANTRY_INLINE _Short(_Number __x) : __bits(__GANTRY_NARROW(__x)) {}
  __GANTRY_INLINE operator float() const { return __GANTRY_WIDEN(__bits); }
};

struct __align__(4) _Pair {
  _Short x, y;
};

__GANTRY_INLINE _Short __GANTRY_NAMED(__float2, )(float __x) { return __x; }
__GANTRY_INLINE _Short __GANTRY_NAMED(__float2, _rn)(float __x) { return __x; }
__GANTRY_INLINE _Short __GANTRY_NAMED(__int2, _rn)(int __x) { return __x; }
__GANTRY_INLINE float __GANTRY_NAMED(__, 2float)(_Short __x) { return __x; }
__GANTRY_INLINE unsigned short __GANTRY_NAMED(__, _as_ushort)(_Short __x) { return __x.__bits; }
__GANTRY_INLINE _Short __GANTRY_NAMED(__ushort_as_, )(unsigned short __x) { return __builtin_bit_cast(_Short, __x); }
__GANTRY_INLINE _Pair __GANTRY_NAMED(make_, 2)(_Short __x, _Short __y) { return {__x, __y}; }
__GANTRY_INLINE _Pair __GANTRY_NAMED(__halves2, 2)(_Short __x, _Short __y) { return {__x, __y}; }
__GANTRY_INLINE _Pair __GANTRY_NAMED(__floats2, 2_rn)(float __x, float __y) { return {__x, __y}; }
__GANTRY_INLINE _Pair __GANTRY_NAMED(__float2, 2_rn)(float __x) { return {__x, __x}; }
__GANTRY_INLINE _Pair __GANTRY_NAMED(__float22, 2_rn)(float2 __v) { return {__v.x, __v.y}; }
__GANTRY_INLINE float2 __GANTRY_NAMED(__, 22float2)(_Pair __v) { return {__v.x, __v.y}; }
__GANTRY_INLINE _Short __GANTRY_NAMED(__low2, )(_Pair __v) { return __v.x; }
__GANTRY_INLINE _Short __GANTRY_NAMED(__high2, )(_Pair __v) { return __v.y; }
__GANTRY_INLINE float __low2float(_Pair __v) { return __v.x; }
__GANTRY_INLINE float __high2float(_Pair __v) { return __v.y; }

#define __GANTRY_SHORT_BINARY(name, result)                                                        \
  __GANTRY_INLINE _Short name(_Short __a, _Short __b) { return result; }                           \
  __GANTRY_INLINE _Pair name##2(_Pair __a, _Pair __b) { return {name(__a.x, __b.x), name(__a.y, __b.y)}; }
#define __GANTRY_SHORT_OPERATOR(name, op)                                                          \
  __GANTRY_SHORT_BINARY(name, float(__a) op float(__b))                                            \
  __GANTRY_INLINE _Short operator op(_Short __a, _Short __b) { return name(__a, __b); }            \
  __GANTRY_INLINE _Pair operator op(_Pair __a, _Pair __b) { return name##2(__a, __b); }            \
  __GANTRY_INLINE _Short &operator op##=(_Short &__a, _Short __b) { return __a = __a op __b; }     \
  __GANTRY_INLINE _Pair &operator op##=(_Pair &__a, _Pair __b) { return __a = __a op __b; }
#define __GANTRY_SHORT_TEST(name, op)                                                              \
  __GANTRY_INLINE bool name(_Short __a, _Short __b) { return float(__a) op float(__b); }
#define __GANTRY_SHORT_UNARY(name, result) __GANTRY_INLINE _Short name(_Short __x) { return result(float(__x)); }

__GANTRY_SHORT_OPERATOR(__hadd, +) __GANTRY_SHORT_OPERATOR(__hsub, -)
__GANTRY_SHORT_OPERATOR(__hmul, *) __GANTRY_SHORT_OPERATOR(__hdiv, /)
__GANTRY_SHORT_BINARY(__hmin, fminf(__a, __b)) __GANTRY_SHORT_BINARY(__hmax, fmaxf(__a, __b))
__GANTRY_SHORT_TEST(__heq, ==) __GANTRY_SHORT_TEST(__hlt, <) __GANTRY_SHORT_TEST(__hle, <=)
__GANTRY_SHORT_TEST(__hgt, >) __GANTRY_SHORT_TEST(__hge, >=)
__GANTRY_SHORT_UNARY(operator-, -) __GANTRY_SHORT_UNARY(__hneg, -) __GANTRY_SHORT_UNARY(__habs, fabs)
__GANTRY_SHORT_UNARY(hsqrt, sqrt) __GANTRY_SHORT_UNARY(hrsqrt, rsqrt) __GANTRY_SHORT_UNARY(hrcp, 1 /)
__GANTRY_SHORT_UNARY(hexp, exp) __GANTRY_SHORT_UNARY(hlog, log) __GANTRY_SHORT_UNARY(hsin, sin)
__GANTRY_SHORT_UNARY(hcos, cos)

__GANTRY_INLINE bool __hne(_Short __a, _Short __b) { return __hlt(__a, __b) || __hgt(__a, __b); }
__GANTRY_INLINE bool __hisnan(_Short __x) { return isnan(float(__x)); }
__GANTRY_INLINE _Short __hfma(_Short __a, _Short __b, _Short __c) { return fmaf(__a, __b, __c); }
__GANTRY_INLINE _Pair __hfma2(_Pair __a, _Pair __b, _Pair __c) {
  return {__hfma(__a.x, __b.x, __c.x), __hfma(__a.y, __b.y, __c.y)};
}

#undef _Short
#undef _Pair
#undef __GANTRY_NAMED
#undef __GANTRY_WIDEN
#undef __GANTRY_NARROW
