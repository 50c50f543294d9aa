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
}

// A unitSet has a bit for each gpu.Unit.
type unitSet uint16

// A queue holds the instructions that wait for a unit, as the cycles in which they leave it.
type queue struct {
	oldest uint32
	leaves [gpu.MaxQueue]uint32 // a ring, as long as the queue is deep
}

// add notes an instruction, and returns the cycle from which a queue of some depth has room again:
// when the oldest that could still be in it has left.
func (q *queue) add(leaves int64, depth int) int64 {
	q.leaves[q.oldest] = uint32(leaves)
	if q.oldest++; int(q.oldest) == depth {
		q.oldest = 0
	}
	return int64(q.leaves[q.oldest])
}

// tensorCycles returns how long a matrix instruction holds the tensor unit.
func tensorCycles(c *gpu.Config, instruction *isa.Instruction) int64 {
	rate := int64(c.Pipeline.TensorProducts)
	return (int64(instruction.Products) + rate - 1) / rate
}

// throttleState names the wait of an instruction for its unit, given where it went in memory.
func throttleState(c *gpu.Config, unit gpu.Unit, level record.Level) record.State {
	switch {
	case level >= record.L1:
		return record.LGThrottle
	case unit == gpu.LoadStore || c.Units[unit].Queue > 0:
		return record.MIOThrottle
	default:
		return record.MathPipeThrottle
	}
}
