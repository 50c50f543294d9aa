#include <cuda_bf16.h>
#include <mma.h>
using namespace nvcuda;
const int N = 32;

// D = A * transpose(B) + 2 C, by one warp for each tile.
template <class In, class Acc, int TM, int TN, int TK, class Stored = In>
__global__ void gemm(const float *a, const float *b, float *c) {
    __shared__ __align__(32) Stored as[N * N], bs[N * N];
    __shared__ __align__(32) Acc cs[N * N];
    for (int i = threadIdx.x; i < N * N; i += blockDim.x) as[i] = a[i], bs[i] = b[i], cs[i] = c[i];
    __syncthreads();
    wmma::fragment<wmma::matrix_a, TM, TN, TK, In, wmma::row_major> a_frag;
    wmma::fragment<wmma::matrix_b, TM, TN, TK, In, wmma::col_major> b_frag;
    wmma::fragment<wmma::accumulator, TM, TN, TK, Acc> acc, old;
    int row = threadIdx.x / warpSize / (N / TN) * TM, col = threadIdx.x / warpSize % (N / TN) * TN;
    wmma::fill_fragment(acc, 0);
    for (int k = 0; k < N; k += TK) {
        wmma::load_matrix_sync(a_frag, as + row * N + k, N);
        wmma::load_matrix_sync(b_frag, bs + col * N + k, N);
        wmma::mma_sync(acc, a_frag, b_frag, acc);
    }
    wmma::load_matrix_sync(old, cs + row * N + col, N, wmma::mem_row_major);
    for (int i = 0; i < old.num_elements; i++) old.x[i] = acc.x[i] + old.x[i] + old.x[i];
    wmma::store_matrix_sync(cs + row * N + col, old, N, wmma::mem_row_major);
    __syncthreads();
    for (int i = threadIdx.x; i < N * N; i += blockDim.x) c[i] = cs[i];
}
