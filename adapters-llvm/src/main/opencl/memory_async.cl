// Copies that a whole group makes. Each work-item copies its share at once, and waiting is a
// barrier, so an event holds nothing.
#include "overloads.h"

#define FOR_OWN_SHARE(i, count)                                                                    \
  for (size_t i = get_local_linear_id(); i < count;                                                \
       i += get_local_size(0) * get_local_size(1) * get_local_size(2))

#define COPY(T, to_space, to_index, from_space, from_index)                                        \
  BUILTIN event_t async_work_group_strided_copy(to_space T *to, const from_space T *from, size_t count, \
                                                size_t stride, event_t event) {                    \
    FOR_OWN_SHARE(i, count) to[to_index] = from[from_index];                                       \
    return event;                                                                                  \
  }                                                                                                \
  BUILTIN event_t async_work_group_copy(to_space T *to, const from_space T *from, size_t count, event_t event) { \
    return async_work_group_strided_copy(to, from, count, 1, event);                               \
  }
#define COPIES(T) COPY(T, local, i, global, i * stride) COPY(T, global, i * stride, local, i)

// Vectors of three are copied as vectors of four.
#define PADDED_COPY(T, to_space, from_space)                                                       \
  BUILTIN event_t async_work_group_strided_copy(to_space T##3 *to, const from_space T##3 *from, size_t count, \
                                                size_t stride, event_t event) {                    \
    return async_work_group_strided_copy((to_space T##4 *)to, (const from_space T##4 *)from, count, stride, event); \
  }                                                                                                \
  BUILTIN event_t async_work_group_copy(to_space T##3 *to, const from_space T##3 *from, size_t count, event_t event) { \
    return async_work_group_strided_copy(to, from, count, 1, event);                               \
  }

#define OF_TYPE(T, ...)                                                                            \
  COPIES(T) COPIES(T##2) COPIES(T##4) COPIES(T##8) COPIES(T##16)                                   \
  PADDED_COPY(T, local, global) PADDED_COPY(T, global, local)
ALL_TYPES(OF_TYPE)

#define WAIT(space)                                                                                \
  BUILTIN void wait_group_events(int count, space event_t *events) { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }
WAIT(private)
WAIT(generic)
