#define CHANNELS 3
__global__
void colorToGray(unsigned char * Pout, unsigned char * Pin, int width, int height) {
  int col = blockIdx.x*blockDim.x + threadIdx.x;
  int row = blockIdx.y*blockDim.y + threadIdx.y;
  if (col < width && row < height) {
    int offset = (row*width + col)*CHANNELS;
    unsigned char r = Pin[offset], g = Pin[offset + 1], b = Pin[offset + 2];
    Pout[row*width + col] = 0.25f*r + 0.625f*g + 0.125f*b;
  }
}
