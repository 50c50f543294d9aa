// Each block adds up its 256 inputs.
__global__ void reduce(const int *in, int *out) {
    __shared__ int partial[256];
    unsigned t = threadIdx.x;

    partial[t] = in[blockIdx.x * blockDim.x + t];
    __syncthreads();
    for (unsigned s = 1; s < blockDim.x; s *= 2) {
        if (t % (2 * s) == 0)
            partial[t] += partial[t + s];
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = partial[0];
}
