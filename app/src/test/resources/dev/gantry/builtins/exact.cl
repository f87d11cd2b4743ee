// Evaluates each CASE(index, call) of CASES in the type T. Operands and results travel as bits.
#define OVERLOAD __attribute__((overloadable))
#define INTEGER(I)                                                                                 \
  OVERLOAD I from_bits(long bits, I like) { return bits; }                                         \
  OVERLOAD long bits_of(I x) { return x; }
INTEGER(char) INTEGER(uchar) INTEGER(short) INTEGER(ushort) INTEGER(int) INTEGER(uint) INTEGER(long) INTEGER(ulong)
OVERLOAD float from_bits(long bits, float like) { return as_float((int)bits); }
OVERLOAD double from_bits(long bits, double like) { return as_double(bits); }
OVERLOAD long bits_of(float x) { return as_int(x); }
OVERLOAD long bits_of(double x) { return as_long(x); }

#define CASE(index, call) results[index * get_global_size(0) + i] = bits_of(call);

kernel void exact(global const long *xs, global const long *ys, global const long *zs, global long *results) {
  size_t i = get_global_id(0);
  T x = from_bits(xs[i], (T)0), y = from_bits(ys[i], (T)0), z = from_bits(zs[i], (T)0);
  CASES
}
