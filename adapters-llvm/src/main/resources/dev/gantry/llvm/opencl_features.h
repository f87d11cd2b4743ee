// Makes the feature macros say what Gantry has. clang claims everything for portable IR.

#define __OPENCL_VERSION__ 300

#if __OPENCL_C_VERSION__ >= 300
// The compiler still knows these, so that their use is refused by name.
#undef __opencl_c_images
#undef __opencl_c_read_write_images
#undef __opencl_c_3d_image_writes
#undef __opencl_c_pipes
#endif

// clang's has the same bits, but is not a constant expression.
#undef NAN
#define NAN __builtin_nanf("0x3fffff")

#undef __IMAGE_SUPPORT__
#undef cl_khr_3d_image_writes
#undef __opencl_c_ext_image_raw10_raw12
#undef __opencl_c_ext_image_unorm_int_2_101010

#undef cl_khr_subgroup_ballot
#undef cl_khr_subgroup_clustered_reduce
#undef cl_khr_subgroup_extended_types
#undef cl_khr_subgroup_non_uniform_arithmetic
#undef cl_khr_subgroup_non_uniform_vote
#undef cl_khr_subgroup_rotate

#undef cl_khr_kernel_clock
#undef __opencl_c_kernel_clock_scope_device
#undef __opencl_c_kernel_clock_scope_sub_group
#undef __opencl_c_kernel_clock_scope_work_group

// clang has 64-bit atomics only as atom_add and so on. Declaring one overload of atomic_add hides
// those that it knows, so all are declared.
#define __ATOMIC_1(f, space, T) T __attribute__((overloadable)) atomic_##f(volatile space T *);
#define __ATOMIC_2(f, space, T) T __attribute__((overloadable)) atomic_##f(volatile space T *, T);
#define __ATOMIC_3(f, space, T) T __attribute__((overloadable)) atomic_##f(volatile space T *, T, T);
#define __ATOMICS(...)                                                                             \
  __ATOMIC_1(inc, __VA_ARGS__) __ATOMIC_1(dec, __VA_ARGS__) __ATOMIC_2(add, __VA_ARGS__)           \
  __ATOMIC_2(sub, __VA_ARGS__) __ATOMIC_2(min, __VA_ARGS__) __ATOMIC_2(max, __VA_ARGS__)           \
  __ATOMIC_2(and, __VA_ARGS__) __ATOMIC_2(or, __VA_ARGS__) __ATOMIC_2(xor, __VA_ARGS__)            \
  __ATOMIC_2(xchg, __VA_ARGS__) __ATOMIC_3(cmpxchg, __VA_ARGS__)
#define __ATOMICS_IN(space)                                                                        \
  __ATOMICS(space, int) __ATOMICS(space, uint) __ATOMICS(space, long) __ATOMICS(space, ulong)      \
  __ATOMIC_2(xchg, space, float)
__ATOMICS_IN(__global)
__ATOMICS_IN(__local)
