package syntax

import (
	"fmt"
	"slices"
	"strings"

	"warpline/isa"
)

// check resolves an instruction's module-level names, gives its constants their types, and
// returns what is wrong with it, if anything.
func (p *parser) check(in *Instruction) *isa.Error {
	if in.Type.Handle() {
		feature := "images"
		if strings.HasPrefix(string(in.Type.Kind), "sig") {
			feature = "signals"
		}
		return p.unsupported(in, in.Opcode+" of type "+in.Type.String(), feature)
	}
	f := forms[in.Opcode]
	problem := checkTypes(in, f)
	if problem == "" {
		problem = p.checkModifiers(in, f)
	}
	if problem == "" {
		problem = p.checkOperands(in, f)
	}
	if problem == "" {
		return nil
	}
	return isa.Errorf(p.file, in.Line, "%s %s", in.Opcode, problem)
}

func checkTypes(in *Instruction, f form) (problem string) {
	t, s := in.Type, in.SourceType
	if f.types != 0 && !f.types.has(t) {
		return "needs one of these types: " + f.types.String()
	}
	if f.sources != 0 && !f.sources.has(s) {
		return "needs a second type, for its source, out of: " + f.sources.String()
	}
	u8x4, f32 := typesByName["u8x4"], typesByName["f32"]
	fits := true
	switch in.Opcode {
	case "combine":
		fits = in.Vector*s.Width() == t.Width()
	case "expand":
		fits = in.Vector*t.Width() == s.Width()
	case "activelanemask":
		fits = in.Vector == 4
	case "shuffle", "unpacklo", "unpackhi":
		fits = t.Width() <= 64
	case "pack":
		fits = holdsElement(s, t)
	case "unpack":
		fits = holdsElement(t, s)
	case "cmp":
		fits = t.Count == s.Count && (!t.Packed() || t.Bits == s.Bits)
	case "lerp":
		fits = t == u8x4
	case "packcvt":
		fits = t == u8x4 && s == f32
	case "unpackcvt":
		fits = t == f32 && s == u8x4
	case "sad", "sadhi":
		fits = t.Width() == 32 && s.Width() == 32 && s.Kind == Unsigned
	}
	if !fits {
		return "cannot be used with these types, or this size of vector"
	}
	return ""
}

// holdsElement reports whether pack and unpack can move an element of packed to or from scalar.
func holdsElement(scalar, packed Type) bool {
	if packed.Kind == Float || scalar.Kind == Float {
		return scalar == packed.Element()
	}
	return scalar.Bits >= packed.Bits
}

func (p *parser) checkModifiers(in *Instruction, f form) (problem string) {
	t, s := in.Type, in.SourceType
	toInteger := s.Kind == Float && t.Kind != Float
	sources := len(f.operands) - 1
	switch {
	case f.modifiers&(comparison|atomicOperation) != 0 && in.Operation == "":
		return "needs an operation, as in cmp_lt or atomic_add"
	case in.FTZ && t.Kind != Float && s.Kind != Float:
		return "takes _ftz only with a floating-point type"
	case modifierKinds[in.Rounding] == rounding && t.Kind != Float,
		modifierKinds[in.Rounding] == integerRounding && !toInteger:
		return fmt.Sprintf("cannot round _%s to %s", in.Rounding, t)
	case in.Saturate && !toInteger && !packedInts.has(t):
		return "takes _sat only with packed integers, or from floating point to an integer"
	case in.Packing != "" && !t.Packed():
		return fmt.Sprintf("takes _%s only with a packed type", in.Packing)
	case f.modifiers&packing != 0 && t.Packed() && len(in.Packing) != sources:
		return fmt.Sprintf("of a packed type needs a control such as _%s", strings.Repeat("p", sources))
	case in.Opcode == "cmp" && s.Kind != Float && !slices.Contains(strings.Fields("eq ne lt le gt ge"), in.Operation):
		return fmt.Sprintf("takes _%s only with a floating-point source", in.Operation)
	case in.Opcode == "atomic" && in.Operation == "st", in.Opcode == "atomicnoret" && in.Operation == "ld":
		return "cannot be used with _" + in.Operation
	case f.modifiers&segment != 0:
		return p.checkSegment(in)
	}
	return ""
}

func (p *parser) checkSegment(in *Instruction) (problem string) {
	allowed := []Segment{Flat, Global, Readonly, Kernarg, Group, Private}
	own, flat := p.module.AddressBits(in.Segment), p.module.PointerBits
	var result, source int
	switch in.Opcode {
	case "ld":
		allowed = append(allowed, Spill, Arg)
	case "st":
		allowed = []Segment{Flat, Global, Group, Private, Spill, Arg}
	case "atomic", "atomicnoret":
		allowed = []Segment{Flat, Global, Group}
	case "lda", "nullptr":
		result = own
	case "stof":
		allowed, result, source = []Segment{Global, Group, Private}, flat, own
	case "ftos":
		allowed, result, source = []Segment{Global, Group, Private}, own, flat
	case "segmentp":
		allowed, source = []Segment{Global, Group, Private}, flat
	}
	switch {
	case in.Segment == Flat && allowed[0] != Flat:
		return "needs a segment, such as _group"
	case !slices.Contains(allowed, in.Segment):
		return fmt.Sprintf("cannot be used on the %s segment", in.Segment)
	case result != 0 && in.Type.Bits != result:
		return fmt.Sprintf("gives an address of %d bits here, so its type is u%d", result, result)
	case source != 0 && in.SourceType.Bits != source:
		return fmt.Sprintf("takes an address of %d bits here, so its source type is u%d", source, source)
	}
	return ""
}

