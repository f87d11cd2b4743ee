
// Describes a type: its size, and then for each number type how many of those it is made of.
#define GANTRY_IS(T, U) __builtin_types_compatible_p(T, U)
#define GANTRY_WIDTH(T, S)                                                          \
  (GANTRY_IS(T, S) + 2 * GANTRY_IS(T, S##2) + 3 * GANTRY_IS(T, S##3) +              \
   4 * GANTRY_IS(T, S##4) + 8 * GANTRY_IS(T, S##8) + 16 * GANTRY_IS(T, S##16))
#ifdef cl_khr_fp64
#define GANTRY_DOUBLES(T) GANTRY_WIDTH(T, double)
#else
#define GANTRY_DOUBLES(T) 0
#endif
#define GANTRY_DESCRIBE(T)                                                          \
  *gantry_out++ = sizeof(T);                                                        \
  *gantry_out++ = GANTRY_WIDTH(T, char);                                            \
  *gantry_out++ = GANTRY_WIDTH(T, uchar);                                           \
  *gantry_out++ = GANTRY_WIDTH(T, short);                                           \
  *gantry_out++ = GANTRY_WIDTH(T, ushort);                                          \
  *gantry_out++ = GANTRY_WIDTH(T, int);                                             \
  *gantry_out++ = GANTRY_WIDTH(T, uint);                                            \
  *gantry_out++ = GANTRY_WIDTH(T, long);                                            \
  *gantry_out++ = GANTRY_WIDTH(T, ulong);                                           \
  *gantry_out++ = GANTRY_IS(T, half);                                               \
  *gantry_out++ = GANTRY_WIDTH(T, float);                                           \
  *gantry_out++ = GANTRY_DOUBLES(T);

kernel void gantry_probe(global int *gantry_out) { GANTRY_TYPES }
