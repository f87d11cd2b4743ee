#include "check.h"

typedef struct Node { constant struct Node *next; constant char *name; short2 value; } Node;
constant Node LAST = {0, "last", (short2)(5, 6)};
#ifdef NO_CYCLES // LLVM cannot write a constant that points to itself as PTX.
constant Node SECOND = {&LAST, "second", (short2)(3, 4)};
#else
#define SECOND NODES[1]
#endif
constant Node NODES[] = {{&SECOND, "first", (short2)(1, 2)}, {&LAST, "second", (short2)(3, 4)}};
constant int EVEN[] = {0, 2, 4}, ODD[] = {1, 3, 5, 7};
constant int *constant TABLES[] = {EVEN, ODD, &ODD[2]};
constant float3 CORNERS[2][2] = {{(float3)(1, 2, 3)}, {(float3)(4), (float3)(7, 8, 9)}};
constant double HALF = 0.5;
int text_length(constant char *text) { int n = 0; while (*text++) n++; return n; }
CASE(constant_tables) {
  START;
  constant uchar own[] = {9, 8, 7};
  int sum = 0;
  for (constant Node *node = NODES + (id & 1); node; node = node->next) sum += text_length(node->name) + node->value.y;
  CHECK(sum == (id & 1 ? 20 : 27) && TABLES[id % 3][1] == (id % 3 == 0 ? 2 : id % 3 == 1 ? 3 : 7));
  CHECK(CORNERS[one][id & 1].z == (id & 1 ? 9 : 4) && CORNERS[0][one].x == 0 && *&HALF == 0.5 && own[id % 3] == 9 - id % 3);
  CHECK("abcdef"[id % 6] == 'a' + id % 6 && text_length(id & 1 ? "" : "four") == (id & 1 ? 0 : 4));
  constant char *words[] = {"x", "yy", "zzz"};
  Node copy = NODES[id & 1];
  CHECK(text_length(words[id % 3]) == 1 + id % 3 && copy.next->value.x == (id & 1 ? 5 : 3));
}

CASE(pointers_outside_their_object_are_only_formed) {
  START;
  int own[4] = {1, 2, 3, 4}, sum = 0;
  for (int *p = own + 4 * one; p != own;) sum += *--p;
  global int *end = memory + 64 * 48, *fortran = mine - 1, *far = memory + 1000000 * one;
  fortran[1] = sum;
  CHECK(mine[0] == 10 && end - mine == 64 * (48 - id) && far > end && far[64 * id - 1000000] == 10);
  global int *none = one ? 0 : memory;
  CHECK((none ? *none : 3) == 3 && (id + 4 * one < 4 ? own[id + 4] : 0) == 0 && (id < 3 ? EVEN[id] : 2 * id) == 2 * id);
  for (int i = 0; i < one - 1; i++) sum += far[i];
  for (int i = 0; i < 1000; i++) { if (i == 4 * one) break; sum += own[i]; }
  CHECK(sum == 20);
}

void exchange(int **a, int **b) { int *kept = *a; *a = *b; *b = kept; }
typedef struct { global int *far; local int *near; int *own; } Places;
CASE(pointers_in_memory) {
  START;
  local int shared[24];
  int a[3] = {1, 2, 3}, b = 4, *p = a + 3, *q = &b, *list[3] = {&b, a, a + 2};
  if (id & 1) exchange(&p, &q);
  CHECK((id & 1 ? q[-1] : p[-1]) == 3 && *list[id % 3] == (id % 3 == 0 ? 4 : id % 3 == 1 ? 1 : 3));
  Places places[2] = {{mine, shared + id % 24, a}, {mine + 64, shared + id % 24 + 1, &b + 1}};
  Places *chosen = places + one;
  chosen->far[-1] = chosen->near[-1] = chosen->own[-1];
  CHECK(mine[63] == 4 && *places[one - 1].near == 4);
  int *ends[2] = {a - 1, a + 100};
  CHECK(ends[id & 1][id & 1 ? -99 : 2] == 2);
}

CASE(pointers_as_integers) {
  START;
  global char *bytes = (global char *)mine + 1 + id % 7;
  global int *aligned = (global int *)(((uintptr_t)bytes + 15) & ~(uintptr_t)15);
  *aligned = id + 1;
  CHECK(mine[4] == id + 1 && (intptr_t)aligned - (intptr_t)mine == 16);
  int own[4] = {5, 6, 7, 8};
  size_t address = (size_t)own + 4 * (id & 3);
  *(int *)address += 10;
  CHECK(own[id & 3] == 15 + (id & 3));
  local int shared[24];
  *(local int *)((size_t)shared + 4 * (id % 24)) = id;
  CHECK(shared[id % 24] == id && *(constant int *)((size_t)ODD + 4 * one) == 3);
}

