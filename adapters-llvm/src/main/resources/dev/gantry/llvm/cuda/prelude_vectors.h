// The vector types, with CUDA's sizes and alignments.
#pragma once

#define __GANTRY_VECTORS(name, Type)                                                               \
  struct name##1 { Type x; };                                                                      \
  struct __align__(2 * sizeof(Type)) name##2 { Type x, y; };                                       \
  struct name##3 { Type x, y, z; };                                                                \
  struct __align__(sizeof(Type) < 4 ? 4 * sizeof(Type) : 16) name##4 { Type x, y, z, w; };         \
  __GANTRY_INLINE name##1 make_##name##1(Type __x) { return {__x}; }                                 \
  __GANTRY_INLINE name##2 make_##name##2(Type __x, Type __y) { return {__x, __y}; }                  \
  __GANTRY_INLINE name##3 make_##name##3(Type __x, Type __y, Type __z) { return {__x, __y, __z}; }   \
  __GANTRY_INLINE name##4 make_##name##4(Type __x, Type __y, Type __z, Type __w) {                   \
    return {__x, __y, __z, __w};                                                                   \
  }

__GANTRY_VECTORS(char, signed char)
__GANTRY_VECTORS(uchar, unsigned char)
__GANTRY_VECTORS(short, short)
__GANTRY_VECTORS(ushort, unsigned short)
__GANTRY_VECTORS(int, int)
__GANTRY_VECTORS(uint, unsigned)
__GANTRY_VECTORS(long, long)
__GANTRY_VECTORS(ulong, unsigned long)
__GANTRY_VECTORS(longlong, long long)
__GANTRY_VECTORS(ulonglong, unsigned long long)
__GANTRY_VECTORS(float, float)
__GANTRY_VECTORS(double, double)

struct dim3 {
  unsigned x, y, z;
  __GANTRY_INLINE constexpr dim3(unsigned __x = 1, unsigned __y = 1, unsigned __z = 1)
      : x(__x), y(__y), z(__z) {}
  __GANTRY_INLINE constexpr dim3(uint3 __v) : x(__v.x), y(__v.y), z(__v.z) {}
  __GANTRY_INLINE constexpr operator uint3() const { return {x, y, z}; }
};
