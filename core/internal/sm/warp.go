package sm

import (
	"warpline/core/internal/gpu"
	"warpline/core/internal/record"
	"warpline/isa"
)

// A warp is the timing state of one resident warp. Its values, if it has any, are the program's.
//
// Thousands of warps take turns, so each is kept small, with what every issue needs at its start.
type warp struct {
	next     int32  // the Index of its next instruction; record.None at a barrier and after the end
	previous int32  // likewise of the one that it issued last
	line     uint32 // of code, from 1, that it has fetched
	block    uint8  // its block's slot
	index    uint8  // within the block
	status   status
	active   bool   // it is in the two-level policy's active set
	asleep   uint32 // the end of its wait for memory or a barrier, if it has one

	drained uint32 // when its loads are back and its stores have left the SM
	visible uint32 // when its stores can be seen by all

	// A warp hands instructions to a unit's queue no faster than the unit's interval.
	queueFree uint32
	queue     gpu.Unit

	// waits are the reasons, in order, why it is not ready from cycle since to cycle ready.
	count        uint8
	states       [mostWaits]record.State
	since, ready uint32
	waits        [mostWaits]wait
}

const mostWaits = 6

type status uint8

const (
	absent status = iota
	running
	atBarrier
	ended
)

// A wait lasts up to a cycle.
type wait struct {
	end   uint32
	cause int32 // as in record.Waited
}

// begin starts a new list of waits at a cycle.
func (w *warp) begin(cycle int64) { w.count, w.since, w.ready = 0, uint32(cycle), uint32(cycle) }

// waitUntil adds a reason why the warp is not ready before a cycle. Cycles that an earlier reason
// covers stay with that one. It returns the cycles that it added.
func (w *warp) waitUntil(cycle int64, state record.State, cause int32) int64 {
	added := cycle - int64(w.ready)
	if added <= 0 {
		return 0
	}
	w.states[w.count], w.waits[w.count] = state, wait{uint32(cycle), cause}
	w.count++
	w.ready = uint32(cycle)
	return added
}

// waitFor is waitUntil for a wait that an instruction is to blame for.
func (w *warp) waitFor(x *Context, instruction int32, cycle int64, state record.State) {
	if cycle > int64(w.ready) {
		x.Kernel.Instructions[instruction].Caused += w.waitUntil(cycle, state, instruction)
	}
}

// longWaits are the states for which a two-level scheduler sets a warp aside.
const longWaits = 1<<record.LongScoreboard | 1<<record.Barrier | 1<<record.Membar | 1<<record.Sleeping

// charge counts the warp's waits as stalls of an instruction, and notes the end of the long ones.
func (w *warp) charge(counters *record.Counters) {
	start := w.since
	w.asleep = 0
	for i, state := range w.states[:w.count] {
		end := w.waits[i].end
		counters.Stalls[state] += int64(end - start)
		if start = end; longWaits>>(state&15)&1 != 0 {
			w.asleep = end
		}
	}
}

// advance moves a warp on to its next instruction. It works out what that has to wait for, and
// tells the scheduler when it will be ready.
func (s *SM) advance(x *Context, scheduler *scheduler, place, slot int) {
	w := &s.warps[slot]
	instruction := x.Execution.Peek(s.programSlot(int(w.block)), int(w.index))
	if instruction == nil {
		scheduler.remove(place)
		s.endWarp(x, w)
		return
	}
	if int(instruction.Index) >= len(x.code.instructions) {
		x.decodeThrough(instruction.Index)
	}
	if x.code.registers > s.scoreboards.registers {
		s.scoreboards.grow(len(s.warps), x.code.registers)
	}
	next := &x.code.instructions[instruction.Index]
	w.next, w.status = instruction.Index, running

	if next.unit == w.queue {
		w.waitUntil(int64(w.queueFree), record.Wait, w.previous)
	}
	if next.line != w.line {
		w.line = next.line
		w.waitUntil(s.code.fetch(&x.Config.Fetch, next.line, int64(w.ready)), record.NoInstruction, record.None)
	}
	if write, until := s.scoreboards.of(slot).latest(instruction, next.forwarding); until > int64(w.ready) {
		w.waitFor(x, write.instruction(), until, write.state())
	}
	if instruction.ReadsConstant && instruction.Opcode != isa.LoadConstant {
		w.waitUntil(s.l1.Constant(instruction, int64(w.ready)), record.IMCMiss, record.None)
	}
	w.charge(&x.Kernel.Instructions[instruction.Index])
	scheduler.offer(place, int64(w.ready), next)
}
