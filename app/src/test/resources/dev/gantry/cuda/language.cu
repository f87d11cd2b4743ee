#include <cassert>
#include <cfloat>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <limits>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include "device_launch_parameters.h"

static_assert(sizeof(float3) == 12 && alignof(float3) == 4 && alignof(float4) == 16, "");
static_assert(alignof(char4) == 4 && alignof(short4) == 8 && alignof(double4) == 16, "");
static_assert(std::numeric_limits<short>::min() == -32768 && std::numeric_limits<float>::max() == FLT_MAX, "");

extern "C" __global__ void __launch_bounds__(256) saxpy(float a, const float *__restrict__ x, float *__restrict__ y, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) y[i] += a * __ldg(&x[i]);
}

__global__ void positions(uint32_t *out) {
  dim3 grid = gridDim;
  uint3 thread = threadIdx;
  unsigned x = thread.x + blockIdx.x * blockDim.x, y = blockDim.y * blockIdx.y + threadIdx.y;
  out[y * grid.x * blockDim.x + x] = 1000 * blockIdx.y + 100 * blockIdx.x + 10 * thread.y + threadIdx.x;
}

namespace physics {
class Body {
  float3 position;
  float mass;

public:
  __device__ void pull(const float3 &by) { position.x += by.x / mass, position.z += by.z / mass; }
};

__global__ void step(Body *bodies, float3 *forces, float3 wind, bool windy) {
  auto total = [&](float3 force) { return windy ? make_float3(force.x + wind.x, 0, force.z + wind.z) : force; };
  bodies[threadIdx.x].pull(forces[threadIdx.x] = total(forces[threadIdx.x]));
}
}

__global__ void fill(int *out) { *out = 1; }
__global__ void fill(float *out, const short &x) { *out = x; }

template <class T> __device__ T *shared() {
  extern __shared__ unsigned char bytes[];
  return reinterpret_cast<T *>(bytes);
}

template <typename T, unsigned Factor = 1> __global__ void reverse(T *data, int n) {
  T *staged = shared<T>();
  if (threadIdx.x >= n) return;
  staged[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = Factor * staged[n - 1 - threadIdx.x];
}
template __global__ void reverse<float, 2>(float *, int);

__global__ void atomics(int *ints, float *floats, double *doubles) {
  __shared__ float sum;
  int t = threadIdx.x;
  if (t == 0) sum = 0;
  __syncthreads();
  atomicAdd(&sum, 0.5f);
  atomicAdd(ints, 2), atomicSub(ints + 1, 1), atomicMax(ints + 2, t), atomicMin(ints + 3, -t);
  atomicOr(ints + 4, 1 << t % 8), atomicInc((unsigned *)ints + 5, 9), atomicDec((unsigned *)ints + 6, 9);
  if (atomicCAS(ints + 7, 0, 5) == 0) atomicAdd_block(ints + 8, 1);
  atomicAdd(doubles, 0.25), atomicExch(floats + 1, 3);
  __syncthreads();
  if (t == 0) atomicAdd(floats, sum);
}

// OpenCL C has a builtin with this symbol.
__device__ float clamp(float x, float, float) { return x + 100; }

__global__ void maths(double *out, float x, int n) {
  float whole, sine, cosine;
  int exponent;
  sincosf(x, &sine, &cosine);
  const double results[] = {
      sqrt(n), pow(x, 2), pow(2, x), fmax(x, 1.0), std::exp(x), rsqrtf(x), sine, cosine, modff(x + 3, &whole), whole,
      frexp(24.0, &exponent), (double)exponent, erfinv(erf(0.3)), erfinvf(erff(-1.5f)), erfcinv(erfc(9.0)),
      normcdfinv(normcdf(-2.0)), __saturatef(3 * x), min(n, 2.5), (double)max(n, 2u), abs(-x), clamp(x, 0, 1),
      __expf(x), __half(0.1f) + __float2half(x), __nv_bfloat16(3.14159f)};
  memcpy(out, results, sizeof results);
}

__global__ void bits(int *out, unsigned x) {
  int i = 0;
  out[i++] = __popc(x), out[i++] = __clz(x), out[i++] = __ffs(x), out[i++] = __ffsll(0), out[i++] = __brev(x);
  out[i++] = __umulhi(x, x), out[i++] = __mul24(x, -2), out[i++] = __byte_perm(x, 0xaabbccdd, 0x7041);
  out[i++] = __funnelshift_l(x, 1, 36), out[i++] = __dp4a(x, 0x01010101u, 1u), out[i++] = __float_as_int(1);
  out[i++] = __float2int_rn(2.5f), out[i++] = __float2int_rd(-0.5f), out[i++] = __float2int_rz(x * 1e9f);
  out[i++] = x * -1e9f, out[i++] = unsigned(x * -1.f), out[i++] = (1u << (x & 32)) - 1, out[i++] = -5 >> (x & 127);
}

__constant__ int weights[3] = {1, 2, 3};
namespace counters { __device__ unsigned calls; }

__global__ void weigh(int *out) {
  static const int signs[] = {1, -1, 1};
  out[threadIdx.x] = signs[threadIdx.x] * weights[threadIdx.x];
  atomicAdd(&counters::calls, 1);
}

__global__ void report(long long n) {
  assert(n != 13);
  printf("%d: %lld %.1f %s\n", threadIdx.x, n, 0.5f, "ok");
}

struct Shape { __device__ virtual int area() const = 0; __device__ virtual ~Shape() {} };
struct Square : Shape { int side = 3; __device__ int area() const override { return side * side; } };
struct Dot : Shape { __device__ int area() const override { return 0; } };
__device__ int twice(int x) { return 2 * x; }
__device__ int own(int) { return threadIdx.x; }
__device__ int (*const table[])(int) = {twice, own};

__global__ void indirect(int *out) {
  Square square;
  Dot dot;
  const Shape *shape = threadIdx.x < 2 ? (Shape *)&square : &dot;
  out[threadIdx.x] = table[threadIdx.x % 2](shape->area() + 1);
}
