// Package lower turns checked HSAIL into the operations of the shared executor. Each HSAIL
// instruction becomes one step, as in gem5's HSAIL model, which runs HSAIL with no finalizer.
package lower

import (
	"cmp"
	"slices"
	"strings"

	"warpline/isa"
	"warpline/isa/hsail/internal/syntax"
	"warpline/isa/internal/simt"
)

// minRegisters is the fewest vector registers that a wavefront is given.
const minRegisters = 4

// hiddenParameters are the kernel arguments that AMD's OpenCL compilers put first.
var hiddenParameters = []string{
	"global_offset_0", "global_offset_1", "global_offset_2",
	"printf_buffer", "vqueue_pointer", "aqlwrap_pointer",
}

var spaces = map[syntax.Segment]simt.Space{
	syntax.Flat: simt.Generic, syntax.Global: simt.Global, syntax.Readonly: simt.Global,
	syntax.Kernarg: simt.Param, syntax.Group: simt.Shared,
	syntax.Private: simt.Local, syntax.Spill: simt.Local, syntax.Arg: simt.Local,
}

type module struct {
	source    *syntax.Module
	lowered   *simt.Module
	functions map[*syntax.Function]*simt.Function
	variables map[*syntax.Variable]*simt.Variable
	callers   map[*syntax.Function][]*syntax.Function

	indirect        []*syntax.Function
	indirectTargets int // of the icalls so far

	// The private variables of module scope outlive any call. They lie together at the bottom of a
	// work-item's stack, where every function can find them.
	privates       simt.Variable
	privateOffsets map[*syntax.Variable]int
}

// Module lowers every function. One that cannot run is given its Refusal.
func Module(source *syntax.Module) *simt.Module {
	m := &module{
		source: source,
		lowered: &simt.Module{
			ISA: isa.HSAIL, File: source.File, Text: source.Text,
			WarpSize: syntax.WaveSize, AddressBits: source.PointerBits, Lockstep: true,
		},
		functions: map[*syntax.Function]*simt.Function{},
		variables: map[*syntax.Variable]*simt.Variable{},
		callers:   map[*syntax.Function][]*syntax.Function{},

		privates:       simt.Variable{Name: "the module's private variables", Space: simt.Local, Align: 1},
		privateOffsets: map[*syntax.Variable]int{},
	}
	for _, v := range source.Variables {
		if lowered := m.declare(v); lowered != nil && lowered.Space == simt.Local {
			offset := (m.privates.Bytes + v.Align - 1) / v.Align * v.Align
			m.privateOffsets[v], m.privates.Bytes = offset, offset+lowered.Bytes
		}
	}
	for _, f := range source.Functions {
		if f.Kind != "signature" {
			m.declareFunction(f)
		}
	}
	for _, f := range source.Functions {
		if f.Defined {
			m.lowerFunction(f)
		}
	}
	m.countRegisters()
	return m.lowered
}

// declare makes the executor's variable, unless it is too large.
func (m *module) declare(v *syntax.Variable) *simt.Variable {
	if v.Bytes() > syntax.MaxVariableBytes {
		return nil
	}
	lowered := &simt.Variable{
		Name: strings.TrimLeft(v.Name, "&%"), Line: v.Line, Space: spaces[v.Segment], Type: launchType(v.Type),
		Bytes: int(v.Bytes()), Align: v.Align, Data: v.Initial,
	}
	lowered.Unsized = v.Count == 0 && (lowered.Space == simt.Global || lowered.Space == simt.Shared)
	if v.Segment == syntax.Kernarg && v.Array {
		lowered.Type = ""
	}
	if lowered.Space == simt.Global {
		m.lowered.Variables = append(m.lowered.Variables, lowered)
	}
	m.variables[v] = lowered
	return lowered
}

// launchType returns what a launch file calls a type, or "" if it has no name for it.
func launchType(t syntax.Type) string {
	switch {
	case t.Packed() || t.Kind == syntax.Bits:
		return ""
	case t.Handle():
		t.Kind = syntax.Unsigned
	}
	return t.String()
}

func (m *module) declareFunction(f *syntax.Function) {
	lowered := &simt.Function{Name: f.Name[1:], Line: f.Line, Kernel: f.Kind == "kernel" && f.Defined}
	m.functions[f] = lowered
	m.lowered.Functions = append(m.lowered.Functions, lowered)
	if !f.Defined {
		lowered.Refusal = isa.Errorf(m.source.File, f.Line, "%s is called, and is declared but not defined", f.Name).
			Advise("add its definition to this module")
	}
	if f.Kind == "indirect function" {
		m.indirect = append(m.indirect, f)
	}
	declareAll := func(list []*syntax.Variable) (addresses []simt.Operand) {
		for _, v := range list {
			if variable := m.declare(v); variable != nil {
				addresses = append(addresses, simt.AddressOf(variable, 0))
			} else {
				lowered.Refusal = m.tooLarge(v)
			}
		}
		return addresses
	}
	lowered.Results, lowered.Parameters = declareAll(f.Outputs), declareAll(f.Inputs)
	for i, p := range lowered.Parameters {
		if !lowered.Kernel || i == len(hiddenParameters) || strings.TrimLeft(p.Variable.Name, "_") != hiddenParameters[i] {
			break
		}
		p.Variable.Hidden = true
	}
	for _, c := range f.Controls {
		restrict(lowered, c)
	}
}

func (m *module) tooLarge(v *syntax.Variable) *isa.Error {
	return isa.Errorf(m.source.File, v.Line, "%s is larger than %d MiB", v.Name, syntax.MaxVariableBytes>>20)
}

// restrict applies the control directives that limit a work-group's size. The others only let a
// finalizer make faster code.
func restrict(f *simt.Function, c syntax.Control) {
	value := func(i int) int { return int(min(c.Values[i], 1<<30)) }
	switch {
	case c.Name == "requiredworkgroupsize" && len(c.Values) == 3:
		f.RequiredBlock = isa.Dim{value(0), value(1), value(2)}
	case c.Name == "maxflatworkgroupsize" && len(c.Values) == 1:
		f.MaxThreads = value(0)
	}
}

// countRegisters gives each function the registers of the largest function that it can reach.
func (m *module) countRegisters() {
	largestFirst := slices.SortedStableFunc(slices.Values(m.source.Functions), func(a, b *syntax.Function) int {
		return cmp.Compare(b.RegisterWords(), a.RegisterWords())
	})
	for _, largest := range largestFirst {
		for todo := []*syntax.Function{largest}; len(todo) > 0; todo = todo[1:] {
			if f := m.functions[todo[0]]; f != nil && f.RegisterCount == 0 {
				f.RegisterCount = max(largest.RegisterWords(), minRegisters)
				todo = append(todo, m.callers[todo[0]]...)
			}
		}
	}
}
