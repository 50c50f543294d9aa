#include <limits.h>
#include <stdint.h>
#include <string.h>
#include <stddef.h>

#define SQUARE(x) ((x) * (x))
#define TEXT(x) #x
#define GLUE(a, b) a##b
#define FIRST(a, ...) a
#define SUM(...) sum3(__VA_ARGS__)
#define LEVEL 2
#if LEVEL > 1 && defined(SQUARE) && !defined NOTHING
#define CHOSEN 1
#elif 1 / 0
#define CHOSEN 2
#else
#error wrong branch
#endif
#define MULTI(a) \
    (a +         \
     1)

__device__ int sum3(int a, int b, int c) { return a + b + c; }
enum Colour { RED, GREEN = 5, BLUE };
enum class Small : unsigned char { A = 200, B };
typedef unsigned long long u64;
using byte = unsigned char;

__global__ void test(int one) {
    CHECK(SQUARE(one + 2) == 9 && sizeof(TEXT(a b)) == 4 && GLUE(o, ne) == 1 && FIRST(1, 2, 3) == 1);
    CHECK(SUM(1, 2, 3) == 6 && CHOSEN == 1 && MULTI(one) == 2);
    CHECK(sizeof(1) == 4 && sizeof(2147483648) == 8 && sizeof(0x80000000) == 4 && sizeof(1ull) == 8 && sizeof('a') == 1 && sizeof(1.f) == 4);
    CHECK(010 == 8 && 0b101 == 5 && 1'000 == 1000 && '\n' == 10 && '\x41' == 'A' && '\0' == 0 && 0x1p-1 == .5 && 1e2f == 100);
    CHECK(-one > 0u && -one < 0L && (long long)-one > 0ul && (unsigned char)-one == 255 && (signed char)(200 * one) == -56);
    CHECK(-7 * one / 2 == -3 && -7 * one % 2 == -1 && 7u * one / 2 == 3 && -8 * one >> 1 == -4 && (0u - one) >> 31 == 1);
    CHECK((1ull << 40 * one) / 1000003 == 1099508 && (-1ll << 40 * one) % 1000003 == -329252 && INT_MIN * one / 7 == -306783378);
    byte b = 250 * one;
    b += 10;
    short s = 32767 * one;
    s++;
    CHECK(b == 4 && s == -32768 && sizeof(b + b) == 4 && ~b == -5);
    bool flag = 256 * one;
    CHECK(flag == true && flag + flag == 2 && !flag == 0 && (bool)(0.1f * one));
    CHECK((int)(-2.9f * one) == -2 && (unsigned)(3e9f * one) == 3000000000u && (float)(16777217 * one) == 16777216.f);
    CHECK(one / 2 * 2.0 == 0 && 1.0f / 3 * one != 1.0 / 3 && (u64)(1e19 * one) == 10000000000000000000ull && (char)(65.5 * one) == 'A');
    int i = 5 * one;
    i *= 1.5;
    CHECK(i == 7 && (i <<= 2) == 28 && (i %= 5) == 3 && (i ^= 1) == 2 && i++ == 2 && --i == 2 && (i = 9, i) == 9);
    CHECK((one ? 1 : 2.5) == 1.0 && sizeof(one ? 1 : 2.5) == 8 && (not one or (one and 2)));
    CHECK(BLUE == 6 && (int)Small::B == 201 && sizeof(Small) == 1 && static_cast<Colour>(5 * one) == GREEN && Colour::RED == 0);
    int x = 0, y = 0;
    (one ? x : y) = 4;
    one > 1 && (y = 1);
    CHECK(x == 4 && y == 0);
    float f = one;
    uint32_t bits;
    memcpy(&bits, &f, sizeof bits);
    CHECK(bits == 0x3f800000 && *reinterpret_cast<int *>(&f) == 0x3f800000 && reinterpret_cast<byte *>(&f)[3] == 0x3f);
    union { double d; int words[2]; byte bytes[8]; } u;
    u.d = 2.0 * one, u.bytes[0] = 7;
    CHECK(u.words[1] == 0x40000000 && u.words[0] == 7);
    float nan = (one - 1) / 0.0f;
    CHECK(nan != nan && !(nan < 1) && !(nan >= 1) && !(nan == nan));
    CHECK(float(one) / int(2.5) == 0.5f && unsigned(one) - 2 > 5 && double{} == 0 && (float(one) + 1) == 2);
    int half = 4, size = 3, min = 2;
    CHECK(half * size > min && (half) - 1 == 3 && size < half);
    printf("done\n");
}
