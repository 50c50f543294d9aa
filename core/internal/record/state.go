// Package record holds what a run leaves behind: counters for the whole GPU, and a cycle-by-cycle
// account of one SM. The timing model writes it, and every report, panel and export reads it.
package record

// A State is what a resident warp does in one cycle. The names are Nsight Compute's.
type State uint8

// The states.
const (
	Selected         State = iota // it issues
	NotSelected                   // it could issue, but the scheduler chose another warp
	Wait                          // it depends on an instruction of fixed latency
	LongScoreboard                // it depends on global or local memory
	ShortScoreboard               // it depends on shared memory, a shuffle or the SFU
	MathPipeThrottle              // its execution unit is busy
	LGThrottle                    // the queue to global and local memory is full
	MIOThrottle                   // the queue to shared memory, shuffles or the SFU is full
	Barrier                       // it waits for the other warps of its block
	Membar                        // it waits at a fence for its writes
	BranchResolving               // it waits for a branch's target
	NoInstruction                 // its next instruction has not been fetched
	IMCMiss                       // a constant operand missed the constant cache
	Drain                         // it has exited, and its memory accesses have not finished
	Sleeping                      // it asked to sleep

	// States is the number of states.
	States = iota
)

var stateNames = [States]string{
	"selected", "not_selected", "wait", "long_scoreboard", "short_scoreboard", "math_pipe_throttle",
	"lg_throttle", "mio_throttle", "barrier", "membar", "branch_resolving", "no_instruction",
	"imc_miss", "drain", "sleeping",
}

func (s State) String() string { return stateNames[s] }

// A Level is the part of the memory system that served an access. They are in order of distance.
type Level uint8

// The levels.
const (
	NoMemory Level = iota
	SharedMemory
	ConstantCache
	L1
	L2
	DRAM
)

func (l Level) String() string { return [...]string{"", "shared", "constant", "L1", "L2", "DRAM"}[l] }
