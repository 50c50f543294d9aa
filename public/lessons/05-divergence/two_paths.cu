// Even threads take one path, odd ones the other.
__global__ void two_paths(unsigned *out, int rounds) {
    unsigned t = threadIdx.x, v = t;
    if (t % 2 == 0) {
        for (int r = 0; r < rounds; r++)
            v = (v ^ (v >> 7)) * 31 + r;
    } else {
        for (int r = 0; r < rounds; r++)
            v = (v ^ (v << 5)) * 17 - r;
    }
    out[t] = v;
}
