#include <stddef.h>

struct Vec {
    float x, y;
    __host__ __device__ Vec() : x(0), y(0) {}
    __host__ __device__ Vec(float x, float y) : x(x), y(y) {}
    __device__ explicit Vec(float both) : Vec(both, both) {}
    __device__ Vec operator+(const Vec &o) const { return Vec(x + o.x, y + o.y); }
    __device__ Vec operator-() const { return {-x, -y}; }
    __device__ Vec &operator*=(float k) { x *= k, this->y *= k; return *this; }
    __device__ float &operator[](int i) { return i ? y : x; }
    __device__ float operator[](int i) const { return i ? y : x; }
    __device__ friend bool operator==(Vec a, Vec b) { return a.x == b.x && a.y == b.y; }
    __device__ float dot(const Vec &o) const;
    __device__ static Vec unit() { return Vec(1, 0); }
    static constexpr int size = 2;
};
__device__ float Vec::dot(const Vec &other) const { return x * other.x + y * other.y; }
__device__ inline Vec operator*(float k, Vec v) { return v *= k; }

typedef struct { char c; double d; short s[3]; } Padded;
typedef struct Node { int value; struct Node *next; } Node;
struct Defaults { int a = 7; Vec v{1, 2}; bool ok; };
class Shape {
  public:
    __device__ Shape(int sides) : sides_(sides) {}
    __device__ int sides() const { return sides_; }
    __device__ ~Shape() {}
  protected:
    int sides_;
};
struct Square : public Shape {
    enum { CORNERS = 4 };
    struct Inner { int n; } inner;
    __device__ Square(int n) : Shape(CORNERS), inner{n} {}
    __device__ int perimeter() const { return sides() * inner.n; }
};
struct Counter {
    int n;
    __device__ Counter(int n) : n(n) {}
    __device__ Counter(const Counter &o) : n(o.n + 100) {}
    __device__ Counter &operator=(int v) { n = -v; return *this; }
    __device__ operator int() const { return n; }
    __device__ int operator++(int) { return n++; }
    __device__ int operator()(int a, int b) const { return a * b + n; }
};
struct Pixel { union { struct { unsigned char r, g, b, a; }; unsigned all; }; };
struct alignas(16) Aligned { char c; };
struct Holder { int &ref; };
__device__ void change(Padded p, Padded &q) { p.c = 1, q.c = 2; }
__noinline__ __device__ Vec swapped(Vec v) { return Vec(v.y, v.x); }
__device__ const int &larger(const int &a, const int &b) { return a < b ? b : a; }
namespace outer { namespace inner { struct Tag { int n; }; __device__ int get(Tag t) { return t.n; } const int K = 3; } }
namespace { __device__ int which(int) { return 1; } }
__device__ int which(float) { return 2; }
__device__ int which(const char *) { return 3; }
__device__ int which(double) { return 4; }
__constant__ Padded stored[2] = {{'a', 1.5, {1, 2, 3}}, {'b'}};

__global__ void test(int one) {
    Vec a(one, 2), b = Vec(3.f), c, list[3];
    c = -(a + b);
    c[one] = 9;
    CHECK(c == Vec(-4, 9) && a.dot(b) == 9 && 2 * a == Vec(2, 4) && list[one + 1].y == 0 && Vec::unit()[0] == 1 && a.size == 2);
    a = swapped(a);
    CHECK(a.x == 2 && a.y == 1 && (one ? a : b).x == 2);
    CHECK(sizeof(Padded) == 24 && offsetof(Padded, s) == 16 && alignof(Aligned) == 16 && sizeof(Aligned) == 16);
    Padded p = {0, 1, 2, 3}, q = p;
    change(p, q);
    CHECK(p.c == 0 && q.c == 2 && q.s[one] == 3 && q.s[2] == 0 && stored[one].c == 'b' && stored[one - 1].s[2] == 3);
    Node last = {2, 0}, first = {.value = one, .next = &last};
    int sum = 0;
    for (Node *n = &first; n != NULL; n = n->next) sum += n->value;
    Defaults d, e{};
    CHECK(sum == 3 && d.a == 7 && d.v.y == 2 && !e.ok);
    Square s(5 * one);
    const Shape &shape = s;
    CHECK(s.perimeter() == 20 && shape.sides() == Square::CORNERS);
    Counter n = one, copy = n;
    n = 5;
    CHECK(copy == 101 && n++ == -5 && n + 1 == -3 && n(2, 3) == 2);
    Pixel pixel;
    pixel.all = 0x04030201 * one, pixel.g = 9;
    CHECK(pixel.b == 3 && pixel.all == 0x04030901);
    Holder h{sum};
    h.ref = 8;
    auto [x, y] = b;
    CHECK(sum == 8 && x + y == 6 && larger(sum, one) == 8 && larger(3, 4 * one) == 4);
    namespace in = outer::inner;
    using outer::inner::K;
    CHECK(get(in::Tag{K}) == 3 && which('c') == 1 && which(1.f) == 2 && which("") == 3 && which(1.) == 4);
    printf("done\n");
}
