#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

layout(local_size_x_id = 0, local_size_y_id = 1, local_size_z_id = 2) in;
layout(constant_id = 3) const uint KERNEL = 0u;
layout(constant_id = 4) const uint DYNAMIC_LOCAL_BYTES = 0u;
layout(constant_id = 5) const uint PADDED = 0u;
layout(constant_id = 6) const uint FUSED_FMA = 0u;
layout(constant_id = 7) const uint EXACT_DIVISION = 0u;
layout(constant_id = 8) const uint LAVAPIPE = 0u;

layout(push_constant, std430) uniform Block { uint64_t words[15]; uint64_t overflow; } block;
layout(buffer_reference, buffer_reference_align = 8, std430) readonly buffer Overflow { uint64_t word; };

// Zero, since the address is aligned, but no driver can tell.
uint HIDDEN_ZERO = uint(block.overflow) & 1u;

// Older lavapipe goes on computing a loop's values for the work-items that have left it, unless they
// meet other values after the loop. So each loop has a second exit, with this condition.
bool NEVER = LAVAPIPE != 0u && HIDDEN_ZERO != 0u;

// Lavapipe counts a fence as a barrier, which must not be in a branch. Its atomics order memory.
#define FENCE if (LAVAPIPE == 0u) memoryBarrier()
