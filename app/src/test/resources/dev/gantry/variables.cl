typedef struct { char tag; double weight; short3 corner; } Item;

global int counter = 40;
global float table[100] = {1.5f, 2.5f};
global Item item = {'x', 0.25, (short3)(1, 2, -3)};
global long spare = -7;

int next(void) {
  static global int calls;
  calls++;
  return atomic_inc(&counter) + 1000 * calls;
}

kernel void take(global int *out) { out[0] = next(); }

kernel void count(void) { atomic_inc(&counter); }

kernel void look(global float *out, int at) {
  out[0] = table[at] + item.tag + (float)item.weight + item.corner.z;
}
