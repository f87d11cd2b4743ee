constant int hundreds[] = {100, 200, 300, 400};

kernel void far(global long *out, long16 many, int which) {
  long4 sums = many.lo.lo + many.lo.hi + many.hi.lo + many.hi.hi;
  *out = sums.x + sums.y + sums.z + sums.w + hundreds[which];
}

kernel void diverge(global int *count, global float *values) {
  if (get_local_id(0) == 1) {
    atomic_inc(count);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    values[0] *= values[1];
  }
}
