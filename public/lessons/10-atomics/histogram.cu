// Counts how often each of 0 to 7 occurs.
__global__ void histogram(const int *in, int *bins) {
    int t = threadIdx.x;
    for (int i = t; i < 1024; i += 256)
        bins[in[i]] += 1;
}
