package opcodes

import (
	"slices"

	"warpline/isa"
	"warpline/isa/internal/fragment"
)

// A trace names only the first register of a wide operand. This file finds the rest.

// spans says how many registers the result and the first sources cover. 0 stands for 1.
type spans struct {
	result  int
	sources [4]int
}

func (m *Meaning) spans() spans {
	switch op := m.Instruction.Opcode; {
	case op == isa.Tensor:
		return m.tensorSpans()
	case m.Traits.Has(Memory):
		return m.memorySpans()
	case op == isa.Convert:
		return m.conversionSpans()
	case m.Has("WIDE") || op == isa.IntMulHigh:
		return m.multiplySpans()
	case op == isa.Clock && !m.Has("32"):
		return spans{result: 2}
	case op == isa.Branch && m.binary >= Volta:
		return spans{sources: [4]int{2}}
	case m.Traits.Has(Pairs) || m.Has("64") || op == isa.IntCompare && m.Has("U64", "S64"):
		return spans{2, [4]int{2, 2, 2}}
	}
	return spans{}
}

// accessBytes returns the size of one lane's access. The trace's own width is a guess, and wrong
// for signed and floating-point types.
func (m *Meaning) accessBytes() int {
	switch {
	case m.Has("8", "U8", "S8"):
		return 1
	case m.Has("16", "U16", "S16"):
		return 2
	case m.Has("128"):
		return 16
	case m.Has("256"):
		return 32
	case m.Has("64", "U64", "S64", "F64"):
		return 8
	}
	return 4
}

func (m *Meaning) memorySpans() spans {
	data, address := m.Bytes/4, 1
	if m.Traits.Has(Global|Generic) && m.Has("E") {
		address = 2
	}
	switch {
	case m.Base == "LDSM" || m.Base == "STSM":
		// Each of the first 8, 16 or 32 lanes points at a row of 16 bytes.
		data = 1
		if m.Has("2", "4") {
			data = 2
		}
		if m.Has("4") {
			data = 4
		}
		m.Bytes, m.Lanes = 16, uint32(uint64(1)<<(8*data)-1)
		m.Instruction.Matrices = []isa.Matrix{fragment.Tiles("D", data, m.Has("MT88"))}
	case m.Instruction.Opcode == isa.CopyAsync && len(m.Sources) > 1:
		return spans{sources: [4]int{1, address}}
	}
	return spans{data, [4]int{address, data, data}}
}

func (m *Meaning) conversionSpans() spans {
	float, integer := m.Has("F64"), m.Has("S64", "U64")
	to, from := float, float
	switch m.Base {
	case "I2F":
		from = integer
	case "F2I":
		to = integer
	case "F2F":
		// The result's type comes first, as in F2F.F32.F64.
		types := slices.DeleteFunc(slices.Clone(m.modifiers), func(s string) bool {
			return s != "F16" && s != "BF16" && s != "F32" && s != "F64"
		})
		if len(types) == 2 {
			to, from = types[0] == "F64", types[1] == "F64"
		}
	}
	var s spans
	if to {
		s.result = 2
	}
	if from {
		s.sources[0] = 2
	}
	return s
}

// multiplySpans is for IMAD.WIDE and IMAD.HI, which add a 64-bit value to the product.
func (m *Meaning) multiplySpans() spans {
	s := spans{sources: [4]int{2: 2}}
	if m.Has("WIDE") {
		s.result = 2
	}
	if m.operands == 3 && len(m.Sources) == 2 && !m.hidesLast() {
		s.sources[1] = 2
	}
	return s
}

// hidesLast reports whether the operand that a line leaves out of three is the last. Mostly it is
// the second; but before Hopper, IMAD.WIDE adds a pointer straight from the constant bank.
func (m *Meaning) hidesLast() bool {
	return m.Has("MOV") || m.Has("WIDE") && m.Hidden && m.binary < Hopper || len(m.Sources) == 2 && m.Sources[0] == RZ && m.Sources[1] == RZ
}

// cover lists the registers of every operand.
func (m *Meaning) cover(s spans) {
	for _, r := range m.Destinations {
		m.Writes = appendSpan(m.Writes, r, s.result)
	}
	for i, r := range m.Sources {
		span := 1
		if i < len(s.sources) {
			span = s.sources[i]
		}
		m.Reads = appendSpan(m.Reads, r, span)
	}
}

func appendSpan(list []Register, first Register, span int) []Register {
	if span < 1 || first%2 == 1 { // a wide operand starts at an even register
		span = 1
	}
	for r := first; r < first+Register(span) && !r.isZero(); r++ {
		if !slices.Contains(list, r) {
			list = append(list, r)
		}
	}
	return list
}
