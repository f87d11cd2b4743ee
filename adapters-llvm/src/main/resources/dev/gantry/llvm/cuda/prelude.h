// What every CUDA C file sees without including anything. Names that are not part of CUDA start
// with an underscore, so that a user's macros leave them alone.
#ifndef __GANTRY_PRELUDE
#define __GANTRY_PRELUDE
#pragma clang system_header

#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 0
#define CUDA_VERSION 12000
#define CUDART_VERSION 12000
#undef __CUDA_ARCH__
#define __CUDA_ARCH__ 750

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __device__
#define __grid_constant__
#define __launch_bounds__(...) __attribute__((annotate("launch_bounds", __VA_ARGS__)))
#define __maxnreg__(...)
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)

// With no debug information, a fault inside one of these is reported on the caller's line.
#define __GANTRY_INLINE __host__ __device__ __forceinline__ __attribute__((nodebug))
#define __GANTRY_DEVICE __device__ __forceinline__ __attribute__((nodebug))

// Binds a declaration to a function of the builtin library, by its name and mangled parameters.
#define __GANTRY_BUILTIN(name, parameters) __asm("gantry.builtin." #name "." #parameters)

#define NULL __null
typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef __INT8_TYPE__ int8_t;
typedef __INT16_TYPE__ int16_t;
typedef __INT32_TYPE__ int32_t;
typedef __INT64_TYPE__ int64_t;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

namespace std {}

namespace __gantry {
template <bool, class _Type> struct _Provided {};
template <class _Type> struct _Provided<true, _Type> { using type = _Type; };
template <bool _Holds, class _Type> using _If = typename _Provided<_Holds, _Type>::type;

// A parameter of this type takes no part in deduction, so its argument is converted.
template <class _Type> using _Like = _If<true, __remove_cv(_Type)>;
}

#include <limits.h>
#include "prelude_vectors.h"
#include "prelude_threads.h"
#include "prelude_math.h"
#include "prelude_intrinsics.h"
#include "prelude_atomics.h"
#include "prelude_warps.h"
#include "prelude_libc.h"

#define __GANTRY_API(name) cuda##name
#include "runtime_api.h"
typedef cudaDeviceProp_t cudaDeviceProp;
extern "C" int cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = 0);

#endif
