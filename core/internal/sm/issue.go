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
	w, board, effect := &s.warps[slot], s.scoreboards.of(slot), &x.effect
	// The warp's state has most likely left the host's caches. Read together, its misses overlap.
	x.prefetched = w.line + board[0].ready + board[len(board)/2].ready + board[len(board)-1].ready
	effect.Reset()
	if err := x.Execution.Issue(s.programSlot(int(c.block)), int(c.index), now, effect); err != nil {
		return err
	}
	scheduler.commit(place, now)
	x.Issued++
	x.Broke = x.Broke || effect.Breaks

	instruction, counters, event := &x.code.instructions[w.next], &x.Kernel.Instructions[w.next], &x.event
	event.Instruction, event.Mask, event.Issue, event.Unit, event.Level = w.next, effect.Mask, now, c.unit, record.NoMemory
	if int64(scheduler.units[c.unit].free) > now {
		event.Unit = c.or
	}
	s.execute(x, scheduler, slot, instruction)
	board.write(instruction.Instruction, event.Done, originOf(event.Unit, event.Level))

	// Since it became ready, the warp has been held back by its unit or passed over.
	throttle := scheduler.throttleState(event.Unit, event.Level)
	counters.Issued++
	counters.Lanes += int64(bits.OnesCount64(effect.Mask))
	if effect.Mask == 0 {
		counters.Empty++
	}
	counters.Stalls[throttle] += int64(c.throttled)
	counters.Stalls[record.NotSelected] += now - int64(w.ready) - int64(c.throttled)
	counters.Stalls[record.Selected]++
	number := int32(record.None)
	if s.timeline != nil {
		number = s.recordIssue(effect, c, throttle, event)
	}

	w.previous = w.next
	w.begin(now + 1)
	if instruction.controls {
		s.waitAfter(x, slot, instruction, event)
	}
	if effect.Waits {
		w.next, w.status, w.asleep, c.eligible = record.None, atBarrier, unready, unready
	} else {
		if effect.Jumped {
			w.waitFor(x, w.previous, int64(w.ready)+int64(x.Config.Pipeline.JumpLatency), record.BranchResolving)
		}
		s.advance(x, scheduler, place, slot)
	}
	if effect.Waits || effect.Wakes != 0 {
		s.arrive(x, w, effect.Wakes, now, number)
	}
	if event.UnitFree > now+1 {
		scheduler.throttle(event.Unit, now+1)
	}
	scheduler.findTurn(now + 1)
	return nil
}

// execute books the unit of the instruction that a warp issues, and fills in its event's times.
func (s *SM) execute(x *Context, scheduler *scheduler, slot int, instruction *decoded) {
	event := &x.event
	unit, interval := &scheduler.units[event.Unit], instruction.interval
	event.Start = max(event.Issue, int64(unit.next))
	event.Done = event.Start + instruction.latency
	queues := unit.hasQueue()
	if queues {
		s.warps[slot].queue, s.warps[slot].queueFree = event.Unit, uint32(event.Issue+interval)
	}
	switch opcode := instruction.Opcode; {
	case opcode == isa.Tensor:
		cycles := tensorCycles(x.Config, instruction.Instruction)
		interval = max(interval, cycles)
		event.Done += cycles
	case instruction.loadStore, queues && (opcode == isa.Shuffle || opcode == isa.Special):
		interval += s.loadStore(x, slot, instruction.Instruction)
	}
	next := event.Start + interval
	event.UnitFree, event.Interval = next, int32(interval)
	if queues {
		event.UnitFree = max(unit.enqueue(scheduler.queued, event.Start), event.Issue+1)
	}
	unit.next, unit.free = uint32(next), uint32(event.UnitFree)
	x.Kernel.Busy[event.Unit] += interval
}

// waitAfter adds the wait that an instruction puts on its own warp, whatever comes next.
func (s *SM) waitAfter(x *Context, slot int, instruction *decoded, event *record.Event) {
	switch w := &s.warps[slot]; instruction.Opcode {
	case isa.Branch, isa.Converge:
		w.waitFor(x, instruction.Index, event.Done, record.Wait)
	case isa.Sleep:
		w.waitFor(x, instruction.Index, event.Done, record.Sleeping)
	case isa.Fence:
		settled := max(int64(max(w.visible, w.drained)), event.Issue)
		w.waitFor(x, instruction.Index, settled+event.Done-event.Issue, record.Membar)
	case isa.CommitAsync:
		s.copiesOf(slot).commit()
	case isa.WaitAsync:
		if group := s.copiesOf(slot).allBut(instruction.Pending); group.done > 0 {
			w.waitFor(x, group.instruction, int64(group.done), record.LongScoreboard)
		}
	case isa.Exit:
		w.waitFor(x, instruction.Index, event.Issue+int64(x.timings[isa.Branch].Latency), record.Wait)
	}
}
