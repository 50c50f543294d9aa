package alu

import "math/bits"

// The video instructions work on bytes, halves or words that they pick from 32-bit sources.
// They compute with bits to spare, and then clamp, accumulate or merge.

// A Part is an element of a register. Bits 32 to 63 stand for the second source of a SIMD form.
type Part struct {
	At, Bits int
	Signed   bool
}

func (p Part) of(x uint64) int64 { return field(x, p.At, p.Bits, p.Signed) }

func (p Part) merge(into uint64, v int64) uint64 {
	mask := ones(p.Bits) << p.At
	return into&^mask | uint64(v)<<p.At&mask
}

// A Video is a video instruction: one Element for a scalar form, and up to four for a SIMD one.
type Video struct {
	Compute  func(a, b int64) int64
	Elements []VideoElement
	SIMD     bool
	Sat      bool
	// Accumulate combines each result with c. If it is nil, results replace their part of c.
	Accumulate func(result, c int64) int64
}

// A VideoElement says where one result comes from and where it goes.
type VideoElement struct{ D, A, B Part }

// Op returns the instruction as an operation.
func (v Video) Op() Op {
	return Lift(func(a, b, c, _ uint64) uint64 {
		if v.SIMD {
			a = b<<32 | a&ones(32)
			b = a
		}
		for _, e := range v.Elements {
			result := v.Compute(e.A.of(a), e.B.of(b))
			if v.Sat {
				result = clampTo(result, e.D.Bits, e.D.Signed)
			}
			if v.Accumulate != nil {
				c = uint64(v.Accumulate(result, field(c, 0, 32, e.D.Signed)))
			} else {
				c = e.D.merge(c, result)
			}
		}
		return c
	})
}

// A VideoMad is (±a × b ± c, or a × b + c + 1) >> Shift.
type VideoMad struct {
	A, B                   Part
	NegateProduct, NegateC bool
	PlusOne, Sat           bool
	Shift                  int
}

// Op returns the instruction as an operation.
func (v VideoMad) Op() Op {
	signed := v.A.Signed || v.B.Signed || v.NegateProduct || v.NegateC
	return Lift(func(a, b, c, _ uint64) uint64 {
		x, z := v.A.of(a), field(c, 0, 32, signed)+int64(bit(v.PlusOne))
		if v.NegateProduct {
			x = -x
		}
		if v.NegateC {
			z = -z
		}
		y := uint64(v.B.of(b))
		lo, carry := bits.Add64(uint64(x)*y, uint64(z), 0)
		hi := int64(high(S64, uint64(x), y)+carry) + z>>63
		result := int64(lo) >> v.Shift
		if !v.Sat {
			return uint64(result)
		}
		if hi != int64(lo)>>63 { // too large even for 64 bits
			result = (hi>>63 | 1) << 62
		}
		return uint64(clampTo(result, 32, signed))
	})
}
