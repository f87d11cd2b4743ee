// What the functions for warps, sub-groups and work-groups are built from.
#pragma once
#include "overloads.h"

// A warp, and so a sub-group, is 32 work-items whose linear ids follow each other, on every target.
#define WARP 32u
#define EVERY_LANE (~0u)

// The linker picks a version of each of these for the target; see warps.cl.
BUILTIN uint gantry_warp_shuffle(uint mask, uint value, uint lane, uint width);
BUILTIN uint gantry_warp_shuffle_up(uint mask, uint value, uint distance, uint width);
BUILTIN uint gantry_warp_shuffle_down(uint mask, uint value, uint distance, uint width);
BUILTIN uint gantry_warp_shuffle_xor(uint mask, uint value, uint flips, uint width);
BUILTIN uint gantry_warp_ballot(uint mask, int holds);
BUILTIN void gantry_warp_sync(uint mask);

// The linker makes each of these a local array; see Scratch.
BUILTIN local uint *gantry_scratch_lanes(void);
BUILTIN local uint *gantry_scratch_narrow(void);
BUILTIN local ulong *gantry_scratch_wide(void);
BUILTIN local uint *gantry_scratch_count(void);
BUILTIN local uint *gantry_scratch_rounds(void);
BUILTIN local uint *gantry_scratch_absences(void);

HELPER uint own_id(void) {
  return ((uint)get_local_id(2) * (uint)get_local_size(1) + (uint)get_local_id(1)) * (uint)get_local_size(0) +
         (uint)get_local_id(0);
}

HELPER uint group_size(void) { return (uint)get_local_size(0) * (uint)get_local_size(1) * (uint)get_local_size(2); }
HELPER uint own_lane(void) { return own_id() % WARP; }
HELPER void wait_for_group(void) { barrier(CLK_LOCAL_MEM_FENCE); }

// M(T, operation, its result for a and b, its identity)
#define OPERATIONS(M, T, least, most, lowest, highest)                                             \
  M(T, add, a + b, 0) M(T, min, least(a, b), highest) M(T, max, most(a, b), lowest)
#define INTEGER_OPERATIONS(M, T, bits) OPERATIONS(M, T, min, max, LOWEST(T, bits), HIGHEST(T, bits))
#define REAL_OPERATIONS(M, T) OPERATIONS(M, T, fmin, fmax, -INFINITY, INFINITY)
#define COLLECTIVES(M)                                                                             \
  INTEGER_OPERATIONS(M, int, 32) INTEGER_OPERATIONS(M, uint, 32) INTEGER_OPERATIONS(M, long, 64)   \
  INTEGER_OPERATIONS(M, ulong, 64) REAL_OPERATIONS(M, float) REAL_OPERATIONS(M, double)

#define COMBINER(T, operation, result, identity) HELPER T combine_##operation(T a, T b) { return result; }
COLLECTIVES(COMBINER)
