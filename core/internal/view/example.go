package view

import (
	"slices"

	"warpline/core/internal/record"
	"warpline/core/internal/replay"
	"warpline/isa"
)

// The memory and lanes panels draw one execution of one instruction. This file picks it: the one
// that the selection names or waits for, and otherwise the most instructive of the kernel.

// exampleParams is the page's selection.
type exampleParams struct {
	kernelParams
	SM          int    `json:"sm"`
	Cycle       int64  `json:"cycle"`
	Slot        *int   `json:"slot"`
	Instruction *int32 `json:"instruction"`
}

// A subject is the instructions that a panel can draw.
type subject struct {
	includes func(*isa.Instruction, *record.Counters) bool
	// waste ranks them, and cost the executions of one.
	waste func(*record.Counters) int64
	cost  func(t *record.Timeline, event int32) int
}

// An example is the execution that was picked.
type example struct {
	SM    int    `json:"sm"`
	Issue *issue `json:"issue"`
	// Why is "selected", "awaited" (by the selected warp), "instruction" (an execution of the
	// selected one, or of its line) or "worst".
	Why string `json:"why"`
	// Choices are the other instructions of the subject.
	Choices []listed `json:"choices"`

	timeline *record.Timeline
	event    int32
}

// pick answers nil if the kernel ran no such instruction, or none on the SMs that were searched.
func (s subject) pick(run *replay.Run, p exampleParams) (*example, error) {
	k, err := p.in(run)
	if err != nil {
		return nil, err
	}
	var candidates []*isa.Instruction
	for i := range k.Instructions {
		if c := &k.Instructions[i]; c.Issued > c.Empty && s.includes(k.Launch.Instructions[i], c) {
			candidates = append(candidates, k.Launch.Instructions[i])
		}
	}
	if len(candidates) == 0 {
		return nil, nil
	}
	x, err := p.selected(run, candidates)
	if x == nil && err == nil {
		x, err = s.search(run, p, k, candidates)
	}
	if x == nil {
		return nil, err
	}
	x.SM, x.Issue = x.timeline.SM, issueOf(run, x.timeline, x.event)
	for i, in := range candidates {
		if i < maxChoices || in.Index == x.Issue.Instruction.Index {
			x.Choices = append(x.Choices, listedOf(k, in))
		}
	}
	slices.SortStableFunc(x.Choices, byAddress)
	return x, nil
}

// selected returns the candidate that the selected warp waits for or is about to issue, or nil.
func (p exampleParams) selected(run *replay.Run, candidates []*isa.Instruction) (*example, error) {
	if p.Slot == nil {
		return nil, nil
	}
	t, warp, err := warpAt(run, moment{p.SM, *p.Slot, p.Cycle})
	if warp == record.None || t.Warps[warp].Kernel != p.Kernel {
		return nil, err
	}
	span, _ := t.SpanAt(warp, p.Cycle)
	fits := func(event int32) bool {
		if event == record.None || t.Events[event].Mask == 0 {
			return false
		}
		index := t.Events[event].Instruction
		return (p.Instruction == nil || *p.Instruction == span.Instruction || *p.Instruction == index) &&
			slices.ContainsFunc(candidates, func(in *isa.Instruction) bool { return in.Index == index })
	}
	if span.State == record.LongScoreboard || span.State == record.ShortScoreboard {
		if cause := t.Cause(warp, p.Cycle); fits(cause) {
			return &example{Why: "awaited", timeline: t, event: cause}, nil
		}
	}
	if own := nextIssue(t, warp, p.Cycle); fits(own) {
		return &example{Why: "selected", timeline: t, event: own}, nil
	}
	return nil, nil
}

// search finds the costliest early execution of the selected instruction, or of the worst on its
// line, or of the worst of all.
func (s subject) search(run *replay.Run, p exampleParams, k *record.Kernel, candidates []*isa.Instruction) (*example, error) {
	why := "worst"
	if near := p.near(k, candidates); len(near) > 0 {
		why, candidates = "instruction", near
	}
	worst := candidates[0].Index
	for _, in := range candidates {
		c, best := &k.Instructions[in.Index], &k.Instructions[worst]
		if s.waste(c) > s.waste(best) || s.waste(c) == s.waste(best) && c.Caused > best.Caused {
			worst = in.Index
		}
	}
	first, err := find(run, findParams{
		stepParams: stepParams{SM: p.SM, Cycle: k.Start - 1, Direction: 1},
		Kernel:     &p.Kernel, Instructions: []int32{worst}, Anywhere: true,
	})
	if first == nil {
		return nil, err
	}
	t, err := run.Timeline(first.SM, first.Cycle)
	if err != nil {
		return nil, err
	}
	var x *example
	highest, seen := -1, 0
	for event := t.EventAt(first.Cycle); int(event) < len(t.Events) && seen < maxExamples; event++ {
		if e := &t.Events[event]; e.Instruction == worst && e.Mask != 0 && t.Warps[e.Warp].Kernel == p.Kernel {
			if seen++; s.cost(t, event) > highest {
				x, highest = &example{Why: why, timeline: t, event: event}, s.cost(t, event)
			}
		}
	}
	return x, nil
}

// near returns the selected instruction if it is a candidate, and otherwise those of its source line.
func (p exampleParams) near(k *record.Kernel, candidates []*isa.Instruction) (near []*isa.Instruction) {
	if p.Instruction == nil || *p.Instruction < 0 || int(*p.Instruction) >= len(k.Launch.Instructions) {
		return nil
	}
	chosen := k.Launch.Instructions[*p.Instruction]
	for _, in := range candidates {
		if in == chosen {
			return []*isa.Instruction{in}
		}
		if in.Source.Line > 0 && in.Source == chosen.Source {
			near = append(near, in)
		}
	}
	return near
}
