// Follows 256 trails, four hops each. A hop's
// address comes from the hop before it.
__global__ void chase(const int *next, int *out) {
    for (int i = threadIdx.x; i < 256; i += blockDim.x) {
        int at = i;
        for (int hop = 0; hop < 4; hop++)
            at = next[at];
        out[i] = at;
    }
}
