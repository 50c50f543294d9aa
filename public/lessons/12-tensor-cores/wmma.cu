#include <cuda_fp16.h>
#include <mma.h>
using namespace nvcuda::wmma;

// C = A * B. A block is one warp, and computes
// one 16 x 16 tile of C.
__global__ void product(const half *a, const half *b,
                        float *c, int n) {
    int row = blockIdx.y * 16, col = blockIdx.x * 16;
    fragment<matrix_a, 16, 16, 16, half, row_major> fa;
    fragment<matrix_b, 16, 16, 16, half, row_major> fb;
    fragment<accumulator, 16, 16, 16, float> sum;
    fill_fragment(sum, 0.0f);
    for (int k = 0; k < n; k += 16) {
        load_matrix_sync(fa, a + row * n + k, n);
        load_matrix_sync(fb, b + k * n + col, n);
        mma_sync(sum, fa, fb, sum);
    }
    store_matrix_sync(c + row * n + col, sum, n,
                      mem_row_major);
}
