template <typename T> __device__ void swap(T &a, T &b) { T t = a; a = b; b = t; }
__global__ void median9(const short *in, short *out) {
    short window[9];
    for (int i = 0; i < 9; i++) window[i] = in[threadIdx.x + i];
    for (int i = 1; i < 9; i++)
        for (int j = i; j > 0 && window[j - 1] > window[j]; j--) swap(window[j], window[j - 1]);
    out[threadIdx.x] = window[4];
}
