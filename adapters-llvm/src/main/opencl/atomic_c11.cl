// The atomic functions of OpenCL C 2.0, and those of cl_ext_float_atomics.
//
// Each is a read-modify-write, between fences unless it is relaxed. That gives every order and
// scope, also on the GPUs whose own atomic instructions order nothing.
#include "overloads.h"

#define FENCED(R, order, operation)                                                                \
  {                                                                                                \
    if (order != memory_order_relaxed) __atomic_thread_fence(__ATOMIC_RELEASE);                    \
    __auto_type result = operation;                                                                \
    if (order != memory_order_relaxed) __atomic_thread_fence(__ATOMIC_ACQUIRE);                    \
    return (R)result;                                                                              \
  }

// Defines f and both forms of f_explicit. The operation is an expression of the parameters.
#define FORMS_WITH(orders, R, f, operation, ...)                                                   \
  BUILTIN R f(__VA_ARGS__) FENCED(R, memory_order_seq_cst, operation)                              \
  BUILTIN R f##_explicit(__VA_ARGS__, orders()) FENCED(R, order, operation)                        \
  BUILTIN R f##_explicit(__VA_ARGS__, orders(), memory_scope scope) FENCED(R, order, operation)
#define ONE_ORDER() memory_order order
#define TWO_ORDERS() memory_order order, memory_order on_failure
#define FORMS(...) FORMS_WITH(ONE_ORDER, __VA_ARGS__)

// U is the integer that holds the bits of a T.
#define WORD(space, U) ((volatile space U *)p)
#define UPDATE(operation, word, value) __atomic_##operation(word, value, __ATOMIC_SEQ_CST)
#define EXCHANGE(space, T, U, value) AS(T, UPDATE(exchange_n, WORD(space, U), AS(U, value)))

#define COMPARE_EXCHANGE_AS(strength, space, where, T, U)                                          \
  FORMS_WITH(TWO_ORDERS, bool, atomic_compare_exchange_##strength,                                 \
             ({                                                                                    \
               U wanted = AS(U, *expected);                                                        \
               U seen = __sync_val_compare_and_swap(WORD(space, U), wanted, AS(U, value));         \
               if (seen != wanted) *expected = AS(T, seen);                                        \
               seen == wanted;                                                                     \
             }),                                                                                   \
             volatile space atomic_##T *p, where T *expected, T value)
#define COMPARE_EXCHANGE(...) COMPARE_EXCHANGE_AS(strong, __VA_ARGS__) COMPARE_EXCHANGE_AS(weak, __VA_ARGS__)
#define EXPECTING_ANYWHERE(space, T, U)                                                            \
  COMPARE_EXCHANGE(space, global, T, U) COMPARE_EXCHANGE(space, local, T, U) COMPARE_EXCHANGE(space, private, T, U)
#define EXPECTING_global EXPECTING_ANYWHERE
#define EXPECTING_local EXPECTING_ANYWHERE
#define EXPECTING_generic(space, T, U) COMPARE_EXCHANGE(space, generic, T, U)

#define ACCESSES(space, T, U)                                                                      \
  BUILTIN void atomic_init(volatile space atomic_##T *p, T value) { *WORD(space, T) = value; }     \
  FORMS(T, atomic_load, AS(T, UPDATE(fetch_or, WORD(space, U), 0)), volatile space atomic_##T *p) \
  FORMS(void, atomic_store, EXCHANGE(space, T, U, value), volatile space atomic_##T *p, T value)   \
  FORMS(T, atomic_exchange, EXCHANGE(space, T, U, value), volatile space atomic_##T *p, T value)   \
  EXPECTING_##space(space, T, U)

// An operand of the other signedness is for atomic_intptr_t and atomic_uintptr_t.
#define FETCH(name, space, T, V)                                                                   \
  FORMS(T, atomic_fetch_##name, UPDATE(fetch_##name, WORD(space, T), value), volatile space atomic_##T *p, V value)
#define FETCHES(...)                                                                               \
  FETCH(add, __VA_ARGS__) FETCH(sub, __VA_ARGS__) FETCH(and, __VA_ARGS__) FETCH(or, __VA_ARGS__)   \
  FETCH(xor, __VA_ARGS__) FETCH(min, __VA_ARGS__) FETCH(max, __VA_ARGS__)
#define INTEGERS(space, T, other) ACCESSES(space, T, T) FETCHES(space, T, T) FETCHES(space, T, other)

#define RETRIED(name, updated, space, T, U)                                                        \
  FORMS(T, atomic_fetch_##name,                                                                    \
        ({                                                                                         \
          U seen = *WORD(space, U);                                                                \
          T old;                                                                                   \
          do {                                                                                     \
            old = AS(T, seen);                                                                     \
            seen = __sync_val_compare_and_swap(WORD(space, U), seen, AS(U, updated));              \
          } while (seen != AS(U, old));                                                            \
          old;                                                                                     \
        }),                                                                                        \
        volatile space atomic_##T *p, T value)
#define REALS(...)                                                                                 \
  ACCESSES(__VA_ARGS__) RETRIED(add, old + value, __VA_ARGS__) RETRIED(sub, old - value, __VA_ARGS__) \
  RETRIED(min, fmin(old, value), __VA_ARGS__) RETRIED(max, fmax(old, value), __VA_ARGS__)

#define IN_SPACE(space)                                                                            \
  INTEGERS(space, int, uint) INTEGERS(space, uint, int)                                            \
  INTEGERS(space, long, ulong) INTEGERS(space, ulong, long)                                        \
  REALS(space, float, uint) REALS(space, double, ulong)                                            \
  FORMS(bool, atomic_flag_test_and_set, EXCHANGE(space, int, int, 1), volatile space atomic_flag *p) \
  FORMS(void, atomic_flag_clear, EXCHANGE(space, int, int, 0), volatile space atomic_flag *p)
IN_SPACE(global)
IN_SPACE(local)
IN_SPACE(generic)

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope) {
  if (order == memory_order_seq_cst) mem_fence(flags);
  else if (order != memory_order_relaxed) __atomic_thread_fence(__ATOMIC_ACQ_REL);
}
