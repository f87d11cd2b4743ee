#version 450
#include "bias.glsl"

layout(local_size_x = 4) in;
layout(set = 1, binding = 0) buffer Result { float values[]; } result;
layout(set = 0, binding = 3) readonly buffer Input { float x[]; };
layout(set = 0, binding = 1) uniform Settings { float gain; } settings;
layout(push_constant) uniform Push { int turns; vec2 line; };

void main() {
  float sum = BIAS + OFFSET;
  for (int i = 0; i < turns; i++) sum += x[(gl_GlobalInvocationID.x + 4 * i) % x.length()];
  result.values[gl_GlobalInvocationID.x] = settings.gain * sum * line.x + line.y;
}
