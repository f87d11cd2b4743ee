__constant__ int weights[4] = {1, 2, 3, 4};
__device__ int total = 1;

__global__ void weigh() { atomicAdd(&total, weights[threadIdx.x]); }

__global__ void report(long long value) {
  char own[] = "abc";
  own[0] += threadIdx.x;
  printf("%u: %lld %zu %.2f %s\n", threadIdx.x, value, sizeof value, 1.5f + threadIdx.x, own);
}
