#include "check.h"

typedef union { float f; uint u; uchar bytes[4]; ushort2 halves; } Word;
typedef union { char c; long l; double d; int3 v; } Wide;
CASE(unions) {
  START;
  Word w;
  w.f = one;
  CHECK(w.u == 0x3f800000 && w.bytes[3] == 0x3f && w.halves.y == 0x3f80);
  w.bytes[id % 3] = 1;
  CHECK(w.u == (0x3f000000 | (id % 3 == 2 ? 0x10000 : 0x800000 | 1 << 8 * (id % 3))));
  Wide a = {.l = -id - 1}, b = a;
  CHECK(b.c == -id - 1 && b.v.y == -1 && sizeof(Wide) == 16);
  global Wide *kept = (global Wide *)mine;
  kept[one] = b;
  kept[one].d = 2;
  CHECK(mine[5] == 0x40000000);
}

CASE(bit_casts) {
  START;
  long wide = 0x0807060504030201L + id;
  CHECK(as_uchar8(wide).s0 == 1 + id && as_short4(wide).w == 0x0807 && as_int2(wide).y == 0x08070605);
  CHECK(as_long(as_float2(wide).yx) == (0x0403020108070605L + ((long)id << 32)));
  CHECK(as_uint4(as_uchar16((uint4)(id, 1, 2, 3)).sfedcba9876543210).w == (uint)id << 24);
  CHECK(as_float3((int4)(0x40000000 * one)).z == 2);
  CHECK(as_ulong16(as_double16((ulong16)(wide))).sf == wide);
  float f = id;
  CHECK(*(int *)&f == as_int(f) && ((uchar *)&wide)[7 * one] == 8);
}

typedef struct { char c; float3 v; short s[3]; struct { uchar u; long l; } inner; } Mixed;
Mixed make(int seed) { return (Mixed){seed, (float3)(seed, 1, 2), {1, 2, seed}, {200, -seed}}; }
Mixed change(Mixed m, int at) { m.s[at] += 10; m.v.zy = m.v.xz; return m; }
CASE(structs_by_value) {
  START;
  Mixed a = make(id), b = change(a, id % 3), c = id & 1 ? a : b;
  CHECK(a.s[id % 3] + 10 == b.s[id % 3] && b.v.z == id && b.v.y == 2 && c.inner.l == -id);
  CHECK(c.v.y == (id & 1 ? 1 : 2) && make(3).s[2 * one] == 3 && sizeof(Mixed) == 64);
  global Mixed *out = (global Mixed *)mine;
  out[0] = out[2] = b;
  out[one] = change(out[2], 0);
  CHECK(out[1].inner.u == 200 && out[1].s[0] == b.s[0] + 10 && mine[16 + 4] == as_int((float)id));
  Mixed list[3] = {a, b};
  list[2] = list[id & 1];
  CHECK(list[one + 1].v.y == (id & 1 ? 2 : 1));
}

typedef struct __attribute__((packed)) { char c; int i; short s; long l; float2 f; } Packed;
typedef struct { char c; int i __attribute__((aligned(32))); } Spread;
CASE(packed_and_aligned) {
  START;
  global Packed *p = (global Packed *)mine + id % 5;
  *p = (Packed){1, id, -2, 1L << 40, (float2)(3, 4)};
  p->i += 0x01020300;
  p[1] = p[0];
  CHECK(sizeof(Packed) == 23 && p[one].l == 1L << 40 && p[1].f.y == 4 && ((global uchar *)p)[23 + 4] == 1);
  Spread s[2] = {{1, 2}, {3, id}};
  CHECK(sizeof s == 128 && s[one].i == id);
}

CASE(private_and_local_memory_is_aligned) {
  START;
  char odd[3] = {1, 2, 3};
  long16 big[2];
  char block[20] __attribute__((aligned(64)));
  local char small[5];
  local double8 wide[2];
  odd[id % 3] = block[id % 20] = small[0] = 0;
  CHECK(((size_t)(big + one) & 127) == 0 && ((size_t)block & 63) == 0 && ((size_t)wide & 63) == 0);
  CHECK((size_t)&odd[2] - (size_t)odd == 2);
}

