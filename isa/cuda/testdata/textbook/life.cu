#define AT(r, c) in[((r) + n) % n * n + ((c) + n) % n]
extern "C" {
__global__ void step(const bool *in, bool *out, const int n) {
    const int r = threadIdx.y, c = threadIdx.x;
    static const int dr[8] = {-1, -1, -1, 0, 0, 1, 1, 1};
    const int dc[8] = {-1, 0, 1, -1, 1, -1, 0, 1};
    int alive = 0;
    for (int k = 0; k < 8; k++) alive += AT(r + dr[k], c + dc[k]);
    out[r * n + c] = alive == 3 || (alive == 2 && AT(r, c));
}
}
