#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// Image filters on bytes

__constant int GAUSS[3][3] = {{1, 2, 1}, {2, 4, 2}, {1, 2, 1}};

__kernel void unsharp_rgba(__global const uchar4 *src, __global uchar4 *dst, const int width,
                           const int height, const int amount) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (x >= width || y >= height) return;

  int4 blurred = (int4)(0);
  for (int j = -1; j <= 1; j++) {
    for (int i = -1; i <= 1; i++) {
      int sx = clamp(x + i, 0, width - 1);
      int sy = clamp(y + j, 0, height - 1);
      blurred += convert_int4(src[sy * width + sx]) * GAUSS[j + 1][i + 1];
    }
  }
  int4 pixel = convert_int4(src[y * width + x]);
  uchar4 result = convert_uchar4_sat(pixel + (pixel - blurred / 16) * amount / 100);
  result.w = pixel.w;
  dst[y * width + x] = result;
}

__kernel void dilate(__global const unsigned char *in, __global unsigned char *out, int cols,
                     int rows, int radius) {
  int col = get_global_id(0);
  int row = get_global_id(1);
  unsigned char best = 0;
  for (int r = row - radius; r <= row + radius; r++) {
    if (r < 0 || r >= rows) continue;
    for (int c = col - radius; c <= col + radius; c++) {
      if (c < 0 || c >= cols) continue;
      unsigned char v = in[r * cols + c];
      if (v > best) best = v;
    }
  }
  out[row * cols + col] = best;
}

#define RAW(dx, dy) raw[(y + (dy)) * w + x + (dx)]

__kernel void demosaic(__global const uchar *raw, __global uchar *rgb, int w, int h) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x < 1 || y < 1 || x > w - 2 || y > h - 2) return;

  uchar r, g, b;
  int plus = (RAW(-1, 0) + RAW(1, 0) + RAW(0, -1) + RAW(0, 1)) / 4;
  int diagonal = (RAW(-1, -1) + RAW(1, -1) + RAW(-1, 1) + RAW(1, 1)) / 4;
  if (y % 2 == 0) {
    if (x % 2 == 0) {
      r = RAW(0, 0), g = plus, b = diagonal;
    } else {
      r = (RAW(-1, 0) + RAW(1, 0)) / 2, g = RAW(0, 0), b = (RAW(0, -1) + RAW(0, 1)) / 2;
    }
  } else {
    if (x % 2 == 0) {
      r = (RAW(0, -1) + RAW(0, 1)) / 2, g = RAW(0, 0), b = (RAW(-1, 0) + RAW(1, 0)) / 2;
    } else {
      r = diagonal, g = plus, b = RAW(0, 0);
    }
  }
  int at = 3 * (y * w + x);
  rgb[at] = r;
  rgb[at + 1] = g;
  rgb[at + 2] = b;
}

// Row-wise normalisation

