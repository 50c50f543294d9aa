package simt

import (
	"warpline/isa"
	"warpline/isa/internal/simt/alu"
)

// Lanes is what a CustomOp sees of a warp. Every source is read before any result is written.
type Lanes struct {
	// Mask has a bit for each lane that takes part.
	Mask uint64
	// Effect is the instruction's, for setting Breaks, or Shuffled and From, or adding requests.
	Effect *isa.Effect
	// In and Out are the rows of Op.Src and Op.Dst for lanes 0 to 31. Lanes outside Mask hold
	// anything, and a result must be set in every lane of Mask.
	In, Out []*alu.Row

	upperIn, upperOut []*alu.Row // lanes 32 to 63
}

// Get returns source i in a lane, or 0 if the lane takes no part.
func (l *Lanes) Get(i, lane int) uint64 {
	switch {
	case l.Mask>>uint(lane)&1 == 0:
		return 0
	case lane < 32:
		return l.In[i][lane&31]
	}
	return l.upperIn[i][lane&31]
}

// Set gives result i its value in a lane.
func (l *Lanes) Set(i, lane int, value uint64) {
	if lane < 32 {
		l.Out[i][lane&31] = value
	} else {
		l.upperOut[i][lane&31] = value
	}
}
