package view

import (
	"encoding/binary"
	"math"
)

// arrays is the binary part of an answer.
type arrays struct{ bytes []byte }

// A section is a stretch of an answer's binary part. It starts at a multiple of 8.
type section struct {
	Offset int `json:"offset"`
	Bytes  int `json:"bytes"`
}

func (a *arrays) add(data []byte) section {
	a.bytes = append(a.bytes, make([]byte, -len(a.bytes)&7)...)
	added := section{len(a.bytes), len(data)}
	a.bytes = append(a.bytes, data...)
	return added
}

// A table is rows of numbers, sent as little-endian float64s. Handing a page thousands of small
// objects as JSON would cost more than drawing them.
type table struct {
	Columns []string `json:"columns"`
	section

	cells []byte
}

func newTable(columns ...string) *table { return &table{Columns: columns} }

func (t *table) add(row ...int64) {
	for _, cell := range row {
		t.cells = binary.LittleEndian.AppendUint64(t.cells, math.Float64bits(float64(cell)))
	}
}

func (t *table) rows() int { return len(t.cells) / 8 / len(t.Columns) }

// pack moves the table's cells to out.
func (t *table) pack(out *arrays) *table {
	t.section = out.add(t.cells)
	return t
}
