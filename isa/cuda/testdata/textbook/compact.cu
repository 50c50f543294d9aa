__device__ int reserve(int *counter) {
    unsigned active = __activemask(), lane = threadIdx.x & 31;
    int leader = __ffs(active) - 1, base;
    if (lane == leader) base = atomicAdd(counter, __popc(active));
    return __shfl_sync(active, base, leader) + __popc(active & ((1u << lane) - 1));
}
__global__ void positives(int *dst, int *count, const int *src, int n) {
    int i = threadIdx.x + blockIdx.x * blockDim.x;
    if (i >= n) return;
    if (src[i] > 0) dst[reserve(count)] = src[i];
}
