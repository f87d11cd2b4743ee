#version 450
// Shows how a driver rounds. The macro "real" is float or double.

layout(local_size_x = 64) in;
layout(binding = 0) buffer Rows { real rows[]; };

void main() {
  uint i = 3 * gl_GlobalInvocationID.x;
  real a = rows[i], b = rows[i + 1], c = rows[i + 2];
  precise real fused = fma(a, b, -c), quotient = a / b, root = sqrt(a);
  rows[i] = fused;
  rows[i + 1] = quotient;
  rows[i + 2] = root;
}
