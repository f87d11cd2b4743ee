// Integers of over 64 bits, as a low and a high word, and the counting of bits.

u64vec2 wide_signed(int64_t a) { return u64vec2(a, a >> 63); }

u64vec2 wide_add(u64vec2 a, u64vec2 b) {
  uint64_t low = a.x + b.x;
  return u64vec2(low, a.y + b.y + uint64_t(low < a.x));
}

u64vec2 wide_sub(u64vec2 a, u64vec2 b) { return u64vec2(a.x - b.x, a.y - b.y - uint64_t(a.x < b.x)); }

u64vec2 wide_mul(u64vec2 a, u64vec2 b) {
  const uint64_t LOW = 0xfffffffful;
  uint64_t a0 = a.x & LOW, a1 = a.x >> 32, b0 = b.x & LOW, b1 = b.x >> 32;
  uint64_t first = a1 * b0 + (a0 * b0 >> 32), second = a0 * b1 + (first & LOW);
  return u64vec2(a.x * b.x, a1 * b1 + (first >> 32) + (second >> 32) + a.x * b.y + a.y * b.x);
}

u64vec2 wide_shl(u64vec2 a, uint count) {
  uint n = count & 63u;
  uint64_t low = a.x << n, high = a.y << n | a.x >> 1 >> 63u - n;
  return count < 64u ? u64vec2(low, high) : u64vec2(0, low);
}

u64vec2 wide_lshr(u64vec2 a, uint count) {
  uint n = count & 63u;
  uint64_t high = a.y >> n, low = a.x >> n | a.y << 1 << 63u - n;
  return count < 64u ? u64vec2(low, high) : u64vec2(high, 0);
}

u64vec2 wide_ashr(u64vec2 a, uint count) {
  uint64_t sign = uint64_t(int64_t(a.y) >> 63);
  return wide_lshr(a ^ sign, count) ^ sign;
}

int wide_compare(u64vec2 a, u64vec2 b, bool signs) {
  uint64_t flip = uint64_t(signs) << 63;
  bool less = a.y == b.y ? a.x < b.x : (a.y ^ flip) < (b.y ^ flip);
  return a == b ? 0 : less ? -1 : 1;
}

uint count_ones(uint a) { return uint(bitCount(a)); }
uint count_ones(uint64_t a) { return count_ones(uint(a)) + count_ones(uint(a >> 32)); }
uint count_ones(u64vec2 a) { return count_ones(a.x) + count_ones(a.y); }

uint leading_zeros(uint a) { return uint(31 - findMSB(a)); }

uint leading_zeros(uint64_t a) {
  bool low = uint(a >> 32) == 0u;
  return leading_zeros(low ? uint(a) : uint(a >> 32)) + (low ? 32u : 0u);
}

uint leading_zeros(u64vec2 a) { return leading_zeros(a.y == 0ul ? a.x : a.y) + (a.y == 0ul ? 64u : 0u); }
