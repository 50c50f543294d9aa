// Package fragment says which lane of a warp holds which element of a tensor core's matrices.
//
// A warp is eight groups of four lanes. In the usual tile, a group holds a row, and each of its
// lanes the next few columns. Elements count through a lane's registers, lowest bits first.
package fragment

import "warpline/isa"

const lanes = 32

// A Shape is the size of a product D = A×B + C: A is M×K, B is K×N, and C and D are M×N.
type Shape struct{ M, N, K int }

// A layout places element i of the lane that is number q in group g.
type layout func(g, q, i int) (row, column int)

func matrix(name string, rows, columns int, at layout) isa.Matrix {
	return isa.Matrix{
		Name: name, Rows: rows, Columns: columns, PerLane: rows * columns / lanes,
		At: func(lane, i int) (int, int) { return at(lane/4, lane%4, i) },
	}
}

// tiled lays out 8-row tiles, down and then across, of which each lane holds a run of elements.
func tiled(rows, run int) layout {
	return func(g, q, i int) (int, int) {
		tile := i / run
		return g + 8*(tile%(rows/8)), run*q + i%run + 4*run*(tile/(rows/8))
	}
}

func transposed(at layout) layout {
	return func(g, q, i int) (int, int) {
		column, row := at(g, q, i)
		return row, column
	}
}

// MMA returns the operand "A", "B", "C" or "D" of mma, or of HMMA, IMMA or DMMA in machine code.
// The elements of A and B are bits wide.
func MMA(name string, s Shape, bits int) isa.Matrix {
	run := max(32/bits, 1)
	switch name {
	case "A":
		return matrix(name, s.M, s.K, tiled(s.M, run))
	case "B":
		return matrix(name, s.K, s.N, transposed(tiled(s.N, run)))
	}
	return matrix(name, s.M, s.N, tiled(s.M, 2))
}

// WMMA returns an operand of wmma. PTX leaves its layout open; this is the H100's, which puts
// several of mma's side by side. Past PerLane, At starts again, as an f16 fragment's elements do.
func WMMA(name string, s Shape, bits int) isa.Matrix {
	m := MMA(name, s, bits)
	switch {
	case name == "A" && s.M == 32 && bits == 16:
		m = matrix(name, s.M, s.K, stacked(tiled(16, 2), 8, 16))
	case name == "B" && s.N == 32 && bits == 16:
		m = matrix(name, s.K, s.N, transposed(stacked(tiled(16, 2), 8, 16)))
	case name == "B" && s.N == 16:
		run := 32 / bits
		m = matrix(name, s.K, s.N, transposed(stacked(tiled(8, run), s.K/4, 8)))
	case name != "A" && name != "B" && s.N == 32:
		m = matrix(name, s.M, s.N, transposed(tiled(s.N, 2)))
	}
	at, count := m.At, m.PerLane
	m.At = func(lane, i int) (int, int) { return at(lane, i%count) }
	return m
}

// stacked repeats a layout downward, every so many elements and rows.
func stacked(at layout, elements, rows int) layout {
	return func(g, q, i int) (int, int) {
		row, column := at(g, q, i%elements)
		return row + i/elements*rows, column
	}
}

// QuadPair returns an operand of Volta's f16 m8n8k4, in which each pair of groups makes a product
// of its own. The four As, Cs and Ds are shown one below the other, and the Bs side by side.
// For C and D, bits is 16 or 32; for A and B, columnMajor is the instruction's .col.
func QuadPair(name string, bits int, columnMajor bool) isa.Matrix {
	byRow := func(g, q, i int) (int, int) { return 8*(g%4) + 4*(g/4) + q, i }
	byColumn := func(g, q, i int) (int, int) { return 8*(g%4) + 4*(g/4) + i, q }
	switch {
	case name == "A" && columnMajor:
		return matrix(name, 32, 4, byColumn)
	case name == "A":
		return matrix(name, 32, 4, byRow)
	case name == "B" && columnMajor:
		return matrix(name, 4, 32, transposed(byRow))
	case name == "B":
		return matrix(name, 4, 32, transposed(byColumn))
	case bits == 16:
		return matrix(name, 32, 8, byRow)
	}
	return matrix(name, 32, 8, func(g, q, i int) (int, int) {
		return 8*(g%4) + 4*(g/4) + q&1 + i&2, i&4 + q&2 + i&1
	})
}

// Tiles returns the 8×8 matrices of 16-bit elements that ldmatrix and stmatrix move, one below the
// other. Lane r gives the address of row r, and each register holds one matrix.
func Tiles(name string, count int, transpose bool) isa.Matrix {
	tile := tiled(8, 2)
	if transpose {
		tile = transposed(tile)
	}
	return matrix(name, 8*count, 8, stacked(tile, 2, 8))
}
