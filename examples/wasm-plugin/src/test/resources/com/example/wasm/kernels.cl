kernel void builtins(global float *out) {
  int i = get_global_id(0);
  float x = i * 0.5f - 3.5f;
  out += 12 * i;
  *out++ = sin(x * 1e6f);
  *out++ = exp(x / 4);
  *out++ = pow(1.1f, x);
  long product;
  bool overflows = __builtin_mul_overflow((long)(x * 1e9f), (long)(x * -2e9f), &product);
  *out++ = overflows ? 0.5f : product % 1009;
  *out++ = fmod(x, 1.25f);
  *out++ = fmin(x, 1.0f) + fmax(x, NAN);
  *out++ = fma(x, x, 1.0f);
  *out++ = ldexp(x, i - 8);
  *out++ = log(i + 0.5) + fmax(cos((double)x), fmin(0.25, i));
  *out++ = mul_hi(0x123456789abcdef0L * i, -0xfedcba987654321L) % 1000;
  *out++ = atan2(x, 3);
  *out++ = length((float3)(x, 1, 2));
}

kernel void sum(global const int *values, global int *total) {
  local int partial[64];
  int id = get_local_id(0);
  partial[id] = values[get_global_id(0)];
  for (int half_size = 32; half_size > 0; half_size /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < half_size) partial[id] += partial[id + half_size];
  }
  if (id == 0) atomic_add(total, partial[0]);
}

kernel void relay(global int *first, global int *second) {
  first[1] = 7;
  second[1] = second[0] + 1;
}

kernel void poke(global int *values, int at) { values[at] = 1; }

kernel void spin(global volatile int *flag) {
  while (*flag == 0) {}
}
