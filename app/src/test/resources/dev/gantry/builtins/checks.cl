// Each kernel runs as one group of 24, on data[i] = i. It leaves 0, or the line of a failed check.
#define CHECKS(name) kernel void name(global int *line, global int *data)
#define START int i = get_local_id(0), failed = 0
#define CHECK(condition) failed = (condition) || failed ? failed : __LINE__
#define FINISH atomic_max(line, failed)
#define SYNC barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#define UPDATES(T, p, prefix)                                                                      \
  if (i < 9) p[i] = i == 2 ? -1 : 5;                                                               \
  SYNC;                                                                                            \
  prefix##_add(p, (T)i); prefix##_sub(p + 1, (T)i); prefix##_and(p + 2, ~((T)1 << i));             \
  prefix##_or(p + 3, (T)1 << i); prefix##_xor(p + 4, (T)i + 1);                                    \
  prefix##_min(p + 5, (T)i - 9); prefix##_max(p + 6, (T)i - 9);                                    \
  prefix##_inc(p + 7); prefix##_inc(p + 7); prefix##_dec(p + 7);                                   \
  if (prefix##_cmpxchg(p + 8, (T)5, (T)6) == 5) prefix##_add(p + 7, (T)100);                       \
  SYNC;                                                                                            \
  CHECK(p[0] == 281 && p[1] == (T)-271 && p[2] == (T)-1 << 24 && p[3] == 0xffffff && p[4] == (5 ^ 24)); \
  CHECK((T)-1 < 0 ? p[5] == (T)-9 && p[6] == 14 : p[5] == 0 && p[6] == (T)-1);                     \
  CHECK(p[7] == 129 && p[8] == 6);                                                                 \
  SYNC;                                                                                            \
  if (i == 0) CHECK(prefix##_xchg(p, (T)7) == 281 && p[0] == 7);                                   \
  SYNC

CHECKS(atomics) {
  START;
  local uint near[9];
  UPDATES(int, data, atomic);
  UPDATES(uint, near, atom);
  FINISH;
}

CHECKS(atomics_in_a_divergent_loop) {
  START;
  for (int k = 0; k < i; k++) atomic_add(data, sizeof(char));
  SYNC;
  CHECK(data[0] == 276);
  FINISH;
}

CHECKS(wide_atomics) {
  START;
  local long near[9];
  global ulong *far = (global ulong *)data;
  UPDATES(long, near, atom);
  UPDATES(ulong, far, atomic);
  FINISH;
}

CHECKS(c11_atomics) {
  START;
  local atomic_int count, least;
  local atomic_float sum;
  local atomic_flag flag;
  global atomic_ulong *wide = (global atomic_ulong *)data;
  global atomic_double *most = (global atomic_double *)data + 1;
  if (i == 0) {
    atomic_init(&count, 0);
    atomic_store(&least, 50);
    atomic_store_explicit(&sum, 0.5f, memory_order_release, memory_scope_work_group);
    atomic_flag_clear(&flag);
    atomic_store(wide, 1UL << 40);
    atomic_init(most, -1.0);
  }
  work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_scope_device);
  for (int seen = 0; !atomic_compare_exchange_weak(&count, &seen, seen + i);) {}
  if (!atomic_flag_test_and_set(&flag)) atomic_fetch_add(&count, 1000);
  atomic_fetch_min_explicit(&least, 7 - i, memory_order_relaxed);
  atomic_fetch_add(&sum, i * 0.5f);
  atomic_fetch_sub_explicit(wide, 1UL, memory_order_acq_rel, memory_scope_device);
  atomic_fetch_max(most, (double)i);
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device);
  SYNC;
  CHECK(atomic_load(&count) == 1276 && atomic_load_explicit(&least, memory_order_acquire) == -16);
  CHECK(atomic_load(&sum) == 138.5f && atomic_load(wide) == (1UL << 40) - 24 && atomic_load(most) == 23);
  SYNC;
  if (i == 0) CHECK(atomic_exchange(&sum, 2.0f) == 138.5f && atomic_load(&sum) == 2);
  FINISH;
}

CHECKS(async_copies) {
  START;
  local int tiles[2][50];
  local int3 triples[5];
  event_t events[2];
  prefetch(data, 50);
  for (int k = 0; k < data[2]; k++)
    events[k] = async_work_group_strided_copy(tiles[k], data + k, 50, k + 1, 0);
  async_work_group_copy(triples, (global int3 *)data, 5, events[0]);
  wait_group_events(2, events);
  CHECK(tiles[0][49 - i] == 49 - i && tiles[1][i + 26] == 2 * i + 53 && triples[i % 5].z == i % 5 * 4 + 2);

  event_t out = async_work_group_strided_copy(data + 200, tiles[1], 50, 3, 0);
  out = async_work_group_copy((global int3 *)data + 100, triples, 5, out);
  wait_group_events(1, &out);
  CHECK(data[200 + 6 * i] == 4 * i + 1 && data[201 + 6 * i] == 201 + 6 * i && data[350] == 350);
  CHECK(data[400 + i] == (i < 20 ? i : 400 + i));
  FINISH;
}

int space_of(const int *p) { return (to_global(p) != NULL) + 2 * (to_local(p) != NULL) + 4 * !!to_private(p); }

