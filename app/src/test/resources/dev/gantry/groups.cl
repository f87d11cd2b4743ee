// Each work-item writes a row of results, which GroupFunctionsTest computes too.
#define COLLECTIVES(group, T)                                                                      \
  kernel void group##_##T(global const int *in, global int *out) {                                 \
    T x = in[get_global_linear_id()];                                                              \
    out += 8 * get_global_linear_id();                                                             \
    *out++ = group##_reduce_add(x);                                                                \
    *out++ = group##_reduce_min(x);                                                                \
    *out++ = group##_scan_inclusive_add(x);                                                        \
    *out++ = group##_scan_inclusive_max(x);                                                        \
    *out++ = group##_scan_exclusive_add(x);                                                        \
    *out++ = min(group##_scan_exclusive_min(x), (T)1000);                                          \
    *out++ = group##_broadcast(x, 1);                                                              \
    *out++ = 2 * (group##_any(x == 7) != 0) + (group##_all(x != 7) != 0);                          \
  }

COLLECTIVES(work_group, int)
COLLECTIVES(work_group, double)
COLLECTIVES(sub_group, float)
COLLECTIVES(sub_group, long)

kernel void second_sub_group(global int *out) {
  if (get_sub_group_id() == 1)
    out[get_sub_group_local_id()] = sub_group_shuffle_xor((char)get_local_id(0), 1) + 100 * get_num_sub_groups();
}
