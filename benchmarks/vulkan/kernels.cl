// Each kernel has a GLSL version beside this file that does the same by the same steps.

kernel void saxpy(global const float *x, global float *y, int n) {
  int i = get_global_id(0);
  if (i < n) y[i] = 2.5f * x[i] + y[i];
}

kernel void matmul(global const float *x, global float *y, int n) {
  int col = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < n; k++) sum += x[row * n + k] * x[k * n + col];
  y[row * n + col] = sum;
}

kernel void reduce(global const float *x, global float *y, int n) {
  local float scratch[256];
  int lid = get_local_id(0);
  scratch[lid] = x[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int stride = get_local_size(0) / 2; stride > 0; stride >>= 1) {
    if (lid < stride) scratch[lid] += scratch[lid + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (lid == 0) y[get_group_id(0)] = scratch[0];
}

kernel void mandelbrot(global const float *x, global float *y, int n) {
  int px = get_global_id(0), py = get_global_id(1), steps = 0;
  float cx = 3.0f * px / n - 2.0f, cy = 3.0f * py / n - 1.5f, re = 0, im = 0;
  for (; steps < 256 && re * re + im * im < 4.0f; steps++) {
    float next = re * re - im * im + cx;
    im = 2.0f * re * im + cy;
    re = next;
  }
  y[py * n + px] = steps;
}

kernel void nbody(global const float4 *x, global float4 *y, int n) {
  int i = get_global_id(0);
  float3 me = x[i].xyz, sum = 0;
  for (int j = 0; j < n; j++) {
    float3 d = x[j].xyz - me;
    float inverse = rsqrt(dot(d, d) + 0.01f);
    sum += d * (x[j].w * inverse * inverse * inverse);
  }
  y[i] = (float4)(sum, 0);
}
