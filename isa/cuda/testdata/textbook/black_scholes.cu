__device__ inline double cnd(double d) { return 0.5 * erfc(-d * M_SQRT1_2); }
__device__ inline void price(double &call, double S, double X, double T, double R, double V) {
    double d1 = (log(S / X) + (R + 0.5 * V * V) * T) / (V * sqrt(T));
    call = S * cnd(d1) - X * exp(-R * T) * cnd(d1 - V * sqrt(T));
}
__launch_bounds__(128) __global__ void options(double2 *calls, const double2 *stock, double strike) {
    double2 s = stock[threadIdx.x], c;
    price(c.x, s.x, strike, 2, 0.02, 0.3);
    price(c.y, s.y, strike, 2, 0.02, 0.3);
    calls[threadIdx.x] = c;
}
