package opcodes

import (
	"strings"

	"warpline/isa"
	"warpline/isa/internal/fragment"
)

// shape reads the size of a matrix product from a modifier such as 16816 or 64x128x16.
func (m *Meaning) shape() (fragment.Shape, bool) {
	for _, modifier := range m.modifiers {
		var s fragment.Shape
		if f := strings.Split(modifier, "X"); len(f) == 3 {
			s = fragment.Shape{M: number(f[0]), N: number(f[1]), K: number(f[2])}
		} else if k, ok := strings.CutPrefix(modifier, "168"); ok {
			s = fragment.Shape{M: 16, N: 8, K: number(k)}
		} else if k, ok := strings.CutPrefix(modifier, "88"); ok {
			s = fragment.Shape{M: 8, N: 8, K: number(k)}
		}
		if s.M >= 8 && s.M <= 64 && s.N >= 8 && s.N <= 256 && s.K >= 4 && s.K <= 256 {
			return s, true
		}
	}
	return fragment.Shape{M: 16, N: 8, K: 16}, false
}

// elementBits returns the width of an element of A and B, and of C and D.
func (m *Meaning) elementBits() (factor, sum int) {
	factor, sum = 16, 32
	switch kind := m.Base[0]; {
	case kind == 'D':
		return 64, 64
	case kind == 'B':
		factor = 1
	case kind == 'O' || m.Has("S4", "U4"):
		factor = 4
	case kind == 'I' || kind == 'Q':
		factor = 8
	case m.Has("TF32"):
		factor = 32
	}
	if m.Has("F16") && !m.Has("F32") {
		sum = 16
	}
	return factor, sum
}

// tensorSpans also fills in the instruction's work and its matrices.
func (m *Meaning) tensorSpans() spans {
	in := &m.Instruction
	shape, stated := m.shape()
	factor, sum := m.elementBits()
	registers := func(elements, bits int) int { return elements * bits / (32 * 32) }
	byWarpgroup := strings.Contains(m.Base, "GMMA")
	if byWarpgroup {
		shape.M = 16 // each of four warps takes a quarter of the rows
	}
	products := shape.M * shape.N * shape.K
	a, b := registers(shape.M*shape.K, factor), registers(shape.K*shape.N, factor)
	c := registers(shape.M*shape.N, sum)
	s := spans{c, [4]int{a, b, c}}

	switch {
	case byWarpgroup:
		// B is in shared memory, behind a descriptor, and A may be.
		s.sources = [4]int{}
		for i, r := range m.Sources[:min(len(m.Sources), len(s.sources))] {
			if len(m.Destinations) > 0 && r == m.Destinations[0] {
				s.sources[i] = c
			} else if r < UR0 {
				s.sources[i] = a
			}
		}
	case shape.M == 8 && factor == 16:
		// Volta makes four products at once, in steps that each write two registers.
		products = 4 * products / (sum / 8)
		s = spans{2, [4]int{2, 2, 2}}
		for _, name := range []string{"A", "B", "C", "D"} {
			in.Matrices = append(in.Matrices, fragment.QuadPair(name, sum, name == "B"))
		}
	case m.Has("SP"):
		products, s.sources[0] = products/2, a/2 // half of A is zero, and is not stored
	case stated && a > 0 && b > 0 && shape.M <= 16 && shape.N == 8:
		for _, name := range []string{"A", "B", "C", "D"} {
			in.Matrices = append(in.Matrices, fragment.MMA(name, shape, factor))
		}
	}
	m.countProducts(in, products, factor)
	return s
}

// countProducts weighs the multiply-adds: a tensor core's rate halves as its elements double in
// width, and in f64 is a sixteenth of the f16 rate.
func (m *Meaning) countProducts(in *isa.Instruction, products, bits int) {
	in.Products = int32(products * bits / 16)
	if bits == 64 {
		in.Products = int32(products * 16)
	}
	if kind := m.Base[0]; kind != 'I' && kind != 'B' {
		in.Flops = uint16(min(2*products/32, 1<<16-1))
	}
}
