// Makes the feature macros say what Gantry has. clang claims everything for portable IR.

#define __OPENCL_VERSION__ 300

#if __OPENCL_C_VERSION__ >= 300
// The compiler still knows these, so that their use is refused by name.
#undef __opencl_c_images
#undef __opencl_c_read_write_images
#undef __opencl_c_3d_image_writes
#undef __opencl_c_pipes
#endif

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
