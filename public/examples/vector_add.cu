// Each thread adds one pair of numbers.
// Edit this, and the timeline follows.
// Try: read a[i * 8 % n] in place of a[i].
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
