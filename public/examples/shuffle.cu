// The lanes of a warp add up their values by
// reading each other's registers.
// Click a shuffle to see which lane reads which.
__global__ void warp_sum(const int *in, int *out) {
    int v = in[threadIdx.x];
    for (int d = 16; d > 0; d /= 2)
        v += __shfl_down_sync(0xffffffff, v, d);
    if (threadIdx.x % 32 == 0) {
        out[threadIdx.x / 32] = v;
        printf("warp %d: %d\n", threadIdx.x / 32, v);
    }
}
