// The atomic functions of OpenCL C 1.2, under both their names. For spir64, only clang's __sync
// builtins become instructions.
#include "overloads.h"

#define UPDATE(space, T, name, operation)                                                          \
  BUILTIN T name(volatile space T *p, T value) { return __sync_##operation(p, value); }

#define ATOMICS(space, T, prefix)                                                                  \
  UPDATE(space, T, prefix##_add, fetch_and_add) UPDATE(space, T, prefix##_sub, fetch_and_sub)      \
  UPDATE(space, T, prefix##_and, fetch_and_and) UPDATE(space, T, prefix##_or, fetch_and_or)        \
  UPDATE(space, T, prefix##_xor, fetch_and_xor) UPDATE(space, T, prefix##_xchg, swap)              \
  BUILTIN T prefix##_inc(volatile space T *p) { return prefix##_add(p, (T)1); }                    \
  BUILTIN T prefix##_dec(volatile space T *p) { return prefix##_sub(p, (T)1); }                    \
  BUILTIN T prefix##_cmpxchg(volatile space T *p, T expected, T value) {                           \
    return __sync_val_compare_and_swap(p, expected, value);                                        \
  }

#define NARROW(space, prefix)                                                                      \
  ATOMICS(space, int, prefix) ATOMICS(space, uint, prefix)                                         \
  UPDATE(space, int, prefix##_min, fetch_and_min) UPDATE(space, uint, prefix##_min, fetch_and_umin) \
  UPDATE(space, int, prefix##_max, fetch_and_max) UPDATE(space, uint, prefix##_max, fetch_and_umax)

#define RETRIED(space, T, pick)                                                                    \
  BUILTIN T atom_##pick(volatile space T *p, T value) {                                            \
    T seen = *p, expected;                                                                         \
    do {                                                                                           \
      expected = seen;                                                                             \
      seen = atom_cmpxchg(p, expected, pick(expected, value));                                     \
    } while (seen != expected);                                                                    \
    return seen;                                                                                   \
  }
#define WIDE(space, T) ATOMICS(space, T, atom) RETRIED(space, T, min) RETRIED(space, T, max)

#define IN_SPACE(space)                                                                            \
  NARROW(space, atomic) NARROW(space, atom) WIDE(space, long) WIDE(space, ulong)                   \
  BUILTIN float atomic_xchg(volatile space float *p, float value) {                                \
    return as_float(atomic_xchg((volatile space uint *)p, as_uint(value)));                        \
  }

IN_SPACE(global)
IN_SPACE(local)
