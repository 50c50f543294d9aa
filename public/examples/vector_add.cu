// Each thread adds one pair of numbers.
// Edit this, and the timeline follows.
// Try: 256 threads, in the Launch tab.
__global__ void vector_add(const float *a,
                           const float *b,
                           float *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float x = a[i];
        float y = b[i];
        c[i] = x + y;
    }
}
