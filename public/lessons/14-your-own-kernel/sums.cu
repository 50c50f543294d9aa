// The first step in adding up 16,384 numbers:
// each of 128 threads adds up 128 of them.
__global__ void sums(const float *in, float *out) {
    int t = threadIdx.x;
    float sum = 0;
    for (int k = 0; k < 128; k++)
        sum += in[t * 128 + k];
    out[t] = sum;
}
