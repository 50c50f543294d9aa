package emit

import (
	"fmt"
	"strconv"
	"strings"

	"warpline/isa/cuda/internal/ir"
	"warpline/isa/cuda/internal/source"
)

// suffix returns PTX's name for type t. For an integer, kind is 's', 'u' or 'b'.
func suffix(t ir.Type, kind byte) string {
	switch {
	case t == ir.Pred:
		return ".pred"
	case t.IsFloat():
		return [...]string{".f32", ".f64"}[t-ir.F32]
	case kind == 's':
		return [...]string{".s8", ".s16", ".s32", ".s64"}[t-ir.I8]
	case kind == 'u':
		return [...]string{".u8", ".u16", ".u32", ".u64"}[t-ir.I8]
	}
	return [...]string{".b8", ".b16", ".b32", ".b64"}[t-ir.I8]
}

// The operations that are one opcode, with the type of their last argument.
var opcodes = [ir.Call + 1]struct {
	name string
	kind byte
}{
	ir.Add: {"add", 's'}, ir.PtrAdd: {"add", 's'}, ir.Sub: {"sub", 's'}, ir.Mul: {"mul.lo", 's'}, ir.Mad: {"mad.lo", 's'},
	ir.SDiv: {"div", 's'}, ir.UDiv: {"div", 'u'}, ir.SRem: {"rem", 's'}, ir.URem: {"rem", 'u'},
	ir.And: {"and", 'b'}, ir.Or: {"or", 'b'}, ir.Xor: {"xor", 'b'}, ir.Shl: {"shl", 'b'}, ir.LShr: {"shr", 'u'}, ir.AShr: {"shr", 's'},
	ir.SMin: {"min", 's'}, ir.SMax: {"max", 's'}, ir.UMin: {"min", 'u'}, ir.UMax: {"max", 'u'}, ir.Abs: {"abs", 's'},
	ir.SMulHi: {"mul.hi", 's'}, ir.UMulHi: {"mul.hi", 'u'}, ir.SMulWide: {"mul.wide", 's'}, ir.UMulWide: {"mul.wide", 'u'},
	ir.FAdd: {"add", 0}, ir.FSub: {"sub", 0}, ir.FMul: {"mul", 0}, ir.FDiv: {"div.rn", 0}, ir.FMA: {"fma.rn", 0},
	ir.FNeg: {"neg", 0}, ir.FAbs: {"abs", 0}, ir.FMin: {"min", 0}, ir.FMax: {"max", 0}, ir.Sqrt: {"sqrt.rn", 0},
}

// operands returns v's destination and then its arguments. PTX has no constant predicates.
func (p *printer) operands(v *ir.Value, args ...*ir.Value) []string {
	names := make([]string, 1, 4)
	for _, arg := range args {
		if arg.Type == ir.Pred {
			names = append(names, p.register(arg))
		} else {
			names = append(names, p.name(arg))
		}
	}
	names[0] = p.name(v)
	return names
}

func (p *printer) value(v *ir.Value) {
	switch op := opcodes[v.Op]; {
	case v.Op == ir.Xor && v.Args[1].IsConst() && v.Args[1].Unsigned() == v.Type.Mask():
		p.instruction("not"+suffix(v.Type, 'b'), p.operands(v, v.Args[0])...)
	case v.Op == ir.Sub && v.Args[0].Is(0):
		p.instruction("neg"+suffix(v.Type, 's'), p.operands(v, v.Args[1])...)
	case op.name != "":
		p.instruction(op.name+suffix(v.Args[0].Type, op.kind), p.operands(v, v.Args...)...)
	case v.Op >= ir.Trunc && v.Op <= ir.Bitcast:
		p.conversion(v, v.Args[0])
	default:
		p.special(v)
	}
}

