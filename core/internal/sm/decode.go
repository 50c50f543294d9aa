package sm

import (
	"slices"

	"warpline/core/internal/gpu"
	"warpline/core/internal/record"
	"warpline/isa"
)

// A decoded instruction has what the GPU's configuration makes of it, worked out once.
type decoded struct {
	*isa.Instruction
	latency, interval int64
	forwarding        *forwarding
	line              uint32 // of code, from 1
	unit, or          gpu.Unit
	needs             unitSet
	// loadStore is true if it names memory, and controls if it can make its own warp wait.
	loadStore, controls bool
}

// A kernelCode is the instructions of the running kernel, by Index. Entries never change.
type kernelCode struct {
	instructions []decoded
	registers    int // the scoreboard entries that they use
}

// BeginKernel has the SMs count into a new kernel.
func (x *Context) BeginKernel(k *record.Kernel) { x.Kernel, x.code = k, kernelCode{registers: 1} }

// decodeThrough decodes the kernel's instructions up to one that a warp has reached.
func (x *Context) decodeThrough(index int32) {
	x.Kernel.At(index)
	code := &x.code
	for _, instruction := range x.Kernel.Launch.Instructions[len(code.instructions) : index+1] {
		code.instructions = append(code.instructions, x.decode(instruction))
		for _, register := range slices.Concat(instruction.Reads, instruction.Writes, []isa.Register{instruction.Guard}) {
			code.registers = max(code.registers, int(register)+1)
		}
	}
}

func (x *Context) decode(instruction *isa.Instruction) decoded {
	timing := &x.timings[instruction.Opcode]
	d := decoded{
		Instruction: instruction, latency: int64(timing.Latency), interval: int64(timing.Interval),
		forwarding: &x.forwardings[timing.Unit], line: instruction.PC/codeLineBytes + 1,
		unit: timing.Unit, or: timing.Or, needs: 1<<timing.Unit | 1<<timing.Or,
	}
	switch instruction.Opcode {
	case isa.Load, isa.LoadConstant, isa.Store, isa.Atomic, isa.Texture, isa.CopyAsync:
		d.loadStore = true
	case isa.Branch, isa.Converge, isa.Sleep, isa.Fence, isa.CommitAsync, isa.WaitAsync, isa.Exit:
		d.controls = true
	}
	return d
}
