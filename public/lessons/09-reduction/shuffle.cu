// Leaves the sum of a warp's 32 values in lane 0.
__device__ int warp_sum(int v) {
    for (int s = 16; s > 0; s /= 2)
        v += __shfl_down_sync(0xffffffff, v, s);
    return v;
}

__global__ void shuffle(const int *in, int *out) {
    __shared__ int partial[8];  // one for each warp
    int t = threadIdx.x;

    int v = warp_sum(in[t]);
    if (t % 32 == 0) partial[t / 32] = v;
    __syncthreads();
    if (t < 32) {
        v = warp_sum(t < 8 ? partial[t] : 0);
        if (t == 0) *out = v;
    }
}