func (p *printer) special(v *ir.Value) {
	switch v.Op {
	case ir.Copy:
		p.move(v.Type, p.name(v), p.name(v.Args[0]))
	case ir.Cmp:
		p.instruction(comparison(v.Cond(), v.Args[0].Type), p.operands(v, v.Args...)...)
	case ir.Select:
		p.instruction("selp"+suffix(inRegister(v.Type), 'b'), p.operands(v, v.Args[1], v.Args[2], v.Args[0])...)
	case ir.Special:
		p.move(v.Type, p.name(v), v.Aux.(string))
	case ir.Symbol:
		p.move(v.Type, p.name(v), p.symbol(v.Var()))
	case ir.ToGeneric:
		address := p.register(v.Args[0])
		if v.Args[0].Type == ir.I32 {
			wide := p.fresh(ir.I64)
			p.instruction("cvt.u64.u32", wide, address)
			address = wide
		}
		p.instruction("cvta"+v.Space.String()+".u64", p.name(v), address)
	case ir.ToSpace:
		if address := p.register(v.Args[0]); v.Type == ir.I32 {
			wide := p.fresh(ir.I64)
			p.instruction("cvta.to"+v.Space.String()+".u64", wide, address)
			p.instruction("cvt.u32.u64", p.name(v), wide)
		} else {
			p.instruction("cvta.to"+v.Space.String()+".u64", p.name(v), address)
		}
	case ir.Load, ir.Store:
		p.access(v)
	case ir.Inline:
		p.inline(v, v.Asm())
	case ir.Call:
		p.call(v)
	}
}

func comparison(cond ir.Cond, t ir.Type) string {
	name := [...]string{ir.Less: "lt", ir.Equal: "eq", ir.Less | ir.Equal: "le", ir.Greater: "gt", ir.NotEqual: "ne", ir.Greater | ir.Equal: "ge"}[cond&7]
	if cond&ir.Unordered != 0 {
		name += "u"
	}
	if cond&ir.Unsigned != 0 {
		return "setp." + name + suffix(t, 'u')
	}
	return "setp." + name + suffix(t, 's')
}

func (p *printer) conversion(v, x *ir.Value) {
	opcode, kind, to := "cvt", byte('u'), v.Type
	switch v.Op {
	case ir.Bitcast:
		p.instruction("mov"+suffix(ir.IntOfSize(to.Size()), 'b'), p.name(v), p.register(x))
		return
	case ir.Trunc, ir.ZExt:
		if to = inRegister(to); x.Type == ir.Pred {
			p.instruction("selp"+suffix(to, 'u'), p.name(v), "1", "0", p.register(x))
			return
		} else if to == x.Type {
			p.move(to, p.name(v), p.name(x))
			return
		}
	case ir.SExt:
		kind = 's'
	case ir.SToF:
		opcode, kind = "cvt.rn", 's'
	case ir.UToF:
		opcode = "cvt.rn"
	case ir.FToS:
		opcode, kind = "cvt.rzi", 's'
	case ir.FToU:
		opcode = "cvt.rzi"
	case ir.FConv:
		if to == ir.F32 {
			opcode = "cvt.rn"
		}
	}
	from := p.register(x)
	p.instruction(opcode+suffix(to, kind)+suffix(x.Type, kind), p.name(v), from)
}

// address returns what goes between the brackets of an access.
func (p *printer) address(v *ir.Value) string {
	var text string
	if base := v.Args[0]; base.Op == ir.Symbol {
		text = p.symbol(base.Var())
	} else {
		text = p.register(base)
	}
	if v.Imm != 0 {
		text += "+" + strconv.FormatInt(v.Imm, 10)
	}
	return text
}

// outputs returns the registers of v's results, with spare ones for those that are not used.
func (p *printer) outputs(v *ir.Value, count int, typeOf func(i int) ir.Type) []string {
	if v.Type != ir.Tuple && count == 1 {
		return []string{p.name(v)}
	}
	byIndex := make([]*ir.Value, count)
	for _, result := range p.results[v] {
		byIndex[result.Imm] = result
	}
	names := make([]string, count)
	for i, result := range byIndex {
		if result != nil {
			names[i] = p.name(result)
		} else {
			names[i] = p.fresh(typeOf(i))
		}
	}
	return names
}

func (p *printer) access(v *ir.Value) {
	modifiers, kind := v.Space.String(), byte('u')
	if cache, ok := v.Aux.(string); ok {
		modifiers += cache
	} else if v.Flags&ir.Volatile != 0 && v.Space <= ir.Shared {
		modifiers = ".volatile" + modifiers
	}
	if v.Flags&ir.Signed != 0 {
		kind = 's'
	}
	var registers []string
	for _, x := range v.Args[1:] {
		registers = append(registers, p.register(x))
	}
	address := "[" + p.address(v) + "]"
	if v.Op == ir.Load {
		registers = p.outputs(v, int(v.Lanes), func(int) ir.Type { return v.Mem })
	}
	data := registers[0]
	if v.Lanes > 1 {
		modifiers, data = modifiers+".v"+strconv.Itoa(int(v.Lanes)), "{"+strings.Join(registers, ", ")+"}"
	}
	if modifiers += suffix(v.Mem, kind); v.Op == ir.Load {
		p.instruction("ld"+modifiers, data, address)
	} else {
		p.instruction("st"+modifiers, address, data)
	}
}

