package sm

import (
	"warpline/core/internal/gpu"
	"warpline/core/internal/record"
	"warpline/isa"
)

// A scoreboard has, for each register of a warp, the latest write to it. An instruction waits
// until every register that it reads or writes has been written back.
type scoreboard []pendingWrite

type pendingWrite struct {
	ready    uint32 // the first cycle in which the value can be used
	producer int32  // isa.Instruction.Index
	state    record.State
	unit     gpu.Unit
}

// write notes the result of an instruction.
func (s *scoreboard) write(instruction *isa.Instruction, result pendingWrite) {
	for _, register := range instruction.Writes {
		for int(register) >= len(*s) {
			*s = append(*s, pendingWrite{})
		}
		(*s)[register] = result
	}
}

// latest returns the write that holds up an instruction for longest, and until which cycle.
func (s scoreboard) latest(c *gpu.Pipeline, instruction *isa.Instruction, unit gpu.Unit) (write *pendingWrite, until int64) {
	consider := func(register isa.Register, extra int) {
		if int(register) >= len(s) || s[register].ready == 0 {
			return
		}
		w := &s[register]
		ready := int64(w.ready)
		if w.state == record.Wait {
			ready += int64(extra)
			if w.unit != unit {
				ready += int64(c.BypassLatency)
			}
		}
		if ready > until {
			write, until = w, ready
		}
	}
	for _, register := range instruction.Reads {
		consider(register, 0)
	}
	consider(instruction.Guard, c.GuardLatency)
	// Results of fixed latency are written in order, so only the others hold up a later write.
	for _, register := range instruction.Writes {
		if int(register) < len(s) && s[register].state != record.Wait {
			consider(register, 0)
		}
	}
	return write, until
}
