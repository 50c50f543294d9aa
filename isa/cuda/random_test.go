package cuda_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"warpline/isa/cuda"
)

var (
	programs  = flag.Int("programs", 24, "how many random programs to test")
	firstSeed = flag.Int("seed", 0, "the seed of the first")
)

// A writer makes up integer programs with no undefined behaviour, so every compiler must agree on them.
type writer struct {
	*rand.Rand
	strings.Builder
	counters []string // of the enclosing loops; each lies between 0 and 15
	names    int
}

const (
	regionWords = 96 // of the buffer, for each thread
	randomLanes = 8

	randomPrelude = `
struct alignas(16) Quad { unsigned x, y, z, w; };
union Word { unsigned all; unsigned short half[2]; signed char byte[4]; };
__device__ unsigned mix(unsigned a, int b) { if (b < 0) return a >> 3; return a * 33 + b; }
__device__ void exchange(unsigned &a, unsigned &b) { unsigned t = a; a = b; b = t ^ 1; }
__noinline__ __device__ void bump(unsigned *p, signed char by) { *p += by; }
`
)

var integerTypes = []string{"bool", "signed char", "unsigned char", "short", "unsigned short", "int", "unsigned", "long long", "unsigned long long", "int", "unsigned"}

func (w *writer) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w *writer) printf(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

// small is between 0 and 15.
func (w *writer) small(depth int) string {
	if len(w.counters) > 0 && w.IntN(2) == 0 {
		return w.pick(w.counters...)
	}
	return w.pick(fmt.Sprint(w.IntN(16)), "n", "t", fmt.Sprintf("(int)(%s & 15)", w.value(depth-1)))
}

// index is between 0 and 63.
func (w *writer) index(depth int) string {
	a, b, c := w.small(depth), w.small(depth), w.IntN(4)
	return w.pick(a, fmt.Sprint(c), fmt.Sprintf("%s + %d", a, c), fmt.Sprintf("%s * 3 + %s", a, b), fmt.Sprintf("(%s + %d) * m + %s", a, c, b),
		fmt.Sprintf("20 - %s + %du", a, c))
}

func (w *writer) place(depth int) string {
	if depth <= 0 || w.IntN(2) == 0 {
		return fmt.Sprint("v", w.IntN(len(integerTypes)))
	}
	i := w.index(depth - 1)
	return w.pick("g["+i+"]", "g["+i+"]", "alias["+i+"]", "s["+i+"]", "own[("+i+") & 3]", fmt.Sprintf("fixed[%d]", w.IntN(4)),
		"q."+w.pick("x", "y", "z", "w"), "((Quad *)g)["+w.small(0)+"]."+w.pick("x", "y", "z", "w"), "((short *)g)["+i+"]",
		w.pick("u.all", "u.half[0]", "u.half[1]", "u.byte[1]", "u.byte[3]"))
}

func (w *writer) value(depth int) string {
	if depth <= 0 {
		return w.pick(w.place(0), w.place(0), w.place(0), fmt.Sprint(w.IntN(40)-8), w.pick("255", "0xffff0000", "(-1)", "65535u", "0x80000000", "4294967296ll", "t"))
	}
	a, b := w.value(depth-1), w.value(depth-1)
	wide := w.pick("unsigned", "unsigned", "unsigned long long")
	switch w.IntN(12) {
	case 0, 1:
		return fmt.Sprintf("((%s)%s %s (%[1]s)%[4]s)", wide, a, w.pick("+", "-", "*"), b)
	case 2:
		return fmt.Sprintf("((short)%s %s (short)%s)", a, w.pick("+", "-", "*"), b)
	case 3:
		return fmt.Sprintf("(%s %s %s)", a, w.pick("&", "|", "^"), b)
	case 4:
		return fmt.Sprintf("(%s %s %s)", a, w.pick("<", "<=", ">", ">=", "==", "!=", "&&", "||"), b)
	case 5:
		return fmt.Sprintf("(%s %s %s)", a, w.pick("/", "%"), w.pick(fmt.Sprint(w.IntN(20)+1), fmt.Sprint(w.Int32N(1<<30)+1), "7u", "16", "(-3)", "1000000007ll", "("+w.small(depth)+" + 1)"))
	case 6:
		return fmt.Sprintf("(%s %s %s)", w.pick("("+wide+")"+a+" <<", a+" >>"), "", w.pick(w.small(depth), "16", "24", "31"))
	case 7:
		return fmt.Sprintf("(%s ? %s : %s)", w.pick(w.value(depth-1), a+" < "+b, b+" <= "+a), a, b)
	case 8:
		return fmt.Sprintf("(%s %s)", w.pick("~", "!", "("+w.pick(integerTypes...)+")"), a)
	case 9:
		return fmt.Sprintf("mix(%s, %s)", a, b)
	}
	return w.place(depth)
}

func (w *writer) block(depth int) {
	w.printf("{")
	for range 1 + w.IntN(3) {
		w.statement(depth - 1)
	}
	w.printf("}")
}

func (w *writer) statement(depth int) {
	switch kind := w.IntN(14); {
	case depth > 0 && kind < 4:
		w.loop(depth)
	case depth > 0 && kind < 7:
		w.printf("if (%s)", w.value(2))
		if w.block(depth); kind == 4 {
			w.printf("else")
			w.block(depth)
		}
	case depth > 0 && kind == 7:
		w.printf("switch (%s) {", w.small(1))
		for _, label := range []string{"case 0: case 5", "default", "case 1"} {
			w.printf("%s:", label)
			w.block(depth)
			w.printf("%s", w.pick("break;", ""))
		}
		w.printf("}")
	case kind == 8 && len(w.counters) > 0:
		w.printf("if (%s) %s;", w.value(1), w.pick("break", "continue", "break", "continue", "goto end"))
	case kind == 9:
		a, b := w.index(1), w.small(1)
		w.printf("%s;", w.pick("exchange(g["+a+"], v6)", "exchange(v10, fixed[1])", "bump(own + 1, "+b+")", "bump(s + "+b+", 3)",
			"q = ((Quad *)g)["+b+"]", "((Quad *)alias)["+b+"] = q", "g[n] += g["+a+"]", "s[t] += v6", "alias = v0 ? g : s"))
	default:
		w.printf("%s %s", w.place(3), w.pick("= "+w.value(3), "^= "+w.value(2), "+= (unsigned long long)"+w.value(2))+";")
	}
}

func (w *writer) loop(depth int) {
	w.names++
	i, from, to := fmt.Sprint("i", w.names), w.pick("0", "0", "1", "t", "n"), w.pick("4", "7", "15", "n", "t", "m")
	w.printf("%s", w.pick("", "", "", "#pragma unroll", "#pragma unroll 1", "#pragma unroll 3"))
	header := w.pick("%[4]s %[1]s = %[2]s; %[1]s < %[3]s; %[1]s++", "%[4]s %[1]s = %[2]s; %[1]s <= %[3]s; %[1]s += 2", "%[4]s %[1]s = %[3]s; %[1]s > %[2]s; --%[1]s",
		"%[4]s %[1]s = %[2]s; %[1]s < %[3]s; %[1]s += m", "%[4]s %[1]s = %[3]s; %[1]s != 0; %[1]s /= 2", "%[4]s %[1]s = 0; %[1]s != %[3]s; %[1]s++",
		"int %[1]s = %[3]s; %[1]s >= %[2]s; %[1]s -= 3", "int %[1]s = t; %[1]s < t + 3; %[1]s++", "%[4]s %[1]s = %[3]s; %[1]s--;")
	w.printf("for ("+header+")", i, from, to, w.pick("int", "int", "unsigned", "long"))
	w.counters = append(w.counters, i)
	w.block(depth)
	w.counters = w.counters[:len(w.counters)-1]
}

// randomFunction returns a function that thread t runs on its region g of a buffer and s of shared memory.
func randomFunction(seed int) string {
	w := writer{Rand: rand.New(rand.NewPCG(uint64(seed), 1))}
	w.printf("__device__ void run%d(unsigned *g, unsigned *s, int t, int n, int m) {", seed)
	w.printf("unsigned *alias = g + 4, own[4] = {1, 2, 3}, fixed[4] = {}; Quad q = {g[0], 5}; Word u = {g[1]};")
	w.printf("for (int i = 0; i < 64; i++) s[i] = g[i] >> 7;")
	for i, t := range integerTypes {
		w.printf("%s v%d = g[%d] * 0x100000001ull >> %d;", t, i, i, w.IntN(40))
	}
	for range 5 {
		w.statement(3)
	}
	w.printf("end: for (int i = 0; i < 64; i++) g[70] = g[70] * 31 + s[i];")
	for i := range integerTypes {
		w.printf("g[%d] = (unsigned long long)v%d * 0x100000001 >> 32;", 71+i, i)
	}
	w.printf("((Quad *)g)[21] = q; g[88] = u.all; for (int i = 0; i < 4; i++) g[89 + i] = own[i] + 3 * fixed[i]; }")
	return w.String()
}

func runRandom(t *testing.T, seed int, optimize bool) string {
	text := randomPrelude + randomFunction(seed) + fmt.Sprintf(`
		__global__ void k(unsigned *g, int n, int m) {
			__shared__ Quad s[%d][16];
			run%d(g + threadIdx.x * %d, &s[threadIdx.x][0].x, threadIdx.x, n, m);
		}`, randomLanes, seed, regionWords)
	words := make([]uint32, randomLanes*regionWords)
	for i := range words {
		words[i] = uint32(i+seed) * 2654435761
	}
	compiled(t, text, cuda.Options{NoOptimize: !optimize}).launch("k", dim(1), dim(randomLanes), words, 9, 2)
	return strings.Trim(fmt.Sprint(words), "[]")
}

func TestRandomProgramsAgree(t *testing.T) {
	var results []string
	host := "#include <stdio.h>\n" + randomPrelude
	main := ""
	for seed := *firstSeed; seed < *firstSeed+*programs; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			results = append(results, runRandom(t, seed, false))
			require.True(t, results[len(results)-1] == runRandom(t, seed, true), "the optimiser changes the result of\n%s", randomFunction(seed))
		})
		host, main = host+randomFunction(seed), main+fmt.Sprintf("test(run%d, %d);", seed, seed)
	}
	t.Run("g++", func(t *testing.T) {
		lines := strings.Split(onHost(t, host+fmt.Sprintf(`
			void test(void run(unsigned *, unsigned *, int, int, int), unsigned seed) {
				const int lanes = %d, words = %d;
				alignas(16) unsigned g[lanes * words], s[64];
				for (int i = 0; i < lanes * words; i++) g[i] = (i + seed) * 2654435761u;
				for (int t = 0; t < lanes; t++) run(g + t * words, s, t, 9, 2);
				for (int i = 0; i < lanes * words; i++) printf(i ? " %%u" : "%%u", g[i]);
				puts("");
			}
			int main() { %s }`, randomLanes, regionWords, main)), "\n")
		for i, result := range results {
			require.True(t, lines[i] == result, "g++ gives another result for seed %d:\n%s", *firstSeed+i, randomFunction(*firstSeed+i))
		}
	})
}