func (p *printer) inline(v *ir.Value, asm *ir.Asm) {
	outputs := p.outputs(v, len(asm.Outputs), func(i int) ir.Type { return asm.Outputs[i] })
	for i, tied := range asm.Tied {
		if tied >= 0 {
			p.move(asm.Outputs[i], outputs[i], p.name(v.Args[tied]))
		}
	}
	var text strings.Builder
	inputs := make([]string, len(v.Args))
	for _, piece := range asm.Pieces {
		text.WriteString(piece.Text)
		switch i := piece.Index; piece.Kind {
		case ir.OutputOperand:
			text.WriteString(outputs[i])
		case ir.SpaceOperand:
			text.WriteString(v.Space.String())
		case ir.InputOperand, ir.ConstOperand:
			if inputs[i] == "" {
				inputs[i] = p.inlineInput(v, piece)
			}
			text.WriteString(inputs[i])
		}
	}
	if asm.Library {
		opcode, operands, _ := strings.Cut(text.String(), " ")
		if p.body.WriteString("\t" + opcode); operands != "" {
			p.body.WriteString(" \t" + operands)
		}
		p.body.WriteString("\n")
	} else {
		p.body.WriteString("\t// begin inline asm\n\t" + strings.TrimSpace(text.String()) + "\n\t// end inline asm\n")
	}
}

func (p *printer) inlineInput(v *ir.Value, piece ir.AsmPiece) string {
	arg, asm := v.Args[piece.Index], v.Asm()
	switch {
	case piece.Kind == ir.ConstOperand && !arg.IsConst():
		source.Fail(v.Pos, `use a constant, or the constraint "r"`, `an operand with the constraint "n" must be known when compiling`)
	case asm.HasAddress && piece.Index == 0:
		return p.address(v)
	case piece.Kind == ir.ConstOperand:
		return literal(arg)
	case asm.Library && len(asm.Outputs) <= 1 && len(v.Args) <= 4 && (arg.Type >= ir.I32) && !strings.Contains(piece.Text, "{"):
		return p.name(arg) // such instructions take constants as they are
	}
	return p.register(arg)
}

// parameterType returns how a function's parameter or result of type t is declared.
func parameterType(t ir.Type) string { return suffix(ir.IntOfSize(max(t.Size(), 4)), 'b') }

// call passes arguments and the result through .param variables, as PTX's convention has it.
func (p *printer) call(v *ir.Value) {
	p.body.WriteString("\t{ // call\n")
	var names, types []string
	for i, arg := range v.Args[1:] {
		name := "param" + strconv.Itoa(i)
		names, types = append(names, name), append(types, ".param "+parameterType(arg.Type)+" _")
		fmt.Fprintf(&p.body, "\t.param %s %s;\n", parameterType(arg.Type), name)
		p.send(arg, name)
	}
	var operands []string
	result := ""
	if v.Type != ir.Void {
		fmt.Fprintf(&p.body, "\t.param %s retval0;\n", parameterType(v.Type))
		operands, result = []string{"(retval0)"}, "(.param "+parameterType(v.Type)+" _) "
	}
	if callee := v.Callee(); callee != nil {
		p.instruction("call.uni", append(operands, p.funcNames[callee], "("+strings.Join(names, ", ")+")")...)
	} else {
		prototype := "prototype_" + strconv.Itoa(int(v.ID))
		fmt.Fprintf(&p.body, "\t%s : .callprototype %s_ (%s);\n", prototype, result, strings.Join(types, ", "))
		p.instruction("call", append(operands, p.register(v.Args[0]), "("+strings.Join(names, ", ")+")", prototype)...)
	}
	if v.Type != ir.Void && v.Uses > 0 {
		p.receive(v.Type, p.name(v), "retval0")
	}
	p.body.WriteString("\t}\n")
}
