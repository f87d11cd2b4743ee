#pragma once

namespace __gantry {
__host__ __device__ float __load_half(size_t, const void *) __GANTRY_BUILTIN(vload_half, mPU3AS4KDh);
__host__ __device__ void __store_half(float, size_t, void *) __GANTRY_BUILTIN(vstore_half_rte, fmPU3AS4Dh);

__GANTRY_INLINE float __widen_half(unsigned short __bits) { return __load_half(0, &__bits); }
__GANTRY_INLINE unsigned short __narrow_half(float __x) {
  unsigned short __bits;
  __store_half(__x, 0, &__bits);
  return __bits;
}
}

#define _Short __half
#define _Pair __half2
#define __GANTRY_NAMED(before, after) before##half##after
#define __GANTRY_WIDEN __gantry::__widen_half
#define __GANTRY_NARROW __gantry::__narrow_half
#include "short_float.h"

typedef __half half;
typedef __half2 half2;
__GANTRY_INLINE __half2 __half2half2(__half __x) { return {__x, __x}; }
