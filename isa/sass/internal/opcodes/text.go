package opcodes

import (
	"slices"
	"strconv"
	"strings"

	"warpline/isa"
)

func (r Register) String() string {
	switch {
	case r == RZ:
		return "RZ"
	case r.isZero():
		return "URZ"
	case r >= UR0:
		return "UR" + strconv.Itoa(int(r-UR0))
	}
	return "R" + strconv.Itoa(int(r))
}

// Text returns the instruction as a disassembler would show it. What a trace does not record is
// written P? for a predicate, UR? for a uniform register, c[?] for a constant and ? for any operand.
func (m *Meaning) Text() string {
	var operands []string
	if m.Traits.Has(Compare) {
		operands = append(operands, "P?")
	} else if m.Traits.Has(Uniform) && len(m.Destinations) == 0 {
		operands = append(operands, "UR?")
	}
	operands = append(operands, names(m.Destinations)...)
	operands = append(operands, m.sourceText()...)
	if m.Traits.Has(Select) || m.TakesCarry {
		operands = append(operands, "P?")
	}
	return strings.TrimSpace(m.spelling() + " " + strings.Join(operands, ", "))
}

// spelling returns the opcode with a shape such as 64x8x16 in its usual letter case.
func (m *Meaning) spelling() string {
	if m.Instruction.Opcode == isa.Tensor {
		return strings.ReplaceAll(m.Opcode, "X", "x")
	}
	return m.Opcode
}

func (m *Meaning) sourceText() []string {
	sources := names(m.Sources)
	switch op := m.Instruction.Opcode; {
	case m.Traits.Has(Constant):
		return []string{"c[" + strings.Join(append(sources, "?"), "+") + "]"}
	case m.Traits.Has(Memory):
		for i := range sources {
			if i == 0 || op == isa.CopyAsync {
				sources[i] = "[" + sources[i] + "]"
			}
		}
		return sources
	case op == isa.Special || op == isa.Clock:
		return append(sources, "SR?")
	case op == isa.Converge && !m.Traits.Has(Target):
		return sources // the tracer reads the name of barrier B0 as the number 0xb0
	}
	return m.withImmediates(sources)
}

// withImmediates puts the operands that are not registers in their places.
func (m *Meaning) withImmediates(sources []string) []string {
	operand := ""
	if value := m.immediate(); value != 0 {
		operand = hex(value)
	} else if len(sources) < m.operands {
		operand = "?"
	}
	if operand != "" {
		at := len(sources)
		if m.operands == 3 && at == 2 && !m.hidesLast() {
			at = 1
		}
		sources = slices.Insert(sources, at, operand)
	}
	var last int64
	if len(m.Immediates) > 1 {
		last = m.Immediates[1]
	}
	if last == 0 && len(m.Immediates) > 0 && m.Traits.Has(Suffix) {
		last = m.Immediates[0]
	}
	if last != 0 {
		sources = append(sources, hex(last))
	}
	return sources
}

func names(registers []Register) []string {
	list := make([]string, len(registers))
	for i, r := range registers {
		list[i] = r.String()
	}
	return list
}

func hex(value int64) string {
	if value < 0 {
		return "-0x" + strconv.FormatUint(-uint64(value), 16)
	}
	return "0x" + strconv.FormatInt(value, 16)
}
