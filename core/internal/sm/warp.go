package sm

import (
	"warpline/core/internal/gpu"
	"warpline/core/internal/record"
	"warpline/isa"
)

// A warp is the timing state of one resident warp. Its values, if it has any, are the program's.
type warp struct {
	next       *isa.Instruction // nil at a barrier and after the end
	scoreboard scoreboard
	previous   int32  // the Index of the instruction that it issued last, or record.None
	line       uint32 // of code, plus one, that it has fetched
	block      uint8  // its block's slot
	index      uint8  // within the block
	status     status

	// waits are the reasons, in order, why it is not ready from cycle since to cycle ready.
	count        uint8
	since, ready int64
	waits        [6]wait

	// A warp hands instructions to a unit's queue no faster than the unit's interval.
	queue     gpu.Unit
	queueFree int64

	drained int64 // when its loads are back and its stores have left the SM
	visible int64 // when its stores can be seen by all
	copies  copyGroups
}

type status uint8

const (
	absent status = iota
	running
	atBarrier
	ended
)

// A wait is one state of a warp, up to a cycle.
type wait struct {
	end   uint32
	cause int32 // as in record.Waited
	state record.State
}

// begin starts a new list of waits at a cycle.
func (w *warp) begin(cycle int64) { w.count, w.since, w.ready = 0, cycle, cycle }

// waitUntil adds a reason why the warp is not ready before a cycle. Cycles that an earlier reason
// covers stay with that one. It returns the cycles that it added.
func (w *warp) waitUntil(cycle int64, state record.State, cause int32) int64 {
	added := cycle - w.ready
	if added <= 0 {
		return 0
	}
	w.waits[w.count] = wait{uint32(cycle), cause, state}
	w.count++
	w.ready = cycle
	return added
}

// waitFor is waitUntil for a wait that an instruction is to blame for.
func (w *warp) waitFor(x *Context, instruction int32, cycle int64, state record.State) {
	if cycle > w.ready {
		x.Kernel.Instructions[instruction].Caused += w.waitUntil(cycle, state, instruction)
	}
}

// longWaits are the states for which a two-level scheduler sets a warp aside.
const longWaits = 1<<record.LongScoreboard | 1<<record.Barrier | 1<<record.Membar | 1<<record.Sleeping

// charge counts the warp's waits as stalls of an instruction, and returns the end of the long ones.
func (w *warp) charge(counters *record.Counters) (asleep int64) {
	start := w.since
	for _, wait := range w.waits[:w.count] {
		counters.Stalls[wait.state] += int64(wait.end) - start
		start = int64(wait.end)
		if longWaits>>wait.state&1 != 0 {
			asleep = start
		}
	}
	return asleep
}

// advance moves a warp on to its next instruction. It works out what that has to wait for, and
// tells the scheduler when it will be ready.
func (s *SM) advance(x *Context, scheduler *scheduler, place int, w *warp) {
	next := x.Execution.Peek(s.programSlot(int(w.block)), int(w.index))
	if w.next = next; next == nil {
		scheduler.remove(place)
		s.endWarp(x, w)
		return
	}
	w.status = running
	timing := &x.timings[next.Opcode]

	if timing.Unit == w.queue {
		w.waitUntil(w.queueFree, record.Wait, w.previous)
	}
	if line := next.PC/codeLineBytes + 1; line != w.line {
		w.line = line
		w.waitUntil(s.code.fetch(&x.Config.Fetch, line, w.ready), record.NoInstruction, record.None)
	}
	if write, until := w.scoreboard.latest(&x.Config.Pipeline, next, timing.Unit); until > w.ready {
		w.waitFor(x, write.producer, until, write.state)
	}
	if next.ReadsConstant && next.Opcode != isa.LoadConstant {
		w.waitUntil(s.l1.Constant(next, w.ready), record.IMCMiss, record.None)
	}
	asleep := w.charge(x.Kernel.At(next.Index))
	scheduler.warps[place].confined = next.Confined
	scheduler.offer(&scheduler.warps[place], w.ready, asleep, timing)
}
