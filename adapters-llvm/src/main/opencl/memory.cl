// Vector loads and stores, which need only the alignment of one component.
#include "overloads.h"

#define LOAD(space, N, T)                                                                          \
  BUILTIN T##N vload##N(size_t offset, const space T *p) COMPONENTWISE(T, N, (p + offset * N)[i])
#define STORE(space, N, T)                                                                         \
  BUILTIN void vstore##N(T##N data, size_t offset, space T *p) {                                   \
    FOR_EACH(i, N) (p + offset * N)[i] = data[i];                                                  \
  }
#define PREFETCH(N, T) BUILTIN void prefetch(const global T##N *p, size_t count) {}

#define OF_WIDTH(N, T) READABLE_SPACES(LOAD, N, T) WRITABLE_SPACES(STORE, N, T)
#define OF_TYPE(T, ...) VECTOR_WIDTHS(OF_WIDTH, T) ALL_WIDTHS(PREFETCH, T)
ALL_TYPES(OF_TYPE)
