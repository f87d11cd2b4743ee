// Lanes of one warp that go different ways. CudaArmsTest has what each kernel should do.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

#define ALL 0xffffffff

__device__ int mix(int x, int rounds, int factor) {
  for (int round = 0; round < rounds; round++) x = x * factor + __shfl_xor_sync(ALL, x, round + 1);
  return x;
}

__device__ int mix_again(int x, int rounds, int factor) {
  for (int again = 0; again < rounds; again++) x = mix(x, rounds, factor);
  return x;
}

__global__ void in_loops(int *out, int rounds) {
  int i = threadIdx.x;
  out[i] = i % 3 == 0 ? mix(i, rounds, 2) : i % 3 == 1 ? mix(i, rounds, 3) : mix(i, rounds, 4);
}

__global__ void in_nests(int *out, int rounds) {
  int i = threadIdx.x;
  out[i] = i % 2 == 0 ? mix_again(i, rounds, 2) : mix_again(i, rounds, 3);
}

__global__ void in_tiles(int *out, int) {
  int i = threadIdx.x;
  auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  if (i % 2 == 0) out[i] = tile.shfl_xor(i, 1) + __reduce_add_sync(ALL, 1);
  else out[i] = -tile.shfl_xor(i, 3) + __reduce_add_sync(ALL, 2);
}

// The absent lanes return, wait at a barrier, or are not named.
__global__ void excused(int *out, int rounds) {
  int i = threadIdx.x, lane = i % 32, x = 1;
  if (lane == 31) return;
  for (int round = 0; round < rounds; round++)
    if (lane < 16) x += __shfl_xor_sync(0xffff, x, 1);
  if (lane < 8) x += __shfl_xor(x, 2);
  x += __shfl_sync(ALL, x, 0);
  if (lane < 4) x += __shfl_xor_sync(ALL, x, 1);
  __syncthreads();
  out[i] = x + __shfl_sync(ALL, x, 1);
}

__global__ void loop_and_line(int *out, int rounds) {
  int i = threadIdx.x;
  out[i] = i % 2 == 0 ? mix(i, rounds, 2) : mix(i, 3, 3);
}

__global__ void other_rounds(int *out, int rounds) {
  for (int round = 0; round < 2 * rounds; round++)
    if (round % 2 == threadIdx.x % 2) out[threadIdx.x] += __popc(__ballot_sync(ALL, 1));
}

__global__ void after_the_branch(int *out, int) {
  int i = threadIdx.x;
  if (i != 37) __syncwarp();
  out[i] = i;
  __syncwarp();
}