float16 spread(float3 a, uchar2 b, double4 c) { return (float16)(a, convert_float2(b), convert_float4(c), a.zyx, a.xxyy); }
CASE(swizzles) {
  START;
  float16 v = spread((float3)(id, 1, 2), (uchar2)(3, 4), (double4)(5, 6, 7, 8));
  CHECK(v.sb == id && v.hi.lo.y == 2 && v.even.odd.x == 2 && v.sF == 1 && v.odd.s3 == 7);
  v.s05af = v.sfa50;
  v.lo.hi.xz += 100;
  CHECK(v.sf == id && v.s0 == 1 && v.s4 == 104 && v.s6 == 106 && vec_step(float3) == 4);
  int3 t = (int3)(1, 2, id);
  t.hi.x += t.lo.y;
  t.even = t.even.yx;
  CHECK(t.x == id + 2 && t.z == 1);
  global int4 *g = (global int4 *)mine;
  g[one].wx = t.xy;
  g[1].odd += 1;
  CHECK(mine[4] == 2 && mine[5] == 1 && mine[6] == 0 && mine[7] == id + 3);
  int8 e = (int8)(0, 1, 2, 3, 4, 5, 6, 7);
  e[id & 7] = -1;
  CHECK(e[(id + 1) & 7] == ((id + 1) & 7) && ((int *)&e)[id & 7] == -1);
}

CASE(vector_operators) {
  START;
  char4 c = (char4)(100, -100, 3, id);
  CHECK(all(c + c == (char4)(-56, 56, 6, 2 * id)) && all((c > (char)5).xyz == (char3)(-1, 0, 0)));
  CHECK(all((c << (char4)(9 * one)).xz == (char2)(-56, 6)) && (c / (char)-3).y == 33 && (c % (char)7).y == -2);
  CHECK(all((!c).xw == (char2)(0, id ? 0 : -1)) && (c && (char4)(0, 1, 1, 1)).y == -1 && (~c).z == -4);
  long2 picked = (long2)(-one, one) ? (long2)(1, 2) : (long2)(3, 4);
  CHECK(picked.x == 1 && picked.y == 4);
  double2 d = (double2)(id, NAN);
  CHECK((d != d).y == -1L && (d == d).x == -1L && (d < 100).y == 0);
  ushort16 u = (ushort16)(65535 * one);
  u++;
  --u.s3;
  CHECK(u.s0 == 0 && u.s3 == 65535 && (u * u).s3 == 1 && (-u).s3 == 1);
  uint3 q = (uint3)(7, 8, 9 + id) / (uint3)(one, 2, 3);
  CHECK(q.x == 7 && q.z == 3 + id / 3 && ((int4)(true)).x != 0);
}

typedef enum { LOW = -2, MIDDLE, HIGH = 1 << 30 } Level;
typedef struct { bool flags[5]; Level level; } Settings;
bool odd(int x) { return x & 1; }
CASE(bools_and_enums) {
  START;
  Settings s = {{true, 2 * one, 0.5f * one, 256 * one}, id & 1 ? HIGH : LOW};
  s.flags[4] = odd(id);
  s.flags[id % 4] ^= true;
  int count = 0;
  for (int i = 0; i < 5 * one; i++) count += s.flags[i];
  CHECK(count == 3 + odd(id) && (s.level == HIGH) == odd(id) && MIDDLE == -1 && (float)s.flags[4] == (id & 1));
  bool b = id;
  b++;
  b += 5;
  global bool *kept = (global bool *)mine;
  kept[id % 4] = b;
  CHECK(mine[0] == 1 << 8 * (id % 4) && -b == -1 && (bool)mine && (bool)(NAN * one));
}

