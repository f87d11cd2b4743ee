#include "check.h"

CASE(switches) {
  START;
  int got = 0;
  switch (id * 0x100000000L) { default: got = 1; case 0x200000000L: got += 2; break; case 0: got = 7; }
  CHECK(got == (id == 0 ? 7 : id == 2 ? 2 : 3));
  switch ((char)(id * 16)) { case -128: got = 1; break; case 0 ... 50: got = 2; break; default: got = 3; }
  CHECK(got == (id % 16 == 8 ? 1 : id % 16 < 4 ? 2 : 3));
  switch (id % 8) { case 0: got = 11; break; case 1: got = 7; break; case 2: got = 5; break; case 3: got = 13; break;
                    case 4: got = 2; break; case 5: got = 3; break; case 6: got = 17; break; case 7: got = 19; }
  CHECK(got == "\13\7\5\15\2\3\21\23"[id % 8]);
  got = 0;
  for (int i = 0; i < 6; i++) {
    switch ((i + id) % 3) { case 0: continue; case 1: switch (one) { case 1: got++; break; } break; }
    got += 10;
  }
  switch (one) {}
  CHECK(got == 42);
}

CASE(a_switch_that_enters_a_loop) {
  START;
  int count = id + 1, rounds = (count + 3) / 4;
  global int *to = mine;
  switch (count % 4) {
    case 0: do { *to++ = 1;
    case 3:      *to++ = 1;
    case 2:      *to++ = 1;
    case 1:      *to++ = 1;
            } while (--rounds > 0);
  }
  CHECK(to - mine == count && mine[id] == 1 && mine[id + 1] == 0);
}

CASE(gotos) {
  START;
  int n = id, steps = 0;
  if (n % 3 == 0) goto a;
  if (n % 3 == 1) goto b;
c: steps++; if (--n < 0) goto done; if (n & 1) goto a;
b: steps++; if (--n < 0) goto done; if (n & 2) goto c;
a: steps++; if (--n < 0) goto done; if (n & 4) goto b; goto c;
done:
  CHECK(steps == id + 1);
  int i = 5, j = 0;
  if (id & 1) goto inside;
  for (i = 0; i < 8; i++)
    for (j = 0; j < 8; j++) {
    inside:
      if (8 * i + j == 40 + id / 2) goto found;
    }
found:
  CHECK(8 * i + j == 40 + id / 2);
}

CASE(barriers_in_a_tangle) {
  START;
  local int shared[24];
  int lid = id % 24, value = id, rounds = 0;
  if (get_group_id(0) == one) goto second;
first:
  value += 100;
second:
  shared[lid] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  value = shared[(lid + 1) % 24];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (++rounds < 3) goto first;
  CHECK(value == id - lid + (lid + 3) % 24 + (id < 24 ? 300 : 200));
}

__attribute__((noinline)) int total(local int *shared, int value) {
  int lid = get_local_id(0), sum = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  shared[lid] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < get_local_size(0); i++) sum += shared[i];
  return sum;
}
CASE(values_of_every_kind_cross_barriers) {
  START;
  local int shared[24];
  struct { char c; double d; } s = {id, mine[0] + 0.5};
  bool flag = mine[1] == (id & 1);
  uchar3 small = (uchar3)(mine[2] + id);
  long16 large = (long16)(mine[3] - id);
  int own[2] = {1, 2}, *p = own + (mine[4] + id) % 2;
  int sum = 0;
  switch (one) { case 1: sum = total(shared, 1); case 2: sum += total(shared, total(shared, 2)); break; default: total(shared, 0); }
  do sum++; while (total(shared, sum) < 24 * 1180);
  CHECK(sum == 1180 && s.c == id && s.d == 0.5 && flag == !(id & 1) && small.z == id && large.sd == -id && *p == 1 + id % 2);
}

kernel void callee(global int *failed, global int *memory, int one) {
  if (one != 2) return;
  memory[64 * get_global_id(0)] += get_local_id(0) + 1;
}
CASE(kernels_call_kernels) {
  START;
  callee(failed, memory, one);
  callee(failed, memory, 2 * one);
  CHECK(mine[0] == id % 24 + 1);
}

__attribute__((reqd_work_group_size(24, 1, 1), vec_type_hint(float4), work_group_size_hint(24, 1, 1)))
CASE(attributes_and_axes) {
  START;
  CHECK(get_local_size(one - 1) == 24 && get_global_size(id % 5) == (id % 5 ? 1 : 48) && get_global_id(3 + id) == 0);
  CHECK(get_num_groups(7) == 1 && get_group_id(one) == 0 && get_work_dim() == 1 && get_global_offset(id) == 0);
  int sum = 0;
#pragma unroll 3
  for (int i = 0; i < id; i++) sum += i;
#pragma unroll
  for (uchar i = 250; i != 4; i++) sum++;
  CHECK(sum == id * (id - 1) / 2 + 10);
}

inline int twice(int x) { return 2 * x; }
static inline int thrice(int x) { return 3 * x; }
int __attribute__((overloadable)) kind(int x) { return 1; }
int __attribute__((overloadable)) kind(float2 x) { return 2; }
int later(int);
int unfinished(int x) { if (x >= 0) return x; }
CASE(expressions) {
  START;
  int calls = 0, x = (calls++, id) ?: 9;
  CHECK(x == (id ? id : 9) && (id & 1 && ++calls) == (id & 1) && (id & 1 || calls++) && calls == 2);
  CHECK(({ int t = twice(id); t + thrice(1); }) == 2 * id + 3 && kind(1) + kind((float2)(0)) == 3 && later(id) == -id);
  CHECK(unfinished(id) == id && 2[mine] == 0 && sizeof(calls++) == 4 && __builtin_expect(one, 1));
  CHECK(__builtin_popcount(id | 64) == popcount(id) + 1 && __builtin_bswap32(id) == (uint)id << 24 && __builtin_clz(64 + id) == 25);
}
int later(int x) { return -x; }

CASE(unset_variables_that_are_not_used) {
  START;
  int maybe, list[4];
  float4 partly;
  global int *target;
  struct { int set, unset; } a, b;
  if (id & 1) maybe = id, target = mine;
  partly.y = list[1] = a.set = 2;
  b = a;
  partly *= 2;
  if (id % 2) *target = maybe;
  CHECK(mine[0] == (id & 1 ? id : 0) && partly.y == 4 && list[one] == 2 && b.set == 2);
}

CASE(idle_work_items_do_nothing) {
  START;
  int divisor = id % 3 - 1;
  if (divisor > 0) mine[0] = INT_MIN * one / divisor;
  if (id == 47) while (mine[1] < 5) mine[1]++;
  if (id > 100 * one) for (;;) {}
  if (id < 0) memory[-1] = 1;
  CHECK(mine[0] == (id % 3 == 2 ? INT_MIN : 0) && mine[1] == (id == 47 ? 5 : 0));
}

CASE(the_standard_macros) {
  START;
#if !defined(__OPENCL_VERSION__) || __OPENCL_VERSION__ < 120 || __OPENCL_C_VERSION__ < CL_VERSION_1_2 || !defined(__ENDIAN_LITTLE__) || !defined(cl_khr_fp64)
  CHECK(false);
#endif
  CHECK(CHAR_BIT == 8 && sizeof(ptrdiff_t) == 8 && M_PI_F == 3.14159274f && FLT_EPSILON == 0x1p-23f && __func__[0] == 't');
}
