#include <stdint.h>
class Xorshift {
    uint64_t state;
  public:
    __device__ explicit Xorshift(uint64_t seed) : state(seed * 0x9E3779B97F4A7C15ULL + 1) {}
    __device__ uint32_t operator()() {
        state ^= state << 13; state ^= state >> 7; state ^= state << 17;
        return state >> 49;
    }
};
__global__ void darts(unsigned long long *hits, int throws) {
    Xorshift random(threadIdx.x);
    unsigned inside = 0;
    while (throws--) {
        uint32_t x = random(), y = random();
        inside += x * x + y * y < 1u << 30;
    }
    atomicAdd(hits, (unsigned long long)inside);
}
