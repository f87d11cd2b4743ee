kernel void collatz(global double *values) {
  size_t i = get_global_id(0);
  int steps = 0;
  for (ulong n = values[i]; n > 1; steps++) n = n & 1 ? 3 * n + 1 : n / 2;
  values[i] = steps;
}
