// Each round is a burst of arithmetic, and then
// a slow load that the next round needs.
__global__ void work(const float *in, float *out) {
    in += threadIdx.x;
    float a = 1, b = 2, c = 3, d = 4, x = threadIdx.x;
#pragma unroll
    for (int round = 0; round < 4; round++) {
#pragma unroll
        for (int step = 0; step < 6; step++) {
            a = fmaf(a, x, 1);
            b = fmaf(b, x, 1);
            c = fmaf(c, x, 1);
            d = fmaf(d, x, 1);
        }
        if (round < 3) x = in[round * 128];
    }
    out[threadIdx.x] = (a + b) + (c + d);
}
