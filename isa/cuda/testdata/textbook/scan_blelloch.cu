#define LOG_NUM_BANKS 5
#define PADDED(n) ((n) + ((n) >> LOG_NUM_BANKS))
__global__ void prescan(int *out, const int *in, int n) {
    extern __shared__ int temp[];
    int t = threadIdx.x, offset = 1;
    temp[PADDED(t)] = in[t], temp[PADDED(t + n / 2)] = in[t + n / 2];
    for (int d = n >> 1; d > 0; d >>= 1, offset *= 2) {
        __syncthreads();
        if (t < d) temp[PADDED(offset * (2 * t + 2) - 1)] += temp[PADDED(offset * (2 * t + 1) - 1)];
    }
    if (t == 0) temp[PADDED(n - 1)] = 0;
    for (int d = 1; d < n; d *= 2) {
        offset >>= 1;
        __syncthreads();
        if (t < d) {
            int a = PADDED(offset * (2 * t + 1) - 1), b = PADDED(offset * (2 * t + 2) - 1), held = temp[a];
            temp[a] = temp[b];
            temp[b] += held;
        }
    }
    __syncthreads();
    out[t] = temp[PADDED(t)], out[t + n / 2] = temp[PADDED(t + n / 2)];
}
