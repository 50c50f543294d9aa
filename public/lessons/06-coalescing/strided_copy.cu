constexpr int STRIDE = 32;

// Thread i copies element i * STRIDE.
__global__ void strided_copy(const float *in,
                             float *out) {
    int i = threadIdx.x;
    float value = in[i * STRIDE];
    out[i] = value;
}
