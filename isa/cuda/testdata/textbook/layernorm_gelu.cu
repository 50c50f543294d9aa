#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#define GELU_SCALE sqrtf(2.0f / M_PI)
namespace cg = cooperative_groups;
namespace nn {
template <typename scalar_t> __global__ void norm_gelu(scalar_t *out, const scalar_t *in, int C) {
    cg::thread_block_tile<32> warp = cg::tiled_partition<32>(cg::this_thread_block());
    int row = blockIdx.x * warp.meta_group_size() + warp.meta_group_rank();
    auto mean_of = [&](auto f) {
        float sum = 0;
        for (int i = warp.thread_rank(); i < C; i += warp.size()) sum += f(static_cast<float>(in[row * C + i]));
        return cg::reduce(warp, sum, cg::plus<float>{}) / C;
    };
    float mean = mean_of([](float x) { return x; });
    float scale = rsqrtf(mean_of([=](float x) { return powf(x - mean, 2); }) + 1e-5f);
    for (int i = warp.thread_rank(); i < C; i += warp.size()) {
        float x = (in[row * C + i] - mean) * scale;
        out[row * C + i] = 0.5f * x * (1.0f + tanhf(GELU_SCALE * (x + 0.044715f * x * x * x)));
    }
}
}
int main() {
    float *d_in, *d_out;
    std::vector<float> host(64);
    nn::norm_gelu<<<1, 64>>>(d_out, d_in, host.size());
}
