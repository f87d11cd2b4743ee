// The work-group functions, through local memory. Each ends with a barrier, so that the next can
// use the same memory.
#include "groups.h"

#define SLOTS(T) (sizeof(T) > 4 ? (local T *)gantry_scratch_wide() : (local T *)gantry_scratch_narrow())

// It leans on no one work-item, since in CUDA C any of them may have returned.
BUILTIN uint gantry_group_count(int holds) {
  local uint *count = gantry_scratch_count();
  *count = 0;
  wait_for_group();
  atomic_add(count, holds != 0);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  uint total = *count;
  wait_for_group();
  return total;
}

BUILTIN int work_group_any(int holds) { return gantry_group_count(holds) != 0; }
BUILTIN int work_group_all(int holds) { return !work_group_any(!holds); }

#define OF_TYPE(T)                                                                                 \
  HELPER T first_slot(T of_type) {                                                                 \
    wait_for_group();                                                                              \
    T value = SLOTS(T)[0];                                                                         \
    wait_for_group();                                                                              \
    return value;                                                                                  \
  }                                                                                                \
  BUILTIN T work_group_broadcast(T value, size_t x, size_t y, size_t z) {                          \
    if (get_local_id(0) == x && get_local_id(1) == y && get_local_id(2) == z) SLOTS(T)[0] = value; \
    return first_slot(value);                                                                      \
  }                                                                                                \
  BUILTIN T work_group_broadcast(T value, size_t x, size_t y) { return work_group_broadcast(value, x, y, 0); } \
  BUILTIN T work_group_broadcast(T value, size_t x) { return work_group_broadcast(value, x, 0, 0); }

OF_TYPE(int) OF_TYPE(uint) OF_TYPE(long) OF_TYPE(ulong) OF_TYPE(float) OF_TYPE(double)

// With the values in rows of a warp, a reduction folds each column and then halves the first row,
// in loops that are the same for all work-items. A scan goes along each row and then down the last
// column.
#define COLLECTIVE(T, operation, result, identity)                                                 \
  BUILTIN T work_group_reduce_##operation(T x) {                                                   \
    local T *slots = SLOTS(T);                                                                     \
    int id = own_id(), size = group_size();                                                        \
    slots[id] = x;                                                                                 \
    wait_for_group();                                                                              \
    if (id < WARP) {                                                                               \
      int whole = size & -WARP;                                                                    \
      x = slots[id];                                                                               \
      SERIAL(row, WARP, whole, WARP) x = combine_##operation(x, slots[row + id]);                  \
      if (whole != 0 && whole + id < size) x = combine_##operation(x, slots[whole + id]);          \
      slots[id] = x;                                                                               \
    }                                                                                              \
    wait_for_group();                                                                              \
    if (id == 0) {                                                                                 \
      T row[WARP];                                                                                 \
      FOR_EACH(i, WARP) row[i] = slots[i];                                                         \
      FOR_EACH(level, 5) FOR_EACH(i, WARP / 2) {                                                   \
        int other = i + (WARP / 2 >> level);                                                       \
        if (i < WARP / 2 >> level && other < size) row[i] = combine_##operation(row[i], row[other]); \
      }                                                                                            \
      slots[0] = row[0];                                                                           \
    }                                                                                              \
    return first_slot(x);                                                                          \
  }                                                                                                \
  HELPER T scan_##operation(T x, int behind) {                                                     \
    local T *slots = SLOTS(T);                                                                     \
    int id = own_id(), size = group_size(), row = id * WARP, last = id - behind;                   \
    slots[id] = x;                                                                                 \
    wait_for_group();                                                                              \
    SERIAL(i, row + 1, min(size, row + (int)WARP), 1) slots[i] = combine_##operation(slots[i - 1], slots[i]); \
    wait_for_group();                                                                              \
    if (id == 0) SERIAL(i, 2 * WARP - 1, size, WARP) slots[i] = combine_##operation(slots[i - (int)WARP], slots[i]); \
    wait_for_group();                                                                              \
    x = last < 0 ? identity : slots[last];                                                         \
    if (last >= (int)WARP && last % WARP != WARP - 1) x = combine_##operation(slots[last - last % WARP - 1], x); \
    wait_for_group();                                                                              \
    return x;                                                                                      \
  }                                                                                                \
  BUILTIN T work_group_scan_inclusive_##operation(T x) { return scan_##operation(x, 0); }          \
  BUILTIN T work_group_scan_exclusive_##operation(T x) { return scan_##operation(x, 1); }

#define SERIAL(i, from, to, step) _Pragma("nounroll") for (int i = from; i < to; i += step)

COLLECTIVES(COLLECTIVE)
