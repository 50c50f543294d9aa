// Runs of 32 threads take the same path.
__global__ void runs(unsigned *out, int rounds) {
    unsigned t = threadIdx.x, v = t;
    if ((t & 32) == 0) {
        for (int r = 0; r < rounds; r++)
            v = (v ^ (v >> 7)) * 31 + r;
    } else {
        for (int r = 0; r < rounds; r++)
            v = (v ^ (v << 5)) * 17 + r;
    }
    out[t] = v;
}
