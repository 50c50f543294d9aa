// Transposes an n x n matrix. A block of 32 x 8
// threads moves one 32 x 32 tile.
__global__ void transpose(const float *in, float *out, int n) {
    __shared__ float tile[32][32];
    int x = threadIdx.x;
    int left = blockIdx.x * 32, top = blockIdx.y * 32;

    for (int y = threadIdx.y; y < 32; y += 8)
        tile[y][x] = in[(top + y) * n + left + x];
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += 8)
        out[(left + y) * n + top + x] = tile[x][y];
}
