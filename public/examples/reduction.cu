// A block adds up its 256 inputs. At each step half
// of the threads drop out, and all meet at a barrier.
// Try: delete the last __syncthreads().
__global__ void reduce(const int *in, int *out) {
    __shared__ int partial[256];
    int t = threadIdx.x;
    partial[t] = in[blockIdx.x * blockDim.x + t];
    __syncthreads();
    for (int s = blockDim.x / 2; s > 0; s /= 2) {
        if (t < s) partial[t] += partial[t + s];
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = partial[0];
}
