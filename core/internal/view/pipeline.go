package view

import (
	"slices"

	"warpline/core/internal/record"
	"warpline/core/internal/replay"
	"warpline/isa"
)

// pipelineParams asks for the instructions that an SM issued around a cycle: Before that issued
// earlier, and After that issued then or later. If To is set, it asks instead for those from Cycle
// up to To, thinned evenly to at most After.
type pipelineParams struct {
	SM     int   `json:"sm"`
	Slot   *int  `json:"slot"` // only this warp slot's
	Cycle  int64 `json:"cycle"`
	To     int64 `json:"to"`
	Before int   `json:"before"`
	After  int   `json:"after"`
}

// pipelineView has a row for each instruction, in order of issue.
type pipelineView struct {
	Events *table `json:"events"`
	// Waits has the states that each row's warp went through before it issued.
	Waits *table `json:"waits"`
	// Needs has, for each row, the earlier instructions of its warp whose results it reads.
	Needs        *table         `json:"needs"`
	Instructions []*instruction `json:"instructions"`
	// Anchor is the first row that issued in the cycle asked for, or later.
	Anchor int `json:"anchor"`
	// Stride is how many instructions each row stands for.
	Stride int `json:"stride"`
}

// A pick is an event of a timeline.
type pick struct {
	timeline *record.Timeline
	event    int32
}

func pipeline(run *replay.Run, p pipelineParams, out *arrays) (*pipelineView, error) {
	p.Before, p.After = clamp(p.Before, 0, maxRows), clamp(p.After, 1, maxRows)
	v := &pipelineView{
		Events: newEventTable(),
		Waits:  newTable("row", "start", "end", "state"),
		Needs:  newTable("row", "issue", "done"),
		Stride: 1,
	}
	choose := v.around
	if p.To > 0 {
		choose = v.across
	}
	picks, err := choose(run, p)
	if err != nil {
		return nil, err
	}
	known := newCatalogue(run)
	for row, chosen := range picks {
		known.addEvent(v.Events, chosen.timeline, chosen.event)
		v.addWaits(row, chosen)
		for _, producer := range producers(run, chosen.timeline, chosen.event) {
			e := &chosen.timeline.Events[producer]
			v.Needs.add(int64(row), e.Issue, e.Done)
		}
	}
	v.Instructions = known.list
	v.Events.pack(out)
	v.Waits.pack(out)
	v.Needs.pack(out)
	return v, nil
}

// around picks the rows on each side of a cycle.
func (v *pipelineView) around(run *replay.Run, p pipelineParams) ([]pick, error) {
	first, last, err := activeCycles(run, p.SM, p.Slot)
	if err != nil {
		return nil, err
	}
	before, err := gather(run, p, first, p.Cycle, -1, p.Before)
	if err != nil {
		return nil, err
	}
	after, err := gather(run, p, p.Cycle, last, 1, p.After)
	slices.Reverse(before)
	v.Anchor = len(before)
	return append(before, after...), err
}

// across picks rows from the whole of a window, or from as much of its start as can be gone through.
func (v *pipelineView) across(run *replay.Run, p pipelineParams) ([]pick, error) {
	all, err := gather(run, p, p.Cycle, p.To, 1, maxDetailed)
	v.Stride = max(1, (len(all)+p.After-1)/p.After)
	var kept []pick
	for i := 0; i < len(all); i += v.Stride {
		kept = append(kept, all[i])
	}
	return kept, err
}

// gather returns up to count of the events from one cycle up to another, in a direction.
func gather(run *replay.Run, p pipelineParams, from, to int64, direction, count int) ([]pick, error) {
	if count == 0 {
		return nil, nil
	}
	var picks []pick
	err := walk(run, p.SM, from, to, direction, func(s stretch) bool {
		for event := range s.inOrder(direction) {
			if p.Slot == nil || s.Warps[s.Events[event].Warp].Slot == *p.Slot {
				if picks = append(picks, pick{s.Timeline, event}); len(picks) == count {
					return false
				}
			}
		}
		return true
	})
	return picks, err
}

// maxWaits is the most waits of one row. A warp that loses a contended unit again and again has
// thousands; the last one then stands for the rest.
const maxWaits = 32

func (v *pipelineView) addWaits(row int, chosen pick) {
	t, e := chosen.timeline, &chosen.timeline.Events[chosen.event]
	waits := 0
	for span := range t.Spans(e.Warp, t.WaitingSince(chosen.event), e.Issue) {
		if waits++; waits == maxWaits {
			v.Waits.add(int64(row), span.Start, e.Issue, int64(span.State))
			return
		}
		v.Waits.add(int64(row), span.Start, span.End, int64(span.State))
	}
}

// producers returns the events that last wrote the registers that an event reads, the latest first.
func producers(run *replay.Run, t *record.Timeline, event int32) []int32 {
	w := &t.Warps[t.Events[event].Warp]
	program := launchOf(run, w.Kernel).Instructions
	reader := program[t.Events[event].Instruction]
	needed := slices.Clone(reader.Reads)
	if reader.Guard != isa.NoRegister {
		needed = append(needed, reader.Guard)
	}
	position, _ := slices.BinarySearch(w.Events, event)
	var found []int32
	for _, earlier := range slices.Backward(w.Events[max(0, position-maxProducerDistance):position]) {
		if len(needed) == 0 {
			break
		}
		writes, before := program[t.Events[earlier].Instruction].Writes, len(needed)
		needed = slices.DeleteFunc(needed, func(r isa.Register) bool { return slices.Contains(writes, r) })
		if len(needed) < before {
			found = append(found, earlier)
		}
	}
	return found
}
