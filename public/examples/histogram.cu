// Lanes that add to the same counter take turns.
// Try: BINS = 256.
constexpr int BINS = 4;

__global__ void histogram(const unsigned char *in,
                          unsigned *bins, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&bins[in[i] % BINS], 1);
}
