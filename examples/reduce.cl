// Adds up the values of each work-group, whose size must be a power of two.
kernel void reduce(global const float *values, global float *sums, local float *partial) {
  int id = get_local_id(0);
  partial[id] = values[get_global_id(0)];
  for (int half_size = get_local_size(0) / 2; half_size > 0; half_size /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < half_size) partial[id] += partial[id + half_size];
  }
  if (id == 0) sums[get_group_id(0)] = partial[0];
}
