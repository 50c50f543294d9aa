package ptxas

import (
	"slices"

	"warpline/isa"
	"warpline/isa/internal/simt"
	"warpline/isa/ptx/internal/ir"
)

// An emitter turns machine code back into records.
type emitter struct {
	*function
	blocks []ir.Block
	starts []int     // for each of our blocks, its first among those
	folded []simt.Op // operations that wait for an instruction to ride with
}

func (f *function) emit() {
	e := &emitter{function: f}
	count := 0
	for _, b := range f.blocks {
		e.starts = append(e.starts, count)
		count++
		for _, i := range b.code {
			if i.skips {
				count += 2
			}
		}
	}
	for _, b := range f.blocks {
		e.emitBlock(b)
	}
	f.Blocks, f.Rewrites = e.blocks, f.rewrites()
}

func (e *emitter) emitBlock(b *block) {
	e.blocks = append(e.blocks, ir.Block{Records: make([]ir.Record, 0, len(b.code))})
	for _, i := range b.code {
		e.describe(i)
		if i.folded {
			e.folded = append(e.folded, i.node.Ops...)
			continue
		}
		step := e.step(i)
		if !i.skips {
			e.add(step)
			continue
		}
		step.Guard, step.Ops = simt.NoReg, []simt.Op{{Kind: simt.Branch, Targets: []int{len(e.blocks) + 1}}}
		e.add(step)
		e.blocks = append(e.blocks, ir.Block{})
		call := add(i.node, "CALL", isa.Branch, nil, nil)
		call.purpose = "for unusual operands; not simulated"
		e.add(e.step(call))
		e.blocks = append(e.blocks, ir.Block{})
	}
	if len(e.folded) == 0 {
		return
	}
	// Operations left over at the end go with the last instruction if they can, or else get their own.
	if records := e.blocks[len(e.blocks)-1].Records; len(records) > 0 {
		last := &node{Record: records[len(records)-1]}
		if !last.guarded() && (len(last.Ops) == 0 || last.private()) {
			records[len(records)-1].Ops, e.folded = slices.Concat(last.Ops, e.folded), nil
			return
		}
	}
	e.add(e.step(add(b.code[len(b.code)-1].node, "MOV", isa.Move, nil, nil)))
}

func (e *emitter) add(step simt.Step) {
	step.Before, e.folded = append(e.folded, step.Before...), nil
	b := &e.blocks[len(e.blocks)-1]
	b.Records = append(b.Records, ir.Record{Step: step})
}

func (e *emitter) step(i *instruction) simt.Step {
	n := i.node
	step := simt.Step{Listed: true, Reads: i.reads, Writes: i.writes, TimedGuard: i.guard}
	step.Instruction = isa.Instruction{Line: n.line(), Source: n.Instruction.Source}
	if i.performs || i.opcode == isa.Tensor {
		step.Instruction = n.Instruction
	}
	if i.added {
		step.Instruction.ReadsConstant = i.name == "LDC" || i.name == "ULDC"
	} else {
		step.Guard, step.Negated = n.Guard, n.Negated
	}
	step.Instruction.Opcode, step.Instruction.Text = i.opcode, i.text()
	switch {
	case !i.performs:
	case n.speculative:
		step.Before = n.Ops
	case n.kind() == simt.Branch:
		step.Ops = slices.Clone(n.Ops)
		branch := &step.Ops[len(step.Ops)-1]
		branch.Targets = nil
		for _, target := range n.targets {
			branch.Targets = append(branch.Targets, e.starts[target.index])
		}
	default:
		step.Ops = n.Ops
	}
	return step
}
