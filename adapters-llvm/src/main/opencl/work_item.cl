// The work-item functions and fences that every target can build from its primitive ones.
#include "overloads.h"

BUILTIN size_t get_global_linear_id(void) {
  size_t id = 0;
  FOR_EACH(i, 3) id = id * get_global_size(2 - i) + get_global_id(2 - i) - get_global_offset(2 - i);
  return id;
}

BUILTIN size_t get_local_linear_id(void) {
  return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
}

BUILTIN void work_group_barrier(cl_mem_fence_flags flags) { barrier(flags); }
BUILTIN void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope) { barrier(flags); }

// Only a sequentially consistent fence keeps a later load behind a store that other groups see.
BUILTIN void mem_fence(cl_mem_fence_flags flags) {
  if (flags & CLK_GLOBAL_MEM_FENCE) __atomic_thread_fence(__ATOMIC_SEQ_CST);
  else __atomic_thread_fence(__ATOMIC_ACQ_REL);
}
BUILTIN void read_mem_fence(cl_mem_fence_flags flags) { __atomic_thread_fence(__ATOMIC_ACQUIRE); }
BUILTIN void write_mem_fence(cl_mem_fence_flags flags) { __atomic_thread_fence(__ATOMIC_RELEASE); }

BUILTIN cl_mem_fence_flags get_fence(const void *p) { return to_local(p) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE; }
BUILTIN cl_mem_fence_flags get_fence(void *p) { return get_fence((const void *)p); }
