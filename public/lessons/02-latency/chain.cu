// Each step needs the result of the one before.
__global__ void chain(float *out) {
    float v = threadIdx.x;
#pragma unroll
    for (int step = 0; step < 16; step++)
        v = fmaf(v, 0.5f, 0.25f);
    out[threadIdx.x] = v;
}
