// The sum is kept in memory, as beginners often write it.
__global__ void aliased(float *a, float *b, float *c, size_t n) {
    size_t row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
    c[row * n + col] = 0;
    for (size_t k = 0; k < n; k++) c[row * n + col] += a[row * n + k] * b[k * n + col];
}
__global__ void restricted(const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ c, int n) {
    int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = 0; k < n; k++) c[row * n + col] += a[row * n + k] * b[k * n + col];
}
