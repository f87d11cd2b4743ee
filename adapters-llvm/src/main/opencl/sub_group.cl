// The functions of cl_khr_subgroups and of its two extensions for shuffles. A sub-group is a warp.
// The ids that they use are of size_t.
#include "groups.h"

HELPER uint enqueued_size(void) {
  return get_enqueued_local_size(0) * get_enqueued_local_size(1) * get_enqueued_local_size(2);
}

BUILTIN uint get_sub_group_id(void) { return own_id() / WARP; }
BUILTIN uint get_sub_group_local_id(void) { return own_lane(); }
BUILTIN uint get_sub_group_size(void) { return min(WARP, group_size() - (own_id() & -WARP)); }
BUILTIN uint get_max_sub_group_size(void) { return min(WARP, enqueued_size()); }
BUILTIN uint get_num_sub_groups(void) { return (group_size() + WARP - 1) / WARP; }
BUILTIN uint get_enqueued_num_sub_groups(void) { return (enqueued_size() + WARP - 1) / WARP; }

BUILTIN void sub_group_barrier(cl_mem_fence_flags flags) { gantry_warp_sync(EVERY_LANE); }
BUILTIN void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope) { sub_group_barrier(flags); }
BUILTIN int sub_group_any(int holds) { return gantry_warp_ballot(EVERY_LANE, holds) != 0; }
BUILTIN int sub_group_all(int holds) { return !sub_group_any(!holds); }

#define SHUFFLE(T, Bits, name)                                                                     \
  BUILTIN T sub_group_##name(T x, uint operand) {                                                  \
    ulong bits = AS(Bits, x), moved = gantry_warp_##name(EVERY_LANE, bits, operand, WARP);         \
    if (sizeof x > 4) moved |= (ulong)gantry_warp_##name(EVERY_LANE, bits >> 32, operand, WARP) << 32; \
    return AS(T, (Bits)moved);                                                                     \
  }

#define SHUFFLES(T, Signed, Bits, ...)                                                             \
  SHUFFLE(T, Bits, shuffle) SHUFFLE(T, Bits, shuffle_up) SHUFFLE(T, Bits, shuffle_down)            \
  SHUFFLE(T, Bits, shuffle_xor)                                                                    \
  BUILTIN T sub_group_broadcast(T x, uint lane) { return sub_group_shuffle(x, lane); }

ALL_TYPES(SHUFFLES)

#define COLLECTIVE(T, operation, result, identity)                                                 \
  BUILTIN T sub_group_scan_inclusive_##operation(T x) {                                            \
    FOR_EACH(step, 5) {                                                                            \
      T before = sub_group_shuffle_up(x, 1u << step);                                              \
      x = own_lane() >> step != 0 ? combine_##operation(before, x) : x;                            \
    }                                                                                              \
    return x;                                                                                      \
  }                                                                                                \
  BUILTIN T sub_group_scan_exclusive_##operation(T x) {                                            \
    T before = sub_group_shuffle_up(sub_group_scan_inclusive_##operation(x), 1);                   \
    return own_lane() != 0 ? before : identity;                                                    \
  }                                                                                                \
  BUILTIN T sub_group_reduce_##operation(T x) {                                                    \
    return sub_group_shuffle(sub_group_scan_inclusive_##operation(x), get_sub_group_size() - 1);   \
  }

COLLECTIVES(COLLECTIVE)
