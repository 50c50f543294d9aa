package alu

import (
	"math"
	"math/bits"

	"github.com/x448/float16"
)

// A format is the layout of a floating-point number: a sign, an exponent and a fraction.
type format struct {
	exponent, fraction int
	largest            uint64 // the greatest finite number; infinity, if there is one, comes next
}

// formats is by type. A TF32 is described without its 13 low zeros.
var formats = [...]format{
	F16:  {5, 10, 0x7BFF},
	BF16: {8, 7, 0x7F7F},
	F32:  {8, 23, 0x7F7FFFFF},
	F64:  {11, 52, 0x7FEFFFFFFFFFFFFF},
	TF32: {8, 10, 0x3FBFF},
	E4M3: {4, 3, 0x7E},
	E5M2: {5, 2, 0x7B},
}

const (
	tf32Zeros = 13
	nan32     = 0x7FFFFFFF
	nan64     = 0xFFF8000000000000 // what an invalid f64 operation gives
	quiet64   = 1 << 51
)

func (f *format) sign() uint64     { return 1 << (f.exponent + f.fraction) }
func (f *format) bias() int        { return 1<<(f.exponent-1) - 1 }
func (f *format) one() uint64      { return uint64(f.bias()) << f.fraction }
func (f *format) infinity() uint64 { return f.largest + 1 }

// nan returns the one NaN that the GPU makes in formats narrower than f64.
func (f *format) nan() uint64 { return f.sign() - 1 }

func (f *format) magnitude(x uint64) uint64 { return x & (f.sign() - 1) }

// isNaN allows for E4M3, which has no infinity and a NaN in its place.
func (f *format) isNaN(x uint64) bool {
	return f.magnitude(x) > f.infinity() || f.magnitude(x) == f.nan()
}

// flush turns a subnormal number into a zero of the same sign.
func (f *format) flush(x uint64) uint64 {
	if f.magnitude(x)>>f.fraction == 0 {
		return x & f.sign()
	}
	return x
}

// split returns a finite number's magnitude as significand × 2^exponent.
func (f *format) split(x uint64) (significand uint64, exponent int) {
	significand = x & ones(f.fraction)
	biased := int(f.magnitude(x) >> f.fraction)
	if biased > 0 {
		significand |= 1 << f.fraction
	}
	return significand, max(biased, 1) - f.bias() - f.fraction
}

// round returns the number nearest to ±significand × 2^exponent, in the mode's sense. If the true
// value has more bits than the significand holds, its lowest bit must be set to stand for them.
func (f *format) round(negative bool, significand uint64, exponent int, m Mode) uint64 {
	sign := bit(negative) * f.sign()
	if significand == 0 {
		return sign
	}
	shift := bits.LeadingZeros64(significand)
	significand <<= shift
	biased := exponent + 63 - shift + f.bias()
	drop := 63 - f.fraction
	if biased < 1 && m.FTZ {
		// The hardware rounds to full precision first, and only then asks if the result is normal.
		if biased == 0 && shorten(significand, drop, negative, m.Round)>>(f.fraction+1) != 0 {
			return sign | 1<<f.fraction
		}
		return sign
	}
	if biased < 1 {
		drop, biased = drop+1-biased, 1
	}
	if biased < 1<<f.exponent {
		// The leading bit, and any carry out of it, add to the exponent.
		x := uint64(biased-1)<<f.fraction + shorten(significand, drop, negative, m.Round)
		if x <= f.largest {
			return sign | x
		}
	}
	if m.Finite || m.Round == Zero || m.Round == Down && !negative || m.Round == Up && negative {
		return sign | f.largest
	}
	return sign | f.infinity()
}

