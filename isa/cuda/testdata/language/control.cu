__device__ int factorial(int n) { return n <= 1 ? 1 : n * factorial(n - 1); }
__device__ bool odd(unsigned n);
__device__ bool even(unsigned n) { return n == 0 || odd(n - 1); }
__device__ bool odd(unsigned n) { return n != 0 && even(n - 1); }
__device__ void fill(int *a, int n) {
    int own[2] = {n, n};
    if (n == 0) return;
    fill(a, n - 1);
    a[n - 1] = own[n & 1];
}
__noinline__ __device__ double scale(char c, short s, double by = 2) { return (c + s) * by; }
__device__ int twice(int x) { return 2 * x; }
__device__ int thrice(int x) { return 3 * x; }
typedef int (*Op)(int);
__device__ Op table[] = {twice, &thrice};
__device__ int apply(int (*f)(int), int x) { return (*f)(x); }
__device__ int classify(int x) {
    int r = 0;
    switch (x) {
    case 0:
    case 1: r += 1;
    case 2: { r += 10; break; }
    default: r = -1; break;
    case 3 + 4: return 7;
    }
    return r;
}
__device__ int counter = 40;
__device__ int primes[] = {2, 3, 5, 7};
__device__ int *second = primes + 1;
__constant__ float weights[2][2] = {{1, 2}, {3}};
const char *const words[] = {"zero", "one"};

__global__ void test(int one) {
    CHECK(factorial(5 * one) == 120 && even(10 * one) && odd(7 * one) && scale(-one, -300) == -602);
    CHECK(apply(twice, one) == 2 && apply(one ? thrice : twice, 2) == 6 && table[one](5) == 15);
    CHECK(classify(one) == 11 && classify(2 * one) == 10 && classify(7 * one) == 7 && classify(9 * one) == -1);
    CHECK(++counter == 41 && second[one] == 5 && weights[one][0] == 3 && weights[1][one] == 0 && words[one][2] == 'e');
    int a[5];
    fill(a, 5 * one);
    CHECK(a[0] == 1 && a[4] == 5);
    int sum = 0;
    for (int i = 0, j = 10; i < j; i++, j--) {
        if (i == one) continue;
        if (j == 6) break;
        sum += j;
    }
    CHECK(sum == 25);
    do sum -= 7; while (sum > 0);
    while (true) if (++sum == 3 * one) break;
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            if (i * j == 6 * one) goto found;
            else sum++;
found:
    CHECK(sum == 14);
    if (one) goto inside;
    for (; sum < 20; sum++) {
        sum += 2;
    inside:;
    }
    CHECK(sum == 21);
    int x = 1, y = 2, z = 3;
    for (int i = 0; i < 7 * one; i++) { int t = x; x = y, y = z, z = t; }
    CHECK(x == 2 && y == 3 && z == 1);
    if (int k = 3 * one; k > 2) x = k; else x = -k;
    if (int *p = nullptr) x = *p;
    while (int left = 5 - x) x += left > 0;
    CHECK(x == 5);
    int grid[2][3] = {1, 2, 3, 4}, (*row)[3] = grid + one, *end = &grid[1][3];
    CHECK((*row)[0] == 4 && row[0][2] == 0 && end - grid[0] == 6 && sizeof grid / sizeof grid[0] == 2 && 1[grid[0]] == 2);
    sum = 0;
    for (int *p = grid[0]; p < end; ++p) sum += *p;
    for (auto &r : grid) for (int v : r) sum += v;
    CHECK(sum == 20);
    char text[8] = "abc";
    int big[2000] = {1};
    CHECK(text[2 * one] == 'c' && text[7] == 0 && big[1999 * one] == 0 && big[one - 1] == 1);
    for (int n = 0; n < 10; n++) {
        int up = 0, down = 0, by3 = 0, asked = 0;
        for (unsigned i = 0; i != n * one; i++) up += i;
        for (int i = n * one; i >= 0; i--) down += i;
        for (long i = 0; i <= n * one; i += 3 * one) by3++;
#pragma unroll 3
        for (int i = 0; i < n * one; i++) asked += i;
        CHECK(up == n * (n - 1) / 2 && down == up + n && by3 == n / 3 + 1 && asked == up);
    }
    printf("%s%c", "done", '\n');
}
