package tensor

import (
	"math"

	"warpline/isa/internal/simt/alu"
)

// This file has the products that are ordinary arithmetic: integers, and f64.

func gather[T int16 | int32 | uint64](f *Fragment, matrix []T, registers []*alu.Row) {
	spare := uint(64 - f.Bits)
	for i := range f.places {
		row, shift := f.holder(registers, i)
		for lane, place := range &f.places[i] {
			if x := row[lane] >> shift << spare; f.element.signed {
				matrix[place] = T(int64(x) >> spare)
			} else {
				matrix[place] = T(x >> spare)
			}
		}
	}
}

// multiplyIntegers wraps, or clamps once after the whole sum.
func (p *Product) multiplyIntegers(d *[maxResults]uint64, aRows, bRows, cRows []*alu.Row) {
	var a, b [maxIntegers]int16
	var c [maxResults]int32
	gather(&p.A, a[:], aRows)
	gather(&p.B, b[:], bRows)
	gather(&p.C, c[:], cRows)
	for i := range p.results() {
		aAt, bAt := p.runs(i)
		row, column := a[aAt:][:p.Shape.K], b[bAt:][:p.Shape.K]
		sum := int64(c[i])
		for k, x := range row {
			if p.xor {
				sum += int64(x ^ column[k])
			} else {
				sum += int64(x) * int64(column[k])
			}
		}
		if p.saturate {
			sum = max(math.MinInt32, min(sum, math.MaxInt32))
		}
		d[i] = uint64(sum)
	}
}

// multiplyDoubles is a chain of fused multiply-adds that starts from C.
func (p *Product) multiplyDoubles(d *[maxResults]uint64, aRows, bRows, cRows []*alu.Row) {
	var a, b [maxFloats]uint64
	gather(&p.A, a[:], aRows)
	gather(&p.B, b[:], bRows)
	gather(&p.C, d[:], cRows)
	for i := range p.results() {
		aAt, bAt := p.runs(i)
		for k := range p.Shape.K {
			d[i] = p.fma(a[aAt+k], b[bAt+k], d[i], 0)
		}
	}
}
