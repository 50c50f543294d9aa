package simt

import (
	"slices"

	"warpline/isa"
)

// argumentBytes is an operand that only the compiler makes: a value in the kernel's arguments.
const argumentBytes = SpecialValue + 1

func argumentAt(offset uint64, bytes int, signed bool) Operand {
	o := Operand{Kind: argumentBytes, Value: offset<<8 | uint64(bytes)<<1}
	if signed {
		o.Value |= 1
	}
	return o
}

// A simplifier rewrites a function's operations until every source is a register or is constant
// throughout a launch. It leaves the front end's own unchanged.
type simplifier struct {
	*compiler
	registers int
	ops       []Op
}

// simplify returns the new steps, and how many registers they use.
func (c *compiler) simplify() ([]Step, int) {
	s := &simplifier{compiler: c, registers: len(c.f.source.Registers)}
	steps := slices.Clone(c.f.source.Steps)
	for i := range steps {
		step := &steps[i]
		step.Before = s.rewrite(step.Before, false)
		step.Ops = s.rewrite(step.Ops, step.Instruction.Opcode == isa.LoadConstant)
	}
	if !c.keep {
		s.dropConstants(steps)
	}
	return steps, s.registers
}

func (s *simplifier) rewrite(ops []Op, timed bool) []Op {
	s.ops = make([]Op, 0, len(ops))
	for _, o := range ops {
		switch {
		case o.Kind == Move && s.varies(o.Src[0]):
			o.Kind = supply
		case o.Kind == Load && s.readsArguments(o):
			s.moveArguments(o, timed)
			continue
		case o.Kind == Return:
			o.Src = slices.DeleteFunc(slices.Clone(s.f.source.Results), func(r Operand) bool { return r.Kind != InRegister })
		default:
			s.supplySources(&o)
		}
		s.ops = append(s.ops, o)
	}
	return s.ops
}

// varies reports whether an operand that is no register differs between warps, calls or moments.
func (s *simplifier) varies(o Operand) bool {
	if o.Kind == VariableAddress {
		return o.Variable.Space == Local && !s.f.source.Kernel
	}
	if o.Kind != SpecialValue {
		return false
	}
	switch o.Special {
	case BlockSize, GridBlocks, GridThreads, Dimensions, LaneID, LaneMask, SMCount, LaunchID,
		DynamicSharedBase, DynamicSharedBytes, TotalSharedBytes:
		return false
	default:
		return true
	}
}

func (s *simplifier) supplySources(o *Op) {
	inRegister := func(source Operand) Operand {
		if !s.varies(source) {
			return source
		}
		s.registers++
		s.ops = append(s.ops, Op{Kind: supply, Dst: []Reg{Reg(s.registers)}, Src: []Operand{source}})
		return R(Reg(s.registers))
	}
	if slices.ContainsFunc(o.Src, s.varies) {
		o.Src = slices.Clone(o.Src)
		for i, source := range o.Src {
			o.Src[i] = inRegister(source)
		}
	}
	if o.Access != nil && (s.varies(o.Access.Base) || s.varies(o.Access.From.Base)) {
		access := *o.Access
		access.Base, access.From.Base = inRegister(access.Base), inRegister(access.From.Base)
		o.Access = &access
	}
}

// readsArguments reports whether a load is from a fixed, valid address in the kernel's arguments.
func (s *simplifier) readsArguments(o Op) bool {
	a := o.Access
	if a.Space != Param || a.Variable == nil || a.Base.Kind != Absent {
		return false
	}
	start, size := int64(s.addresses[a.Variable])+a.Offset, int64(a.Bytes*len(o.Dst))
	return start >= 0 && start <= int64(s.parameterBytes)-size && (a.Unaligned || start%size == 0)
}

func (s *simplifier) moveArguments(o Op, timed bool) {
	a := o.Access
	for i, r := range o.Dst {
		s.ops = append(s.ops, Moved(r, argumentAt(s.addresses[a.Variable]+uint64(a.Offset)+uint64(i*a.Bytes), a.Bytes, a.Signed)))
	}
	if timed && !a.Quiet {
		whole := *a
		whole.Bytes *= len(o.Dst)
		s.ops = append(s.ops, Op{Kind: request, Access: &whole})
	}
}

// dropConstants finds the registers that are written only once, with a constant, as a kernel's
// pointers are. They need no storage in any warp.
func (s *simplifier) dropConstants(steps []Step) {
	f := s.f
	f.constants = map[Reg]fixed{}
	writes := make([]int, s.registers+1)
	for _, o := range slices.Concat(f.source.Parameters, f.source.Results) {
		writes[o.Reg] += 2
	}
	for i := range steps {
		steps[i].eachOp(func(o *Op) { o.Results(func(r Reg) { writes[r]++ }) })
	}
	for i := range steps {
		isConstant := func(o Op) bool {
			if o.Kind != Move || writes[o.Dst[0]] != 1 {
				return false
			}
			source := o.Src[0]
			if known, ok := f.constants[source.Reg]; ok {
				source = known.operand
			}
			if source.Kind != InRegister {
				f.constants[o.Dst[0]] = fixed{source, i}
			}
			return source.Kind != InRegister
		}
		steps[i].Before = slices.DeleteFunc(steps[i].Before, isConstant)
		if steps[i].Guard == NoReg {
			steps[i].Ops = slices.DeleteFunc(steps[i].Ops, isConstant)
		}
	}
}
