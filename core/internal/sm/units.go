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
	next int64 // the first cycle in which it can start another instruction
	free int64 // the first cycle in which it can be issued another
}

// A queue holds the instructions that wait for a unit, as the cycles in which they leave it.
type queue struct {
	count  uint8
	leaves [gpu.MaxQueue]uint32 // a ring
}

// add notes an instruction, and returns the cycle from which a queue of some depth has room again:
// when the oldest that could still be in it has left.
func (q *queue) add(leaves int64, depth int) int64 {
	q.leaves[q.count%gpu.MaxQueue] = uint32(leaves)
	q.count++
	return int64(q.leaves[(q.count-uint8(depth))%gpu.MaxQueue])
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

// dependenceState names the wait for an instruction's result. Arithmetic has a fixed latency;
// what goes through a queue does not, so hardware tracks it with a scoreboard.
func dependenceState(unit gpu.Unit, level record.Level) record.State {
	switch {
	case level >= record.L1:
		return record.LongScoreboard
	case unit == gpu.LoadStore || unit == gpu.Shuffle || unit == gpu.SFU:
		return record.ShortScoreboard
	default:
		return record.Wait
	}
}
