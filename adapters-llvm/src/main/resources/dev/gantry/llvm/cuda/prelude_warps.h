// Shuffles and votes, in warps of 32 threads on every target.
#pragma once

static constexpr int warpSize = 32;

namespace __gantry {
using _Shuffle = unsigned(unsigned, unsigned, unsigned, unsigned);
__device__ _Shuffle __shuffle __GANTRY_BUILTIN(gantry_warp_shuffle, jjjj);
__device__ _Shuffle __shuffle_up __GANTRY_BUILTIN(gantry_warp_shuffle_up, jjjj);
__device__ _Shuffle __shuffle_down __GANTRY_BUILTIN(gantry_warp_shuffle_down, jjjj);
__device__ _Shuffle __shuffle_xor __GANTRY_BUILTIN(gantry_warp_shuffle_xor, jjjj);
__device__ void __synchronize(unsigned) __GANTRY_BUILTIN(gantry_warp_sync, j);
__device__ unsigned __default_mask() __GANTRY_BUILTIN(gantry_warp_default_mask, v);
__device__ unsigned __word_of(float) __GANTRY_BUILTIN(gantry_bits_of, f);

template <_Shuffle _Move, class _Type>
__GANTRY_DEVICE _Type __by_words(unsigned __mask, _Type __x, unsigned __operand, unsigned __width) {
  if constexpr (__is_same(_Type, float)) return __uint_as_float(_Move(__mask, __word_of(__x), __operand, __width));
  if constexpr (__is_integral(_Type) && sizeof __x == 4) return _Move(__mask, __x, __operand, __width);
  constexpr int __count = (sizeof(_Type) + 3) / 4;
  unsigned __words[__count] = {};
  __builtin_memcpy(__words, &__x, sizeof __x);
#pragma unroll
  for (int __i = 0; __i < __count; __i++) __words[__i] = _Move(__mask, __words[__i], __operand, __width);
  __builtin_memcpy(&__x, __words, sizeof __x);
  return __x;
}
}

#define __GANTRY_SHUFFLE(name, move)                                                               \
  template <class _Type>                                                                           \
  __GANTRY_DEVICE _Type name##_sync(unsigned __mask, _Type __x, unsigned __operand, int __width = warpSize) { \
    return __gantry::__by_words<__gantry::move>(__mask, __x, __operand, __width);                  \
  }                                                                                                \
  template <class _Type> __GANTRY_DEVICE _Type name(_Type __x, unsigned __operand, int __width = warpSize) { \
    return name##_sync(__gantry::__default_mask(), __x, __operand, __width);                       \
  }

__GANTRY_SHUFFLE(__shfl, __shuffle) __GANTRY_SHUFFLE(__shfl_up, __shuffle_up)
__GANTRY_SHUFFLE(__shfl_down, __shuffle_down) __GANTRY_SHUFFLE(__shfl_xor, __shuffle_xor)

__device__ unsigned __activemask() __GANTRY_BUILTIN(gantry_warp_active, v);
__device__ unsigned __ballot_sync(unsigned, int) __GANTRY_BUILTIN(gantry_warp_ballot, ji);
__GANTRY_DEVICE void __syncwarp(unsigned __mask = ~0u) { __gantry::__synchronize(__mask); }
__GANTRY_DEVICE int __any_sync(unsigned __mask, int __holds) { return __ballot_sync(__mask, __holds) != 0; }
__GANTRY_DEVICE int __all_sync(unsigned __mask, int __holds) { return !__any_sync(__mask, !__holds); }
__GANTRY_DEVICE int __uni_sync(unsigned __mask, int __holds) {
  return __all_sync(__mask, __holds) | __all_sync(__mask, !__holds);
}
__GANTRY_DEVICE unsigned __ballot(int __holds) { return __ballot_sync(__gantry::__default_mask(), __holds); }
__GANTRY_DEVICE int __any(int __holds) { return __ballot(__holds) != 0; }
__GANTRY_DEVICE int __all(int __holds) { return !__any(!__holds); }

namespace __gantry {
// Shows each thread the value and the lane of every thread of the mask that is there.
template <class _Type, class _Visitor>
__GANTRY_DEVICE void __for_each_lane(unsigned __mask, _Type __x, _Visitor __visit) {
  unsigned __there = __ballot_sync(__mask, 1);
#pragma nounroll
  for (int __lane = 0; __lane < warpSize; __lane++) {
    _Type __other = __shfl_sync(__mask, __x, __lane);
    if (__there >> __lane & 1) __visit(__other, __lane);
  }
}

template <class _Type> __GANTRY_DEVICE _Type __bits_of(_Type __x) { return __x; }
__GANTRY_DEVICE int __bits_of(float __x) { return __float_as_int(__x); }
__GANTRY_DEVICE long long __bits_of(double __x) { return __double_as_longlong(__x); }
}

template <class _Type> __GANTRY_DEVICE unsigned __match_any_sync(unsigned __mask, _Type __x) {
  unsigned __same = 0;
  auto __own = __gantry::__bits_of(__x);
  __gantry::__for_each_lane(__mask, __own, [&](auto __other, int __lane) {
    __same |= unsigned(__other == __own) << __lane;
  });
  return __same;
}

template <class _Type> __GANTRY_DEVICE unsigned __match_all_sync(unsigned __mask, _Type __x, int *__agree) {
  *__agree = __match_any_sync(__mask, __x) == __ballot_sync(__mask, 1);
  return *__agree ? __mask : 0;
}

#define __GANTRY_REDUCE(name, start, next)                                                         \
  template <class _Type> __GANTRY_DEVICE _Type __reduce_##name##_sync(unsigned __mask, _Type __x) { \
    _Type __total = start;                                                                         \
    __gantry::__for_each_lane(__mask, __x, [&](_Type __other, int) { __total = next; });           \
    return __total;                                                                                \
  }

__GANTRY_REDUCE(add, 0, __total + __other) __GANTRY_REDUCE(xor, 0, __total ^ __other)
__GANTRY_REDUCE(min, __x, min(__total, __other)) __GANTRY_REDUCE(max, __x, max(__total, __other))
__GANTRY_REDUCE(and, __x, __total & __other) __GANTRY_REDUCE(or, __x, __total | __other)
