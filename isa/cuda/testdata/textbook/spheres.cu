inline __host__ __device__ float3 operator-(float3 a, float3 b) { return make_float3(a.x - b.x, a.y - b.y, a.z - b.z); }
inline __host__ __device__ float dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
struct Sphere {
    float3 centre;
    float radius;
    __device__ bool holds(float3 p, float *distance) const { return (*distance = sqrtf(dot(p - centre, p - centre))) <= radius; }
};
__constant__ Sphere spheres[] = {{{4, 4, 0}, 3.5f}, {{9, 6, 1}, 4.5f}, {{12, 13, 2}, 3.5f}};
__global__ void nearest(int *hit) {
    float3 p = {(float)threadIdx.x, (float)threadIdx.y, 0};
    float best = INFINITY, d;
    const Sphere *found = nullptr;
    for (const Sphere &s : spheres)
        if (s.holds(p, &d) && d < best) best = d, found = &s;
    hit[threadIdx.y * 16 + threadIdx.x] = found ? found - spheres : -1;
}
