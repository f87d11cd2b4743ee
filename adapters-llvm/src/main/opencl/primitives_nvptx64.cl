// The primitive builtins on NVIDIA GPUs, and those that have instructions of their own there.
#include "overloads.h"
#include "nvptx_math.h"

// Where each fact starts in the last parameter of a part entry point; see PtxAbi.
enum range_word { FIRST_ITEM = 0, FIRST_GROUP = 3, OFFSET = 6, GLOBAL = 9, LOCAL = 12, GROUPS = 15, DIMENSIONS = 18 };

// Becomes that word in a part entry point, and the other value anywhere else.
size_t gantry_range_word(uint position, size_t in_plain_entry) __attribute__((const));

#define BY_AXIS(name, beyond)                                                                      \
  (size_t)(axis == 0 ? __nvvm_read_ptx_sreg_##name##_x() : axis == 1 ? __nvvm_read_ptx_sreg_##name##_y() \
           : axis == 2 ? __nvvm_read_ptx_sreg_##name##_z() : beyond)
#define FACT(word, plain, beyond) (axis < 3 ? gantry_range_word(word + axis, plain) : beyond)

BUILTIN size_t get_local_id(uint axis) { return BY_AXIS(tid, 0); }
BUILTIN size_t get_local_size(uint axis) { return BY_AXIS(ntid, 1); }
BUILTIN size_t get_enqueued_local_size(uint axis) { return FACT(LOCAL, BY_AXIS(ntid, 1), 1); }
BUILTIN size_t get_group_id(uint axis) { return FACT(FIRST_GROUP, 0, 0) + BY_AXIS(ctaid, 0); }
BUILTIN size_t get_num_groups(uint axis) { return FACT(GROUPS, BY_AXIS(nctaid, 1), 1); }
BUILTIN size_t get_global_offset(uint axis) { return FACT(OFFSET, 0, 0); }
BUILTIN size_t get_global_size(uint axis) { return FACT(GLOBAL, BY_AXIS(nctaid, 1) * get_local_size(axis), 1); }

BUILTIN size_t get_global_id(uint axis) {
  return FACT(FIRST_ITEM, 0, 0) + BY_AXIS(ctaid, 0) * get_local_size(axis) + get_local_id(axis);
}

BUILTIN uint get_work_dim(void) {
  return gantry_range_word(DIMENSIONS, get_global_size(2) > 1 ? 3 : get_global_size(1) > 1 ? 2 : 1);
}

// Along x, the last group of a kernel that cannot observe its groups may reach past the range.
int gantry_is_in_range(void) { return get_global_id(0) < get_global_offset(0) + get_global_size(0); }

BUILTIN void barrier(cl_mem_fence_flags flags) { __syncthreads(); }
