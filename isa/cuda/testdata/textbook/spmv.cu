struct CSRMatrix { unsigned numRows; unsigned *rowPtrs, *colIdx; float *value; };
__global__ void spmv(CSRMatrix m, const float *__restrict__ x, float *y) {
    unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < m.numRows) {
        float sum = 0.0f;
        for (unsigned i = m.rowPtrs[row]; i < m.rowPtrs[row + 1]; ++i) sum += __ldg(&x[m.colIdx[i]]) * m.value[i];
        y[row] = sum;
    }
}
