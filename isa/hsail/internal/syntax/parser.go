package syntax

import (
	"slices"
	"strconv"
	"strings"

	"warpline/isa"
)

type parser struct {
	lexer
	module       *Module
	functions    map[string]*Function
	variables    map[string]*Variable
	instructions int
	source       isa.Position // from the last loc directive

	// The function being read.
	function *Function
	locals   map[string]*Variable
	block    map[string]*Variable // nil outside an arg block
	blocks   int
	labels   map[string]int
}

// Parse reads a module. A fault of syntax is an error; one in an instruction's types or operands
// is left in the instruction.
func Parse(file, text string) (module *Module, err error) {
	if len(text) > MaxBytes {
		return nil, isa.Errorf(file, 0, "the HSAIL text is larger than %d MiB", MaxBytes>>20)
	}
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *isa.Error:
			err = r
		default:
			panic(r)
		}
	}()
	text = strings.TrimPrefix(text, "\ufeff")
	p := &parser{
		lexer:     lexer{file: file, text: text, line: 1},
		module:    &Module{File: file, Text: text},
		functions: map[string]*Function{},
		variables: map[string]*Variable{},
	}
	p.next()
	for p.annotation() {
		continue
	}
	p.header()
	for p.token.kind != endOfText {
		p.moduleStatement()
	}
	for _, f := range p.module.Functions {
		for _, in := range f.Body {
			if in.Fault == nil {
				in.Fault = p.check(in)
			}
		}
	}
	return p.module, nil
}

func (p *parser) header() {
	const advice = "start the file with a line such as: module &name:1:0:$full:$large:$default;"
	if p.is("version") {
		panic(p.errorAt(p.token, "this is a draft of HSAIL from before 1.0").Advise(advice))
	}
	if !p.accept("module") {
		panic(p.errorAt(p.token, "expected the module header, found %s", p.token).Advise(advice))
	}
	p.expectKind(name, "the module's name")
	p.expect(":")
	if t := p.token; p.integer() != 1 {
		panic(p.errorAt(t, "HSAIL version %s is not supported", t).Advise(advice))
	}
	p.expect(":")
	p.integer()
	p.setting("$full", "$base")
	p.module.PointerBits = map[string]int{"$large": 64, "$small": 32}[p.setting("$large", "$small")]
	p.module.Rounding = "near"
	if p.setting("$default", "$near", "$zero") == "$zero" {
		p.module.Rounding = "zero"
	}
	p.expect(";")
}

func (p *parser) setting(choices ...string) string {
	p.expect(":")
	if !slices.Contains(choices, p.token.text) {
		p.fail(p.token, "expected %s, found %s", strings.Join(choices, " or "), p.token)
	}
	return p.next().text
}

// annotation reads a directive that may stand anywhere, if one is next.
func (p *parser) annotation() bool {
	switch {
	case p.accept("pragma"), p.accept("extension"):
		for !p.is(";") && p.token.kind != endOfText {
			p.next()
		}
	case p.accept("loc"):
		p.source.Line = int(min(p.integer(), 1<<31-1))
		if p.token.kind == number {
			p.integer()
		}
		if p.token.kind == quoted {
			text := p.next().text
			p.source.File = text[1 : len(text)-1]
			if file, err := strconv.Unquote(text); err == nil {
				p.source.File = file
			}
		}
	default:
		return false
	}
	p.expect(";")
	return true
}

func (p *parser) moduleStatement() {
	if p.annotation() {
		return
	}
	defined := !p.accept("decl")
	p.accept("prog")
	switch {
	case p.accept("indirect"):
		p.expect("function")
		p.executable("indirect function", defined)
	case p.is("kernel"), p.is("function"):
		p.executable(p.next().text, defined)
	case p.accept("signature"):
		p.executable("signature", false)
	case p.atDeclaration():
		p.declaration(defined)
	default:
		p.fail(p.token, "expected a kernel, a function or a variable, found %s", p.token)
	}
}

