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
layout(constant_id = 8) const uint LIMITED_LOOPS = 0u;
layout(constant_id = 9) const uint HALTING_FENCES = 0u;

layout(push_constant, std430) uniform Block { uint words[30]; uint64_t overflow; } block;
layout(buffer_reference, buffer_reference_align = 4, std430) readonly buffer Overflow { uint word; };
