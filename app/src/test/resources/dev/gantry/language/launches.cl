typedef struct { char c; float8 wide; short3 three; union { uchar bytes[8]; double d; } either; char flag; } Mixed;
typedef struct { int values[300]; } Large;
typedef struct { uchar bytes[3]; } Tiny;

kernel void arguments(char c, Tiny tiny, Mixed mixed, ushort s, long16 wide, uchar3 three, Large large, global long *out) {
  int id = get_global_id(0);
  Mixed own = mixed;
  large.values[id] += c;
  out[id] = large.values[id] + large.values[299 - id] + tiny.bytes[id % 3] + s + wide.sf + three.z
          + (long)((volatile Mixed *)&own)->wide.s7 + mixed.three.z + mixed.either.bytes[id % 8] + mixed.flag;
}

__attribute__((reqd_work_group_size(3, 2, 1)))
kernel void required(global int *out) {
  out[get_global_id(1) * 6 + get_global_id(0)] = 10 * get_local_id(1) + get_local_id(0);
}

#if __OPENCL_C_VERSION__ >= 200
kernel void ragged(global int *out) {
  local int count;
  if (get_local_linear_id() == 0) count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&count);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_linear_id()] = 1000 * count + 100 * get_local_size(0) + 10 * get_enqueued_local_size(0) + get_num_groups(1);
}
#endif
