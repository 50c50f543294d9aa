// Package tensor is the arithmetic of a tensor core: D = A×B + C, on matrices that are spread over
// the registers of a warp. It leaves out sparse and block-scaled products.
package tensor

import (
	"warpline/isa"
	"warpline/isa/internal/fragment"
	"warpline/isa/internal/simt/alu"
)

// A Fragment is an operand: a matrix, and how a lane's part of it lies in registers.
// Element i is in register i / (PerLane / Registers), lowest bits first.
type Fragment struct {
	isa.Matrix
	Bits      int // of one element
	Registers int

	element element
	// places lists, for each element and then each lane, an index in the gathered matrix.
	places [][32]uint16
}

// An element is a type of matrix entry.
type element struct {
	bits   int
	signed bool
	float  alu.Type // or NoType for an integer
	// least is the exponent of a floating-point type's smallest normal number.
	least int
}

var elements = map[string]element{
	"f16": {bits: 16, float: alu.F16, least: -14}, "bf16": {bits: 16, float: alu.BF16, least: -126},
	"f32": {bits: 32, float: alu.F32, least: -126}, "tf32": {bits: 32, float: alu.TF32, least: -126},
	"e4m3": {bits: 8, float: alu.E4M3, least: -14}, "e5m2": {bits: 8, float: alu.E5M2, least: -14},
	"f64": {bits: 64, float: alu.F64},
	"s32": {bits: 32, signed: true}, "s8": {bits: 8, signed: true}, "s4": {bits: 4, signed: true},
	"u8": {bits: 8}, "u4": {bits: 4}, "b1": {bits: 1},
}

// newFragment gathers B by columns and the others by rows, so that a dot product reads two runs.
func newFragment(m isa.Matrix, e element) Fragment {
	f := Fragment{Matrix: m, Bits: e.bits, element: e, places: make([][32]uint16, m.Rows*m.Columns/32)}
	f.Registers = m.PerLane / f.perRegister()
	for i := range f.places {
		for lane := range 32 {
			row, column := m.At(lane, i)
			if m.Name == "B" {
				f.places[i][lane] = uint16(column*m.Rows + row)
			} else {
				f.places[i][lane] = uint16(row*m.Columns + column)
			}
		}
	}
	return f
}

func (f *Fragment) perRegister() int { return max(32/f.Bits, 1) }

// holder returns the register that holds each lane's element i, and the element's lowest bit.
func (f *Fragment) holder(registers []*alu.Row, i int) (*alu.Row, uint) {
	return registers[i/f.perRegister()], uint(i % f.perRegister() * f.Bits)
}

// scatter writes a matrix of bit patterns to its registers.
func (f *Fragment) scatter(registers []*alu.Row, matrix []uint64) {
	for i := range f.places {
		row, shift := f.holder(registers, i)
		below := uint64(1)<<shift - 1
		for lane, place := range &f.places[i] {
			row[lane] = row[lane]&below | matrix[place]<<shift
		}
	}
}

// A Product is a matrix multiply-add instruction.
type Product struct {
	A, B, C, D Fragment
	Shape      fragment.Shape
	// Products and Flops are for isa.Instruction.
	Products int32
	Flops    uint16

	fma      alu.Scalar // one step of an f64 sum
	saturate bool       // clamp the result to finite, or 32-bit, numbers
	xor      bool       // count the bits that differ, in place of multiplying
}

// The most elements that an operand has.
const (
	maxFloats   = 512
	maxIntegers = 4096
	maxResults  = 256
)

// Matrices describes the operands for display.
func (p *Product) Matrices() []isa.Matrix {
	return []isa.Matrix{p.A.Matrix, p.B.Matrix, p.C.Matrix, p.D.Matrix}
}

// Run computes d from a, b and c. Each has a row for each of its fragment's Registers, and d may
// share rows with the others.
func (p *Product) Run(d, a, b, c []*alu.Row) {
	var results [maxResults]uint64
	switch p.A.element.float {
	case alu.NoType:
		p.multiplyIntegers(&results, a, b, c)
	case alu.F64:
		p.multiplyDoubles(&results, a, b, c)
	default:
		p.multiplyFloats(&results, a, b, c)
	}
	p.D.scatter(d, results[:])
}

// runs returns where the row of A and the column of B that make result i start. An instruction
// that makes several products has their As one below the other, and their Bs side by side.
func (p *Product) runs(i int) (a, b int) {
	s := p.Shape
	row, column := uint(i)/uint(s.N), uint(i)%uint(s.N) // a signed division is a call under wasm
	return int(row) * s.K, int(row/uint(s.M)*uint(s.N)+column) * s.K
}

func (p *Product) results() int { return p.D.Rows * p.D.Columns }
