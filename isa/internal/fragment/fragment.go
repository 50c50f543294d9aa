// Package fragment says which lane of a warp holds which element of a tensor instruction's
// matrices. A is M x K, B is K x N, and C and D are M x N. A lane's elements are counted through
// its registers, lowest bits first.
//
// The layouts of mma and ldmatrix are those that PTX defines. PTX leaves wmma's open, and these are
// an H100's. In the formulas, g is a lane's group of four and q is its place in that group.
package fragment

import "warpline/isa"

const lanes = 32

// A Shape is the size of a matrix product, as in m16n8k16.
type Shape struct{ M, N, K int }

// operand returns the matrix of a name, shared evenly among the lanes, with no layout yet.
func (s Shape) operand(name string) isa.Matrix {
	m := isa.Matrix{Name: name, Rows: s.M, Columns: s.N}
	switch name {
	case "A":
		m.Columns = s.K
	case "B":
		m.Rows = s.K
	}
	m.PerLane = m.Rows * m.Columns / lanes
	return m
}

// layout turns a formula in g, q and the element into a Matrix's At.
func layout(f func(g, q, i int) (row, column int)) func(lane, element int) (row, column int) {
	return func(lane, element int) (int, int) { return f(lane/4, lane%4, element) }
}

func bit(i, n int) int { return i >> n & 1 }

// MMA returns operand "A", "B", "C" or "D" of an mma whose A and B elements are bits wide (32 for
// tf32). The f16 m8n8k4 is different: see QuadPair.
func MMA(name string, shape Shape, bits int) isa.Matrix {
	m := shape.operand(name)
	e := max(1, 32/bits) // elements in a register
	h := shape.M / 8
	switch name {
	case "A":
		m.At = layout(func(g, q, i int) (int, int) { return g + 8*(i/e%h), e*q + i%e + 4*e*(i/e/h) })
	case "B":
		m.At = layout(func(g, q, i int) (int, int) { return e*q + i%e + 4*e*(i/e), g })
	default:
		m.At = layout(func(g, q, i int) (int, int) { return g + 8*(i/2), 2*q + i%2 })
	}
	return m
}

// QuadPair returns an operand of the f16 mma.m8n8k4, in which each eight lanes make a product of
// their own: see QuadPairOf. columnMajor matters for A and B, and bits (16 or 32) for C and D.
func QuadPair(name string, columnMajor bool, bits int) isa.Matrix {
	m := Shape{8, 8, 4}.operand(name)
	m.PerLane *= 4
	m.At = func(lane, i int) (int, int) {
		q, u := lane%4, 4*(lane/16)
		switch {
		case name == "A" && columnMajor:
			return i + u, q
		case name == "B" && columnMajor:
			return i, q + u
		case name == "B":
			return q, i + u
		case name == "A" || bits == 16:
			return q + u, i
		}
		return lane&1 + i&2 + u, i&4 + lane&2 + i&1
	}
	return m
}

// QuadPairOf returns which of the four products of an f16 mma.m8n8k4 a lane works on.
func QuadPairOf(lane int) int { return lane / 4 % 4 }

// WMMA returns an operand of a wmma whose A and B elements are bits wide, for either memory layout.
// PerLane counts distinct elements. An f16 A or B fragment always has 16, and repeats itself to
// fill them: At accepts all 16.
func WMMA(name string, shape Shape, bits int) isa.Matrix {
	m := shape.operand(name)
	var f func(g, q, i int) (int, int)
	switch {
	case bits < 8:
		return MMA(name, shape, bits)
	case name == "A":
		f = wmmaA(shape, bits)
	case name == "B":
		f = wmmaB(shape, bits)
	case shape.N == 32:
		f = func(g, q, i int) (int, int) { return 2*q + i%2, g + 8*(i/2) }
	case shape.M == 32:
		f = func(g, q, i int) (int, int) { return g + 8*(i/2), 2*q + i%2 }
	default:
		f = func(g, q, i int) (int, int) { return g + 8*bit(i, 1), 2*q + i%2 + 8*bit(i, 2) }
	}
	distinct := m.PerLane
	m.At = layout(func(g, q, i int) (int, int) { return f(g, q, i%distinct) })
	return m
}

func wmmaA(shape Shape, bits int) func(g, q, i int) (int, int) {
	switch {
	case bits == 8:
		return func(g, q, i int) (int, int) { return g + 8*(i/4), 4*q + i%4 }
	case bits > 16:
		return func(g, q, i int) (int, int) { return g + 8*bit(i, 0), q + 4*bit(i, 1) }
	case shape.M == 8:
		return func(g, q, i int) (int, int) { return g, 2*q + i%2 + 8*bit(i, 1) }
	}
	return func(g, q, i int) (int, int) { return g + 8*bit(i, 1) + 16*bit(i, 3), 2*q + i%2 + 8*bit(i, 2) }
}

func wmmaB(shape Shape, bits int) func(g, q, i int) (int, int) {
	switch {
	case bits == 8:
		return func(g, q, i int) (int, int) { return 4*q + i%4, g + 8*(i/4) }
	case bits > 16:
		return func(g, q, i int) (int, int) { return q + 4*bit(i, 0), g + 8*bit(i, 1) }
	case shape.N == 32:
		return func(g, q, i int) (int, int) { return 2*q + i%2 + 8*bit(i, 2), g + 8*bit(i, 1) + 16*bit(i, 3) }
	}
	return func(g, q, i int) (int, int) { return 2*q + i%2 + 8*bit(i, 1), g + 8*bit(i, 2) }
}

// LoadMatrix returns the count (1, 2 or 4) 8 x 8 matrices of an ldmatrix or stmatrix, one above
// the other, so that row r is the 16 bytes whose address lane r gives. Its name is "D".
func LoadMatrix(count int, transposed bool) isa.Matrix {
	return isa.Matrix{
		Name: "D", Rows: 8 * count, Columns: 8, PerLane: 2 * count,
		At: layout(func(g, q, i int) (int, int) {
			if transposed {
				return 8*(i/2) + 2*q + i%2, g
			}
			return 8*(i/2) + g, 2*q + i%2
		}),
	}
}
