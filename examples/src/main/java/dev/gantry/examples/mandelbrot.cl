#define MAX_STEPS 1000

/* Returns the colour of a point. A fractional count of steps keeps the bands from showing. */
float3 colour_of(float2 c) {
  float2 z = 0;
  int steps = 0;
  for (; steps < MAX_STEPS && dot(z, z) < 256; steps++)
    z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
  if (steps == MAX_STEPS) return 0;
  float escape = steps + 4 - log2(log2(dot(z, z)));
  return 0.5f + 0.5f * cos(2.2f * log(escape + 1) + (float3)(0.0f, 0.6f, 1.1f) + 0.9f);
}

/* Each pixel is the mean of four points. */
kernel void mandelbrot(global uint *pixels, float2 centre, float span) {
  float2 size = (float2)(get_global_size(0), get_global_size(1));
  float2 pixel = (float2)(get_global_id(0), get_global_id(1));
  float3 sum = 0;
  for (int i = 0; i < 4; i++) {
    float2 point = pixel + (float2)(i % 2, i / 2) / 2 + 0.25f;
    sum += colour_of(centre + (point - size / 2) * span / size.x);
  }
  uint3 rgb = convert_uint3_sat(sum * 255 / 4);
  pixels[get_global_id(1) * get_global_size(0) + get_global_id(0)] = rgb.x << 16 | rgb.y << 8 | rgb.z;
}
