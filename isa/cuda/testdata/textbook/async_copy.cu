#include <cuda_pipeline.h>
__global__ void reverse(const int4 *in, int4 *out) {
    __shared__ int4 staged[32];
    __pipeline_memcpy_async(&staged[threadIdx.x], &in[threadIdx.x], sizeof(int4));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    auto [x, y, z, w] = staged[31 - threadIdx.x];
    out[threadIdx.x] = {w, z, y, x};
}
