package syntax

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"

	"warpline/isa/internal/simt/alu"
)

var spaces = []string{".reg", ".param", ".local", ".shared", ".global", ".const", ".tex"}

func (p *parser) atSpace() bool { return slices.Contains(spaces, p.token.text) }

func (p *parser) parameters() []*Variable {
	var list []*Variable
	p.expect("(")
	p.list(")", func() {
		if !p.at(".param") && !p.at(".reg") {
			e := p.expected("a parameter, which starts with .param")
			if p.Filtered {
				e.Advise("if this came from Compiler Explorer, turn off Directives under Filter and Demangle identifiers under Output")
			}
			return
		}
		list = append(list, p.declarator(p.specifiers()))
	})
	return list
}

func (p *parser) declaration(extern bool) []*Variable {
	common := p.specifiers()
	common.Extern = extern
	var list []*Variable
	p.list(";", func() { list = append(list, p.declarator(common)) })
	return list
}

// specifiers parses what a declaration says before its first name.
func (p *parser) specifiers() Variable {
	v := Variable{Space: p.advance().text[1:], Vector: 1}
	typed, pointer := false, false
	for p.token.kind == directive {
		if p.attribute(); p.token.kind != directive {
			break
		}
		t := p.advance()
		typ, isType := alu.ParseType(t.text[1:])
		switch {
		case isType:
			v.Type, typed = typ, true
		case t.text == ".b128":
			v.Type, v.Wide, typed = alu.B64, true, true
		case t.text == ".texref", t.text == ".samplerref", t.text == ".surfref":
			typed = true
		case t.text == ".v2", t.text == ".v4", t.text == ".v8":
			v.Vector = int(t.text[2] - '0')
		case t.text == ".ptr", pointer && slices.Contains(spaces, t.text):
			pointer = true
		case t.text == ".align":
			align := p.integer()
			if bits.OnesCount(uint(align)) != 1 || align > maxAlign {
				p.fail(t.Place, "an alignment must be a power of two, up to %d", maxAlign)
			} else if !pointer { // else it is the alignment of what is pointed to
				v.Align = align
			}
		default:
			p.fail(t.Place, "%s is not a type", quote(t.text)).Advise("use one such as .b32, .u64, .f32 or .pred")
		}
	}
	if !typed {
		p.expected("a type such as .b32")
	}
	return v
}

// ElementBytes returns the size of one element of a vector, or of a scalar.
func (v *Variable) ElementBytes() int {
	if v.Wide {
		return 16
	}
	if v.Type == alu.NoType {
		return 8
	}
	return max(v.Type.Bits()/8, 1)
}

// declarator parses a name with its range or dimensions, and its initialiser.
func (p *parser) declarator(v Variable) *Variable {
	p.countStatement()
	v.Place, v.Name = p.token.Place, p.name()
	if p.accept("<") {
		v.Range = max(p.integer(), 1)
		p.expect(">")
	}
	var dimensions []int
	for p.accept("[") {
		at, length := p.token.Place, 0
		if len(dimensions) > 0 || !p.at("]") {
			length = p.count(at, p.expression())
		}
		v.Unsized = v.Unsized || length == 0
		dimensions = append(dimensions, length)
		p.expect("]")
	}
	if v.Vector > 1 {
		dimensions = append(dimensions, v.Vector)
	}
	// sizes[i] is the size of what has i of its indices given.
	sizes := make([]int, len(dimensions)+1)
	sizes[len(dimensions)] = v.ElementBytes()
	for i, length := range slices.Backward(dimensions) {
		if int64(sizes[i+1])*int64(length) > MaxArrayBytes {
			p.fail(v.Place, "`%s` is larger than %d GiB", v.Name, MaxArrayBytes>>30).Advise("make it smaller")
			return &v
		}
		sizes[i] = sizes[i+1] * length
	}
	v.Bytes, v.Align = sizes[0], max(v.Align, v.ElementBytes()*v.Vector)
	if p.accept("=") {
		p.initialize(&v, sizes)
	}
	return &v
}

func (p *parser) initialize(v *Variable, sizes []int) {
	switch {
	case v.Space != "global" && v.Space != "const":
		p.fail(v.Place, "only a .global or .const variable can have an initialiser").Advise("store to `%s` in the kernel", v.Name)
	case v.Type == alu.NoType:
		p.skipBrackets("{", "}")
	case v.Unsized && len(sizes) > 1 && sizes[1] > 0:
		sizes[0] = MaxArrayBytes
		end := p.initializer(v, sizes, 0)
		v.Bytes, v.Unsized = (end+sizes[1]-1)/sizes[1]*sizes[1], false
	default:
		p.initializer(v, sizes, 0)
	}
}

// initializer parses the value of the part of a variable at an offset, and returns where it ends.
func (p *parser) initializer(v *Variable, sizes []int, start int) int {
	if len(sizes) == 1 || !p.accept("{") {
		p.initialValue(v, start)
		return start + v.ElementBytes()
	}
	next := start
	p.list("}", func() {
		if next >= start+sizes[0] {
			p.fail(p.token.Place, "`%s` has more values than elements", v.Name)
		}
		nested := p.at("{")
		if end := p.initializer(v, sizes[1:], next); nested {
			next += sizes[1]
		} else {
			next = end
		}
	})
	return next
}

func (p *parser) initialValue(v *Variable, offset int) {
	size := min(v.ElementBytes(), 8)
	if offset+size > v.Bytes && !v.Unsized {
		p.fail(p.token.Place, "`%s` has more values than elements", v.Name)
		return
	}
	pointer := Pointer{Place: p.token.Place, Offset: offset, Bytes: size}
	var value Number
	switch {
	case isSymbol(p.token):
		p.pointer(v, pointer)
		return
	case p.token.kind == number && strings.HasPrefix(p.token.text, "0x") && p.peek().text == "(": // a mask picks one byte
		pointer.Shift = bits.TrailingZeros64(p.literal().Bits)
		p.expect("(")
		if isSymbol(p.token) {
			p.pointer(v, pointer)
		} else {
			value.Bits = p.expression().Bits >> pointer.Shift & 0xff
		}
		p.expect(")")
	default:
		value = p.expression()
	}
	if more := offset + size - len(v.Data); more > 0 {
		if p.initialized += more; p.initialized > MaxInitializedBytes {
			p.fail(v.Place, "the initialisers fill more than %d MiB", MaxInitializedBytes>>20).Advise("pass large data in a buffer")
			return
		}
		v.Data = append(v.Data, make([]byte, more)...)
	}
	var encoded [8]byte
	binary.LittleEndian.PutUint64(encoded[:], value.As(v.Type))
	copy(v.Data[offset:], encoded[:size])
}

// pointer parses name, generic(name), or either plus a constant.
func (p *parser) pointer(v *Variable, pointer Pointer) {
	p.countStatement()
	if pointer.Symbol = p.name(); pointer.Symbol == "generic" && p.accept("(") {
		pointer.Symbol, pointer.Generic = p.name(), true
		p.expect(")")
	}
	if p.at("+") || p.at("-") {
		pointer.Add = int64(p.expression().Bits)
	}
	if pointer.Offset > MaxInitializedBytes {
		p.fail(v.Place, "the initialisers fill more than %d MiB", MaxInitializedBytes>>20).Advise("pass large data in a buffer")
	}
	v.Pointers = append(v.Pointers, pointer)
}
