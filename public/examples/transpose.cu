// Shared memory has 32 banks, and a whole column
// of this tile sits in one of them.
// Try: PAD = 1.
constexpr int TILE = 32, ROWS = 8, PAD = 0;

__global__ void transpose(const float *in,
                          float *out, int n) {
    __shared__ float tile[TILE][TILE + PAD];
    int tx = threadIdx.x, ty = threadIdx.y;
    int left = blockIdx.x * TILE;
    int top = blockIdx.y * TILE;

    for (int j = 0; j < TILE; j += ROWS)
        tile[ty + j][tx] =
            in[(top + ty + j) * n + left + tx];
    __syncthreads();
    for (int j = 0; j < TILE; j += ROWS)
        out[(left + ty + j) * n + top + tx] =
            tile[tx][ty + j];
}