CHECKS(pointer_spaces) {
  START;
  local int near;
  int own = 3;
  CHECK(space_of(data + i) == 1 && space_of(&near) == 2 && space_of(&own) == 4 && space_of(NULL) == 0);
  CHECK(*to_global((int *)data + i) == i && *to_private((int *)&own) == 3);
  CHECK(get_fence((int *)&near) == CLK_LOCAL_MEM_FENCE && get_fence((int *)data) == CLK_GLOBAL_MEM_FENCE);
  int *chosen = data;
  for (int k = 0; k < data[i] % 3; k++) chosen = k ? (int *)&own : (int *)&near;
  CHECK(space_of(chosen) == 1 << i % 3);
  int *listed[] = {data, &near, &own};
  CHECK(space_of(listed[data[i] % 3]) == 1 << i % 3);
  FINISH;
}

CHECKS(vector_memory) {
  START;
  local short near[24 * 3 + 1];
  CHECK(all(vload3(i, data + 1) == 3 * i + (int3)(1, 2, 3)) && vload16(i, data).sf == 16 * i + 15);
  vstore3((short3)(i, -i, 7), i, near + 1);
  global half *halves = (global half *)(data + 512);
  vstorea_half3_rtz((float3)(i, 0.5f, 1e9f), i, halves);
  vstore_half8((double8)(0.25 * i), i, halves + 128);
  SYNC;
  CHECK(near[3 * (23 - i) + 2] == i - 23 && vload2(0, near + 3 * i + 2).y == 7);
  CHECK(all(vloada_half3(i, halves) == (float3)(i, 0.5f, 65504)) && vload_half(4 * i + 1, halves) == 0.5f);
  CHECK(all(vload_half4(2 * i + 1, halves + 128) == 0.25f * i));
  FINISH;
}

CHECKS(vector_forms) {
  START;
  float3 x = convert_float3(vload3(i, data)) - 30.5f, whole;
  int3 counts;
  CHECK(remquo(x, (float3)(2, 3, 4), &counts).z == remainder(x.z, 4.0f) && counts.y == (int)rint(x.y / 3));
  CHECK(fract(x, &whole).y == 0.5f && whole.z == floor(x.z) && ldexp(x, 2).x == 4 * x.x);
  CHECK(lgamma_r(x, &counts).y == lgamma(x.y) && counts.x == sign(tgamma(x.x)));
  CHECK(all(signbit(x) == (x < 0)) && all(convert_uchar3_sat_rtp(x) == convert_uchar3(fmax(ceil(x), 0.0f))));
  uint16 wide = as_uint16(vload16(i, data));
  CHECK(shuffle(wide, (uint2)(i, 31)).x == 16 * i + i % 16 && shuffle2(wide.lo, wide.hi, wide + 1).sf == 16 * i);
  CHECK(dot(as_uchar4(wide.s0 % 256 | 0x200), (char4)(-1, 3, 9, 9)) == 6 - 16 * i % 256);
  CHECK(get_global_linear_id() == i && get_local_linear_id() == i && get_enqueued_local_size(0) == 24);
  FINISH;
}

// These hide a constant from the compiler, so that nothing is folded early.
#define N(n) ((n) + data[0])
#define F(x) ((x) + (float)data[0])

CHECKS(exact_results) {
  START;
  CHECK(mad24(N(-5), 7, 1) == -34);
  CHECK(upsample((char)N(-1), (uchar)2) == -254);
  CHECK(clamp((int4)N(9), 0, 5).w == 5);
  CHECK(max((uint2)N(-1), 3u).y == 4294967295);
  CHECK(mix(F(2), 10.0f, 0.25f) == 4);
  CHECK(smoothstep(0.0f, 4.0f, F(1)) == 0.15625);
  CHECK(step(1.0f, (float2)F(1)).y + sign(F(-3)) == 0);
  CHECK(dot((float3)(F(1), 2, 3), (float3)(4, 5, 6)) == 32);
  CHECK(cross((float4)(F(1), 0, 0, 7), (float4)(0, 2, 0, 7)).z == 2);
  CHECK(length((float2)(F(0x3p100f), 0x4p100f)) / 0x1p100f == 5);
  CHECK(length((double2)(F(3) * 0x1p-600, 0x4p-600)) * 0x1p600 == 5);
  CHECK(normalize((float3)(0, F(0x1p-140f), 0)).y == 1);
  CHECK(normalize((float2)(F(INFINITY), 5)).x == 1);
  CHECK(normalize((float4)F(0)).x == 0);
  CHECK(isnan((float4)F(NAN)).z + 10 * isnan(F(NAN)) == 9);
  CHECK(isless((double2)F(1), (double2)2).x == -1);
  CHECK(any((int4)(0, N(-1), 0, 1)) + 2 * all((int2)(N(-1), 1)) == 1);
  CHECK(select((int2)1, (int2)2, (int2)(N(1), -1)).x + 10 * select(1, 2, N(1)) == 21);
  CHECK(shuffle2((int2)(1, 2), (int2)(3, 4), (uint4)N(7)).z == 4);
  CHECK(as_int(nextafter(F(0), 1.0f)) == 1);
  CHECK(({ int e; frexp(F(48), &e) + e; }) == 6.75);
  CHECK(({ float2 w; modf((float2)F(-2.5f), &w).x * 10 + w.y; }) == -7);
  CHECK(({ float c; sincos(F(0), &c) + c; }) == 1);
  CHECK(rootn(F(-32), 5) + fdim(F(5), 2.0f) + maxmag(F(-4), 3.0f) == -3);
  FINISH;
}