__kernel void rms_norm(__global const float *x, __global const float *weight, __global float *y,
                       const int columns, const float eps, __local float *sums) {
  const size_t row = get_group_id(0);
  const uint tid = get_local_id(0);
  x += row * columns;
  y += row * columns;

  float sum = 0.0f;
  for (int i = tid; i < columns; i += get_local_size(0)) sum += x[i] * x[i];
  sums[tid] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint stride = get_local_size(0) / 2; stride > 0; stride >>= 1) {
    if (tid < stride) sums[tid] += sums[tid + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  const float scale = rsqrt(sums[0] / columns + eps);
  for (int i = tid; i < columns; i += get_local_size(0)) y[i] = x[i] * scale * weight[i];
}

__kernel void minmax_rows(__global const float *data, __global float *scaled, const unsigned rows,
                          const unsigned features) {
  unsigned row = get_global_id(0);
  if (row < rows) {
    float lo = INFINITY, hi = -INFINITY;
    for (unsigned f = 0; f < features; ++f) {
      lo = fmin(lo, data[row * features + f]);
      hi = fmax(hi, data[row * features + f]);
    }
    float range = hi - lo;
    for (unsigned f = 0; f < features; ++f)
      scaled[row * features + f] = range > 0 ? (data[row * features + f] - lo) / range : 0;
  }
}

// Sorting networks

inline void order(int *a, int *b) {
  if (*a > *b) {
    int t = *a;
    *a = *b;
    *b = t;
  }
}

__kernel void sort8(__global const int *in, __global int *out) {
  size_t base = get_global_id(0) * 8;
  int v[8];
  for (int i = 0; i < 8; i++) v[i] = in[base + i];
  order(&v[0], &v[1]), order(&v[2], &v[3]), order(&v[4], &v[5]), order(&v[6], &v[7]);
  order(&v[0], &v[2]), order(&v[1], &v[3]), order(&v[4], &v[6]), order(&v[5], &v[7]);
  order(&v[1], &v[2]), order(&v[5], &v[6]);
  order(&v[0], &v[4]), order(&v[1], &v[5]), order(&v[2], &v[6]), order(&v[3], &v[7]);
  order(&v[2], &v[4]), order(&v[3], &v[5]);
  order(&v[1], &v[2]), order(&v[3], &v[4]), order(&v[5], &v[6]);
  for (int i = 0; i < 8; i++) out[base + i] = v[i];
}

#define BLOCK 256

// Batcher's odd-even merge sort of each block, which gives the order of the keys.
__kernel void argsort_blocks(__global const float *keys, __global uint *ranks) {
  __local float key[BLOCK];
  __local uint index[BLOCK];
  uint lid = get_local_id(0);
  uint start = get_group_id(0) * BLOCK;
  for (uint i = lid; i < BLOCK; i += BLOCK / 2) {
    key[i] = keys[start + i];
    index[i] = start + i;
  }

  for (uint size = 2; size <= BLOCK; size *= 2) {
    uint within = lid & (size / 2 - 1);
    for (uint gap = size / 2; gap > 0; gap /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      uint a = 2 * lid - (lid & (gap - 1));
      if (gap < size / 2) {
        if (within < gap) continue;
        a -= gap;
      }
      uint b = a + gap;
      if (key[a] > key[b]) {
        float k = key[a];
        key[a] = key[b];
        key[b] = k;
        uint i = index[a];
        index[a] = index[b];
        index[b] = i;
      }
    }
  }

  barrier(CLK_LOCAL_MEM_FENCE);
  ranks[start + lid] = index[lid];
  ranks[start + lid + BLOCK / 2] = index[lid + BLOCK / 2];
}

// Searching

__kernel void match_descriptors(__global const uint *query, __global const uint *train,
                                __global int *matches, int train_count) {
  int q = get_global_id(0);
  int best = INT_MAX, second = INT_MAX, best_index = -1;
  for (int t = 0; t < train_count; t++) {
    int dist = 0;
    for (int word = 0; word < 8; word++) dist += popcount(query[q * 8 + word] ^ train[t * 8 + word]);
    if (dist < best) {
      second = best;
      best = dist;
      best_index = t;
    } else if (dist < second) {
      second = dist;
    }
  }
  matches[q] = best * 100 < second * 99 ? best_index : -1;
}

int find_interval(__global const float *grid, int n, float value) {
  int lower = 0, upper = n - 1;
  while (upper - lower > 1) {
    int middle = lower + (upper - lower) / 2;
    if (grid[middle] > value)
      upper = middle;
    else
      lower = middle;
  }
  return lower;
}

__kernel void table_lookup(__global const float *energy, __global const float *grid,
                           __global const float *table, __global float *result, int points,
                           int channels) {
  int id = get_global_id(0);
  float e = energy[id];
  int k = find_interval(grid, points, e);
  float width = grid[k + 1] - grid[k];
  float f = width > 0.0f ? clamp((e - grid[k]) / width, 0.0f, 1.0f) : 0.0f;
  float total = 0.0f;
  for (int c = 0; c < channels; c++)
    total += mix(table[k * channels + c], table[(k + 1) * channels + c], f);
  result[id] = total;
}

// Hashing

static uint scramble(uint k) { return rotate(k * 0xcc9e2d51u, 15u) * 0x1b873593u; }

__kernel void murmur_strings(__global const uchar *chars, __global const int *offsets,
                             __global uint *hashes, uint seed, int count) {
  int i = get_global_id(0);
  if (i >= count) return;
  __global const uchar *p = chars + offsets[i];
  int len = offsets[i + 1] - offsets[i];

  uint h = seed;
  for (int blocks = len / 4; blocks > 0; blocks--, p += 4) {
    h ^= scramble(p[0] | p[1] << 8 | p[2] << 16 | (uint)p[3] << 24);
    h = rotate(h, 13u) * 5 + 0xe6546b64u;
  }
  uint tail = 0;
  switch (len & 3) {
    case 3:
      tail ^= p[2] << 16;
    case 2:
      tail ^= p[1] << 8;
    case 1:
      tail ^= p[0];
      h ^= scramble(tail);
  }
  h ^= len;
  h = (h ^ h >> 16) * 0x85ebca6bu;
  h = (h ^ h >> 13) * 0xc2b2ae35u;
  hashes[i] = h ^ h >> 16;
}

// Double-precision simulation

#define AT(i, j) ((size_t)(j) * nx + (i))

__kernel void acoustic_wave(__global const double *previous, __global const double *current,
                            __global const double *velocity, __global double *next, int nx, int ny,
                            double dt, double dx) {
  const double c[3] = {-5.0 / 2.0, 4.0 / 3.0, -1.0 / 12.0};
  int i = get_global_id(0), j = get_global_id(1);
  if (i >= 2 && i < nx - 2 && j >= 2 && j < ny - 2) {
    double laplacian = 2.0 * c[0] * current[AT(i, j)];
    for (int k = 1; k <= 2; k++)
      laplacian += c[k] * (current[AT(i - k, j)] + current[AT(i + k, j)] + current[AT(i, j - k)] +
                           current[AT(i, j + k)]);
    next[AT(i, j)] = 2.0 * current[AT(i, j)] - previous[AT(i, j)] +
                     pow(velocity[AT(i, j)] * dt / dx, 2) * laplacian;
  }
}

__kernel void kepler(__global const double *mean_anomaly, __global const double *eccentricity,
                     __global double2 *position, const double semi_major) {
  size_t i = get_global_id(0);
  double M = mean_anomaly[i], e = eccentricity[i];
  double E = e < 0.8 ? M : M_PI, step;
  int iterations = 0;
  do {
    step = (E - e * sin(E) - M) / (1.0 - e * cos(E));
    E -= step;
  } while (fabs(step) > 1e-12 && ++iterations < 50);
  position[i].x = semi_major * (cos(E) - e);
  position[i].y = semi_major * sqrt(1.0 - e * e) * sin(E);
}

// Arrays of structs

typedef struct {
  float x, y, z;
} Vec3;

typedef struct {
  Vec3 position;
  Vec3 velocity;
  float radius;
} Ball;

typedef struct {
  Vec3 normal;
  float offset;
} Plane;

float dot3(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

Vec3 add_scaled(Vec3 a, Vec3 b, float s) {
  Vec3 sum = {a.x + b.x * s, a.y + b.y * s, a.z + b.z * s};
  return sum;
}

__kernel void bounce_balls(__global const Ball *before, __global Ball *after,
                           __constant Plane *walls, int wall_count, float dt) {
  int id = get_global_id(0);
  Ball ball = before[id];
  ball.velocity.y -= 9.81f * dt;
  ball.position = add_scaled(ball.position, ball.velocity, dt);
  for (int w = 0; w < wall_count; w++) {
    Plane wall = walls[w];
    float depth = ball.radius - dot3(wall.normal, ball.position) - wall.offset;
    float approach = dot3(wall.normal, ball.velocity);
    if (depth > 0 && approach < 0) {
      ball.position = add_scaled(ball.position, wall.normal, depth);
      ball.velocity = add_scaled(ball.velocity, wall.normal, -1.8f * approach);
    }
  }
  after[id] = ball;
}

struct Ray {
  float3 origin, direction;
};

struct Triangle {
  float3 a, b, c;
};

bool intersect(const struct Ray *ray, __global const struct Triangle *triangle, float *t) {
  float3 edge1 = triangle->b - triangle->a, edge2 = triangle->c - triangle->a;
  float3 p = cross(ray->direction, edge2);
  float determinant = dot(edge1, p);
  if (fabs(determinant) < 1e-4f) return false;
  float3 s = ray->origin - triangle->a;
  float u = dot(s, p) / determinant;
  if (u < 0.0f || u > 1.0f) return false;
  float3 q = cross(s, edge1);
  float v = dot(ray->direction, q) / determinant;
  if (v < 0.0f || u + v > 1.0f) return false;
  *t = dot(edge2, q) / determinant;
  return *t > 1e-3f;
}

__kernel void ray_triangles(__global const struct Ray *rays, __global const struct Triangle *mesh,
                            __global int *hits, const int triangles) {
  struct Ray ray = rays[get_global_id(0)];
  float nearest = MAXFLOAT;
  int hit = -1;
  for (int i = 0; i < triangles; i++) {
    float t;
    if (intersect(&ray, &mesh[i], &t) && t < nearest) {
      nearest = t;
      hit = i;
    }
  }
  hits[get_global_id(0)] = hit;
}

// float4 code

float4 transform(__global const float4 *rows, float4 v) {
  return (float4)(dot(rows[0], v), dot(rows[1], v), dot(rows[2], v), dot(rows[3], v));
}

__kernel void skin_vertices(__global const float4 *positions, __global const float4 *weights,
                            __global const int4 *joints, __global const float4 *bones,
                            __global float4 *skinned) {
  int v = get_global_id(0);
  float4 p = (float4)(positions[v].xyz, 1.0f);
  float4 w = weights[v];
  w /= w.x + w.y + w.z + w.w;
  int4 j = joints[v] * 4;
  skinned[v] = w.x * transform(bones + j.x, p) + w.y * transform(bones + j.y, p) +
               w.z * transform(bones + j.z, p) + w.w * transform(bones + j.w, p);
}

// A grid-stride loop

__kernel void adam_step(__global float *param, __global const float *grad, __global float *m,
                        __global float *v, float rate, float beta1, float beta2, int step, long n) {
  for (long i = get_global_id(0); i < n; i += get_global_size(0)) {
    float g = grad[i];
    m[i] = beta1 * m[i] + (1 - beta1) * g;
    v[i] = beta2 * v[i] + (1 - beta2) * g * g;
    float m_hat = m[i] / (1 - pow(beta1, (float)step));
    float v_hat = v[i] / (1 - pow(beta2, (float)step));
    param[i] -= rate * m_hat / (sqrt(v_hat) + 1e-8f);
  }
}

// Accumulating in global memory

__kernel void rank2_update(__global float *a, __global float *b, __global float *c, float alpha,
                           float beta, int m, int n) {
  int j = get_global_id(0);
  int i = get_global_id(1);
  if (i < n && j < n) {
    c[i * n + j] *= beta;
    for (int k = 0; k < m; k++)
      c[i * n + j] += alpha * a[i * m + k] * b[j * m + k] + alpha * b[i * m + k] * a[j * m + k];
  }
}

void atomic_add_float(volatile __global float *address, float value) {
  union {
    unsigned int bits;
    float number;
  } expected, wanted;
  do {
    expected.number = *address;
    wanted.number = expected.number + value;
  } while (atomic_cmpxchg((volatile __global unsigned int *)address, expected.bits, wanted.bits) !=
           expected.bits);
}

__kernel void deposit_charge(__global const float2 *particles, __global const float *charge,
                             __global float *density, int cells) {
  int p = get_global_id(0);
  float2 at = particles[p] * (float)(cells - 1);
  int i = min((int)at.x, cells - 2), j = min((int)at.y, cells - 2);
  float fx = at.x - i, fy = at.y - j;
  atomic_add_float(&density[j * cells + i], charge[p] * (1 - fx) * (1 - fy));
  atomic_add_float(&density[j * cells + i + 1], charge[p] * fx * (1 - fy));
  atomic_add_float(&density[(j + 1) * cells + i], charge[p] * (1 - fx) * fy);
  atomic_add_float(&density[(j + 1) * cells + i + 1], charge[p] * fx * fy);
}

// A serial tail on work-item 0

__kernel void argmax_rows(__global const float *logits, __global int *labels, int classes,
                          __local float *values, __local int *indices) {
  int lid = get_local_id(0), size = get_local_size(0), row = get_group_id(0);
  float best = -FLT_MAX;
  int where = 0;
  for (int c = lid; c < classes; c += size) {
    float value = logits[row * classes + c];
    if (value > best) {
      best = value;
      where = c;
    }
  }
  values[lid] = best;
  indices[lid] = where;
  barrier(CLK_LOCAL_MEM_FENCE);

  if (lid == 0) {
    for (int i = 1; i < size; i++) {
      if (values[i] > best) {
        best = values[i];
        where = indices[i];
      }
    }
    labels[row] = where;
  }
}

// A local size narrower than a vector

// A group solves one 4x4 system by Gauss-Jordan elimination, with a work-item for each row.
__kernel __attribute__((reqd_work_group_size(4, 1, 1))) void solve4(__global const float *matrices,
                                                                    __global const float *rhs,
                                                                    __global float *x,
                                                                    float damping) {
  __local float a[4][5];
  int system = get_group_id(0), row = get_local_id(0);
  for (int col = 0; col < 4; col++) a[row][col] = matrices[system * 16 + row * 4 + col];
  a[row][row] += damping;
  a[row][4] = rhs[system * 4 + row];

  for (int pivot = 0; pivot < 4; pivot++) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (row != pivot) {
      float factor = a[row][pivot] / a[pivot][pivot];
      for (int col = pivot; col < 5; col++) a[row][col] -= factor * a[pivot][col];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  x[system * 4 + row] = a[row][4] / a[row][row];
}
