package syntax

import (
	"slices"
	"strings"
)

var segments = []Segment{Global, Readonly, Kernarg, Group, Private, Spill, Arg, Region}

// fbarrierType marks a variable that is an fbarrier, which no instruction that runs can name.
var fbarrierType = Type{"fbarrier", 64, 1}

func (p *parser) atDeclaration() bool {
	segment, _, _ := strings.Cut(p.token.text, "_")
	return p.is("alloc") || p.is("align") || p.is("const") || p.is("fbarrier") ||
		slices.Contains(segments, Segment(segment))
}

// declaration reads the statement that declares a variable or an fbarrier.
func (p *parser) declaration(defined bool) {
	t := p.token
	var v *Variable
	if p.accept("fbarrier") {
		v = &Variable{Name: p.expectKind(name, "a name").text, Line: t.line, Type: fbarrierType}
	} else {
		v = p.variable(defined)
	}
	if v.Name == "" {
		p.fail(p.token, "expected the variable's name, found %s", p.token)
	}
	if v.Segment == Kernarg || (v.Segment == Arg) && p.block == nil {
		p.fail(t, "a variable of the %s segment cannot be declared here", v.Segment)
	}
	if p.is("=") {
		p.initializer(v)
	}
	p.expect(";")
	if p.block != nil {
		v.Block = p.blocks
	}
	if p.declare(t, v) && v.Type != fbarrierType {
		p.function.Variables = append(p.function.Variables, v)
	}
}

// variable reads qualifiers, a segment and type, and a name and size if they are there.
func (p *parser) variable(defined bool) *Variable {
	v := &Variable{Line: p.token.line, Count: 1, Defined: defined}
	for more := true; more; {
		switch {
		case p.accept("alloc"):
			p.expect("(")
			p.expect("agent")
			p.expect(")")
		case p.accept("align"):
			v.Align = p.alignment()
		default:
			more = p.accept("const")
		}
	}
	t := p.next()
	segment, typeName, _ := strings.Cut(t.text, "_")
	v.Segment, v.Type = Segment(segment), typesByName[typeName]
	if !slices.Contains(segments, v.Segment) || v.Type.Width() < 8 {
		p.fail(t, "expected a segment and a type, such as group_u32, found %s", t)
	}
	v.Align = max(v.Align, v.Type.Bytes())
	if p.token.kind == name {
		v.Name = p.next().text
	}
	if p.accept("[") {
		v.Array, v.Count = true, 0
		if !p.is("]") {
			v.Count = p.integer()
		}
		p.expect("]")
	}
	return v
}

// alignment reads the bracketed number after align.
func (p *parser) alignment() int {
	p.expect("(")
	t, n := p.token, p.integer()
	if !isAlignment(n) {
		p.fail(t, "an alignment is a power of two up to 256")
	}
	p.expect(")")
	return int(n)
}

func isAlignment(n uint64) bool { return n > 0 && n <= 256 && n&(n-1) == 0 }

func (p *parser) initializer(v *Variable) {
	t := p.expect("=")
	if v.Segment != Global && v.Segment != Readonly {
		p.fail(t, "only a global or readonly variable can have an initial value")
	}
	v.Initial = p.data(nil, v.Type, 0)
	size := v.Type.Bytes()
	if v.Count == 0 {
		v.Count = uint64((len(v.Initial) + size - 1) / size)
	}
	if int64(len(v.Initial)) > v.Bytes() {
		p.fail(t, "the initial value has %d bytes, and %s has %d", len(v.Initial), shorten(v.Name), v.Bytes())
	}
}

// declare enters a variable in its scope, and reports whether that is a function's.
func (p *parser) declare(t token, v *Variable) (local bool) {
	if v.Name[0] == '&' {
		switch earlier := p.variables[v.Name]; {
		case earlier == nil:
			p.variables[v.Name] = v
			p.module.Variables = append(p.module.Variables, v)
		case earlier.Defined && v.Defined:
			p.fail(t, "%s is already defined, on line %d", shorten(v.Name), earlier.Line)
		case v.Defined:
			*earlier = *v
		}
		return false
	}
	if v.Name[0] != '%' || p.function == nil {
		p.fail(t, "a variable's name starts with & outside a function, and with %% inside one")
	}
	scope := p.locals
	if p.block != nil {
		scope = p.block
	}
	if earlier := scope[v.Name]; earlier != nil {
		p.fail(t, "%s is already defined, on line %d", shorten(v.Name), earlier.Line)
	}
	scope[v.Name] = v
	return true
}

// local returns the variable that a % name stands for, or nil for a & name, which is resolved
// once the whole module is read.
func (p *parser) local(t token) *Variable {
	if t.text[0] == '&' {
		return nil
	}
	v := p.block[t.text]
	if v == nil {
		v = p.locals[t.text]
	}
	if v == nil {
		p.fail(t, "%s is not declared", shorten(t.text))
	}
	return v
}
