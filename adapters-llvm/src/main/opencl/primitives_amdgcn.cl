// The primitive builtins on AMD GPUs, for code object version 5.
#include "overloads.h"

// The start of the HSA dispatch packet.
typedef struct {
  ushort header, dimensions, group_size[3], reserved;
  uint grid_size[3];
} dispatch_packet;

// The start of the arguments that the runtime adds after a kernel's own.
typedef struct {
  uchar before_offsets[40];
  ulong global_offset[3];
} hidden_arguments;

#define PACKET ((constant dispatch_packet *)__builtin_amdgcn_dispatch_ptr())
#define HIDDEN ((constant hidden_arguments *)__builtin_amdgcn_implicitarg_ptr())
#define BY_AXIS(name)                                                                              \
  (size_t)(axis == 0 ? __builtin_amdgcn_##name##_x() : axis == 1 ? __builtin_amdgcn_##name##_y()   \
           : axis == 2 ? __builtin_amdgcn_##name##_z() : 0)

BUILTIN size_t get_local_id(uint axis) { return BY_AXIS(workitem_id); }
BUILTIN size_t get_group_id(uint axis) { return BY_AXIS(workgroup_id); }
BUILTIN size_t get_enqueued_local_size(uint axis) { return axis < 3 ? PACKET->group_size[axis] : 1; }
BUILTIN size_t get_global_size(uint axis) { return axis < 3 ? PACKET->grid_size[axis] : 1; }
BUILTIN size_t get_global_offset(uint axis) { return axis < 3 ? HIDDEN->global_offset[axis] : 0; }
BUILTIN uint get_work_dim(void) { return PACKET->dimensions & 3; }

BUILTIN size_t get_num_groups(uint axis) {
  return ((uint)get_global_size(axis) - 1) / (uint)get_enqueued_local_size(axis) + 1;
}

BUILTIN size_t get_local_size(uint axis) {
  uint size = get_enqueued_local_size(axis), left = get_global_size(axis) - get_group_id(axis) * size;
  return left < size ? left : size;
}

BUILTIN size_t get_global_id(uint axis) {
  uint start = (uint)get_group_id(axis) * (uint)get_enqueued_local_size(axis);
  return get_global_offset(axis) + start + get_local_id(axis);
}

BUILTIN void barrier(cl_mem_fence_flags flags) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
