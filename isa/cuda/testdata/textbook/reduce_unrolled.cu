template <class T> struct SharedMemory {
    __device__ inline operator T *() { extern __shared__ int raw[]; return (T *)raw; }
    __device__ inline operator const T *() const { extern __shared__ int raw[]; return (T *)raw; }
};

template <unsigned int blockSize, class T> __device__ void lastWarp(volatile T *s, unsigned int tid) {
    if (blockSize >= 64) { s[tid] += s[tid + 32]; __syncwarp(); }
    for (int gap = 16; gap > 0; gap >>= 1) { T v = s[tid] + s[tid + gap]; __syncwarp(); s[tid] = v; __syncwarp(); }
}

template <class T, unsigned int blockSize> __global__ void reduce(T *in, T *out, unsigned int n) {
    T *s = SharedMemory<T>();
    unsigned int tid = threadIdx.x, i = blockIdx.x * (blockSize * 2) + tid;
    s[tid] = 0;
    while (i < n) { s[tid] += in[i] + in[i + blockSize]; i += blockSize * 2 * gridDim.x; }
    __syncthreads();
    if (blockSize >= 256) { if (tid < 128) { s[tid] += s[tid + 128]; } __syncthreads(); }
    if (blockSize >= 128) { if (tid < 64) { s[tid] += s[tid + 64]; } __syncthreads(); }
    if (tid < 32) lastWarp<blockSize>(s, tid);
    if (tid == 0) out[blockIdx.x] = s[0];
}
template __global__ void reduce<double, 64>(double *, double *, unsigned int);
