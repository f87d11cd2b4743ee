// Each kernel makes one access outside an object when `at` is 8, and none when it is 0. The start
// of its name is that object's. The buffers have 8 ints, and a group has 4 work-items.
#define CASE(name) kernel void name(global int *data, global int *other, constant int *fixed, local int *given, int at)

typedef struct { int values[4]; } Block;
constant int table[8] = {1, 2, 3, 4, 5, 6, 7, 8};

CASE(data_vload) { other[0] = vload4(0, data + at - at / 4).w; }
CASE(data_vload3) { other[0] = vload3(at / 4, data).z; }
CASE(data_vstore) { vstore2((int2)(1), 0, data + at - at / 8); }
CASE(data_vload_half) { other[0] = vload_half(2 * at, (global half *)data); }
CASE(data_vstore_half) { vstore_half4((float4)(1), 0, (global half *)data + 2 * at - at / 4); }
CASE(data_atomic) { atomic_inc(data + at); }
CASE(data_compare_exchange) { atomic_cmpxchg(data - at, 0, 1); }
CASE(data_wide_atomic) { atom_add((global long *)data + at / 2, 1L); }
CASE(data_pointer_result) { other[0] = frexp(3.0f, data + at); }
CASE(data_struct_copy) { *(global Block *)other = *(global Block *)(data + at - at / 4); }
CASE(data_memcpy) { __builtin_memcpy(data + 1, other, 4 * at); }
CASE(data_memset) { __builtin_memset(data, 1, 4 * at + 1); }
CASE(data_one_byte) { ((global char *)data)[4 * at] = 1; }
CASE(data_chosen) { (get_local_id(0) == 3 ? data : other)[get_local_id(0) == 3 ? at : 0] = 1; }
CASE(data_walked) { for (global int *p = data; p <= data + at; p++) *p = 1; }
CASE(data_wrapped_index) { data[(long)at << 32] = 1; }
CASE(data_printed) { if (at) { for (int i = 0; i < 8; i++) data[i] = -1; printf("%s", (global char *)data); } }
CASE(data_copied_in) { event_t done = async_work_group_copy(given, data + 1, at, 0); wait_group_events(1, &done); }
CASE(data_copied_out) { event_t done = async_work_group_strided_copy(data, given, 2, at, 0); wait_group_events(1, &done); }
CASE(given_copied_in) { event_t done = async_work_group_copy(given + 1, data, at, 0); wait_group_events(1, &done); }
CASE(given_atomic) { atomic_add(given + at, 1); }
CASE(fixed_vload) { other[0] = vload8(at / 8, fixed).s0; }
CASE(table_read) { other[0] = table[at]; }
CASE(table_struct_copy) { *(global Block *)other = *(constant Block *)(table + at - at / 4); }
CASE(shared_vstore) { local int shared[8]; vstore4((int4)(1), at / 4, shared); barrier(CLK_LOCAL_MEM_FENCE); other[0] = shared[1]; }
CASE(own_vload) { int own[8] = {0}; other[0] = vload4(0, own + at - at / 4).w; }
CASE(own_pointer_result) { float own[8]; other[0] = sincos(1.0f, own + at); }
CASE(own_memcpy) { int own[4] = {0}; __builtin_memcpy(own, data, 4 * at); other[0] = own[0]; }
CASE(own_chosen) { int own[8] = {0}, more[20] = {0}; other[0] = (at ? own : more)[at]; }
CASE(own_struct) { Block own = {{0}}; own.values[at] = 1; other[0] = own.values[0]; }
CASE(outside_stored_pointer) { global int *kept[2] = {data, other}; kept[data[0]][1000000 * at] = 1; }
CASE(outside_integer_pointer) { *(global int *)((size_t)data + 4000000L * at) = 1; }
CASE(null_pointer) { *(at ? 0 : data) = 1; }
