package cuda_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"warpline/isa/cuda"
)

type mathCase struct {
	name      string
	want      func(x, y float64) float64
	low, high float64 // of x, besides the special values
	ulps      float64 // the error allowed, counting that of Go's own function
	arguments string
}

func unary(name string, f func(float64) float64, low, high, ulps float64) mathCase {
	return mathCase{name, func(x, _ float64) float64 { return f(x) }, low, high, ulps, "x"}
}

var mathCases = []mathCase{
	unary("exp", math.Exp, -90, 90, 3), unary("exp2", math.Exp2, -130, 130, 3), unary("expm1", math.Expm1, -45, 45, 3),
	unary("exp10", func(x float64) float64 { return math.Pow(10, x) }, -4, 4, 6),
	unary("log", math.Log, 0, 100, 3), unary("log2", func(x float64) float64 { return math.Log(x) / math.Ln2 }, 0, 100, 3),
	unary("log10", func(x float64) float64 { return math.Log(x) / math.Ln10 }, 0, 100, 4), unary("log1p", math.Log1p, -1, 10, 3),
	unary("sin", math.Sin, -100, 100, 3), unary("cos", math.Cos, -100, 100, 3), unary("tan", math.Tan, -100, 100, 5),
	unary("asin", math.Asin, -0.9, 0.9, 4), unary("acos", math.Acos, -0.9, 0.8, 5), unary("atan", math.Atan, -20, 20, 3),
	unary("sinh", math.Sinh, -80, 80, 4), unary("cosh", math.Cosh, -80, 80, 4), unary("tanh", math.Tanh, -10, 10, 4),
	unary("asinh", math.Asinh, -50, 50, 4), unary("acosh", math.Acosh, 1, 50, 4), unary("atanh", math.Atanh, -1, 1, 4),
	unary("erf", math.Erf, -5, 5, 3), unary("erfc", math.Erfc, -3, 9, 8), unary("erfinv", math.Erfinv, -0.99, 0.99, 8),
	unary("cbrt", math.Cbrt, -1000, 1000, 2), unary("tgamma", math.Gamma, 0.1, 20, 200), unary("logb", math.Logb, -100, 100, 0),
	unary("round", math.Round, -9, 9, 0), unary("rint", math.RoundToEven, -9, 9, 0), unary("sqrt", math.Sqrt, 0, 9, 0.5),
	{"pow", math.Pow, 0, 20, 12, "x, y"}, {"atan2", math.Atan2, -9, 9, 3, "x, y"}, {"hypot", math.Hypot, -9, 9, 3, "x, y"},
	{"fmod", math.Mod, -900, 900, 0, "x, y"}, {"remainder", math.Remainder, -900, 900, 0, "x, y"},
}

func TestMathFunctionsAreAccurate(t *testing.T) {
	for _, c := range mathCases {
		t.Run(c.name, func(t *testing.T) {
			checkMath[float32](t, c, "float", "f", 24, -126)
			checkMath[float64](t, c, "double", "", 53, -1022)
		})
	}
}

func checkMath[T float32 | float64](t *testing.T, c mathCase, typeName, suffix string, digits, leastExponent int) {
	random := rand.New(rand.NewPCG(1, 2))
	special := []float64{0, math.Copysign(0, -1), 1, -1, 2, -3, 0.5, 1e-30, 1e-40, 123456.7, 1e20, -1e29, math.Inf(1), math.Inf(-1), math.NaN()}
	xs, ys := make([]T, 512), make([]T, 512)
	for i := range xs {
		xs[i], ys[i] = T(c.low+(c.high-c.low)*random.Float64()), T(12*random.Float64()-6)
		if n := len(special); i < n*n {
			xs[i], ys[i] = T(special[i/n]), T(special[i%n])
		}
	}
	got := make([]T, len(xs))
	text := fmt.Sprintf("__global__ void k(%[1]s *xs, %[1]s *ys, %[1]s *out) { int i = threadIdx.x; %[1]s x = xs[i], y = ys[i]; out[i] = %s%s(%s); }",
		typeName, c.name, suffix, c.arguments)
	compiled(t, text, cuda.Options{}).launch("k", dim(1), dim(len(xs)), xs, ys, got)
	for i, x := range xs {
		want := c.want(float64(x), float64(ys[i]))
		_, exponent := math.Frexp(want)
		off := math.Abs(float64(got[i])-want) / math.Ldexp(1, max(exponent, leastExponent+1)-digits)
		if got[i] != T(want) && !(math.IsNaN(want) && math.IsNaN(float64(got[i]))) && !(off <= c.ulps) {
			t.Errorf("%s%s(%v, %v) = %v, want %v: %.1f ulps off", c.name, suffix, x, ys[i], got[i], want, off)
			return
		}
	}
}
