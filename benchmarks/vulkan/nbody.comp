#version 450
layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer X { vec4 x[]; };
layout(binding = 1) writeonly buffer Y { vec4 y[]; };
layout(push_constant) uniform Push { int n; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  vec3 me = x[i].xyz, sum = vec3(0);
  for (int j = 0; j < n; j++) {
    vec4 body = x[j];
    vec3 d = body.xyz - me;
    float inverse = inversesqrt(dot(d, d) + 0.01);
    sum += d * (body.w * inverse * inverse * inverse);
  }
  y[i] = vec4(sum, 0);
}
