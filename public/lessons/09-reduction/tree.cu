// Adds up 256 numbers, halving them each round.
__global__ void tree(const int *in, int *out) {
    __shared__ int partial[256];
    int t = threadIdx.x;

    partial[t] = in[t];
    __syncthreads();
    for (int s = 128; s > 0; s /= 2) {
        if (t < s) partial[t] += partial[t + s];
        __syncthreads();
    }
    if (t == 0) *out = partial[0];
}
