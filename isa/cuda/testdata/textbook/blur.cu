const int BLUR_SIZE = 1;
__global__ void blur(const unsigned char *in, unsigned char *out, int w, int h) {
    int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col >= w || row >= h) return;
    int total = 0, pixels = 0;
    for (int dr = -BLUR_SIZE; dr < BLUR_SIZE + 1; ++dr)
        for (int dc = -BLUR_SIZE; dc <= BLUR_SIZE; ++dc) {
            int r = row + dr, c = col + dc;
            if (r >= 0 && r < h && c >= 0 && c < w) {
                total += in[r * w + c];
                ++pixels;
            }
        }
    out[row * w + col] = (unsigned char)(total / pixels);
}
