enum { NUM_BINS = 7 };
__global__ void letters(char *data, unsigned int length, unsigned int *histo) {
    __shared__ unsigned int own[NUM_BINS];
    for (unsigned int bin = threadIdx.x; bin < NUM_BINS; bin += blockDim.x) own[bin] = 0u;
    __syncthreads();
    int stride = blockDim.x * gridDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (int)length; i += stride) {
        int position = data[i] - 'a';
        if (position >= 0 && position < 26) atomicAdd(&(own[position / 4]), 1);
    }
    __syncthreads();
    if (threadIdx.x < NUM_BINS && own[threadIdx.x] > 0) atomicAdd(histo + threadIdx.x, own[threadIdx.x]);
}
