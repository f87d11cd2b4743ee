// The primitive builtins on NVIDIA GPUs. A launch has no offset there.
#include "overloads.h"

#define BY_AXIS(name, beyond)                                                                      \
  (size_t)(axis == 0 ? __nvvm_read_ptx_sreg_##name##_x() : axis == 1 ? __nvvm_read_ptx_sreg_##name##_y() \
           : axis == 2 ? __nvvm_read_ptx_sreg_##name##_z() : beyond)

BUILTIN size_t get_local_id(uint axis) { return BY_AXIS(tid, 0); }
BUILTIN size_t get_local_size(uint axis) { return BY_AXIS(ntid, 1); }
BUILTIN size_t get_enqueued_local_size(uint axis) { return get_local_size(axis); }
BUILTIN size_t get_group_id(uint axis) { return BY_AXIS(ctaid, 0); }
BUILTIN size_t get_num_groups(uint axis) { return BY_AXIS(nctaid, 1); }
BUILTIN size_t get_global_offset(uint axis) { return 0; }
BUILTIN size_t get_global_size(uint axis) { return get_num_groups(axis) * get_local_size(axis); }
BUILTIN size_t get_global_id(uint axis) { return get_group_id(axis) * get_local_size(axis) + get_local_id(axis); }
BUILTIN uint get_work_dim(void) { return get_global_size(2) > 1 ? 3 : get_global_size(1) > 1 ? 2 : 1; }
BUILTIN void barrier(cl_mem_fence_flags flags) { __syncthreads(); }
