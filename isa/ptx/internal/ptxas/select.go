package ptxas

import (
	"cmp"
	"slices"

	"warpline/isa"
	"warpline/isa/internal/simt"
	"warpline/isa/internal/simt/alu"
)

// A value is an operand as the machine sees it: the registers that it waits for, and whether a
// constant has a part in it. A copy of a register has that register's value, and costs nothing.
type value struct {
	regs      []reg
	immediate bool
}

func (v value) with(others ...value) value {
	v.regs = slices.Clone(v.regs)
	for _, other := range others {
		v.regs, v.immediate = append(v.regs, other.regs...), v.immediate || other.immediate
	}
	return v
}

// operands returns how many of an instruction's operands the value takes.
func (v value) operands() int {
	if v.immediate {
		return len(v.regs) + 1
	}
	return len(v.regs)
}

// A selector chooses machine instructions for each node, in the order of the text. A node may take
// its operands from further back than PTX says, as a multiply-add does. Whatever is then left
// unread is folded away by the next pass.
type selector struct {
	*function
	block       *block               // the one being selected
	same        map[reg]value        // registers that only repeat a value
	latest      []*node              // the last node so far that wrote each register
	sums        map[[2]reg]*node     // the additions so far, by their operands
	varying     []bool               // the registers that may differ between lanes
	specials    map[simt.Operand]reg // special values that have been read at the start
	reciprocals map[reg]*node        // the divisions that last worked out each divisor's reciprocal
}

func (f *function) selectInstructions() {
	s := &selector{
		function: f, same: map[reg]value{}, latest: make([]*node, len(f.usage)), varying: f.tainted((*node).varies), sums: map[[2]reg]*node{},
		specials: map[simt.Operand]reg{}, reciprocals: map[reg]*node{},
	}
	f.wide, f.window = f.wideRegisters(), f.temporary(0)
	f.constants[f.window] = true
	for _, b := range f.blocks {
		s.block = b
		for _, n := range b.nodes {
			s.choose(n)
			s.finish(n)
			b.code = append(b.code, n.code...)
		}
	}
}

func (s *selector) choose(n *node) {
	if n.pure() && s.repeats(n) || s.constantLoad(n) || s.matrix(n) || s.fuse(n) || s.expand(n) {
		return
	}
	operands := s.listed(n)
	if a := n.access(); a != nil {
		operands = s.addressed(n, a)
	}
	i := s.single(n, "", n.opcode(), operands)
	i.flexible = n.is("mov") && n.opcode() == isa.Move && n.typ() != alu.Pred
}

// finish makes the node's last result wait for its guard, and notes what it writes.
func (s *selector) finish(n *node) {
	if n.guarded() {
		condition := s.valueOf(simt.R(n.Guard)).regs
		for _, i := range n.code {
			if i.reads = append(i.reads, condition...); len(condition) == 1 {
				i.guard = cmp.Or(i.guard, condition[0])
			}
		}
	}
	n.eachResult(func(r reg) { s.latest[r] = n })
}

// single makes one instruction of a node. With no name, it is the PTX instruction as it stands.
func (s *selector) single(n *node, name string, opcode isa.Opcode, operands value) *instruction {
	i := &instruction{
		name: name, opcode: opcode, reads: slices.Clone(operands.regs), writes: n.Writes,
		node: n, performs: true, immediate: operands.immediate,
	}
	n.code = []*instruction{i}
	return i
}

func (s *selector) valueOf(o simt.Operand) value {
	switch o.Kind {
	case simt.InRegister:
		if v, ok := s.same[o.Reg]; ok {
			return v
		}
		if m := s.maker(o.Reg); m != nil && m.pattern == choice && m.block == s.block && !m.guarded() {
			return m.inputs
		}
		return value{regs: []reg{o.Reg}}
	case simt.VariableAddress:
		if o.Variable.Space == simt.Shared {
			return value{regs: []reg{s.window}}
		}
		return value{immediate: true}
	default:
		return value{immediate: o.Kind == simt.Immediate && o.Value != 0} // zero has a register
	}
}

// sources returns the values of the node's operands as written.
func (s *selector) sources(n *node) []value {
	values := make([]value, len(n.Src))
	for i, o := range n.Src {
		values[i] = s.valueOf(o)
	}
	return values
}

// listed returns everything that a node reads, as one value.
func (s *selector) listed(n *node) (v value) {
	for _, r := range n.Reads {
		v = v.with(s.valueOf(simt.R(r)))
	}
	for _, o := range n.Src {
		if o.Kind != simt.InRegister {
			v = v.with(s.valueOf(o))
		}
	}
	return v
}

// repeats selects a node that only passes a value on. Later nodes take the value itself.
func (s *selector) repeats(n *node) bool {
	if o, ok := n.special(); ok {
		return s.readSpecial(n, o)
	}
	v := s.listed(n)
	if n.access() != nil || n.guarded() || len(v.regs) > 0 && !s.passesOn(n, v) {
		return false
	}
	if slices.ContainsFunc(n.Writes, func(r reg) bool { return !s.usage[r].single() }) {
		return false
	}
	// A copy of a variable is needed if the variable can change while the copy is in use.
	if slices.ContainsFunc(v.regs, func(r reg) bool { return !s.steady(r, n) }) {
		return false
	}
	for _, r := range n.Writes {
		s.same[r] = v
	}
	s.single(n, "", isa.Move, v).flexible = true
	if n.fate = "its result is the same register as its source"; len(v.regs) == 0 {
		n.fate = "becomes an immediate operand"
	} else if s.constants[v.regs[0]] {
		n.fate = "becomes an operand from the constant bank"
	}
	return true
}

