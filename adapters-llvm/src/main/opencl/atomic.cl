// The atomic functions of OpenCL C 1.2, under both their names.
#include "overloads.h"

#define UPDATE(space, T, name, operation)                                                          \
  BUILTIN T name(volatile space T *p, T value) { return __atomic_##operation(p, value, __ATOMIC_SEQ_CST); }

#define NAMED(space, T, prefix)                                                                    \
  UPDATE(space, T, prefix##_add, fetch_add) UPDATE(space, T, prefix##_sub, fetch_sub)              \
  UPDATE(space, T, prefix##_and, fetch_and) UPDATE(space, T, prefix##_or, fetch_or)                \
  UPDATE(space, T, prefix##_min, fetch_min) UPDATE(space, T, prefix##_max, fetch_max)              \
  UPDATE(space, T, prefix##_xor, fetch_xor) UPDATE(space, T, prefix##_xchg, exchange_n)            \
  BUILTIN T prefix##_inc(volatile space T *p) { return prefix##_add(p, (T)1); }                    \
  BUILTIN T prefix##_dec(volatile space T *p) { return prefix##_sub(p, (T)1); }                    \
  BUILTIN T prefix##_cmpxchg(volatile space T *p, T expected, T value) {                           \
    return __sync_val_compare_and_swap(p, expected, value);                                        \
  }
#define OF_TYPE(space, T) NAMED(space, T, atomic) NAMED(space, T, atom)

#define IN_SPACE(space)                                                                            \
  OF_TYPE(space, int) OF_TYPE(space, uint) OF_TYPE(space, long) OF_TYPE(space, ulong)              \
  BUILTIN float atomic_xchg(volatile space float *p, float value) {                                \
    return as_float(atomic_xchg((volatile space uint *)p, as_uint(value)));                        \
  }
IN_SPACE(global)
IN_SPACE(local)
