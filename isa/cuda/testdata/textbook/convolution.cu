#define RADIUS 2
#define TILE 64
__constant__ float F[2 * RADIUS + 1];
__global__ void convolve(const float *N, float *P, int width) {
    __shared__ float tile[TILE + 2 * RADIUS];
    int i = blockIdx.x * TILE + threadIdx.x, at = threadIdx.x + RADIUS;
    tile[at] = i < width ? N[i] : 0.0f;
    if (threadIdx.x < RADIUS) {
        tile[at - RADIUS] = (i - RADIUS < 0) ? 0 : N[i - RADIUS];
        tile[at + TILE] = (i + TILE >= width) ? 0 : N[i + TILE];
    }
    __syncthreads();
    float sum = 0;
    #pragma unroll
    for (int j = -RADIUS; j <= RADIUS; j++) sum += F[j + RADIUS] * tile[at + j];
    if (i < width) P[i] = sum;
}
