kernel void saxpy(float a, global const float *x, global const float *y, global float *out) {
  size_t i = get_global_id(0);
  out[i] = a * x[i] + y[i];
}

kernel void reduce(global const int *values, global int *sums, local int *partial) {
  int id = get_local_id(0);
  partial[id] = values[get_global_id(0)];
  for (int step = get_local_size(0) / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < step) partial[id] += partial[id + step];
  }
  if (id == 0) sums[get_group_id(0)] = partial[0];
}

kernel void histogram(global const int *values, global int *bins) {
  atomic_inc(&bins[values[get_global_id(0)] & 255]);
}

kernel void multiply(global const float *a, global const float *b, global float *out, int n) {
  int column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
  out[row * n + column] = sum;
}

kernel void maths(global const float *x, global float *out) {
  size_t i = get_global_id(0);
  out[i] = sin(x[i]) + exp(-x[i]) + sqrt(x[i]) / log(x[i] + 2);
}

kernel void place(global long *out) {
  size_t x = get_global_id(0), y = get_global_id(1);
  out[(y - get_global_offset(1)) * get_global_size(0) + x - get_global_offset(0)] = (long)y << 32 | x;
}
