// threadIdx and its kin, barriers and fences.
#pragma once

namespace __gantry {
__device__ size_t __local_id(unsigned) __GANTRY_BUILTIN(get_local_id, j);
__device__ size_t __group_id(unsigned) __GANTRY_BUILTIN(get_group_id, j);
__device__ size_t __local_size(unsigned) __GANTRY_BUILTIN(get_local_size, j);
__device__ size_t __group_count(unsigned) __GANTRY_BUILTIN(get_num_groups, j);
__device__ void __barrier(unsigned) __GANTRY_BUILTIN(barrier, j);
__device__ unsigned __count(int) __GANTRY_BUILTIN(gantry_group_count, i);

// Reading a member calls its getter, so the variables below need no storage.
template <size_t _Along(unsigned)> struct _Axes {
  __declspec(property(get = __get_x)) unsigned x;
  __declspec(property(get = __get_y)) unsigned y;
  __declspec(property(get = __get_z)) unsigned z;
  static __GANTRY_DEVICE unsigned __get_x() { return _Along(0); }
  static __GANTRY_DEVICE unsigned __get_y() { return _Along(1); }
  static __GANTRY_DEVICE unsigned __get_z() { return _Along(2); }
  __GANTRY_DEVICE operator uint3() const { return {x, y, z}; }
  __GANTRY_DEVICE operator dim3() const { return {x, y, z}; }
};
}

static constexpr __gantry::_Axes<__gantry::__local_id> threadIdx{};
static constexpr __gantry::_Axes<__gantry::__group_id> blockIdx{};
static constexpr __gantry::_Axes<__gantry::__local_size> blockDim{};
static constexpr __gantry::_Axes<__gantry::__group_count> gridDim{};

__GANTRY_DEVICE void __syncthreads() { __gantry::__barrier(/* local and global memory */ 3); }
__GANTRY_DEVICE int __syncthreads_count(int __holds) { return __gantry::__count(__holds); }
__GANTRY_DEVICE int __syncthreads_or(int __holds) { return __gantry::__count(__holds) != 0; }
__GANTRY_DEVICE int __syncthreads_and(int __holds) { return __gantry::__count(!__holds) == 0; }

__GANTRY_DEVICE void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
__GANTRY_DEVICE void __threadfence_system() { __threadfence(); }
__GANTRY_DEVICE void __threadfence_block() { __threadfence(); }

__GANTRY_DEVICE void __trap() { __builtin_trap(); }
__GANTRY_DEVICE void __nanosleep(unsigned) {}
