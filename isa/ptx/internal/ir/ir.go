// Package ir is PTX after lowering: a record for each instruction, in basic blocks. A pass may
// regroup, reorder and add records before Finish turns them into the executor's steps.
package ir

import (
	"slices"

	"warpline/isa/internal/simt"
)

// A Function is a lowered kernel or device function.
type Function struct {
	// Function has everything but Steps. A pass may add registers, and set RegisterCount and
	// Rewrites. Operands of other functions point at it, so it stays where it is.
	*simt.Function
	// Blocks are in the order of the text. One that does not end in a jump falls into the next.
	Blocks []Block
}

// A Block is a basic block, never empty: only its first record is jumped to, and only its last
// is a Branch, Return or Exit. A Call does not end a block.
type Block struct {
	Records []Record
	// NoUnroll is true if the block has .pragma "nounroll".
	NoUnroll bool
}

// A Record is one PTX instruction.
type Record struct {
	// Step has the instruction's Opcode, Text, Line, Source, guard and operations. Reads and Writes
	// are Listed: the program's registers, the carry flag and a register that stands for each
	// .param variable of a call, but not the guard or the temporaries between its operations.
	// The Targets of a Branch are indices in Function.Blocks. Ops may be shared: copy to change them.
	simt.Step

	// Name and Modifiers are the mnemonic without its dots: "mad" and {"lo", "s32"}.
	Name      string
	Modifiers []string
	// Dst and Src are the operands as written, with vectors flattened. An address is not among
	// them: it is in the operation's Access.
	Dst []simt.Reg
	Src []simt.Operand
}

// Has reports whether the mnemonic has a modifier.
func (r *Record) Has(modifier string) bool { return slices.Contains(r.Modifiers, modifier) }

// Successors returns the blocks that can follow block i.
func (f *Function) Successors(i int) []int {
	records := f.Blocks[i].Records
	last := &records[len(records)-1]
	var next []int
	falls := true
	if n := len(last.Ops); n > 0 {
		switch op := &last.Ops[n-1]; op.Kind {
		case simt.Branch, simt.Return, simt.Exit:
			next = slices.Clone(op.Targets)
			falls = last.Guard != simt.NoReg
		default:
		}
	}
	if falls && i+1 < len(f.Blocks) {
		next = append(next, i+1)
	}
	return next
}

// Finish sets the function's Steps from its blocks. A block that a pass has emptied falls through.
func (f *Function) Finish() {
	starts := make([]int, len(f.Blocks))
	count := 0
	for i, b := range f.Blocks {
		starts[i] = count
		count += len(b.Records)
	}
	f.Steps = make([]simt.Step, 0, count)
	for _, b := range f.Blocks {
		for i := range b.Records {
			step := b.Records[i].Step
			if n := len(step.Ops); n > 0 && step.Ops[n-1].Kind == simt.Branch {
				step.Ops = slices.Clone(step.Ops)
				branch := &step.Ops[n-1]
				branch.Targets = slices.Clone(branch.Targets)
				for j, block := range branch.Targets {
					branch.Targets[j] = starts[block]
				}
			}
			f.Steps = append(f.Steps, step)
		}
	}
}
