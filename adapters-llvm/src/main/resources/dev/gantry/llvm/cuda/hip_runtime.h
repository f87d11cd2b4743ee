// HIP as it is on NVIDIA's platform: CUDA C, with warps of 32 threads and a few more names.
#pragma once
#include <assert.h>
#include <cmath>
#include <cstdlib>

#define __HIPCC__ 1
#define __HIP_PLATFORM_NVIDIA__ 1
#define __HIP_DEVICE_COMPILE__ 1

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

#define HIP_DYNAMIC_SHARED(Type, name) extern __shared__ Type name[];
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_SYMBOL(name) name
#define hipLaunchKernelGGL(kernel, ...) __GANTRY_LAUNCH((kernel), __VA_ARGS__)
#define __GANTRY_LAUNCH(kernel, grid, block, shared, stream, ...)                                  \
  kernel<<<grid, block, shared, stream>>>(__VA_ARGS__)

#define __GANTRY_API(name) hip##name
#include "runtime_api.h"

__device__ unsigned __lane_id() __GANTRY_BUILTIN(get_sub_group_local_id, v);

// HIP's vectors have arithmetic. These are templates, so a file's own operators take precedence.
namespace __gantry {
template <class _Vector> using _Component = decltype(_Vector::x);
template <class _Vector> constexpr int __length = sizeof(_Vector) / sizeof(_Component<_Vector>);

template <class _Type> constexpr bool __is_vector = false;
#define __GANTRY_FAMILY(name)                                                                      \
  template <> constexpr bool __is_vector<name##2> = true;                                          \
  template <> constexpr bool __is_vector<name##3> = true;                                          \
  template <> constexpr bool __is_vector<name##4> = true;
__GANTRY_FAMILY(char) __GANTRY_FAMILY(uchar) __GANTRY_FAMILY(short) __GANTRY_FAMILY(ushort)
__GANTRY_FAMILY(int) __GANTRY_FAMILY(uint) __GANTRY_FAMILY(long) __GANTRY_FAMILY(ulong)
__GANTRY_FAMILY(longlong) __GANTRY_FAMILY(ulonglong) __GANTRY_FAMILY(float) __GANTRY_FAMILY(double)

template <class _Vector> __GANTRY_INLINE _Vector __spread(_Vector __whole, int) { return __whole; }
template <class _Vector> __GANTRY_INLINE _Vector __spread(_Component<_Vector> __x, long) {
  _Vector __whole{__x, __x};
  if constexpr (__length<_Vector> > 2) __whole.z = __x;
  if constexpr (__length<_Vector> > 3) __whole.w = __x;
  return __whole;
}
}

#define __GANTRY_OPERATOR(op)                                                                      \
  template <class _Vector, class _Other>                                                           \
  __GANTRY_INLINE __gantry::_If<__gantry::__is_vector<_Vector>, _Vector &> operator op##=(_Vector &__a, _Other __x) { \
    _Vector __b = __gantry::__spread<_Vector>(__x, 0);                                             \
    __a.x op##= __b.x, __a.y op##= __b.y;                                                          \
    if constexpr (__gantry::__length<_Vector> > 2) __a.z op##= __b.z;                              \
    if constexpr (__gantry::__length<_Vector> > 3) __a.w op##= __b.w;                              \
    return __a;                                                                                    \
  }                                                                                                \
  template <class _Vector, class _Other>                                                           \
  __GANTRY_INLINE __gantry::_If<__gantry::__is_vector<_Vector>, _Vector> operator op(_Vector __a, _Other __b) { \
    return __a op##= __b;                                                                          \
  }                                                                                                \
  template <class _Number, class _Vector>                                                          \
  __GANTRY_INLINE __gantry::_If<__is_arithmetic(_Number) && __gantry::__is_vector<_Vector>, _Vector> \
  operator op(_Number __a, _Vector __b) {                                                          \
    return __gantry::__spread<_Vector>(__a, 0) op __b;                                             \
  }

__GANTRY_OPERATOR(+) __GANTRY_OPERATOR(-) __GANTRY_OPERATOR(*) __GANTRY_OPERATOR(/)
