package syntax

import (
	pp "warpline/isa/cuda/internal/preprocess"
	"warpline/isa/cuda/internal/source"
)

func (p *parser) block() *Stmt {
	s := &Stmt{Pos: p.tok().Pos, Kind: Block}
	p.expect("{")
	p.push()
	for !p.is("}") {
		s.List = append(s.List, p.statement())
	}
	p.pop()
	s.End = p.next().Pos
	return s
}

func (p *parser) statement() *Stmt {
	p.enter()
	defer p.leave()
	for p.is("[") && p.peek(1).Is("[") {
		p.skipBrackets()
	}
	s := &Stmt{Pos: p.tok().Pos}
	switch {
	case p.is("{"):
		return p.block()
	case p.tok().Kind == pp.Unroll:
		return p.unrolled()
	case p.accept("if"):
		p.ifStatement(s)
	case p.accept("for"):
		p.forStatement(s)
	case p.accept("while"):
		p.whileStatement(s)
	case p.accept("do"):
		s.Kind, s.Body = DoWhile, p.scoped()
		p.expect("while")
		s.Expr = p.parenthesized()
		p.expect(";")
	case p.accept("switch"):
		p.push()
		p.header(s)
		s.Kind, s.Body = Switch, p.scoped()
		p.pop()
	case p.is("else"):
		source.Fail(s.Pos, "look for a ; after the if's condition, or put { } round its statements", "this else has no if before it")
	case p.is("try"), p.is("throw"):
		source.Fail(s.Pos, "return an error code instead", "device code cannot use exceptions")
	case p.is("__global__"):
		source.Fail(s.Pos, "add the } that ends the function before it", "a kernel cannot begin inside another function")
	case p.accept("asm"), p.accept("__asm__"), p.accept("__asm"):
		s.Kind, s.Asm = AsmStmt, p.asm()
	case !p.label(s) && !p.jump(s):
		return p.simpleStatement()
	}
	return s
}

// scoped reads the statement that an if or a loop controls. Labels come with what they label.
func (p *parser) scoped() *Stmt {
	p.push()
	defer p.pop()
	s := &Stmt{Pos: p.tok().Pos, Kind: Block}
	for {
		inner := p.statement()
		if s.List = append(s.List, inner); inner.Kind != Label && inner.Kind != Case {
			return s
		}
	}
}

func (p *parser) label(s *Stmt) bool {
	switch {
	case p.accept("case"):
		s.Kind, s.Expr = Case, p.conditional()
	case p.accept("default"):
		s.Kind = Case
	case p.isIdent() && p.peek(1).Is(":"):
		s.Kind, s.Label = Label, p.ident()
	default:
		return false
	}
	p.expect(":")
	return true
}

func (p *parser) jump(s *Stmt) bool {
	switch {
	case p.accept("break"):
		s.Kind = Break
	case p.accept("continue"):
		s.Kind = Continue
	case p.accept("goto"):
		s.Kind, s.Label = Goto, p.ident()
	case p.accept("return"):
		if s.Kind = Return; p.is("{") {
			s.Expr = p.initializerClause()
		} else if !p.is(";") {
			s.Expr = p.expression()
		}
	default:
		return false
	}
	p.expect(";")
	return true
}

// atDeclaration reports whether the statement that begins here declares something.
func (p *parser) atDeclaration() bool {
	text := p.tok().Text
	if _, spec := specWords[text]; spec || attributeWords[text] || typeWords[text] {
		return true
	}
	if text == "using" || text == "static_assert" || text == "namespace" {
		return true
	}
	if !basic[text] && !p.atName() {
		return false
	}
	_, end := p.skimName()
	after := &p.tokens[end]
	if !p.atType() { // a misspelt type is better reported as one
		return after.Kind == pp.Ident && !reserved[after.Text] && after.Pos.Line == p.tok().Pos.Line
	}
	if after.Is("(") { // float (*row)[4] declares; float(x) converts
		inside := p.peek(end - p.at + 1)
		return inside.Is("*") || inside.Is("&")
	}
	return after.Kind == pp.Ident || basic[text] && !after.Is("{") || after.Is("*") || after.Is("&") || after.Is("&&")
}

