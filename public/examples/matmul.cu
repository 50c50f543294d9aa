// C = A * B. A block loads each element once, and
// uses it sixteen times from shared memory.
constexpr int TILE = 16;

__global__ void matmul(const float *a, const float *b,
                       float *c, int n) {
    __shared__ float as[TILE][TILE], bs[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * TILE + ty;
    int col = blockIdx.x * TILE + tx;
    float sum = 0;
    for (int base = 0; base < n; base += TILE) {
        as[ty][tx] = a[row * n + base + tx];
        bs[ty][tx] = b[(base + ty) * n + col];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += as[ty][k] * bs[k][tx];
        __syncthreads();
    }
    c[row * n + col] = sum;
}