// executable reads a kernel, a function or a signature.
func (p *parser) executable(kind string, defined bool) {
	t := p.expectKind(name, "a name that starts with &")
	if t.text[0] != '&' {
		p.fail(t, "the name of a %s starts with &", kind)
	}
	f := &Function{Name: t.text, Line: t.line, Kind: kind, Defined: defined}
	p.function, p.locals, p.labels, p.blocks = f, map[string]*Variable{}, map[string]int{}, 0
	if kind == "kernel" {
		f.Inputs = p.parameters(Kernarg)
	} else {
		f.Outputs = p.parameters(Arg)
		f.Inputs = p.parameters(Arg)
	}
	if defined {
		p.body()
	}
	p.expect(";")
	p.function, p.locals = nil, nil

	switch earlier := p.functions[f.Name]; {
	case earlier == nil:
		p.functions[f.Name] = f
		p.module.Functions = append(p.module.Functions, f)
	case earlier.Defined && defined:
		p.fail(t, "%s is already defined, on line %d", shorten(f.Name), earlier.Line)
	case defined:
		*earlier = *f
	}
}

func (p *parser) parameters(segment Segment) (list []*Variable) {
	p.expect("(")
	p.list(")", func() {
		t := p.token
		v := p.variable(true)
		if v.Segment != segment {
			p.fail(t, "a parameter of a %s is in the %s segment", p.function.Kind, segment)
		}
		if v.Name != "" {
			p.declare(t, v)
		}
		list = append(list, v)
	})
	return list
}

func (p *parser) body() {
	f := p.function
	p.expect("{")
	for p.block != nil || !p.is("}") {
		p.bodyStatement()
	}
	f.EndLine = p.next().line
	for _, in := range f.Body {
		p.resolveLabels(in, in.Operands)
	}
	if words := f.RegisterWords(); words > maxRegisterWords {
		panic(isa.Errorf(p.file, f.Line, "%s takes %d registers, counting $s + 2 $d + 4 $q", shorten(f.Name), words).
			Advise("HSAIL allows %d", maxRegisterWords))
	}
}

var controlNames = strings.Fields(`enablebreakexceptions enabledetectexceptions maxdynamicgroupsize
	maxflatgridsize maxflatworkgroupsize requireddim requiredgridsize requiredworkgroupsize
	requirenopartialworkgroups`)

func (p *parser) bodyStatement() {
	switch t := p.token; {
	case p.annotation():
	case p.block == nil && p.accept("{"):
		p.block = map[string]*Variable{}
		p.blocks++
	case p.accept("}"):
		p.block = nil
	case t.kind == name && t.text[0] == '@':
		if _, taken := p.labels[t.text]; taken {
			p.fail(t, "the label %s is defined twice", shorten(t.text))
		}
		p.labels[p.next().text] = len(p.function.Body)
		p.expect(":")
	case slices.Contains(controlNames, t.text):
		control := Control{Name: p.next().text, Line: t.line}
		p.list(";", func() { control.Values = append(control.Values, p.integer()) })
		p.function.Controls = append(p.function.Controls, control)
	case p.is("decl"), p.is("prog"), p.atDeclaration():
		defined := !p.accept("decl")
		p.accept("prog")
		p.declaration(defined)
	case t.kind == word:
		if p.instructions++; p.instructions > MaxInstructions {
			p.fail(t, "the module has more than %d instructions", MaxInstructions)
		}
		p.function.Body = append(p.function.Body, p.instruction())
	default:
		p.fail(t, "expected an instruction or the } that ends %s, found %s", shorten(p.function.Name), t)
	}
}

func (p *parser) resolveLabels(in *Instruction, operands []Operand) {
	for i := range operands {
		o := &operands[i]
		p.resolveLabels(in, o.List)
		if o.Kind != LabelOperand {
			continue
		}
		target, ok := p.labels[o.Name]
		if !ok {
			panic(isa.Errorf(p.file, in.Line, "%s has no label %s", shorten(p.function.Name), shorten(o.Name)))
		}
		o.Target = target
	}
}
