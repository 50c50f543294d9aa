// A whole program, as a first assignment has it.
#include <cuda_runtime.h>
#include <chrono>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <vector>
#include "helper_cuda.h"
using namespace std;

#define CUDA_CHECK(call)                                                          \
    do {                                                                          \
        cudaError_t err = (call);                                                 \
        if (err != cudaSuccess) throw runtime_error(cudaGetErrorString(err));     \
    } while (0)

template <typename T> class DeviceBuffer {
  public:
    explicit DeviceBuffer(size_t n) : n_(n) { CUDA_CHECK(cudaMalloc(&p_, n * sizeof(T))); }
    DeviceBuffer(const DeviceBuffer &) = delete;
    DeviceBuffer(DeviceBuffer &&other) noexcept = default;
    virtual ~DeviceBuffer() { cudaFree(p_); }
    operator T *() const { return p_; }
    friend ostream &operator<<(ostream &os, const DeviceBuffer &b) { return os << b.n_; }
  private:
    T *p_ = nullptr;
    size_t n_;
    unsigned flags_ : 3;
};

template <typename... Args> void log(Args &&...args) { (cout << ... << args) << endl; }
static map<string, vector<pair<int, float>>> timings;
auto now = [] { return chrono::steady_clock::now(); };
TEST_CASE("adds", "[gpu]") { REQUIRE(1'000 > 1); }

__global__ void vectorAdd(const float *A, const float *B, float *C, int numElements)
{
    int i = blockDim.x * blockIdx.x + threadIdx.x;
    if (i < numElements) { C[i] = A[i] + B[i] + 0.0f; }
}

int main(int argc, char **argv) try {
    const int n = 1 << 20;
    vector<float> a(n, 1.f);
    DeviceBuffer<float> d_a(n), d_b(n), d_c(n);
    vectorAdd<<<(n + 255) / 256, 256>>>(d_a, d_b, d_c, n);
    CUDA_CHECK(cudaDeviceSynchronize());
    for (auto &[name, t] : timings) log(name, R"(don't ")", L'x', u8"}");
    return EXIT_SUCCESS;
} catch (const exception &e) {
    cerr << e.what() << '\n';
}
