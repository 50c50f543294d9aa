package sm

import (
	"warpline/core/internal/gpu"
	"warpline/core/internal/record"
	"warpline/isa"
)

// A unit is one pipelined execution unit. It starts an instruction every initiation interval, and
// each gives its result a latency after its start. Some units have a queue, so that a warp can
// hand over an instruction and go on while the unit is busy.
type unit struct {
	next uint32 // the first cycle in which it can start another instruction
	free uint32 // the first cycle in which it can be issued another
	// Its queue is a ring in its scheduler's queued, from first up to end.
	first, oldest, end uint16
}

// A unitSet has a bit for each gpu.Unit.
type unitSet uint16

// newUnits returns a scheduler's units, and room for their queues.
func newUnits(c *gpu.Config) (units [gpu.Units]unit, queued []uint32) {
	var end uint16
	for i := range units {
		units[i] = unit{first: end, oldest: end, end: end + uint16(c.Units[i].Queue)}
		end = units[i].end
	}
	return units, make([]uint32, end)
}

func (u *unit) hasQueue() bool { return u.first != u.end }

// enqueue notes the cycle in which an instruction leaves the queue, and returns the one from which
// that has room again: when the oldest that could still be in it has left.
func (u *unit) enqueue(queued []uint32, leaves int64) int64 {
	queued[u.oldest] = uint32(leaves)
	if u.oldest++; u.oldest == u.end {
		u.oldest = u.first
	}
	return int64(queued[u.oldest])
}

// tensorCycles returns how long a matrix instruction holds the tensor unit.
func tensorCycles(c *gpu.Config, instruction *isa.Instruction) int64 {
	rate := int64(c.Pipeline.TensorProducts)
	return (int64(instruction.Products) + rate - 1) / rate
}

// throttleState names the wait of an instruction for a unit, given where it went in memory.
func (s *scheduler) throttleState(unit gpu.Unit, level record.Level) record.State {
	switch {
	case level >= record.L1:
		return record.LGThrottle
	case unit == gpu.LoadStore || s.units[unit].hasQueue():
		return record.MIOThrottle
	default:
		return record.MathPipeThrottle
	}
}
