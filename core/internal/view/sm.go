package view

import (
	"warpline/core/internal/record"
	"warpline/core/internal/replay"
)

// smView is one SM in one cycle.
type smView struct {
	Cycle int64 `json:"cycle"`
	// Slots is how many warp slots the kernel of that cycle can fill.
	Slots int        `json:"slots"`
	Warps []warpView `json:"warps"`
	Units []unitUse  `json:"units"`
	// Levels lists the parts of the memory system that the kernel reaches.
	Levels []int `json:"levels"`
	// Events lists the instructions that are in a queue or a unit, or on their way through memory.
	Events       *table         `json:"events"`
	Instructions []*instruction `json:"instructions"`
}

type warpView struct {
	warpName
	State record.State `json:"state"`
	// Instruction is the one that it issues or is to issue next, in the answer's list.
	Instruction int64 `json:"instruction"`
}

func smAt(run *replay.Run, m moment, out *arrays) (*smView, error) {
	cycle := clamp(m.Cycle, 0, max(run.Cycle()-1, 0))
	t, err := run.Timeline(m.SM, cycle)
	if err != nil {
		return nil, err
	}
	v := &smView{Cycle: cycle, Warps: []warpView{}, Levels: []int{}, Units: usedUnits(run), Events: newEventTable()}
	if k := kernelAt(run, cycle); k != nil {
		v.Slots, v.Levels = slotsFilled(run, k), levelsUsed(&k.Traffic)
	}
	known := newCatalogue(run)
	for i := range t.Warps {
		w := &t.Warps[i]
		if cycle < w.Start || cycle >= w.End {
			continue
		}
		span, _ := t.SpanAt(int32(i), cycle)
		v.Slots = max(v.Slots, w.Slot+1)
		v.Warps = append(v.Warps, warpView{nameOf(w), span.State, known.number(w.Kernel, span.Instruction)})
	}
	last := t.EventAt(cycle + 1)
	for event := max(0, last-maxLookBack); event < last && v.Events.rows() < maxMarks; event++ {
		if e := &t.Events[event]; e.Issue == cycle || cycle < max(e.Done, e.Start+int64(e.Interval)) {
			known.addEvent(v.Events, t, event)
		}
	}
	v.Instructions = known.list
	v.Events.pack(out)
	return v, nil
}

func levelsUsed(t *record.Traffic) []int {
	levels := []int{}
	if t.SharedLoadWavefronts+t.SharedStoreWavefronts+t.SharedAtomicWavefronts > 0 {
		levels = append(levels, int(record.SharedMemory))
	}
	if t.L1Hits+t.L1Misses+t.L2ReadHits+t.L2ReadMisses+t.L2Writes > 0 {
		levels = append(levels, int(record.L1), int(record.L2), int(record.DRAM))
	}
	return levels
}
