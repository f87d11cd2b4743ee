// Cooperative groups within a block: the block itself, and tiles of a warp.
#pragma once

namespace cooperative_groups {
struct thread_block {
  static __GANTRY_DEVICE void sync() { __syncthreads(); }
  static __GANTRY_DEVICE unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
  static __GANTRY_DEVICE unsigned num_threads() { return size(); }
  static __GANTRY_DEVICE unsigned thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  static __GANTRY_DEVICE dim3 group_index() { return blockIdx; }
  static __GANTRY_DEVICE dim3 thread_index() { return threadIdx; }
  static __GANTRY_DEVICE dim3 group_dim() { return blockDim; }
  static __GANTRY_DEVICE dim3 dim_threads() { return blockDim; }
};

template <unsigned _Size, class = void> struct thread_block_tile {
  static_assert(_Size <= warpSize && warpSize % _Size == 0, "a tile's size must divide a warp's");

  unsigned __in_parent, __parent_size;

  static constexpr unsigned size() { return _Size; }
  static constexpr unsigned num_threads() { return _Size; }
  static __GANTRY_DEVICE unsigned thread_rank() { return thread_block::thread_rank() % _Size; }
  __GANTRY_DEVICE unsigned meta_group_rank() const { return __in_parent / _Size; }
  __GANTRY_DEVICE unsigned meta_group_size() const { return (__parent_size + _Size - 1) / _Size; }
  static __GANTRY_DEVICE void sync() { __syncwarp(__mask()); }
  static __GANTRY_DEVICE int any(int __holds) { return __any_sync(__mask(), __holds); }
  static __GANTRY_DEVICE int all(int __holds) { return __all_sync(__mask(), __holds); }
  static __GANTRY_DEVICE unsigned ballot(int __holds) { return __ballot_sync(__mask(), __holds) >> __first(); }

#define __GANTRY_IN_TILE(name)                                                                     \
  template <class _Type> static __GANTRY_DEVICE _Type name(_Type __x, unsigned __operand) {        \
    return __##name##_sync(__mask(), __x, __operand, _Size);                                       \
  }
  __GANTRY_IN_TILE(shfl) __GANTRY_IN_TILE(shfl_up) __GANTRY_IN_TILE(shfl_down) __GANTRY_IN_TILE(shfl_xor)

private:
  static __GANTRY_DEVICE unsigned __first() { return thread_block::thread_rank() & (warpSize - _Size); }
  static __GANTRY_DEVICE unsigned __mask() { return ~0u >> (warpSize - _Size) << __first(); }
};

__GANTRY_DEVICE thread_block this_thread_block() { return {}; }

template <unsigned _Size, class _Group>
__GANTRY_DEVICE thread_block_tile<_Size> tiled_partition(const _Group &__parent) {
  return {__parent.thread_rank(), __parent.size()};
}

template <class _Group> __GANTRY_DEVICE void sync(const _Group &__group) { __group.sync(); }

template <unsigned _Size, class _Type, class _Operation>
__GANTRY_DEVICE _Type reduce(thread_block_tile<_Size> __tile, _Type __x, _Operation __combine) {
#pragma unroll
  for (unsigned __by = _Size / 2; __by > 0; __by /= 2) __x = __combine(__x, __tile.shfl_xor(__x, __by));
  return __x;
}

#define __GANTRY_FUNCTOR(name, result)                                                             \
  template <class _Type> struct name {                                                             \
    __GANTRY_DEVICE _Type operator()(_Type __a, _Type __b) const { return result; }                \
  };
__GANTRY_FUNCTOR(plus, __a + __b) __GANTRY_FUNCTOR(less, __b < __a ? __b : __a)
__GANTRY_FUNCTOR(greater, __a < __b ? __b : __a) __GANTRY_FUNCTOR(bit_and, __a & __b)
__GANTRY_FUNCTOR(bit_or, __a | __b) __GANTRY_FUNCTOR(bit_xor, __a ^ __b)
}
