// C = A * B, for n x n matrices. Each thread
// computes one element of C.
__global__ void naive(const float *a, const float *b,
                      float *c, int n) {
    int row = blockIdx.y * 16 + threadIdx.y;
    int col = blockIdx.x * 16 + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + col];
    c[row * n + col] = sum;
}
