#version 450
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) writeonly buffer Y { float y[]; };
layout(push_constant) uniform Push { int n; };
shared float scratch[256];

void main() {
  uint lid = gl_LocalInvocationID.x;
  scratch[lid] = x[gl_GlobalInvocationID.x];
  barrier();
  for (uint stride = gl_WorkGroupSize.x / 2; stride > 0; stride >>= 1) {
    if (lid < stride) scratch[lid] += scratch[lid + stride];
    barrier();
  }
  if (lid == 0) y[gl_WorkGroupID.x] = scratch[0];
}