func (p *parser) checkOperands(in *Instruction, f form) (problem string) {
	values := "t"
	switch in.Operation {
	case "ld":
		values = ""
	case "cas":
		values = "tt"
	}
	letters := strings.Replace(f.operands, "*", values, 1)
	if len(in.Operands) != len(letters) {
		return fmt.Sprintf("takes %d operands, not %d", len(letters), len(in.Operands))
	}
	for i := range in.Operands {
		if need := p.checkOperand(in, &in.Operands[i], letters[i]); need != "" {
			return fmt.Sprintf("needs, as operand %d, %s", i+1, need)
		}
	}
	return ""
}

// checkOperand returns what the operand should have been, if it is wrong. See form for the letters.
func (p *parser) checkOperand(in *Instruction, o *Operand, letter byte) (need string) {
	switch letter {
	case 'D', 'T', 'S':
		if in.Vector == 0 {
			return p.checkOperand(in, o, letter|0x20)
		}
		if len(o.List) != in.Vector {
			return fmt.Sprintf("a list of %d in round brackets", in.Vector)
		}
		return p.checkList(in, o, letter|0x20)
	case 'L', 'F':
		if len(o.List) == 0 {
			return "a list in square brackets"
		}
		return p.checkList(in, o, letter|0x20)
	case 'p':
		if len(o.List) > maxArguments {
			return fmt.Sprintf("at most %d arguments", maxArguments)
		}
		notArg := func(e Operand) bool {
			return e.Kind != NameOperand || e.Variable == nil || e.Variable.Segment != Arg || e.Variable.Block == 0
		}
		return unless(o.Kind == ListOperand && !slices.ContainsFunc(o.List, notArg),
			"a list of the variables of its arg block")
	case 'l':
		return unless(o.Kind == LabelOperand, "a label")
	case 'f', 'g':
		o.Function = p.functions[o.Name]
		if o.Kind != NameOperand || o.Function == nil {
			return "a function or signature that the module declares"
		}
		return unless(letter == 'g' || strings.HasSuffix(o.Function.Kind, "function"), "a function")
	case 'a':
		return p.checkAddress(in, o)
	case 'n':
		return unless(o.Kind == ConstantOperand && checkValue(o, U32, true) == "" && o.Constant.Low < 3,
			"the dimension 0, 1 or 2")
	}
	return checkValue(o, in.operandType(letter), letter != 'd')
}

func unless(ok bool, need string) string {
	if ok {
		return ""
	}
	return need
}

func (p *parser) checkList(in *Instruction, o *Operand, letter byte) (need string) {
	for i := range o.List {
		if need := p.checkOperand(in, &o.List[i], letter); need != "" {
			return need + " in each place"
		}
	}
	return ""
}

func (in *Instruction) operandType(letter byte) Type {
	switch {
	case letter == 's':
		return in.SourceType
	case letter == 'u':
		return U32
	case letter == 'k' && in.Type.Packed():
		return Type{Unsigned, in.Type.Bits, in.Type.Count}
	case letter == 'c', letter == 'k':
		return B1
	}
	return in.Type
}

func checkValue(o *Operand, t Type, source bool) (need string) {
	if o.Kind == RegisterOperand && o.Register.Class == t.Class() {
		return ""
	}
	need = fmt.Sprintf("a %s register", t.Class())
	if !source {
		return need
	}
	if c, ok := o.Constant.as(t); ok && o.Kind == ConstantOperand {
		o.Constant = c
		return ""
	}
	need += " or a constant of type " + t.String()
	if t.Kind == Float && !t.Packed() {
		need += ", such as 1.0" + map[int]string{16: "h", 32: "f"}[t.Bits]
	}
	return need
}

func (p *parser) checkAddress(in *Instruction, o *Operand) (need string) {
	if o.Kind != AddressOperand {
		return "an address in square brackets"
	}
	if o.Variable == nil && o.Name != "" {
		if o.Variable = p.variables[o.Name]; o.Variable == nil {
			return fmt.Sprintf("a variable that is declared, and %s is not", shorten(o.Name))
		}
	}
	bits := p.module.AddressBits(in.Segment)
	switch v, class := o.Variable, (Type{Unsigned, bits, 1}).Class(); {
	case v != nil && v.Type == fbarrierType:
		return "a variable, not an fbarrier"
	case v != nil && v.Segment != in.Segment && (v.Segment != Global || in.Segment != Flat):
		return fmt.Sprintf("a variable of its own segment, and %s is in the %s segment", shorten(v.Name), v.Segment)
	case v == nil && (in.Segment == Arg || in.Segment == Spill):
		return fmt.Sprintf("the name of a variable of the %s segment", in.Segment)
	case o.Indexed && o.Register.Class != class:
		return fmt.Sprintf("an address of %d bits, in a %s register", bits, class)
	}
	if bits == 32 {
		o.Offset = uint64(int32(o.Offset))
	}
	return ""
}
