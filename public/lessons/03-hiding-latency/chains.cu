// 64 multiply-adds, dealt out among the chains.
constexpr int CHAINS = 1;

__global__ void chains(float *out) {
    float v[CHAINS], sum = 0;
    for (int c = 0; c < CHAINS; c++)
        v[c] = threadIdx.x + c;
#pragma unroll
    for (int k = 0; k < 64; k++)
        v[k % CHAINS] = fmaf(v[k % CHAINS], 0.5f, 1);
    for (int c = 0; c < CHAINS; c++) sum += v[c];
    out[threadIdx.x] = sum;
}
