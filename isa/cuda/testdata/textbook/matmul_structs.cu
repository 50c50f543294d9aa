#define BLOCK_SIZE 8
typedef struct {
    int width, height, stride;
    float *elements;
} Matrix;

__device__ float Get(const Matrix A, int row, int col) { return A.elements[row * A.stride + col]; }
__device__ void Set(Matrix A, int row, int col, float value) { A.elements[row * A.stride + col] = value; }
__device__ Matrix Block(Matrix A, int row, int col) {
    Matrix sub;
    sub.width = sub.height = BLOCK_SIZE;
    sub.stride = A.stride;
    sub.elements = &A.elements[A.stride * BLOCK_SIZE * row + BLOCK_SIZE * col];
    return sub;
}
__global__ void MatMulKernel(const Matrix, const Matrix, Matrix);

void MatMul(const Matrix A, const Matrix B, Matrix C) {
    dim3 block(BLOCK_SIZE, BLOCK_SIZE), grid(B.width / block.x, A.height / block.y);
    MatMulKernel<<<grid, block>>>(A, B, C);
}

__global__ void MatMulKernel(Matrix A, Matrix B, Matrix C) {
    float value = 0;
    int row = threadIdx.y, col = threadIdx.x;
    for (int m = 0; m < (A.width / BLOCK_SIZE); ++m) {
        __shared__ float As[BLOCK_SIZE][BLOCK_SIZE];
        __shared__ float Bs[BLOCK_SIZE][BLOCK_SIZE];
        As[row][col] = Get(Block(A, blockIdx.y, m), row, col);
        Bs[row][col] = Get(Block(B, m, blockIdx.x), row, col);
        __syncthreads();
        for (int e = 0; e < BLOCK_SIZE; ++e) value += As[row][e] * Bs[e][col];
        __syncthreads();
    }
    C.elements += C.stride * BLOCK_SIZE * blockIdx.y + BLOCK_SIZE * blockIdx.x;
    Set(C, row, col, value);
}
