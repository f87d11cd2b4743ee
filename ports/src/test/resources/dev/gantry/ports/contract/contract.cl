kernel void add(global int *values, int amount) {
  values[get_global_id(0)] += amount;
}

kernel void place(global long *out) {
  size_t x = get_global_id(0) - get_global_offset(0);
  size_t y = get_global_id(1) - get_global_offset(1);
  size_t z = get_global_id(2) - get_global_offset(2);
  out[(z * get_global_size(1) + y) * get_global_size(0) + x] =
      get_work_dim() * 1000000000L + get_global_id(2) * 1000000 + get_global_id(1) * 1000 + get_global_id(0);
}

kernel void reverse_groups(global int *values, local int *held) {
  held[get_local_id(0)] = values[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  values[get_global_id(0)] = held[get_local_size(0) - 1 - get_local_id(0)] + 1000 * get_group_id(0);
}

typedef struct {
  char small;
  long large;
} Pair;

kernel void take(char c, long l, short s, float4 v, Pair p, global const int *absent, global long *out) {
  out[0] = c;
  out[1] = l;
  out[2] = s;
  out[3] = (long)(v.x + 10 * v.w);
  out[4] = p.small + p.large;
  out[5] = absent == 0;
}
