package alu

import "math"

// This file has the loops for f32 and f64 arithmetic that rounds to nearest, which the host can do.

// withLoop gives an operation the loop for its type, if the mode is one that the host has.
func (o Op) withLoop(t Type, m Mode, single, double Func) Op {
	switch {
	case t == F32 && m == Mode{}:
		o.loop = single
	case t == F32 && m == Mode{FTZ: true}:
		o.loop = flushing(single, o.Func())
	case t == F64 && m == Mode{}:
		o.loop = double
	}
	return o
}

// flushing uses the plain loop when no source is so small or large that anything can be flushed.
//
//go:noinline
func flushing(plain, careful Func) Func {
	// With sources that are zero or within 2^±40, no sum, product or quotient is subnormal.
	extreme := func(x uint64) uint64 {
		return bit(uint8(x>>23)-(127-40) > 80) & bit(uint32(x)<<1 != 0)
	}
	return func(d, a, b, c, e *Row) {
		c = orZeros(c)
		var found uint64
		for i := range d {
			found |= extreme(a[i]) | extreme(b[i]) | extreme(c[i])
		}
		if found == 0 {
			plain(d, a, b, c, e)
		} else {
			careful(d, a, b, c, e)
		}
	}
}

func addF32(d, a, b, _, _ *Row) {
	for i := range d {
		d[i] = bits32(f32(a[i]) + f32(b[i]))
	}
}

func subF32(d, a, b, _, _ *Row) {
	for i := range d {
		d[i] = bits32(f32(a[i]) - f32(b[i]))
	}
}

func mulF32(d, a, b, _, _ *Row) {
	for i := range d {
		d[i] = bits32(f32(a[i]) * f32(b[i]))
	}
}

func divF32(d, a, b, _, _ *Row) {
	for i := range d {
		d[i] = bits32(f32(a[i]) / f32(b[i]))
	}
}

// fmaF32 rounds twice, to float64 and then to float32. That is wrong only if the first result lies
// halfway between two f32s, or is subnormal as an f32; those lanes, and NaNs, take the exact path.
//
//go:noinline
func fmaF32(exact Scalar) Func {
	const normal, infinite = (1023 - 126) << 53, 2047 << 53 // without the sign bit
	return func(d, a, b, c, _ *Row) {
		for i := range d {
			s := float64(f32(a[i]))*float64(f32(b[i])) + float64(f32(c[i]))
			size := math.Float64bits(s) << 1
			if (size-normal <= infinite-normal || size == 0) && size&(1<<30-1) != 1<<29 {
				d[i] = uint64(math.Float32bits(float32(s)))
			} else {
				d[i] = exact(a[i], b[i], c[i], 0)
			}
		}
	}
}

// extremeF32 leaves ties and NaNs to the exact path.
//
//go:noinline
func extremeF32(exact Scalar, greatest bool) Func {
	return func(d, a, b, _, _ *Row) {
		for i := range d {
			if x, y := f32(a[i]), f32(b[i]); x < y || x > y {
				d[i] = a[i] ^ (a[i]^b[i])&-bit(x < y == greatest)
			} else {
				d[i] = exact(a[i], b[i], 0, 0)
			}
		}
	}
}

// bits64 returns an f64 result as the GPU stores it.
func bits64(v float64, a, b, c uint64) uint64 {
	if v != v {
		return firstNaN(a, b, c)
	}
	return math.Float64bits(v)
}

func addF64(d, a, b, _, _ *Row) {
	for i := range d {
		d[i] = bits64(f64(a[i])+f64(b[i]), a[i], b[i], 0)
	}
}

func subF64(d, a, b, _, _ *Row) {
	for i := range d {
		d[i] = bits64(f64(a[i])-f64(b[i]), a[i], b[i], 0)
	}
}

func mulF64(d, a, b, _, _ *Row) {
	for i := range d {
		d[i] = bits64(f64(a[i])*f64(b[i]), a[i], b[i], 0)
	}
}

func fmaF64(d, a, b, c, _ *Row) {
	for i := range d {
		d[i] = bits64(math.FMA(f64(a[i]), f64(b[i]), f64(c[i])), a[i], b[i], c[i])
	}
}
