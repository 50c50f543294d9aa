#include "cuda_runtime.h"
#include "device_launch_parameters.h"
#include <stdio.h>
__global__ void hello(char mark, float f) {
    if (threadIdx.x == 1) printf("Hello from block %d, thread %u%c %.2f %lld %s\n", blockIdx.x, threadIdx.x, mark, f, 1ll << 40, __func__);
}
int main() { hello<<<1, 2>>>('!', 0.5f); cudaDeviceSynchronize(); }
