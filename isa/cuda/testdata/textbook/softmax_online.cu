#include <cfloat>
#include <cmath>
struct __align__(8) State { float peak, sum; };
__device__ __forceinline__ State combine(State a, State b) {
    float peak = fmaxf(a.peak, b.peak);
    return {peak, a.sum * expf(a.peak - peak) + b.sum * expf(b.peak - peak)};
}
template <int Width = 32> __global__ void softmax(const float *in, float *out, int cols) {
    const float *row = in + blockIdx.x * cols;
    State s{-FLT_MAX, 0.f};
    for (int i = threadIdx.x; i < cols; i += Width) s = combine(s, {row[i], 1.f});
#pragma unroll
    for (int mask = Width >> 1; mask >= 1; mask >>= 1)
        s = combine(s, State{__shfl_xor_sync(0xffffffff, s.peak, mask), __shfl_xor_sync(0xffffffff, s.sum, mask)});
    for (int i = threadIdx.x; i < cols; i += Width) out[blockIdx.x * cols + i] = std::exp(row[i] - s.peak) / s.sum;
}
