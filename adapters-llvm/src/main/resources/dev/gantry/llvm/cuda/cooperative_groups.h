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

// The first lane of the thread's tile of some size, and the mask of them all.
__GANTRY_DEVICE unsigned __first_lane(unsigned __size) { return thread_block::thread_rank() & (warpSize - __size); }
__GANTRY_DEVICE unsigned __lanes(unsigned __size) { return ~0u >> (warpSize - __size) << __first_lane(__size); }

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
  static __GANTRY_DEVICE unsigned __first() { return __first_lane(_Size); }
  static __GANTRY_DEVICE unsigned __mask() { return __lanes(_Size); }
};

// A block or a tile, whichever it is at run time.
struct thread_group {
  unsigned __tile_size;

  __GANTRY_DEVICE explicit thread_group(unsigned __size) : __tile_size(__size) {}
  __GANTRY_DEVICE thread_group(thread_block) : __tile_size(0) {}
  template <unsigned _Size> __GANTRY_DEVICE thread_group(thread_block_tile<_Size>) : __tile_size(_Size) {}
  __GANTRY_DEVICE unsigned size() const { return __tile_size ? __tile_size : thread_block::size(); }
  __GANTRY_DEVICE unsigned num_threads() const { return size(); }
  __GANTRY_DEVICE unsigned thread_rank() const { return thread_block::thread_rank() & (__tile_size - 1); }
  __GANTRY_DEVICE void sync() const { __tile_size ? __syncwarp(__lanes(__tile_size)) : __syncthreads(); }
};

// It has no sync, since the blocks of a grid do not all run at once.
struct grid_group {
  static __GANTRY_DEVICE size_t num_blocks() { return size_t(gridDim.x) * gridDim.y * gridDim.z; }
  static __GANTRY_DEVICE size_t block_rank() { return (size_t(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }
  static __GANTRY_DEVICE size_t size() { return num_blocks() * thread_block::size(); }
  static __GANTRY_DEVICE size_t num_threads() { return size(); }
  static __GANTRY_DEVICE size_t thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
};

__GANTRY_DEVICE grid_group this_grid() { return {}; }
__GANTRY_DEVICE thread_group tiled_partition(thread_group, unsigned __size) { return thread_group(__size); }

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
