// Write or paste a kernel here. Its launch is made
// from its parameters; the Launch tab changes it.
__global__ void kernel(float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = i;
}
