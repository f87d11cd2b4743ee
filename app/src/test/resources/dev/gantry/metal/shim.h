// As much of Metal's shading language as lets Gantry's MSL run as C++. It checks the logic, and not
// the address spaces. The threads of a group are coroutines, which take turns at each barrier.
#include <ucontext.h>

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint, atomic_uint;
typedef unsigned long ulong;
typedef int atomic_int;

namespace metal {
template <class T, int N> struct Components;
template <class T> struct Components<T, 2> { T x, y; };
template <class T> struct Components<T, 3> { T x, y, z, padding; };
template <class T> struct Components<T, 4> { T x, y, z, w; };

template <class T, int N> struct vec : Components<T, N> {
  vec() = default;
  explicit vec(T all) { for (int i = 0; i < N; i++) (*this)[i] = all; }
  template <class... A> vec(T x, T y, A... more) : Components<T, N>{x, y, T(more)...} {}
  template <class U> explicit vec(vec<U, N> other) { for (int i = 0; i < N; i++) (*this)[i] = other[i]; }
  T &operator[](int i) { return (&this->x)[i]; }
  T operator[](int i) const { return (&this->x)[i]; }
};

#define COMPONENTWISE(R, op)                                                                       \
  template <class T, int N> vec<R, N> operator op(vec<T, N> a, vec<T, N> b) {                      \
    vec<R, N> result;                                                                              \
    for (int i = 0; i < N; i++) result[i] = a[i] op b[i];                                          \
    return result;                                                                                 \
  }
COMPONENTWISE(T, +) COMPONENTWISE(T, -) COMPONENTWISE(T, *) COMPONENTWISE(T, &) COMPONENTWISE(T, |)
COMPONENTWISE(T, ^) COMPONENTWISE(bool, ==) COMPONENTWISE(bool, !=) COMPONENTWISE(bool, >=)

#define VECTORS(T) typedef vec<T, 2> T##2; typedef vec<T, 3> T##3; typedef vec<T, 4> T##4;
VECTORS(uchar) VECTORS(ushort) VECTORS(int) VECTORS(uint) VECTORS(long) VECTORS(ulong) VECTORS(float)

template <int N> bool any(vec<bool, N> v) { for (int i = 0; i < N; i++) if (v[i]) return true; return false; }
template <int N> bool all(vec<bool, N> v) { for (int i = 0; i < N; i++) if (!v[i]) return false; return true; }

template <class T, class U> T as_type(U value) {
  static_assert(sizeof(T) == sizeof(U), "as_type keeps the size");
  T result;
  __builtin_memcpy(&result, &value, sizeof result);
  return result;
}

template <class T> T min(T a, T b) { return b < a ? b : a; }
template <class T> T max(T a, T b) { return b > a ? b : a; }
template <class T> T select(T a, T b, bool second) { return second ? b : a; }
template <class T> T abs(T a) { return a < 0 ? -a : a; }
inline uint clz(uint a) { return a ? __builtin_clz(a) : 32; }
inline uint ctz(uint a) { return a ? __builtin_ctz(a) : 32; }
inline uint popcount(uint a) { return __builtin_popcount(a); }
inline float abs(float a) { return __builtin_fabsf(a); }
inline float sqrt(float a) { return __builtin_sqrtf(a); }
inline float floor(float a) { return __builtin_floorf(a); }
inline float ceil(float a) { return __builtin_ceilf(a); }
inline float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
inline bool isnan(float a) { return __builtin_isnan(a); }
inline bool isinf(float a) { return __builtin_isinf(a); }

enum { memory_order_relaxed, memory_order_seq_cst, thread_scope_threadgroup, thread_scope_device };
namespace mem_flags { enum { mem_none, mem_device, mem_threadgroup, mem_texture = 4 }; }
inline void atomic_thread_fence(int, int, int) {}

#define ATOMIC(name, next) \
  template <class T> T atomic_##name##_explicit(T *p, T b, int) { T a = *p; *p = next; return a; }
ATOMIC(exchange, b) ATOMIC(fetch_add, a + b) ATOMIC(fetch_and, a & b) ATOMIC(fetch_or, a | b)
ATOMIC(fetch_xor, a ^ b) ATOMIC(fetch_min, min(a, b)) ATOMIC(fetch_max, max(a, b))

template <class T> bool atomic_compare_exchange_weak_explicit(T *p, T *expected, T wanted, int, int) {
  bool same = *p == *expected;
  *(same ? p : expected) = same ? wanted : *p;
  return same;
}
}

namespace shim {
using metal::uint3;
struct Thread { ucontext_t context; uint3 id; bool ended; char stack[1 << 16]; };
static Thread threads[1024], *running;
static ucontext_t scheduler;
static void **buffer, **threadgroup_memory;
static uint3 threadgroup_position_in_grid, thread_position_in_threadgroup, thread_position_in_grid;

// The stand-in defines this after the MSL, to pass the kernel what its attributes ask for.
static void call_kernel();

static void run_thread() {
  call_kernel();
  running->ended = true;
}

static uint3 position(uint i, uint3 size) { return uint3(i % size.x, i / size.x % size.y, i / size.x / size.y); }

// Returns whether all threads reached the same barriers.
static bool run_group(uint3 start, uint3 size) {
  uint count = size.x * size.y * size.z;
  for (uint i = 0; i < count; i++) {
    threads[i].id = position(i, size);
    threads[i].ended = false;
    getcontext(&threads[i].context);
    threads[i].context.uc_stack = {threads[i].stack, 0, sizeof threads[i].stack};
    threads[i].context.uc_link = &scheduler;
    makecontext(&threads[i].context, run_thread, 0);
  }
  for (uint ended = 0; ended < count;) {
    for (running = threads; running < threads + count; running++) {
      thread_position_in_threadgroup = running->id;
      thread_position_in_grid = start + running->id;
      swapcontext(&scheduler, &running->context);
      ended += running->ended;
    }
    if (ended != 0 && ended != count) return false;
  }
  return true;
}

extern "C" long run_grid(void **buffers, void **locals, const ulong *sizes) {
  buffer = buffers;
  threadgroup_memory = locals;
  uint3 all(sizes[0], sizes[1], sizes[2]), local(sizes[3], sizes[4], sizes[5]), groups, size;
  for (int axis = 0; axis < 3; axis++) groups[axis] = (all[axis] - 1) / local[axis] + 1;
  for (uint i = 0; i < groups.x * groups.y * groups.z; i++) {
    uint3 start = (threadgroup_position_in_grid = position(i, groups)) * local;
    for (int axis = 0; axis < 3; axis++) size[axis] = metal::min(local[axis], all[axis] - start[axis]);
    if (!run_group(start, size)) return 1;
  }
  return 0;
}
}

namespace metal {
inline void threadgroup_barrier(int) { swapcontext(&shim::running->context, &shim::scheduler); }
}

#define kernel static
#define constant const
#define coherent
#define device
#define thread
#define threadgroup
#define is_function_constant_defined(constant) true
