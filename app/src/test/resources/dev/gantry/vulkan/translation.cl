// Kernels that stress the translation to a shader. Each runs as 4 groups of 16 work-items, and is
// compared with the CPU. A work-item reads its 8 words of `in` and writes its 32 of `out`.
#define KERNEL(name) kernel void name(global const ulong *all_in, global ulong *all_out, local ulong *scratch)
#define BEGIN                                                                                      \
  const int id = get_global_id(0), lid = get_local_id(0);                                          \
  global const ulong *in = all_in + 8 * id;                                                        \
  global ulong *out = all_out + 32 * id;

#define ARITHMETIC(T, U, a, b)                                                                     \
  *out++ = (U)(a / b) ^ (ulong)(U)(a % b) << 32;                                                   \
  *out++ = (U)(a * b - (a >> (b & 7))) + (a < b) + min(a, b) + clz(a) + popcount(b) + rotate(a, b); \
  *out++ = (ulong)add_sat(a, b) ^ sub_sat(a, b) * 3 ^ mul_hi(a, b) * 5 ^ abs(a);

KERNEL(integers) {
  BEGIN
#define OF(T, U) { T a = in[0], b = lid < 2 ? -lid : in[1] >> (lid * 3); ARITHMETIC(T, U, a, b) }
  OF(char, uchar) OF(uchar, uchar) OF(short, ushort) OF(ushort, ushort)
  OF(int, uint) OF(uint, uint) OF(long, ulong) OF(ulong, ulong)
  _BitInt(128) wide = (_BitInt(128))(long)in[2] * (long)in[3] - ((_BitInt(128))in[4] << (lid * 7));
  *out++ = wide >> (lid * 8);
  *out++ = wide < (long)in[5];
  ulong sum = 0;
  for (uint i = 0; i < (uint)in[6] % 1000; i++) sum += (ulong)i * i;
  *out++ = sum;
}

constant float SPECIAL[] = {0.0f, -0.0f, INFINITY, -INFINITY, __builtin_nanf(""), 0x1p-149f, -0x1p-130f, FLT_MAX,
                            0.5f, -0.5f, 1.5f,     -2.5f,     8388607.5f, 1e-20f, 3,      -1e20f};
#define BITS(x) (isnan(x) ? 1 : as_ulong((double)(x)))
#define REALS(T, a, b)                                                                             \
  *out++ = (a < b) | (a <= b) << 1 | (a == b) << 2 | (a != b) << 3 | !(a > b) << 4 | islessgreater(a, b) << 5 \
           | isunordered(a, b) << 6 | isnormal(a) << 7 | isinf(a) << 8 | isfinite(b) << 9 | signbit(a) << 10; \
  *out++ = BITS(a / b); *out++ = BITS(sqrt(a)); *out++ = BITS(a * 0); *out++ = BITS(-a - 0);       \
  *out++ = BITS(floor(a)); *out++ = BITS(ceil(a)); *out++ = BITS(trunc(a)); *out++ = BITS(rint(a)); \
  *out++ = BITS(round(a)); *out++ = BITS(fmin(a, b) + 0); *out++ = BITS(fma(a, b, -a));

KERNEL(reals) {
  BEGIN
  float a = SPECIAL[lid], b = SPECIAL[in[0] % 16];
  REALS(float, a, b)
  double x = id < 32 ? a : a * 0x1p-900, y = id < 48 ? b : b * 0x1p40;
  REALS(double, x, y)
  *out++ = BITS((float)x); *out++ = BITS((float)in[1]); *out++ = BITS((double)(long)in[1]);
  *out++ = (ulong)(float)(in[2] >> 1); *out++ = (char)(float)(lid - 9.5f); *out++ = (uint)(3e9 + lid);
}

// Products that cancel the addend, overflow, or end among the subnormals.
KERNEL(fused) {
  BEGIN
  for (int i = 0; i < 4; i++) {
    ulong mask = i == 0 ? -1 : i == 1 ? 0x9fffffff9fffffff : i == 2 ? 0xa00fffffa07fffff : 0xfff00007ff800007;
    double a = as_double(in[i] & mask), b = as_double(in[i + 1] & mask), c = as_double(in[i + 2] & mask);
    *out++ = BITS(fma(a, b, c)); *out++ = BITS(fma(a, b, -(a * b))); *out++ = BITS(fma(a, 1 / b, b));
    float x = as_float((uint)(in[i] & mask)), y = as_float((uint)(in[i + 1] & mask)), z = as_float((uint)(in[i + 2] & mask));
    *out++ = BITS(fma(x, y, z)); *out++ = BITS(fma(x, y, -(x * y))); *out++ = BITS(fma(x, 1 / y, y));
  }
}

