// Runs of GROUP threads take the same side. When
// its lanes disagree, a warp runs both in turn.
// Try: GROUP = 32.
constexpr int GROUP = 1;

__global__ void two_paths(unsigned *out, int rounds) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned v = i;
    if (threadIdx.x / GROUP % 2 == 0) {
        for (int r = 0; r < rounds; r++)
            v = (v ^ (v >> 7)) * 31 + r;
    } else {
        for (int r = 0; r < rounds; r++)
            v = (v ^ (v << 5)) * 17 - r;
    }
    out[i] = v;
}
