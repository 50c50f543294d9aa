#include <cooperative_groups.h>
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
namespace cg = cooperative_groups;

__device__ float4 data[64];
__device__ unsigned long long total;
__device__ half halves[2];

__device__ void warps(int lane) {
    CHECK(__shfl_sync(~0u, lane, 3) == 3 && __shfl_up_sync(~0u, lane, 1) == max(lane - 1, 0) && __shfl_xor_sync(~0u, 0.5 * lane, 1) == 0.5 * (lane ^ 1));
    CHECK(__shfl_down_sync(~0u, (float)lane, 2, 8) == (lane % 8 < 6 ? lane + 2 : lane) && __shfl_sync(~0u, half(lane), 5) == half(5));
    CHECK(__ballot_sync(~0u, lane < 4) == 15 && __any_sync(~0u, lane == 9) && !__all_sync(~0u, lane) && __reduce_add_sync(~0u, lane) == 496);
    CHECK(__match_any_sync(~0u, lane / 16) == 0xffffu << lane / 16 * 16 && __syncthreads_count(lane < 3) == 6);
    cg::thread_block block = cg::this_thread_block();
    auto tile = cg::tiled_partition<8>(block);
    cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
    cg::sync(block);
    CHECK(cg::reduce(tile, (int)tile.thread_rank(), cg::plus<int>()) == 28 && cg::inclusive_scan(warp, 1) == lane + 1);
    CHECK(tile.meta_group_rank() == threadIdx.x / 8 && tile.ballot(lane & 1) == 0xaa && block.size() == 64 && cg::this_grid().thread_rank() == threadIdx.x);
}

__device__ void memory(int one) {
    __shared__ int count;
    __shared__ float largest, both[64];
    if (threadIdx.x == 0) count = 0, largest = 0;
    data[threadIdx.x] = make_float4(threadIdx.x, 1, 2, 3);
    both[threadIdx.x] = 5;
    __syncthreads();
    atomicSub(&count, one), atomicMax((int *)&largest, __float_as_int(threadIdx.x)), atomicAdd(&total, 1ull << 32), atomicAdd(halves, half(1));
    __threadfence();
    __syncthreads();
    CHECK(count == -64 && largest == 63 && total == 1ull << 38 && (float)halves[0] == 64 && __ldg(&data[one]).x == 1 && __ldcg(data + 2).w == 3);
    float own[2] = {7, 7};
    float *anywhere = threadIdx.x % 3 == 0 ? both : threadIdx.x % 3 == 1 ? &data[0].x : own;
    CHECK(anywhere[one] == (threadIdx.x % 3 == 0 ? 5 : threadIdx.x % 3 == 1 ? 1 : 7) && __isShared(both) && !__isGlobal(own));
}

__global__ void __launch_bounds__(64, 2) test(int one) {
    warps(threadIdx.x % warpSize);
    memory(one);
    dim3 index = threadIdx;
    CHECK(index.x == threadIdx.x && index.z == 0 && min(one, 2u) == 1 && max(0.5f, one) == 1 && abs(-one) == 1 && fabsf(-one) == 1);
    CHECK(__popc(7 * one) == 3 && __clz(one) == 31 && __ffs(8 * one) == 4 && __ffs(one - 1) == 0 && __brev(one) == 1u << 31 && __ffsll(1ll << 40 * one) == 41);
    CHECK(__umulhi(1u << 31, 4 * one) == 2 && __byte_perm(0x11223344, one, 0x0123) == 0x44332211 && __funnelshift_l(1u << 31, one, 1) == 3 && __mul24(3, one) == 3);
    CHECK(__float2int_rn(2.5f * one) == 2 && __float2int_ru(2.1f * one) == 3 && __fadd_ru(one, 1e-20f) > 1 && __saturatef(2 * one) == 1 && __ll2double_rn(one) == 1);
    CHECK(roundf(2.5f * one) == 3 && rintf(2.5f * one) == 2 && floorf(-.5f * one) == -1 && ceil(.1 * one) == 1 && copysignf(2, -one) == -2 && sqrt(4 * one) == 2);
    CHECK(isnan(sqrtf(-one)) && isinf(1.f / (one - 1)) && isfinite(FLT_MAX) && pow(2, 10 * one) == 1024 && powf(-3, 3 * one) == -27 && std::exp(0.f * one) == 1);
    CHECK(__vadd4(0x01ff0203 * one, 0x01010101) == 0x02000304 && __vmaxs2(0xffff0005 * one, 0x00010002) == 0x00010005 && __dp4a(0x01020304, -one, 1) == -9);
    half h = __float2half(1.5f * one);
    half2 pair = __floats2half2_rn(one, 2);
    pair = __hfma2(pair, pair, __half2half2(h));
    pair.y += h;
    CHECK(__half2float(h * h - h) == 0.75f && h > half(1) && __low2float(pair) == 2.5f && __half22float2(pair).y == 7 && (int)hsqrt(half(9)) == 3);
    __nv_bfloat16 b = __float2bfloat16(3.f * one);
    __nv_bfloat162 two = __bfloat162bfloat162(b);
    CHECK(__bfloat162float(b * b - b + b) == 9 && __high2float(__hadd2(two, two)) == 6 && b < nv_bfloat16(4.0));
    uchar4 colour = make_uchar4(one, 2, 3, 4), copy = colour;
    cuComplex i = make_cuComplex(0, one);
    CHECK(copy.x + copy.w == 5 && cuCrealf(cuCmulf(i, i)) == -1 && cuCabsf(i) == 1);
    unsigned lane, sum = one;
    asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane));
    asm("{ .reg .u32 t; add.u32 t, %0, %2; mov.u32 %0, 0; add.u32 %0, t, %1; }" : "+r"(sum) : "r"(one), "n"(2 + 3));
    long long start = clock64();
    assert(one == 1);
    CHECK(lane == threadIdx.x % 32 && sum == 7 && clock64() >= start);
    if (threadIdx.x == 0) printf("done\n");
}
