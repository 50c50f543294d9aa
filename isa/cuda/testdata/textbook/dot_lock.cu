#include "../common/book.h"
#define imin(a,b) (a<b?a:b)
const int N = 1000;
const int threadsPerBlock = 64;
const int blocksPerGrid = imin( 32, (N+threadsPerBlock-1) / threadsPerBlock );

struct Lock {
    int *mutex;
    Lock( void ) { HANDLE_ERROR( cudaMalloc( (void**)&mutex, sizeof(int) ) ); }
    ~Lock( void ) { cudaFree( mutex ); }
    __device__ void lock( void ) { while( atomicCAS( mutex, 0, 1 ) != 0 ); __threadfence(); }
    __device__ void unlock( void ) { __threadfence(); atomicExch( mutex, 0 ); }
};

__global__ void dot( Lock lock, float *a, float *b, float *c ) {
    __shared__ float cache[threadsPerBlock];
    float temp = 0;
    for (int tid = threadIdx.x + blockIdx.x * blockDim.x; tid < N; tid += blockDim.x * gridDim.x) temp += a[tid] * b[tid];
    cache[threadIdx.x] = temp;
    __syncthreads();
    int i = blockDim.x/2;
    while (i != 0) {
        if (threadIdx.x < i) cache[threadIdx.x] += cache[threadIdx.x + i];
        __syncthreads();
        i /= 2;
    }
    if (threadIdx.x == 0) { lock.lock(); *c += cache[0]; lock.unlock(); }
}
