// Transposes a 32 x 32 matrix by way of a tile
// in shared memory. A block is 32 x 8 threads,
// so a warp is x = 0..31 with one value of y.
__global__ void transpose(const float *in, float *out) {
    __shared__ float tile[32][32];
    int x = threadIdx.x, y = threadIdx.y;

    for (int j = 0; j < 32; j += 8)  // rows in
        tile[y + j][x] = in[(y + j) * 32 + x];
    __syncthreads();
    for (int j = 0; j < 32; j += 8)  // columns out
        out[(y + j) * 32 + x] = tile[x][y + j];
}
