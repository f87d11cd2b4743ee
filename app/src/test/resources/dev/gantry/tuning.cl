// The default of WASTE is so slow that any other value wins, on any machine.
#ifndef WASTE
#define WASTE 20000
#endif

#if WASTE == 1
#error "this value does not build"
#endif

kernel void scale(global int *data, int factor) {
  size_t i = get_global_id(0);
  volatile int sink = 0;
  for (int turn = 0; turn < WASTE; turn++) sink++;
  while (WASTE == 5) sink++;
  // With 2 it is wrong, with 3 it leaves the buffer, and 0 is right only for a small factor.
  data[i + (WASTE == 3)] *= WASTE == 2 ? -1 : WASTE == 0 ? factor % 8 : factor;
}

// Which sums it writes depends on the local size.
kernel void sum_groups(global const int *values, global int *sums) {
  local int part[64];
  part[get_local_id(0)] = values[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) {
    int sum = 0;
    for (int i = 0; i < get_local_size(0); i++) sum += part[i];
    sums[get_group_id(0)] = sum;
  }
}

kernel void nudge(global float *values) {
  volatile int sink = 0;
  for (int turn = 0; turn < WASTE; turn++) sink++;
  values[get_global_id(0)] += WASTE == 0 ? 1.0001f : 1.0f;
}