// simpleStatement reads a declaration or an expression, with its semicolon.
func (p *parser) simpleStatement() *Stmt {
	s := &Stmt{Pos: p.tok().Pos, Kind: Block}
	switch {
	case p.accept(";"):
	case p.atDeclaration():
		s.Kind, s.Decls = DeclStmt, p.declaration()
	default:
		s.Kind, s.Expr = ExprStmt, p.expression()
		p.expect(";")
	}
	return s
}

func (p *parser) unrolled() *Stmt {
	p.next()
	count := p.arguments()
	if p.is("}") {
		return &Stmt{Kind: Block}
	}
	s := p.statement()
	if s.Unroll = true; len(count) > 0 {
		s.Count = count[0]
	}
	return s
}

// ahead reports whether text comes, outside any inner bracket, before the closing parenthesis.
func (p *parser) ahead(text string) bool {
	depth := 0
	for i := p.at; i < len(p.tokens) && depth >= 0; i++ {
		switch t := &p.tokens[i]; {
		case t.Is("(") || t.Is("{"):
			depth++
		case t.Is(")") || t.Is("}"):
			depth--
		case depth == 0 && t.Is(text):
			return true
		}
	}
	return false
}

// header reads the parentheses of an if or a switch, which may declare a variable.
func (p *parser) header(s *Stmt) {
	p.expect("(")
	if p.ahead(";") && p.atDeclaration() {
		s.Init = p.simpleStatement()
	}
	if s.Init == nil && p.atDeclaration() && p.ahead("=") {
		d := p.parameterLike()
		if p.declare(d, false); d.Name == nil {
			p.unexpected("a name")
		}
		d.Init = p.initializer()
		s.Init = &Stmt{Pos: d.Pos, Kind: DeclStmt, Decls: []*Decl{d}}
		s.Expr = &Expr{Pos: d.Pos, Kind: Ident, Name: d.Name}
	} else {
		s.Expr = p.expression()
	}
	p.expect(")")
}

func (p *parser) ifStatement(s *Stmt) {
	s.Kind, s.Constexpr = If, p.accept("constexpr")
	p.push()
	p.header(s)
	if s.Body = p.scoped(); p.accept("else") {
		s.Else = p.scoped()
	}
	p.pop()
}

// whileStatement reads a while loop as a for loop. One that declares a variable tests it in its body.
func (p *parser) whileStatement(s *Stmt) {
	p.push()
	p.header(s)
	if s.Kind, s.Body = For, p.scoped(); s.Init != nil {
		test := &Stmt{Pos: s.Pos, Kind: If, Init: s.Init, Expr: s.Expr, Body: s.Body, Else: &Stmt{Pos: s.Pos, Kind: Break}}
		s.Init, s.Expr, s.Body = nil, nil, test
	}
	p.pop()
}

func (p *parser) forStatement(s *Stmt) {
	p.expect("(")
	p.push()
	if !p.ahead(";") && p.ahead(":") {
		d := p.parameterLike()
		p.expect(":")
		s.Kind, s.Decls, s.Expr = RangeFor, []*Decl{d}, p.initializerClause()
		p.declare(d, false)
	} else {
		if s.Kind, s.Init = For, p.simpleStatement(); !p.is(";") {
			s.Expr = p.expression()
		}
		if p.expect(";"); !p.is(")") {
			s.Step = p.expression()
		}
	}
	p.expect(")")
	s.Body = p.scoped()
	p.pop()
}

func (p *parser) asm() *Asm {
	a := &Asm{Volatile: p.accept("volatile") || p.accept("__volatile__")}
	p.expect("(")
	a.Text = p.stringLiteral()
	for section := 0; !p.accept(")"); {
		switch {
		case p.accept(":"):
			section++
		case p.accept("::"):
			section += 2
		case section > 0 && p.accept(","):
		case section == 1:
			a.Outputs = append(a.Outputs, AsmOperand{p.stringLiteral(), p.parenthesized()})
		case section == 2:
			a.Inputs = append(a.Inputs, AsmOperand{p.stringLiteral(), p.parenthesized()})
		case section == 3:
			a.Memory = p.stringLiteral() == "memory" || a.Memory
		default:
			p.unexpected(": or )")
		}
	}
	p.expect(";")
	return a
}
