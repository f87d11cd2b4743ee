// Writes all that a work-item can learn of its range.
kernel void describe(global ulong *out) {
  global ulong *mine = out + 25 * get_global_linear_id();
  for (uint axis = 0; axis < 3; axis++) {
    ulong facts[] = {get_global_id(axis), get_global_size(axis), get_global_offset(axis), get_local_id(axis),
                     get_local_size(axis), get_enqueued_local_size(axis), get_group_id(axis), get_num_groups(axis)};
    for (int i = 0; i < 8; i++) mine[8 * axis + i] = facts[i];
  }
  mine[24] = get_work_dim();
}

__attribute__((noinline)) size_t own_id(void) { return get_global_id(0); }

kernel void count(global int *out) { out[own_id() + get_global_size(0) * get_global_id(1)] += 1; }

kernel void two_pools(global int *out, local char *bytes, local int4 *words, int last) {
  bytes[2] = 7;
  words[last] = 30;
  barrier(CLK_LOCAL_MEM_FENCE);
  *out = bytes[2] + words[last].w;
}

kernel void exponential(global float *v) { v[get_global_id(0)] = exp(v[get_global_id(0)]); }
kernel void logarithm(global float *v) { v[get_global_id(0)] = log(v[get_global_id(0)]); }
kernel void error_function(global float *v) { v[get_global_id(0)] = erf(v[get_global_id(0)]); }
