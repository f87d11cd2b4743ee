// Evaluates each CASE(index, call) of CASES in the type that real names.
typedef real real2 __attribute__((ext_vector_type(2)));

#define SECOND(first, second) (first, second)
// For results that may be either zero.
#define UNSIGNED_ZERO(value) (value == 0 ? fabs(value) : value)
#define CASE(index, call) results[index * get_global_size(0) + i] = call;

kernel void evaluate(global const real *xs, global const real *ys, global const real *zs,
                     global const int *ns, global real *results) {
  size_t i = get_global_id(0);
  real x = xs[i], y = ys[i], z = zs[i], part;
  int n = ns[i], count;
  CASES
}
