#include <cassert>
#define CEIL_DIV(M, N) (((M) + (N)-1) / (N))
#define FLOAT4(x) (reinterpret_cast<float4 *>(&(x))[0])

template <const int BM, const int BN, const int BK, const int TM, const int TN>
__global__ void __launch_bounds__((BM * BN) / (TM * TN), 1)
    sgemm(int M, int N, int K, float alpha, float *A, float *B, float beta, float *C) {
  constexpr uint threads = BM * BN / (TM * TN);
  static_assert(BM * BK == 4 * threads, "each thread loads one float4");
  assert(threads == blockDim.x);
  const uint threadCol = threadIdx.x % (BN / TN), threadRow = threadIdx.x / (BN / TN);
  __shared__ __align__(16) float As[BK * BM], Bs[BK * BN];
  A += blockIdx.y * BM * K, B += blockIdx.x * BN, C += blockIdx.y * BM * N + blockIdx.x * BN;
  const uint rowA = threadIdx.x / (BK / 4), colA = threadIdx.x % (BK / 4), rowB = threadIdx.x / (BN / 4), colB = threadIdx.x % (BN / 4);
  float results[TM * TN] = {0.0}, regM[TM] = {0.0}, regN[TN] = {0.0};

  for (uint bk = 0; bk < K; bk += BK) {
    float4 tmp = FLOAT4(A[rowA * K + colA * 4]);
    for (int i = 0; i < 4; i++) As[(colA * 4 + i) * BM + rowA] = ((float *)&tmp)[i];
    FLOAT4(Bs[rowB * BN + colB * 4]) = FLOAT4(B[rowB * N + colB * 4]);
    __syncthreads();
    A += BK, B += BK * N;
    for (uint k = 0; k < BK; ++k) {
      for (uint i = 0; i < TM; ++i) regM[i] = As[k * BM + threadRow * TM + i];
      for (uint i = 0; i < TN; ++i) regN[i] = Bs[k * BN + threadCol * TN + i];
      for (uint m = 0; m < TM; ++m)
        for (uint n = 0; n < TN; ++n) results[m * TN + n] += regM[m] * regN[n];
    }
    __syncthreads();
  }
  for (uint m = 0; m < TM; m++)
    for (uint n = 0; n < TN; n++) {
      float &c = C[(threadRow * TM + m) * N + threadCol * TN + n];
      c = alpha * results[m * TN + n] + beta * c;
    }
}

void run(int M, int N, int K, float *A, float *B, float *C) {
  const uint BK = 8, TM = 4;
  if (M >= 32) {
    constexpr uint BM = 32;
    dim3 grid(CEIL_DIV(N, BM), CEIL_DIV(M, BM));
    sgemm<BM, BM, BK, TM, TM><<<grid, 64>>>(M, N, K, 1, A, B, 0, C);
  }
}
