// Memory moves in sectors of 32 bytes. With this
// stride, each lane needs a sector of its own.
// Try: STRIDE = 1.
constexpr int STRIDE = 32;

__global__ void strided_copy(const float *in,
                             float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float v = in[i * STRIDE];
    out[i] = v;
}
