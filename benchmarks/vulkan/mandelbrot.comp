#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 1) writeonly buffer Y { float y[]; };
layout(push_constant) uniform Push { int n; };

void main() {
  int px = int(gl_GlobalInvocationID.x), py = int(gl_GlobalInvocationID.y), steps = 0;
  float cx = 3.0 * px / n - 2.0, cy = 3.0 * py / n - 1.5, re = 0, im = 0;
  for (; steps < 256 && re * re + im * im < 4.0; steps++) {
    float next = re * re - im * im + cx;
    im = 2.0 * re * im + cy;
    re = next;
  }
  y[py * n + px] = steps;
}
