// A burst of arithmetic, then one slow load.
__global__ void work(const float *table, float *out) {
    float a = threadIdx.x;
    float b = a + 1, c = a + 2, d = a + 3;
#pragma unroll
    for (int step = 0; step < 6; step++) {
        a = fmaf(a, 0.5f, 1);
        b = fmaf(b, 0.5f, 1);
        c = fmaf(c, 0.5f, 1);
        d = fmaf(d, 0.5f, 1);
    }
    float sum = (a + b) + (c + d);
    float found = table[threadIdx.x + (int)sum];
    out[threadIdx.x] = found * sum;
}
