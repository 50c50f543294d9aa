package alu

import "math"

// The special function unit interpolates in tables that are not published, and promises only an
// error bound. We return the nearest number to the true value, which lies within every such bound.
// The series are our own because package math's last bits differ from one processor to another.

// A Function is something that the special function unit approximates.
type Function uint8

// The functions.
const (
	Rsqrt Function = iota
	Log2
	Exp2
	Sin
	Cos
	Tanh
)

// Approximate returns a function of a.
func Approximate(f Function, t Type, m Mode) Op {
	of := [...]func(float64) float64{rsqrt, log2, exp2, sin, cos, tanh}[f]
	if t == F64 {
		return unary(func(a uint64) uint64 { return bits64(of(source(t, m, a)), a, 0, 0) })
	}
	return Lift(func(a, _, _, _ uint64) uint64 { return FromFloat64(t, m, of(source(t, m, a))) })
}

// QuickDiv returns the f32 a × (1/b). A reciprocal too small to be normal counts as zero.
func QuickDiv(m Mode) Op {
	return floating(F32, m, 2, func(a, b, _ float64) float64 {
		if math.Abs(b) > 0x1p126 {
			return a * math.Copysign(0, b)
		}
		return a / b
	}, nil)
}

// UpperHalf makes an f64 operation on one source read and write only the upper 32 bits, as the
// special function unit does when it gives a first guess for a division or a root.
func UpperHalf(o Op) Op {
	f := &formats[F64]
	return unary(func(a uint64) uint64 {
		d := o.Lane(f.flush(a&^ones(32)), 0, 0, 0)
		if f.isNaN(a) || f.isNaN(d) {
			return nan32 << 32
		}
		return f.flush(d) &^ ones(32)
	})
}

// inverseFactorials[n] is 1/n!.
var inverseFactorials = [...]float64{
	1, 1, 1. / 2, 1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040, 1. / 40320, 1. / 362880,
	1. / 3628800, 1. / 39916800, 1. / 479001600, 1. / 6227020800, 1. / 87178291200, 1. / 1307674368000,
}

// taylor sums x^k / (first + k×step)! over k. The conversion keeps the host from fusing.
func taylor(x float64, first, step int) (s float64) {
	for n := first + (len(inverseFactorials)-1-first)/step*step; n >= first; n -= step {
		s = float64(s*x) + inverseFactorials[n]
	}
	return s
}

func rsqrt(x float64) float64 { return 1 / math.Sqrt(x) }

func exp2(x float64) float64 {
	if x != x {
		return x
	}
	x = max(-1100, min(x, 1100))
	whole := math.RoundToEven(x)
	return math.Ldexp(taylor((x-whole)*math.Ln2, 0, 1), int(whole))
}

func log2(x float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case x < 0:
		return math.NaN()
	case x-x != 0:
		return x
	}
	fraction, exponent := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, exponent = fraction+fraction, exponent-1
	}
	// ln f = 2 (z + z³/3 + z⁵/5 + …)
	z, s := (fraction-1)/(fraction+1), 0.0
	for n := 17.0; n > 0; n -= 2 {
		s = float64(s*z*z) + 1/n
	}
	return float64(exponent) + float64(s*z*(2/math.Ln2))
}

// sin, like the hardware, first turns the angle into revolutions, and gives zero for a subnormal one.
func sin(x float64) float64 {
	if math.Abs(x) < 0x1p-126 {
		return math.Copysign(0, x)
	}
	return sineOfTurns(float64(x * (0.5 / math.Pi)))
}

func cos(x float64) float64 {
	turns := float64(x * (0.5 / math.Pi))
	return sineOfTurns(turns - math.Floor(turns) + 0.25)
}

func sineOfTurns(turns float64) float64 {
	turns -= math.RoundToEven(turns)
	if math.Abs(turns) > 0.25 {
		turns = math.Copysign(0.5, turns) - turns
	}
	x := turns * (2 * math.Pi)
	return x * taylor(-x*x, 1, 2)
}

func tanh(x float64) float64 {
	if math.Abs(x) < 0.5 {
		return x * taylor(x*x, 1, 2) / taylor(x*x, 0, 2)
	}
	return math.Copysign(1-2/(exp2(float64(math.Abs(x)*(2/math.Ln2)))+1), x)
}
