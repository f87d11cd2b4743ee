// cl_khr_extended_bit_ops and cl_khr_integer_dot_product, which clang announces from OpenCL C 2.0 on.
#include "overloads.h"

#define VECTOR_FIELDS(N, T, S, U)                                                                  \
  BUILTIN T##N bitfield_insert(T##N x, T##N field, uint offset, uint count)                        \
      COMPONENTWISE(T, N, bitfield_insert(x[i], field[i], offset, count))                          \
  BUILTIN S##N bitfield_extract_signed(T##N x, uint offset, uint count)                            \
      COMPONENTWISE(S, N, bitfield_extract_signed(x[i], offset, count))                            \
  BUILTIN U##N bitfield_extract_unsigned(T##N x, uint offset, uint count)                          \
      COMPONENTWISE(U, N, bitfield_extract_unsigned(x[i], offset, count))

#define BIT_FUNCTIONS(T, S, U, bits, ...)                                                          \
  BUILTIN T bitfield_insert(T x, T field, uint offset, uint count) {                               \
    U mask = count == 0 ? 0 : (U)-1 >> (bits - count) << offset;                                   \
    return (x & ~mask) | ((U)field << offset & mask);                                              \
  }                                                                                                \
  BUILTIN S bitfield_extract_signed(T x, uint offset, uint count) {                                \
    return count == 0 ? 0 : (S)((U)x << (bits - offset - count)) >> (bits - count);                \
  }                                                                                                \
  BUILTIN U bitfield_extract_unsigned(T x, uint offset, uint count) {                              \
    return count == 0 ? 0 : (U)((U)x << (bits - offset - count)) >> (bits - count);                \
  }                                                                                                \
  VECTOR_WIDTHS(VECTOR_FIELDS, T, S, U)                                                            \
  DEFINE_1(T, bit_reverse, T, x) { return __builtin_bitreverse##bits(x); }
INTEGER_TYPES(BIT_FUNCTIONS)

#define DOT(R, signs, A, B)                                                                        \
  BUILTIN R dot(A a, B b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }                \
  BUILTIN R dot_acc_sat(A a, B b, R sum) { return add_sat(dot(a, b), sum); }                       \
  BUILTIN R dot_4x8packed_##signs##_##R(uint a, uint b) { return dot(AS(A, a), AS(B, b)); }        \
  BUILTIN R dot_acc_sat_4x8packed_##signs##_##R(uint a, uint b, R sum) { return dot_acc_sat(AS(A, a), AS(B, b), sum); }
DOT(uint, uu, uchar4, uchar4)
DOT(int, ss, char4, char4)
DOT(int, us, uchar4, char4)
DOT(int, su, char4, uchar4)
