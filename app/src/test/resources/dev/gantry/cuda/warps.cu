// Each kernel leaves in out[i] what CudaWarpTest computes for thread i.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

#define ALL 0xffffffff
#define ID (blockIdx.x * blockDim.x + threadIdx.x)

template <class T> __device__ T warp_sum(T x) {
  for (int by = warpSize / 2; by > 0; by /= 2) x += __shfl_down_sync(ALL, x, by);
  return x;
}

__global__ void shuffles(int *out) {
  int i = ID, *own = out + 6 * i;
  own[0] = __shfl_sync(ALL, i, 35);
  own[1] = __shfl_up_sync(ALL, i, 3, 8);
  own[2] = __shfl_down_sync(ALL, i + 0.5, 5, 16);
  own[3] = __shfl_xor_sync(ALL, (long long)i << 32, 9) >> 32;
  own[4] = __shfl_xor(i, 4, 4);
  own[5] = cg::reduce(cg::tiled_partition<4>(cg::this_thread_block()), i, cg::plus<int>());
}

__global__ void votes(int *out, int n) {
  int i = ID, *own = out + 5 * i;
  if (i >= n) return;
  unsigned there = __activemask();
  own[0] = __ballot_sync(there, i % 3 == 0);
  own[1] = __any_sync(there, i == 40) + 2 * __all_sync(there, i != 3);
  if (i % 2) own[2] = __activemask();
  own[3] = __match_any_sync(there, i / 5);
  own[4] = __syncthreads_count(i % 4 == 1) * 4 + __syncthreads_or(i == 7) * 2 + __syncthreads_and(i != 70);
}

__global__ void by_shuffles(const int *in, int *sums) {
  __shared__ int partial[32];
  int sum = warp_sum(in[ID]);
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x < 32) {
    sum = warp_sum(threadIdx.x < (blockDim.x + 31) / 32 ? partial[threadIdx.x] : 0);
    if (threadIdx.x == 0) sums[blockIdx.x] = sum;
  }
}

__device__ void last_warp(volatile int *s, int t) {
  s[t] += s[t + 32]; s[t] += s[t + 16]; s[t] += s[t + 8];
  s[t] += s[t + 4]; s[t] += s[t + 2]; s[t] += s[t + 1];
}

__global__ void in_lockstep(const int *in, int *sums) {
  __shared__ int s[128];
  unsigned t = threadIdx.x;
  s[t] = in[ID];
  __syncthreads();
  for (unsigned half = blockDim.x / 2; half > 32; half >>= 1) {
    if (t < half) s[t] += s[t + half];
    __syncthreads();
  }
  if (t < 32) last_warp(s, t);
  if (t == 0) sums[blockIdx.x] = s[0];
}

__global__ void by_syncwarp(const int *in, int *sums) {
  __shared__ int s[128];
  int t = threadIdx.x, warp = t / 32;
  s[t] = in[ID];
  for (int by = 1; by < 32; by *= 2) {
    __syncwarp();
    int other = s[t ^ by];
    __syncwarp();
    s[t] += other;
  }
  if (t == 32 * warp + 31) atomicAdd(&sums[blockIdx.x], s[t]);
}

// Each warp goes round its own number of times, skips some rounds, and may leave early.
__global__ void ragged(int *out, int rounds) {
  int i = ID, warp = i / 32, x = i;
  for (int round = 0; round < warp + rounds; round++) {
    if ((round + warp) % 3 == 0) continue;
    for (int inner = 0; inner <= warp % 2; inner++) x += __shfl_xor_sync(ALL, x, round + inner + 1) >> 1;
    if (i % 32 < 16) x ^= __shfl_sync(0xffff, x, round);
    if (warp == 4 && round == 3) break;
    if (warp == 1 && round == 1) {
      out[i] = -x;
      return;
    }
  }
  out[i] = x + __shfl_sync(ALL, x, 31);
}

// Calls with a mask meet across the arms of a branch; those without see only their own arm.
__global__ void in_arms(int *out) {
  int i = ID, *own = out + 3 * i;
  if (i % 3 == 0) {
    own[0] = __shfl_xor_sync(ALL, i, 1);
    own[1] = warp_sum(1);
    own[2] = __ballot(1);
  } else if (i % 3 == 1) {
    own[0] = -__shfl_xor_sync(ALL, i, 2);
    own[1] = warp_sum(1);
    own[2] = __ballot(1);
  } else {
    own[0] = 2 * __shfl_xor_sync(ALL, i, 3);
    own[1] = warp_sum(1);
    own[2] = __ballot(1);
  }
}

// A warp takes each row, as in a normalisation, and some take more than others.
__global__ void by_rows(int *out, int rows) {
  int lane = threadIdx.x % 32;
  for (int row = ID / 32; row < rows; row += gridDim.x * blockDim.x / 32) {
    float most = row * lane;
    for (int by = 16; by > 0; by /= 2) most = fmaxf(most, __shfl_xor_sync(ALL, most, by));
    float sum = warp_sum(most - lane);
    if (lane == 0) out[row] = sum;
  }
}