CASE(pointers_chosen_as_the_kernel_runs) {
  START;
  int small[2] = {1, 2}, large[9] = {[8] = 3}, *p = small, *q = large, sum = 0;
  for (int i = 0; i < id % 5; i++) { int *kept = p; p = q; q = kept; }
  CHECK(p[p == small ? 1 : 8] == (id % 5 & 1 ? 3 : 2));
  global int *target = id % 3 ? mine + 63 : failed + id;
  *target += 0;
  switch (id % 4) { case 0: p = small + 1; break; case 1: p = large + 8; break; case 2: p = &sum; break; default: p = 0; }
  CHECK((p ? *p : 9) == (id % 4 == 0 ? 2 : id % 4 == 1 ? 3 : id % 4 == 2 ? 0 : 9));
}

float trace(global float (*matrix)[4], int n) { return n > 1 ? matrix[0][0] + matrix[1][1] : 0; }
typedef struct { int count; int items[1]; } Header;
CASE(memory_seen_as_other_types) {
  START;
  global float (*matrix)[4] = (global float (*)[4])mine;
  matrix[0][0] = 1, matrix[one][1] = id;
  CHECK(trace(matrix, 2) == id + 1);
  ((global Header *)mine)->items[10 * one] = 7;
  CHECK(mine[11] == 7);
  ulong own[3] = {0};
  ((uchar *)own)[9 + (id & 1)] = 1;
  ((ushort2 *)own)[5 * one] = (ushort2)(2, 3);
  CHECK(own[1] == (id & 1 ? 0x10000 : 0x100) && own[2] == 0x0003000200000000UL);
  local uint4 shared[24];
  shared[id % 24] = (uint4)(id, 0, 0, 0x01020304);
  barrier(CLK_LOCAL_MEM_FENCE);
  CHECK(((local uchar *)shared)[(23 - id % 24) * 16 + 12 + id % 4] == 4 - id % 4);
}

CASE(the_last_bytes_of_an_object) {
  START;
  float own[3] = {1, 2, id};
  uchar bytes[7] = {1, 2, 3, 4, 5, 6, 7};
  CHECK(vload3(0, own).z == id && vload3(one, bytes + 1).z == 7 && vload3(0, EVEN).z == 4);
  vstore3((int3)(1, 2, 3), 0, mine + 61);
  CHECK(vload3(one, mine + 58).z == 3 && vload16(3, mine).sf == 3 && atomic_add(mine + 63, 1) == 3);
  ((global int3 *)mine)[15].z = 9;
  CHECK(((global int3 *)mine)[15 * one].z == 9);
}

CASE(copies_of_memory) {
  START;
  typedef struct { short values[101]; } Block;
  Block a, b;
  for (int i = 0; i < 101; i++) a.values[i] = i + id;
  *(global Block *)mine = a;
  b = *(global Block *)mine;
  b = b;
  CHECK(b.values[100 - id] == 100);
  __builtin_memmove(a.values + 1, a.values, 2 * (id + 1));
  __builtin_memset(b.values, 1, id);
  __builtin_memcpy(b.values + 101, a.values + 101, one - 1);
  CHECK(a.values[id + 1] == 2 * id && a.values[id + 2] == 2 * id + 2 && (id < 2 || b.values[0] == 257));
}

CASE(a_large_private_array) {
  START;
  int sieve[3000];
  for (int i = 0; i < 3000; i++) sieve[i] = i ^ id;
  barrier(CLK_LOCAL_MEM_FENCE);
  CHECK(sieve[2999 - id * one] == ((2999 - id) ^ id));
}

void add(global int *restrict to, const global int *restrict from) { *to += *from; }
CASE(restrict_and_local_pointers) {
  START;
  local int first[24], second[24];
  local int *local kept[2];
  if (id % 24 == 0) kept[0] = first, kept[1] = second;
  first[id % 24] = id, second[id % 24] = -id, mine[1] = 5;
  barrier(CLK_LOCAL_MEM_FENCE);
  add(mine, mine + 1);
  CHECK(kept[id & 1][(id ^ 1) % 24] == (id & 1 ? -(id ^ 1) : id ^ 1) && mine[0] == 5);
}
