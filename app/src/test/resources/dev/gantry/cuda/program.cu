// A whole program, most of whose host code needs libraries that Gantry does not have.
#include <chrono>
#include <iostream>
#include <thrust/device_vector.h>
#include <vector>
using namespace std;

#define CHECK(call)                                                                                \
  do {                                                                                             \
    cudaError_t status = call;                                                                     \
    if (status != cudaSuccess) cerr << cudaGetErrorString(status) << " }" << endl;                 \
  } while (0)

struct Timer {
  chrono::steady_clock::time_point start;
  Timer() : start{chrono::steady_clock::now()} {}
};

struct Step {
  int size;
  void describe(ostream &out) const;
  string name() const { return "step " + to_string(size); }
  __device__ int operator()(int x) const { return x + size; }
};

static vector<int> history;

template <class T> __global__ void deduced(T *data) { data[threadIdx.x] = Step{3}(threadIdx.x); }
template <int N> __global__ void named(int *data, int n) { data[threadIdx.x] = N * n; }

vector<float> load(const string &path) {
  if (path.empty()) throw runtime_error(R"(no "{" path)");
  return {};
}

int main(int count, char **arguments) {
  constexpr int kFactor = 7;
  vector<float> values = load(arguments[1]);
  int n = values.size();
  short *data, *copy = new short[32];
  CHECK(cudaMalloc(&data,
                   1'000));
  Timer timer;
  if (count > 1) {
    cout << "running\n";
    deduced<<<1, 32>>>(data);
  } else
    return 1;
  thrust::device_vector<int> more(n);
  for (auto value : values) named<kFactor><<<dim3(1), n>>>(thrust::raw_pointer_cast(more.data()), value);
}
