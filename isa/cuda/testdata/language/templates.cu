#include <algorithm>
#include <array>
#include <limits>
#include <type_traits>

template <int N> struct Log2 { static const int value = 1 + Log2<N / 2>::value; };
template <> struct Log2<1> { enum { value = 0 }; };
template <typename T, int N = 4> struct Stack {
    T items[N];
    int top = 0;
    __device__ void push(const T &v) { items[top++] = v; }
    __device__ T pop();
    template <class U> __device__ U peek() const { return (U)items[top - 1]; }
};
template <typename U, int M> __device__ U Stack<U, M>::pop() { return items[--top]; }
template <class T> struct Traits { using Wide = T; static constexpr int id = 0; };
template <> struct Traits<float> { using Wide = double; static constexpr int id = 1; };
template <class T> struct Traits<T *> { using Wide = T; static constexpr int id = 2; };
template <class T> struct Sum { __device__ T operator()(T a, T b) const { return a + b; } };
template <class T> using Pair = Stack<T, 2>;
template <class T> constexpr T pi = T(3.14159265358979);

__host__ __device__ constexpr int ceil_div(int a, int b) { return (a + b - 1) / b; }
constexpr int next_power(int n) { int p = 1; while (p < n) p <<= 1; return p; }
struct Tile { int rows, cols; constexpr int area() const { return rows * cols; } };
constexpr Tile tile{2, 3};
constexpr int sizes[] = {4, 8};
static const int WIDTH = ceil_div(10, 4);
static_assert(next_power(5) == 8 && tile.area() == 6 && sizes[1] == 8, "constants");

template <class T> __device__ T zero() { return 0; }
template <> __device__ float zero<float>() { return -1; }
template <class T> __device__ int kind(T) { return 0; }
template <class T> __device__ int kind(T *) { return 1; }
template <> __device__ int kind(char) { return 2; }
template <class T, int N> __device__ constexpr int length(const T (&)[N]) { return N; }
template <int N> __device__ int power(int x) {
    if constexpr (N == 0) return 1;
    else return x * power<N - 1>(x);
}
template <template <class> class Op, class T> __device__ T fold(const T *a, int n) {
    T r = a[0];
    for (int i = 1; i < n; i++) r = Op<T>()(r, a[i]);
    return r;
}
template <class T, typename std::enable_if<std::is_integral<T>::value, int>::type = 0> __device__ int whole(T) { return 1; }
template <class T, std::enable_if_t<!std::is_integral_v<T>, int> = 0> __device__ int whole(T) { return 0; }
template <class A, class B> __device__ auto add(A a, B b) -> decltype(a + b) { return a + b; }
template <bool Flag, int (*F)(int)> __device__ int maybe(int x) { return Flag ? F(x) : x; }
__device__ int negate(int x) { return -x; }
template <class F> __device__ void repeat(int n, F &&f) { for (int i = 0; i < n; i++) f(i); }
template <class T> __device__ int later(T v);
struct Scaler {
    int by;
    __device__ int all(int n) const { int s = 0; repeat(n, [&](int i) { s += i * by; }); return s; }
};

__global__ void test(int one) {
    const int n = ceil_div(9, 2);
    int a[n] = {1, 2, 3, 4, 5}, b[Log2<(64 >> 1)>::value], c[next_power(WIDTH)][tile.cols];
    CHECK(length(a) == 5 && length(b) == 5 && sizeof(c) == 48 && sizes[one] == 8 && pi<int> == 3);
    Stack<Pair<float>> nested;
    Pair<float> p;
    p.push(1.5f), p.push(2.5f * one);
    nested.push(p);
    CHECK(p.peek<int>() == 2 && nested.pop().pop() == 2.5f && nested.top == 0);
    typename Traits<float>::Wide wide = 0;
    CHECK(sizeof wide == 8 && Traits<int>::id == 0 && Traits<char *>::id == 2 && zero<int>() == 0 && zero<float>() == -1);
    CHECK(kind(1) == 0 && kind(a) == 1 && kind('c') == 2 && power<5>(2 * one) == 32 && fold<Sum>(a, 5 * one) == 15);
    CHECK(whole(1L) && !whole(1.f) && add(one, 0.5) == 1.5 && maybe<true, negate>(one) == -1 && later(one) == 4);
    int total = 0, step = 3 * one;
    auto by_value = [=](int i) { return i * step + n; };
    auto counting = [count = 0]() mutable { return ++count; };
    auto generic = [&total](auto v, const auto &w) -> void { total += v * w; };
    step = 0;
    repeat(3, [&](int i) { repeat(i, [&](int j) { total += by_value(j); }); });
    counting(), generic(2.5, 2);
    CHECK(total == 23 && counting() == 2 && Scaler{2}.all(4 * one) == 12);
    std::array<int, 3> three = {3, one, 2};
    std::swap(three[0], three[1]);
    CHECK(three[0] == 1 && three.size() == 3 && std::max(one, 2) == 2 && std::min<float>(one, 0.5) == 0.5f && std::clamp(9, 0, one) == 1);
    CHECK(std::numeric_limits<int>::max() == 2147483647 && std::numeric_limits<float>::lowest() < -3e38f && std::is_same_v<decltype(wide), double>);
    printf("done\n");
}
template <class U> __device__ int later(U v) { return sizeof v; }
