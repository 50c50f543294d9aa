#include <climits>
__global__ void bfs(const int *starts, const int *edges, unsigned *level, int vertices) {
    __shared__ bool changed;
    unsigned current = 0;
    do {
        __syncthreads();
        if (threadIdx.x == 0) changed = false;
        __syncthreads();
        for (int v = threadIdx.x; v < vertices; v += blockDim.x)
            if (level[v] == current)
                for (int e = starts[v]; e < starts[v + 1]; e++)
                    if (atomicCAS(&level[edges[e]], UINT_MAX, current + 1) == UINT_MAX) changed = true;
        current++;
        __syncthreads();
    } while (changed);
}