KERNEL(vectors) {
  BEGIN
  uchar16 bytes = as_uchar16(vload2(0, in));
  short8 shorts = as_short8(bytes.sfedcba9876543210) * (short)3;
  int3 three = vload3(1, (global const int *)in) + (int3)(1, 2, 3);
  bytes[lid] = bytes[in[3] % 16] + 1;
  vstore16(bytes, 0, (global uchar *)out + 1);
  vstore3(three.zxy, 1, (global int *)(out + 3));
  *(global long16 *)(out + 16) = convert_long16(bytes) << (long16)(lid) | (long16)(convert_long8(shorts), vload8(0, (global const long *)in));
  out[6] = any(shorts < (short)0) + 2 * all(bytes.lo > (uchar)9);
}

typedef struct __attribute__((packed)) { char tag; long value; short rest; } Packed;
typedef struct { uchar a; double b; ushort c[3]; float2 d; } Record;
constant char *constant WORDS[] = {"zero", "one", "two"};
constant Record RECORDS[] = {{1, 2.5, {3, 4, 5}, {6, 7}}, {8, -9, {10}, {11, 12}}};

KERNEL(views) {
  BEGIN
  local ulong tile[32];
  union { ulong whole[4]; uchar bytes[32]; Packed packed[2]; ushort shorts[16]; } mine = {{in[0], in[1]}};
  mine.bytes[lid] = lid;
  mine.packed[id & 1].value += mine.shorts[in[2] % 16];
  tile[lid] = in[3], tile[16 + lid] = scratch[lid] = in[4];
  barrier(CLK_LOCAL_MEM_FENCE);
  ((local uchar *)tile)[15 - lid] = id;
  ((local ushort *)scratch)[lid] = id;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < 4; i++) *out++ = mine.whole[(i + id) % 4];
  *out++ = ((local Packed *)tile)[lid].value;
  *out++ = as_ulong(((local float4 *)scratch)[lid / 2].zw);
  Record record = RECORDS[id & 1];
  record.c[lid % 3] += WORDS[id % 3][lid % 3];
  *out++ = record.a + (long)record.b + record.c[0] + record.c[1] + record.c[2] + (long)record.d.y;
  ((global Packed *)out)[1] = mine.packed[lid & 1];
}

KERNEL(pointers) {
  BEGIN
  local ulong one[16], other[16];
  ulong own[2] = {in[0], in[1]};
  one[lid] = in[2], other[lid] = in[3], scratch[lid] = in[4], out[9] = in[5];
  ulong *all[] = {own + 1, one + lid, other + lid, scratch + lid, out + 9};
  for (int i = 0; i < 3; i++) *all[(in[6] + i) % 5] += i + 1;
  local ulong *from = one, *to = other;
  for (int i = 0; i < 3; i++) {
    barrier(CLK_LOCAL_MEM_FENCE);
    to[lid] = from[15 - lid] + 1;
    local ulong *next = i == 1 ? scratch : from;
    from = to, to = next;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[0] = own[1], out[1] = one[lid], out[2] = other[lid], out[3] = scratch[lid];
  out[4] = *(local ulong *)((size_t)from + 8 * (lid ^ 1)) + (from + lid > from + 7);
}

KERNEL(atomics) {
  BEGIN
  local int least;
  local union { ulong whole; uint halves[2]; uchar bytes[8]; } mixed[4];
  if (lid < 4) mixed[lid].whole = least = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_min(&least, (int)in[0]);
  atom_add(&mixed[0].whole, in[1]);
  atomic_add(&mixed[1].halves[lid & 1], (uint)in[2]);
  mixed[2 + lid / 8].bytes[lid % 8] = lid;
  atomic_max((global int *)(all_out + 8), (int)in[3]);
  atom_xor(all_out + 9, in[4]);
  atom_min((global long *)all_out + 10, (long)in[5]);
  atomic_sub((global uint *)(all_out + 11), 3);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[0] = least, out[1] = mixed[lid % 4].whole;
}

#define TEN(M, n) M(n##0) M(n##1) M(n##2) M(n##3) M(n##4) M(n##5) M(n##6) M(n##7) M(n##8) M(n##9)
#define STEP(n) if ((x = x * 5 + n) % 97 == 0) { out[2] = n; return; }

KERNEL(control) {
  BEGIN
  uint x = in[0], turns = 0;
  if (x & 1) goto inside;
  while (turns < 20) {
    x = x * 3 + 1;
  inside:
    turns++;
    switch (x % 7) {
      case 0: continue;
      case 1: x += 5;
      case 2: x ^= 9; break;
      case 3: for (uint j = 0; j < 9; j++) for (uint k = 0; k < j; k++) if ((in[k] + x + j) % 41 == 0) goto done;
      default: x >>= 1;
    }
  }
done:
  for (int i = 0; i < 4; i++) {
    scratch[lid] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    int at = 0;
    ulong seen;
    do seen = scratch[at++]; while (at < lid && seen % 3);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (seen & 1) continue;
    x += seen;
  }
  out[0] = x, out[1] = turns;
  TEN(STEP, 1) TEN(STEP, 2) TEN(STEP, 3) TEN(STEP, 4) TEN(STEP, 5) TEN(STEP, 6) TEN(STEP, 7) TEN(STEP, 8) TEN(STEP, 9)
  out[3] = x;
}