// shorten drops the low bits of a magnitude that is not zero, and rounds what is left.
func shorten(x uint64, drop int, negative bool, r Rounding) uint64 {
	const half = 1 << 63
	kept, rest := uint64(0), uint64(1)
	if drop <= 64 {
		kept, rest = x>>drop, x<<(64-drop)
	}
	switch r {
	case Nearest:
		return kept + bit(rest > half || rest == half && kept&1 == 1)
	case Away:
		return kept + bit(rest >= half)
	case Down:
		return kept + bit(rest != 0 && negative)
	case Up:
		return kept + bit(rest != 0 && !negative)
	default:
		return kept
	}
}

// clamp applies the mode's Sat or Relu to a result.
func (f *format) clamp(x uint64, m Mode) uint64 {
	switch {
	case !m.Sat && !m.Relu:
		return x
	case f.isNaN(x) && !m.Sat:
		return x
	case f.isNaN(x) || x&f.sign() != 0:
		return 0
	case m.Sat:
		return min(f.magnitude(x), f.one())
	}
	return x
}

func f32(x uint64) float32 { return math.Float32frombits(uint32(x)) }
func f64(x uint64) float64 { return math.Float64frombits(x) }

// bits32 returns an f32 result as the GPU stores it.
func bits32(v float32) uint64 {
	if v != v {
		return nan32
	}
	return uint64(math.Float32bits(v))
}

// ToFloat64 returns the exact value of a floating-point number. A NaN's payload is not kept.
func ToFloat64(t Type, x uint64) float64 {
	switch t {
	case F64:
		return f64(x)
	case F32:
		return float64(f32(x))
	case TF32:
		return float64(f32(x &^ ones(tf32Zeros)))
	case BF16:
		return float64(f32(x << 16))
	case F16:
		return float64(float16.Frombits(uint16(x)).Float32())
	case E5M2:
		return ToFloat64(F16, x<<8)
	}
	f := &formats[t]
	if f.isNaN(x) {
		return math.NaN()
	}
	significand, exponent := f.split(x)
	v := math.Ldexp(float64(significand), exponent)
	if x&f.sign() != 0 {
		return -v
	}
	return v
}

// FromFloat64 rounds v to a floating-point type, and applies the rest of the mode.
// Every NaN becomes the type's usual one.
func FromFloat64(t Type, m Mode, v float64) uint64 {
	f := &formats[t]
	var x uint64
	switch size := math.Abs(v); {
	case t == F32 && m.Round == Nearest && size >= 0x1p-126 && size <= math.MaxFloat32:
		x = uint64(math.Float32bits(float32(v)))
	case v != v && t == F64:
		x = nan64
	case v != v:
		x = f.nan()
	case size > math.MaxFloat64:
		x = bit(v < 0)*f.sign() | (f.infinity() - bit(m.Finite))
	default:
		significand, exponent := formats[F64].split(math.Float64bits(v))
		x = f.round(math.Signbit(v), significand, exponent, m)
	}
	if t == TF32 {
		return f.clamp(x, m) << tf32Zeros
	}
	return f.clamp(x, m)
}

// source returns the value of an operand, flushed if the mode says so.
func source(t Type, m Mode, x uint64) float64 {
	if m.FTZ {
		x = formats[t].flush(x)
	}
	return ToFloat64(t, x)
}

// A Class is a set of kinds of floating-point number.
type Class uint16

// The kinds, in the order of HSAIL's class instruction.
const (
	SignalingNaN Class = 1 << iota
	QuietNaN
	NegativeInfinity
	NegativeNormal
	NegativeSubnormal
	NegativeZero
	PositiveZero
	PositiveSubnormal
	PositiveNormal
	PositiveInfinity
)

// Classify returns the kind of an F16, BF16, F32 or F64.
func Classify(t Type, x uint64) Class {
	f := &formats[t]
	if f.isNaN(x) {
		return SignalingNaN << (x >> (f.fraction - 1) & 1)
	}
	size := f.magnitude(x)
	rank := bit(size > 0) + bit(size>>f.fraction > 0) + bit(size > f.largest)
	if x&f.sign() != 0 {
		return NegativeZero >> rank
	}
	return PositiveZero << rank
}
