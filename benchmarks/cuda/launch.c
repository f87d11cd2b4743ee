// Times an empty launch and the wait for it, straight through the driver, as the peer of the
// latency that `gantry selftest --device cuda` reports. Build it with: nvcc launch.c -lcuda
#include <cuda.h>
#include <stdio.h>
#include <time.h>

#define CHECK(call) if ((call) != CUDA_SUCCESS) return fprintf(stderr, "%s failed\n", #call), 1

enum { ROUNDS = 100000 };

int main(void) {
  CUdevice device;
  CUcontext context;
  CUmodule module;
  CUfunction empty;
  CUstream stream;
  CHECK(cuInit(0));
  CHECK(cuDeviceGet(&device, 0));
  CHECK(cuDevicePrimaryCtxRetain(&context, device));
  CHECK(cuCtxSetCurrent(context));
  CHECK(cuModuleLoadData(&module, ".version 6.3\n.target sm_75\n.address_size 64\n.visible .entry empty() { ret; }"));
  CHECK(cuModuleGetFunction(&empty, module, "empty"));
  CHECK(cuStreamCreate(&stream, CU_STREAM_DEFAULT));
  struct timespec start, end;
  for (int round = -ROUNDS / 10; round < ROUNDS; round++) {
    if (round == 0) clock_gettime(CLOCK_MONOTONIC, &start);
    CHECK(cuLaunchKernel(empty, 1, 1, 1, 1, 1, 1, 0, stream, NULL, NULL));
    CHECK(cuStreamSynchronize(stream));
  }
  clock_gettime(CLOCK_MONOTONIC, &end);
  printf("%.2f us\n", ((end.tv_sec - start.tv_sec) * 1e6 + (end.tv_nsec - start.tv_nsec) / 1e3) / ROUNDS);
}
