#pragma once

namespace __gantry {
__GANTRY_INLINE float __widen_bfloat(unsigned __bits) { return __uint_as_float(__bits << 16); }
__GANTRY_INLINE unsigned short __narrow_bfloat(float __x) {
  unsigned __bits = __float_as_uint(__x);
  return isnan(__x) ? 0x7fff : (__bits + 0x7fff + (__bits >> 16 & 1)) >> 16;
}
}

#define _Short __nv_bfloat16
#define _Pair __nv_bfloat162
#define __GANTRY_NAMED(before, after) before##bfloat16##after
#define __GANTRY_WIDEN __gantry::__widen_bfloat
#define __GANTRY_NARROW __gantry::__narrow_bfloat
#include "short_float.h"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
