package view

import (
	"math/bits"

	"warpline/core/internal/record"
	"warpline/core/internal/replay"
	"warpline/isa"
)

// An exchangeView is an instruction in which a warp's lanes work as one: a shuffle, or an
// instruction on matrices.
type exchangeView struct {
	*example
	WarpSize int `json:"warpSize"`
	// From is the lane that each lane read. A trace does not record it.
	From     []int    `json:"from"`
	Matrices []matrix `json:"matrices"`
}

type matrix struct {
	Name    string `json:"name"`
	Rows    int    `json:"rows"`
	Columns int    `json:"columns"`
	// Places has, for each lane, the row-major position of each element that it holds.
	Places [][]int `json:"places"`
}

var exchanges = subject{
	includes: func(in *isa.Instruction, _ *record.Counters) bool {
		return in.Opcode == isa.Shuffle || len(in.Matrices) > 0
	},
	// A product shows more than the loads that feed it, and only those make requests.
	waste: func(c *record.Counters) int64 { return -min(c.Requests, 1) },
	cost:  func(t *record.Timeline, event int32) int { return bits.OnesCount64(t.Events[event].Mask) },
}

// exchangeAt answers null if there is no such instruction to show.
func exchangeAt(run *replay.Run, p exampleParams) (*exchangeView, error) {
	x, err := exchanges.pick(run, p)
	if x == nil {
		return nil, err
	}
	launch := launchOf(run, p.Kernel)
	v := &exchangeView{x, launch.WarpSize, []int{}, []matrix{}}
	for lane, source := range x.timeline.Shuffle(x.event) {
		if lane < v.WarpSize {
			v.From = append(v.From, int(source))
		}
	}
	for _, from := range launch.Instructions[x.Issue.Instruction.Index].Matrices {
		m := matrix{from.Name, from.Rows, from.Columns, make([][]int, v.WarpSize)}
		for lane := range m.Places {
			for element := range from.PerLane {
				row, column := from.At(lane, element)
				m.Places[lane] = append(m.Places[lane], row*from.Columns+column)
			}
		}
		v.Matrices = append(v.Matrices, m)
	}
	return v, nil
}
