#include <cstdint>
__device__ int co_rank(int k, const int32_t *A, int m, const int32_t *B, int n) {
    int low = max(0, k - n), high = min(k, m);
    while (low < high) {
        int i = (low + high) / 2;
        if (A[i] <= B[k - i - 1]) low = i + 1; else high = i;
    }
    return low;
}
__global__ void merge(int32_t *A, int m, int32_t *B, int n, int32_t *C) {
    int each = ceil((m + n) / (float)blockDim.x), k = min((int)threadIdx.x * each, m + n), end = min(k + each, m + n);
    int i = co_rank(k, A, m, B, n), j = k - i;
    while (k < end) C[k++] = (j >= n || (i < m && A[i] <= B[j])) ? A[i++] : B[j++];
}
