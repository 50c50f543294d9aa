package arith

import (
	"fmt"
	"slices"
	"strings"

	"warpline/isa/internal/simt/alu"
)

// Lists of types, as the decoders name them.
const (
	integers = "u16 u32 u64 s16 s32 s64"
	untyped  = "b16 b32 b64"
	halves   = "f16 f16x2 bf16 bf16x2"
	floats   = "f32 f64 " + halves
	scalars  = untyped + " " + integers + " f32 f64"
)

// A form is an instruction that is being decoded. A decoder takes from it the types and modifiers
// that make sense, and whatever is left is an error. After an error, a form gives harmless
// answers, so that decoders need not check each step.
type form struct {
	mnemonic, name string
	types          []alu.Type
	modifiers      []string
	written        []Operand
	operands       []Operand // with what has been taken cleared
	err            error
}

func newForm(mnemonic string, operands []Operand) *form {
	parts := strings.Split(mnemonic, ".")
	f := &form{mnemonic: mnemonic, name: parts[0], written: operands, operands: slices.Clone(operands)}
	for _, part := range parts[1:] {
		if t, ok := alu.ParseType(part); ok {
			f.types = append(f.types, t)
		} else {
			f.modifiers = append(f.modifiers, part)
		}
	}
	return f
}

func (f *form) fail(format string, args ...any) {
	if f.err == nil {
		f.err = fmt.Errorf("%s %s", f.mnemonic, fmt.Sprintf(format, args...))
	}
}

// alternatives turns "a b c" into ".a, .b or .c".
func alternatives(names string) string {
	list := strings.Fields(names)
	last := len(list) - 1
	if last == 0 {
		return "." + list[0]
	}
	return "." + strings.Join(list[:last], ", .") + " or ." + list[last]
}

func among(t alu.Type, names string) bool { return slices.Contains(strings.Fields(names), t.String()) }

// floating reports whether the next type is a floating-point one.
func (f *form) floating() bool { return len(f.types) > 0 && f.types[0].Float() }

// typ takes the next type, which must be one of those named.
func (f *form) typ(names string) alu.Type {
	if len(f.types) == 0 {
		f.fail("lacks a type: %s", alternatives(names))
	} else if t := f.types[0]; among(t, names) {
		f.types = f.types[1:]
		return t
	} else {
		f.fail("has the type .%s where it needs %s", t, alternatives(names))
	}
	t, _ := alu.ParseType(strings.Fields(names)[0])
	return t
}

// flag takes a modifier, and reports whether it was there.
func (f *form) flag(name string) bool { return f.option(name) == 0 }

// option takes one of the named modifiers, and returns its place among them, or -1.
func (f *form) option(names string) int {
	list := strings.Fields(names)
	for i, modifier := range f.modifiers {
		if at := slices.Index(list, modifier); at >= 0 {
			f.modifiers = slices.Delete(f.modifiers, i, i+1)
			return at
		}
	}
	return -1
}

// choice is option for a modifier that must be there.
func (f *form) choice(names string) int {
	at := f.option(names)
	if at < 0 {
		f.fail("needs %s", alternatives(names))
	}
	return max(at, 0)
}

// The names of roundings, in the order of alu.Rounding.
const (
	roundings         = "rn rz rm rp"
	integralRoundings = "rni rzi rmi rpi"
)

// ftz takes .ftz, if the type allows it.
func (f *form) ftz(t alu.Type) bool {
	return among(elementOf(t), "f32 f16") && f.flag("ftz")
}

// negated takes the ! or - of an operand.
func (f *form) negated(operand int) bool {
	if operand >= len(f.operands) {
		return false
	}
	f.operands[operand].Negated = false
	return f.written[operand].Negated
}

// selector takes the suffix of an operand.
func (f *form) selector(operand int) string {
	if operand >= len(f.operands) {
		return ""
	}
	f.operands[operand].Selector = ""
	return f.written[operand].Selector
}

// finish returns the first thing wrong with the instruction.
func (f *form) finish(op *Operation) error {
	if len(f.modifiers) > 0 {
		f.fail("cannot have .%s", f.modifiers[0])
	}
	if len(f.types) > 0 {
		f.fail("has one type too many, .%s", f.types[0])
	}
	if want := 1 + len(op.Sources); len(f.operands) != want {
		f.fail("takes %d operands, not %d", want, len(f.operands))
	}
	for i, operand := range f.operands {
		if operand.Negated {
			f.fail("cannot negate operand %d", i+1)
		}
		if operand.Selector != "" {
			f.fail("cannot have .%s on operand %d", operand.Selector, i+1)
		}
	}
	return f.err
}
