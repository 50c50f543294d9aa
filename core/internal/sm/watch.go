package sm

import (
	"warpline/core/internal/gpu"
	"warpline/core/internal/record"
	"warpline/isa"
)

// This file lets an SM be looked at. Nothing in it changes what the SM does.

// Watch has the SM write to a timeline from now on; nil stops it.
func (s *SM) Watch(x *Context, timeline *record.Timeline, now int64) {
	if s.timeline = timeline; timeline == nil {
		return
	}
	for i := range s.schedulers {
		for class, unit := range s.schedulers[i].units {
			timeline.Book(i, gpu.Unit(class), now, int64(unit.free), record.None)
		}
	}
	for slot := range s.warps {
		if w := &s.warps[slot]; w.status != absent {
			s.recordArrival(x, slot)
			// The event behind a barrier's wait was in another timeline.
			for i := range w.waits {
				if w.states[i] == record.Barrier {
					w.waits[i].cause = record.None
				}
			}
		}
	}
}

// Flush writes the waits that are still going on to the timeline, up to a cycle.
func (s *SM) Flush(x *Context, now int64) {
	for slot := range s.warps {
		w := &s.warps[slot]
		if w.status == absent {
			continue
		}
		s.recordWaits(slot, now)
		switch w.status {
		case atBarrier:
			s.timeline.Wait(slot, record.Waited{End: now, Instruction: w.previous, Cause: record.None, State: record.Barrier}, 0)
		case running:
			scheduler := s.schedulerOf(slot)
			c := &scheduler.warps[scheduler.place(slot)]
			s.recordContention(c, scheduler.throttleState(c.unit, lastLevel(x, w.next)), now)
		}
	}
}

// lastLevel guesses where an instruction that has not issued will go, from where it has gone.
func lastLevel(x *Context, instruction int32) record.Level {
	if x.Kernel.Instructions[instruction].Sectors > 0 {
		return record.L1
	}
	return record.NoMemory
}

func (s *SM) recordArrival(x *Context, slot int) {
	if s.timeline == nil {
		return
	}
	w := &s.warps[slot]
	b := &s.blocks[w.block]
	s.timeline.Arrive(record.Warp{
		Kernel: x.Kernel.Number, Block: b.index, Index: int(w.index), BlockSlot: int(w.block),
		Slot: slot, Scheduler: slot % len(s.schedulers), Start: b.start,
	})
}

// recordWaits writes a warp's list of waits, up to a cycle.
func (s *SM) recordWaits(slot int, until int64) {
	if s.timeline == nil {
		return
	}
	w := &s.warps[slot]
	instruction := w.previous
	if w.next != record.None {
		instruction = w.next
	}
	for i, wait := range w.waits[:w.count] {
		end := min(int64(wait.end), until)
		s.timeline.Wait(slot, record.Waited{End: end, Instruction: instruction, Cause: wait.cause, State: w.states[i]}, 0)
	}
}

// recordContention writes the cycles, up to now, in which a ready warp did not issue.
func (s *SM) recordContention(c *candidate, throttle record.State, now int64) {
	s.timeline.Wait(int(c.slot), record.Waited{
		End: now, Instruction: s.warps[c.slot].next, Cause: record.None,
		State: throttle, Contends: true, Unit: c.unit, Or: c.or,
	}, int64(c.throttled))
}

// recordIssue writes an event and the waits before it, and returns its number.
func (s *SM) recordIssue(effect *isa.Effect, c *candidate, throttle record.State, event *record.Event) int32 {
	s.recordWaits(int(c.slot), event.Issue)
	s.recordContention(c, throttle, event.Issue)
	if effect.Shuffled {
		s.timeline.AddShuffle(&effect.From)
	}
	return s.timeline.Issue(int(c.slot), *event)
}

// A Resident is a warp that is on an SM.
type Resident struct {
	WarpSlot int
	// Slot and Warp name it to an isa.Execution.
	Slot, Warp int
	Block      isa.Dim
	// Next is nil if the warp has ended or is at a barrier.
	Next *isa.Instruction
}

// Residents lists the SM's warps.
func (s *SM) Residents(x *Context) []Resident {
	var residents []Resident
	for slot := range s.warps {
		if w := &s.warps[slot]; w.status != absent {
			r := Resident{WarpSlot: slot, Slot: s.programSlot(int(w.block)), Warp: int(w.index), Block: s.blocks[w.block].index}
			if w.next != record.None {
				r.Next = x.code.instructions[w.next].Instruction
			}
			residents = append(residents, r)
		}
	}
	return residents
}

// WrittenBack returns the first cycle in which the latest value of a warp's register can be used.
func (s *SM) WrittenBack(warpSlot int, register isa.Register) int64 {
	if warpSlot >= len(s.warps) || int(register) >= s.scoreboards.registers {
		return 0
	}
	return int64(s.scoreboards.of(warpSlot)[register].ready)
}
