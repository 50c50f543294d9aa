package tensor

import (
	"math"

	"warpline/isa/internal/simt/alu"
)

// A tensor core does not add one product after another. It lines up C and as many as 16 exact
// products under the largest exponent among them, cuts off what lies more than 25 bits below that,
// adds them as integers, and rounds once: toward zero for an f32, and to nearest for an f16.
const (
	groupSize = 16
	keptBits  = 25
	// noExponent is a zero's: so low that no product with it has the largest.
	noExponent = -400
)

// An operand is a gathered matrix, with the exponent of each element.
type operand struct {
	values    [maxFloats]float64
	exponents [maxFloats]int32
	greatest  int32 // among the exponents; infinities and NaNs have one of 1024
}

func (e element) exponent(v float64) int32 {
	if v == 0 {
		return noExponent
	}
	return max(int32(math.Float64bits(v)>>52&0x7FF)-1023, int32(e.least))
}

func (o *operand) gather(f *Fragment, registers []*alu.Row) {
	o.greatest = noExponent
	for i := range f.places {
		row, shift := f.holder(registers, i)
		if f.element.float == alu.F16 && o.gatherHalves(&f.places[i], row, shift) {
			continue
		}
		for lane, place := range &f.places[i] {
			v := float64(math.Float32frombits(uint32(row[lane])))
			if f.element.float != alu.F32 {
				v = alu.ToFloat64(f.element.float, row[lane]>>shift)
			}
			exponent := f.element.exponent(v)
			o.values[place], o.exponents[place], o.greatest = v, exponent, max(o.greatest, exponent)
		}
	}
}

// gatherHalves is the quick way for one f16 of each lane. It gives up if one is not finite.
func (o *operand) gatherHalves(places *[32]uint16, row *alu.Row, shift uint) bool {
	greatest := o.greatest
	for lane, place := range places {
		half := row[lane] >> (shift & 63)
		scale := &halfScales[half>>10&63]
		significand, exponent := int64(half&1023)+scale.leading, scale.exponent
		if significand == 0 {
			exponent = noExponent
		}
		o.values[place%maxFloats], o.exponents[place%maxFloats] = float64(significand)*scale.unit, exponent
		greatest = max(greatest, exponent)
	}
	if greatest > 15 {
		return false
	}
	o.greatest = greatest
	return true
}

type halfScale struct {
	unit     float64 // the value of the last bit, with the sign
	leading  int64   // the bit that is implied
	exponent int32
}

// halfScales is by an f16's sign and exponent.
var halfScales = func() (scales [64]halfScale) {
	for i := range scales {
		exponent := int32(max(i&31, 1) - 15)
		scales[i] = halfScale{powerOfTwo(exponent-10) * float64(1-i>>5*2), int64(min(i&31, 1)) << 10, exponent}
	}
	return scales
}()

func powerOfTwo(n int32) float64 { return math.Float64frombits(uint64(1023+n) << 52) }

func (p *Product) multiplyFloats(d *[maxResults]uint64, aRows, bRows, cRows []*alu.Row) {
	var a, b, c operand
	a.gather(&p.A, aRows)
	b.gather(&p.B, bRows)
	c.gather(&p.C, cRows)
	finite := max(a.greatest, b.greatest) < 1024
	n := min(p.Shape.K, groupSize)
	for i := range p.results() {
		aAt, bAt := p.runs(i)
		sum, exponent := c.values[i], c.exponents[i]
		for k := 0; ; k += n {
			row, column := a.values[aAt+k:][:n], b.values[bAt+k:][:n]
			// Once a sum has grown past every product, their exponents need not be looked at.
			if exponent < a.greatest+b.greatest {
				exponent = max(exponent, greatestSum(a.exponents[aAt+k:][:n], b.exponents[bAt+k:][:n]))
			}
			if finite && exponent < 1024 {
				sum = alignedSum(row, column, sum, exponent)
			} else {
				sum = unusualSum(row, column, sum, exponent)
			}
			if d[i] = p.round(sum); k+n == p.Shape.K {
				break
			}
			sum = alu.ToFloat64(p.D.element.float, d[i])
			exponent = p.D.element.exponent(sum)
		}
	}
}

func greatestSum(a, b []int32) int32 {
	greatest := int32(2 * noExponent)
	b = b[:len(a)]
	for k, x := range a {
		greatest = max(greatest, x+b[k])
	}
	return greatest
}

// alignedSum adds finite terms, four or sixteen at a time. Every multiplication in it is exact.
func alignedSum(a, b []float64, c float64, exponent int32) float64 {
	scale := powerOfTwo(keptBits - exponent)
	sum := int64(c * scale)
	if len(a) == groupSize {
		x, y := (*[groupSize]float64)(a), (*[groupSize]float64)(b)
		sum += int64(x[0]*y[0]*scale) + int64(x[1]*y[1]*scale) + int64(x[2]*y[2]*scale) + int64(x[3]*y[3]*scale) +
			int64(x[4]*y[4]*scale) + int64(x[5]*y[5]*scale) + int64(x[6]*y[6]*scale) + int64(x[7]*y[7]*scale) +
			int64(x[8]*y[8]*scale) + int64(x[9]*y[9]*scale) + int64(x[10]*y[10]*scale) + int64(x[11]*y[11]*scale) +
			int64(x[12]*y[12]*scale) + int64(x[13]*y[13]*scale) + int64(x[14]*y[14]*scale) + int64(x[15]*y[15]*scale)
		return float64(sum) * powerOfTwo(exponent-keptBits)
	}
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		sum += int64(a[0]*b[0]*scale) + int64(a[1]*b[1]*scale) + int64(a[2]*b[2]*scale) + int64(a[3]*b[3]*scale)
	}
	return float64(sum) * powerOfTwo(exponent-keptBits)
}

// unusualSum is alignedSum for terms that may be infinite or NaN.
func unusualSum(a, b []float64, c float64, exponent int32) float64 {
	plain := c
	for k := range a {
		plain += a[k] * b[k]
	}
	if plain-plain != 0 {
		return plain
	}
	return alignedSum(a, b, c, exponent)
}

func (p *Product) round(sum float64) uint64 {
	m := alu.Mode{Finite: p.saturate}
	switch size := math.Abs(sum); {
	case p.saturate && sum != sum:
		return 0
	case p.D.element.float == alu.F16 || size >= 0x1p128: // an overflow gives infinity
	case size >= 0x1p-126:
		const beyondF32 = 1<<29 - 1
		return uint64(math.Float32bits(float32(math.Float64frombits(math.Float64bits(sum) &^ beyondF32))))
	default:
		m.Round = alu.Zero
	}
	return alu.FromFloat64(p.D.element.float, m, sum)
}
