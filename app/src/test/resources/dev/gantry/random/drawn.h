// What every random kernel starts and ends with. RandomKernel and Item do the same in Java.
typedef struct { long total; short part[3]; uchar tag; char sign; } Record;

uint sum4(uint4 v) { return v.x + 2 * v.y + 3 * v.z + 4 * v.w; }

Record turned(Record r, uint by) {
  r.part[by % 3] ^= r.tag;
  if (by & 4) return r;
  r.total = (ulong)r.total + r.sign;
  return r;
}

uint digest(Record r) { return (uint)(r.total ^ r.total >> 32) + r.part[0] + 3 * r.part[1] + 5 * r.part[2] + r.tag + 7 * r.sign; }

#define AT(axis) (get_global_id(axis) - get_global_offset(axis))

#define PARAMETERS global const uint *in, global const uchar *bytes, global uint *out, \
                   global uchar *marks, global uint *counters, global Record *records, uint seven, Record given

#define START \
  uint id = (AT(2) * get_global_size(1) + AT(1)) * get_global_size(0) + AT(0); \
  uint v0 = id, v1 = in[id], v2 = 0, v3 = seven, array[6] = {0}; \
  char c = 0; uchar uc = 0; short s = 0; ushort us = 0; long l = 0; \
  Record r[2] = {given};

#define START_GROUP(size) \
  local uint tile[size]; \
  uint lid = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0); \
  uint group = (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0); \
  tile[lid] = 0; \
  barrier(CLK_LOCAL_MEM_FENCE);

#define END \
  end: out[id] = v0 + 3 * v1 + 5 * v2 + 7 * v3 + array[0] + array[seven - 3] \
               + digest((Record){l, {s, us, 0}, uc, c}) + 9 * digest(r[0]) + 11 * digest(r[1]);
