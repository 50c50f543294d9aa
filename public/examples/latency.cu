// Each multiply-add needs the one before it,
// so only other warps can fill the wait.
// Try: sweep the warps from 1 to 32.
// Try: CHAINS = 4.
constexpr int CHAINS = 1;

__global__ void chains(float *out, float a) {
    float v[CHAINS], sum = 0;
    for (int c = 0; c < CHAINS; c++)
        v[c] = threadIdx.x + c;
#pragma unroll
    for (int k = 0; k < 64; k++)
        v[k % CHAINS] = v[k % CHAINS] * a + 1.0f;
    for (int c = 0; c < CHAINS; c++) sum += v[c];
    out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}
