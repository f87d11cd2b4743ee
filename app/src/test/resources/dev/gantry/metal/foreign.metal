#include <metal_stdlib>
using namespace metal;

kernel void flip(threadgroup int* tile [[threadgroup(0)]], constant int& plus [[buffer(4)]], device int* values [[buffer(2)]], uint3 id [[thread_position_in_grid]])
{
    tile[id.x] = values[id.x];
    threadgroup_barrier(mem_flags::mem_threadgroup);
    values[id.x] = tile[2 - id.x] + plus;
}