CASE(integer_edges) {
  START;
  int low = INT_MIN * one;
  CHECK(one << 33 * one == 2 && 1L << 65 * one == 2 && low >> 63 * one == -1 && (uchar)one << 9 == 512);
  CHECK(-7 * one / 2 == -3 && -7 * one % 2 == -1 && low / (id + 2) == (int)((long)low / (id + 2)));
  CHECK((-one < 1u) == 0 && (long)-one < 1u && (ulong)-one / (id + 1) * (id + 1) + (ulong)-one % (id + 1) == ULONG_MAX);
  CHECK((char)(200 * one) == -56 && (uint)(4e9f * one) == 4000000000u && (ulong)(1.8e19 * one) == 18000000000000000000UL);
  CHECK((float)(ULONG_MAX - id) == 0x1p64f && (double)(uint)-one == 4294967295.0 && (int)(-2.9f * one) == -2);
  CHECK((float)(0x1000001000000001L * one) == 0x1.000002p60f && (float)(16777217 * one) == 16777216.0f);
  CHECK(LONG_MIN / (3L * one) == -3074457345618258602L && (uint)low / (uint)(id + 1) == 0x80000000UL / (id + 1));
  ushort s = 65535 * one;
  s += id;
  s /= one + 1;
  CHECK(s == (id ? (id - 1) / 2 : 32767));
}

constant float EDGES[] = {INFINITY, NAN};
CASE(float_edges) {
  START;
  float zero = one - 1, nan = as_float(0x7fc00000 * one), infinite = as_float(0x7f800000 * one);
  CHECK(as_int(-zero) == INT_MIN && as_int(zero * -1) == INT_MIN && as_int(-zero + 0.0f) == 0);
  CHECK(!(nan < id) && !(nan >= id) && nan != nan && !!nan && (nan > 0 ? 1 : 2) == 2);
  CHECK(1 / zero == infinite && isnan(infinite - infinite) && isnan(infinite * zero) && -1 / infinite == 0);
  CHECK(as_int(0.0f - zero) == 0 && isnan(infinite * 0.0f) && as_int(-one * 0.0f) == INT_MIN && isnan(nan - nan));
  CHECK(as_long(-(double)zero + 0.0) == 0 && isnan(0.0 / zero) && isnan(infinite * 0.0f + 1) && as_int(-zero * 2 + 0.0f) == 0);
  CHECK(isnan(EDGES[one]) && isnan(infinite * -0.0f) && as_int(one * -0.0f) == INT_MIN && as_int(-zero - -0.0f) == 0);
  float big = 16777216.0f * one;
  CHECK(big + 1 - big == 0 && (float)(1e300 * one) == infinite && 0.1 * one != 0.1f * one);
}

CASE(half_pointers) {
  START;
  global half *h = (global half *)mine;
  vstore_half(1.5f + id, 3, h);
  CHECK(vload_half(0, h + 3 * one) == 1.5f + id && sizeof(half) == 2 && (h + 5) - h == 5);
  ushort bits[4] = {0x3c00, 0xc000, 0x7c00, 0};
  float4 f = vload_half4(0, (half *)bits);
  CHECK(f.x == 1 && f.y == -2 && f.z == INFINITY);
}

CASE(volatile_objects) {
  START;
  volatile int counter = id;
  volatile int4 v = (int4)(1, 2, 3, 4);
  volatile Mixed m = make(id);
  volatile short list[4] = {1, 2};
  volatile global int *g = mine;
  volatile local int shared[24];
  for (volatile int i = 0; i < id % 4; i++) counter += 2, list[i]++, v.y++;
  shared[id % 24] = *g = counter;
  Mixed copy = m;
  CHECK(*g == id + 2 * (id % 4) && shared[id % 24] == *g && v.y == 2 + id % 4 && list[2] == (id % 4 == 3) && copy.c == id);
}

CASE(initialisers) {
  START;
  int sparse[40] = {[3] = 1, [30] = id, 7}, grid[3][4] = {{1}, {2, 3}, [2][3] = 9};
  char text[] = "a\tb\x41\101", padded[12] = "hi";
  struct { int a; float2 b[2]; } s = {.b[1] = (float2)(1, id)};
  int2 literal = (struct { int2 v; }){(int2)(5, id)}.v;
  CHECK(sparse[31 * one] == 7 && sparse[4 + id % 20] == 0 && grid[2 * one][3] == 9 && (&grid[0][0])[5 * one] == 3);
  CHECK(sizeof text == 6 && text[3 + (id & 1)] == 'A' && padded[2 + id % 10] == 0 && s.b[one].y == id && literal.y == id);
  for (int round = 0; round < 2 * one; round++) {
    int fresh[20] = {0};
    CHECK(fresh[id % 20] == 0);
    fresh[id % 20] = 1;
  }
}
