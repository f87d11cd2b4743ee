#include "check.h"

int bump(int *p) { return ++*p; }
int space(int *p) { return (to_global(p) ? 1 : 0) + (to_local(p) ? 2 : 0) + (to_private(p) ? 4 : 0); }
CASE(generic_pointers) {
  START;
  local int shared[24];
  int own[2] = {0, 30};
  shared[id % 24] = 20, mine[0] = 10;
  int *p = id % 3 == 0 ? (int *)mine : id % 3 == 1 ? (int *)(shared + id % 24) : own + 1;
  CHECK(bump(p) == 11 + id % 3 * 10 && mine[0] + shared[id % 24] + own[1] == 61 && bump(own) == 1);
  int *list[3] = {mine, shared + id % 24, own + 1};
  CHECK(list[id % 3] == p && *list[id % 3 * one] == 11 + id % 3 * 10 && list[(id + 1) % 3] != p);
  if (id % 3 == 0) CHECK(*(global int *)p == 11);
  if (id % 3 == 1) CHECK(*(local int *)p == 21);
  global int *none = one ? NULL : mine;
  local int *nowhere = one ? NULL : shared;
  CHECK((int *)none == NULL && (int *)nowhere == NULL && (int *)shared != NULL);
}

CASE(a_generic_pointer_tells_its_space) {
  START;
  local int shared[24];
  int own = 0;
  CHECK(space(mine) == 1 && space(shared + id % 24) == 2 && space(&own) == 4);
  int *list[3] = {mine, shared, &own};
  CHECK(space(list[id % 3]) == 1 << id % 3 && space(id & 1 ? (int *)mine : &own) == (id & 1 ? 1 : 4));
  *to_global((int *)mine) = 3;
  CHECK(mine[0] == 3 && (get_fence((int *)shared) & CLK_LOCAL_MEM_FENCE) && (get_fence((int *)mine) & CLK_GLOBAL_MEM_FENCE));
}

typedef struct { float4 v; int n; } Pair;
void copy(Pair *to, const Pair *from) { *to = *from; }
CASE(builtins_and_copies_take_generic_pointers) {
  START;
  local Pair shared[24];
  Pair own = {(float4)(id + 0.25f), id};
  copy(id & 1 ? (Pair *)mine : shared + id % 24, &own);
  float *p = id & 1 ? (float *)mine : (float *)(shared + id % 24);
  CHECK(vload4(0, p).w == id + 0.25f && fract(p[0], p + 1) == 0.25f && p[1] == id);
  CHECK(get_global_linear_id() == id && get_local_linear_id() == id % 24 && get_enqueued_local_size(0) == 24);
}
