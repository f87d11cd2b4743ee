// Lets nvcc compile the common kernels, with each builtin as a CUDA programmer would write it.
typedef unsigned int uint;
typedef unsigned char uchar;

#define kernel extern "C" __global__
#define ALONG(axis, v) ((axis) == 0 ? v.x : v.y)
#define get_local_id(axis) ALONG(axis, threadIdx)
#define get_group_id(axis) ALONG(axis, blockIdx)
#define get_local_size(axis) ALONG(axis, blockDim)
#define get_global_id(axis) (get_group_id(axis) * get_local_size(axis) + get_local_id(axis))
#define barrier(flags) __syncthreads()
#define atomic_inc(p) atomicAdd(p, 1u)
#define atomic_add atomicAdd
#define M_SQRT1_2_F 0.70710678f

// CUDA C has no swizzles, so this one is written out.
kernel void nbody(const float4 *body, float4 *accel, int n) {
  int i = get_global_id(0);
  float4 me = body[i], sum = {};
  for (int j = 0; j < n; j++) {
    float4 other = body[j];
    float x = other.x - me.x, y = other.y - me.y, z = other.z - me.z;
    float inv = rsqrtf(x * x + y * y + z * z + 0.01f), pull = other.w * inv * inv * inv;
    sum = {sum.x + x * pull, sum.y + y * pull, sum.z + z * pull, 0};
  }
  accel[i] = sum;
}