// steady reports whether r keeps its value for as long as n's results are read.
func (s *selector) steady(r reg, n *node) bool {
	if int(r) >= len(s.usage) || len(s.usage[r].writers) <= 1 {
		return true
	}
	last := n.at
	for _, result := range n.Writes {
		u := &s.usage[result]
		if u.exposed {
			return false
		}
		if len(u.readers) > 0 {
			last = max(last, u.readers[len(u.readers)-1].at)
		}
	}
	writers := s.usage[r].writers
	next, _ := slices.BinarySearchFunc(writers, n.at, func(w *node, at int) int { return w.at - at })
	return next == len(writers) || writers[next].at >= last
}

// passesOn reports whether a node's result needs no work, given its operands.
func (s *selector) passesOn(n *node, v value) bool {
	to, from := n.types()
	switch n.Name {
	case "mov":
		return len(n.Src) == 1 || to.Bits() == 32*len(n.Src) // a pair of registers needs no packing
	case "cvta":
		return true
	case "cvt":
		if !whole(to) || !whole(from) || n.Has("sat") {
			return false
		}
		loaded := len(v.regs) == 1 && s.maker(v.regs[0]) != nil && s.maker(v.regs[0]).kind() == simt.Load
		return to.Bits() <= from.Bits() && to.Bits() > 8 || from.Bits() < 32 && loaded ||
			from.Bits() == 32 && (!from.Signed() || !s.wide[n.Dst[0]])
	case "not", "and", "or", "xor":
		return to == alu.Pred && len(v.regs) == 1
	case "neg", "abs": // floating-point units can negate an operand, or drop its sign
		return to.Float() && !slices.ContainsFunc(s.usage[n.Dst[0]].readers, func(reader *node) bool {
			return !reader.typ().Float() || reader.access() != nil || reader.is("mov", "selp")
		})
	}
	return false
}

// readSpecial selects a read of a thread's place in the grid, or of the grid's size.
func (s *selector) readSpecial(n *node, o simt.Operand) bool {
	if !n.simple() || !n.is("mov") || !s.usage[n.Dst[0]].single() {
		return false
	}
	r := n.Dst[0]
	switch earlier, known := s.specials[o]; {
	case known:
		s.same[r], n.fate = value{regs: []reg{earlier}}, "the value has been read already"
	case fixedInLaunch(o.Special):
		s.constants[r], n.fate = true, "becomes an operand from the constant bank"
	case n.block.index == 0:
		s.specials[o] = r
	}
	s.single(n, "", isa.Special, value{})
	return true
}

// constantLoad selects a load of a parameter, or of constant memory at a fixed address.
func (s *selector) constantLoad(n *node) bool {
	if len(n.Ops) != 1 || n.guarded() {
		return false
	}
	if n.loadsConstant() {
		s.single(n, "ULDC", isa.Uniform, value{})
		n.Instruction.ReadsConstant, n.Instruction.ConstantLine = true, constantLine(n.access().Offset)
		return true
	}
	if a := n.access(); a != nil && a.Space == simt.Param && a.Base.Kind == simt.InRegister && !s.varying[a.Base.Reg] {
		// With one address for the warp, it is timed like any other load of a parameter.
		n.replace(nil, nil)
		n.access().Quiet = true
	}
	if !loadsParameter(n.lastOp()) || slices.ContainsFunc(n.Writes, func(r reg) bool { return !s.usage[r].single() }) {
		return false
	}
	for _, r := range n.Writes {
		s.constants[r] = true
	}
	s.single(n, "", n.opcode(), value{})
	n.fate = "becomes an operand from the constant bank"
	return true
}

// maker returns the last node so far that wrote a register, or nil.
func (s *selector) maker(r reg) *node {
	if int(r) < len(s.latest) {
		return s.latest[r]
	}
	return nil
}

// wideRegisters finds the registers whose upper half matters. Shared and local addresses have none.
func (f *function) wideRegisters() []bool {
	lowToLow := func(n *node) bool {
		to, from := n.types()
		return n.is("add", "sub", "mul", "mad", "shl", "and", "or", "xor", "mov", "cvt") && whole(to) && whole(from) &&
			len(n.Writes) == 1 && !n.Has("hi") && !n.Has("sat")
	}
	var seeds []reg
	for _, o := range f.Results {
		seeds = append(seeds, o.Reg)
	}
	f.eachNode(func(n *node) {
		a := n.access()
		n.eachSource(func(r reg) {
			if short := a != nil && a.Space > simt.Global && r == a.Base.Reg; !short && !lowToLow(n) && f.bits(r) > 32 {
				seeds = append(seeds, r)
			}
		})
	})
	return f.reach(seeds, func(r reg, visit func(reg)) {
		for _, n := range f.usage[r].writers {
			n.eachSource(func(source reg) {
				if f.bits(source) > 32 {
					visit(source)
				}
			})
		}
	})
}
