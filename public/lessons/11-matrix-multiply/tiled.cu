// C = A * B, a 16 x 16 tile of each at a time.
__global__ void tiled(const float *a, const float *b,
                      float *c, int n) {
    __shared__ float as[16][16], bs[16][16];
    int x = threadIdx.x, col = blockIdx.x * 16 + x;
    int y = threadIdx.y, row = blockIdx.y * 16 + y;
    float sum = 0;
    for (int base = 0; base < n; base += 16) {
        as[y][x] = a[row * n + base + x];
        bs[y][x] = b[(base + y) * n + col];
        __syncthreads();  // the tiles are full
        for (int k = 0; k < 16; k++)
            sum += as[y][k] * bs[k][x];
        __syncthreads();  // the tiles are used up
    }
    c[row * n + col] = sum;
}
