#define DIM 32
struct cuComplex {
    float r, i;
    __device__ cuComplex(float a, float b) : r(a), i(b) {}
    __device__ float magnitude2(void) { return r * r + i * i; }
    __device__ cuComplex operator*(const cuComplex &a) { return cuComplex(r * a.r - i * a.i, i * a.r + r * a.i); }
    __device__ cuComplex operator+(const cuComplex &a) { return cuComplex(r + a.r, i + a.i); }
};
__device__ int escapes(int x, int y) {
    cuComplex c(-0.75, 0.125), a(1.5 * (float)(DIM / 2 - x) / (DIM / 2), 1.5 * (float)(DIM / 2 - y) / (DIM / 2));
    for (int i = 0; i < 6; i++) {
        a = a * a + c;
        if (a.magnitude2() > 4) return i;
    }
    return 255;
}
__global__ void kernel(uchar4 *image) { image[blockIdx.x * DIM + threadIdx.x] = make_uchar4(escapes(threadIdx.x, blockIdx.x), 0, 0, 255); }
