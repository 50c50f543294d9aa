package sm

import (
	"math/bits"

	"warpline/core/internal/record"
	"warpline/isa"
)

// issue sends the next instruction of a scheduler's chosen warp to its unit.
func (s *SM) issue(x *Context, scheduler *scheduler, place int, now int64) error {
	c := &scheduler.warps[place]
	slot := int(c.slot)
	w := &s.warps[slot]
	instruction, effect := w.next, &x.effect
	effect.Reset()
	if err := x.Execution.Issue(s.programSlot(int(c.block)), int(c.index), now, effect); err != nil {
		return err
	}
	scheduler.commit(place, now)
	x.Issued++
	x.Broke = x.Broke || effect.Breaks

	event := record.Event{Instruction: instruction.Index, Mask: effect.Mask, Issue: now, Unit: c.unit}
	if scheduler.units[c.unit].free > now {
		event.Unit = c.or
	}
	counters := &x.Kernel.Instructions[instruction.Index]
	s.execute(x, scheduler, slot, counters, &event)
	w.scoreboard.write(instruction, pendingWrite{
		uint32(event.Done), instruction.Index, dependenceState(event.Unit, event.Level), event.Unit,
	})

	// Since it became ready, the warp has been held back by its unit or passed over.
	throttle := throttleState(x.Config, event.Unit, event.Level)
	counters.Issued++
	counters.Lanes += int64(bits.OnesCount64(effect.Mask))
	if effect.Mask == 0 {
		counters.Empty++
	}
	counters.Stalls[throttle] += c.throttled
	counters.Stalls[record.NotSelected] += now - w.ready - c.throttled
	counters.Stalls[record.Selected]++
	number := int32(record.None)
	if s.timeline != nil {
		number = s.recordIssue(effect, c, throttle, event)
	}

	w.previous = instruction.Index
	w.begin(now + 1)
	w.waitAfter(x, instruction, effect, event.Done)
	c.eligible, c.asleep = Never, Never
	if effect.Waits {
		w.next, w.status = nil, atBarrier
	} else {
		s.advance(x, scheduler, place, w)
	}
	if effect.Waits || effect.Wakes != 0 {
		s.arrive(x, w, effect.Wakes, now, number)
	}
	scheduler.settle(event.Unit, now)
	return nil
}

// execute books the unit of the instruction that a warp issues, and fills in the event's times.
func (s *SM) execute(x *Context, scheduler *scheduler, slot int, counters *record.Counters, event *record.Event) {
	instruction := s.warps[slot].next
	timing, unit := &x.timings[instruction.Opcode], &scheduler.units[event.Unit]
	event.Start = max(event.Issue, unit.next)
	event.Done = event.Start + int64(timing.Latency)
	interval := int64(timing.Interval)
	queue := x.Config.Units[event.Unit].Queue
	if queue > 0 {
		s.warps[slot].queue, s.warps[slot].queueFree = event.Unit, event.Issue+interval
	}
	switch instruction.Opcode {
	case isa.Tensor:
		cycles := tensorCycles(x.Config, instruction)
		interval = max(interval, cycles)
		event.Done += cycles
	case isa.Load, isa.LoadConstant, isa.Store, isa.Atomic, isa.Texture, isa.CopyAsync:
		interval += s.loadStore(x, slot, counters, event)
	case isa.Shuffle, isa.Special:
		if queue > 0 {
			interval += s.loadStore(x, slot, counters, event)
		}
	}
	unit.next = event.Start + interval
	unit.free = unit.next
	if queue > 0 {
		unit.free = max(scheduler.queues[event.Unit].add(event.Start, queue), event.Issue+1)
	}
	event.UnitFree, event.Interval = unit.free, int32(interval)
	x.Kernel.Busy[event.Unit] += interval
}

// waitAfter adds the wait that an instruction puts on its own warp, whatever comes next.
func (w *warp) waitAfter(x *Context, instruction *isa.Instruction, effect *isa.Effect, done int64) {
	switch instruction.Opcode {
	case isa.Branch, isa.Converge:
		w.waitFor(x, instruction.Index, done, record.Wait)
	case isa.Sleep:
		w.waitFor(x, instruction.Index, done, record.Sleeping)
	case isa.Fence:
		w.waitFor(x, instruction.Index, max(w.visible, w.drained, w.since-1)+done-(w.since-1), record.Membar)
	case isa.CommitAsync:
		w.copies.commit()
	case isa.WaitAsync:
		if group := w.copies.allBut(instruction.Pending); group.done > 0 {
			w.waitFor(x, group.instruction, int64(group.done), record.LongScoreboard)
		}
	case isa.Exit:
		w.waitFor(x, instruction.Index, w.since-1+int64(x.timings[isa.Branch].Latency), record.Wait)
	}
	if effect.Jumped && !effect.Waits {
		w.waitFor(x, instruction.Index, w.ready+int64(x.Config.Pipeline.JumpLatency), record.BranchResolving)
	}
}
