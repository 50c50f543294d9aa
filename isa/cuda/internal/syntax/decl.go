package syntax

import (
	pp "warpline/isa/cuda/internal/preprocess"
	"warpline/isa/cuda/internal/source"
)

// declarations reads up to a closing brace or the end of the file. What it cannot read is Broken.
func (p *parser) declarations() (decls []*Decl) {
	for !p.is("}") && !p.atEnd() {
		var found []*Decl
		if err := p.attempt(func() { found = p.declaration() }); err != nil {
			found = []*Decl{p.skipBroken(err)}
		}
		decls = append(decls, found...)
	}
	return decls
}

// skipBroken passes a declaration that failed with err, noting what it seems to declare.
func (p *parser) skipBroken(err *source.Error) *Decl {
	d := &Decl{Pos: p.tok().Pos, Kind: Broken, Err: err}
	called := false // a name and parentheses were passed, so it may be a function
	for start := p.at; !p.atEnd() && !p.is("}") && !p.accept(";"); {
		t := p.tok()
		if called && p.at > start && (t.Is("__global__") || t.Is("__device__") || t.Is("template")) {
			break // what came before was an unknown macro
		}
		if t.Is("(") || t.Is("[") || t.Is("{") {
			called = called || t.Is("(") && p.at > start && !attributeWords[p.tokens[p.at-1].Text]
			if p.at = max(p.at, p.closer(p.at)) + 1; t.Is("{") && called {
				break
			}
			continue
		}
		d.Specs |= specWords[t.Text]
		if after := p.peek(1); p.isIdent() && !called && after.Kind == pp.Punct && !after.Is("::") {
			d.Mentions = append(d.Mentions, t.Text)
		}
		p.at++
	}
	if called {
		d.Type = &Type{Kind: FunctionType}
	}
	return d
}

// declaration reads one declaration, which may declare several names.
func (p *parser) declaration() []*Decl {
	p.enter()
	defer p.leave()
	pos := p.tok().Pos
	switch {
	case p.accept(";"):
		return nil
	case p.is("public") || p.is("private") || p.is("protected"):
		p.next()
		p.expect(":")
		return nil
	case p.is("extern") && p.peek(1).Kind == pp.String && p.peek(2).Is("{"):
		p.at += 2
		return p.braced()
	case p.is("namespace") || p.is("inline") && p.peek(1).Is("namespace"):
		return []*Decl{p.namespace()}
	case p.is("using"):
		return []*Decl{p.using(nil)}
	case p.accept("static_assert"):
		args := p.arguments()
		if p.expect(";"); len(args) == 0 {
			source.Fail(pos, "", "static_assert needs a condition")
		}
		return []*Decl{{Pos: pos, Kind: StaticAssert, Init: args[0], Message: args[len(args)-1].literal()}}
	case p.accept("template"):
		return p.template()
	}
	return p.simpleDeclaration(nil)
}

func (e *Expr) literal() string {
	if e.Kind != StringLit {
		return ""
	}
	return e.Text
}

func (p *parser) braced() []*Decl {
	open := p.tok().Pos
	p.expect("{")
	decls := p.declarations()
	if !p.accept("}") {
		for _, d := range decls {
			if d.Kind == Broken && d.Specs&(Global|Device) != 0 {
				panic(d.Err)
			}
		}
		source.Fail(open, "add the closing bracket", "this { is never closed")
	}
	return decls
}

func (p *parser) namespace() *Decl {
	inline := p.accept("inline")
	d := &Decl{Pos: p.next().Pos, Kind: Namespace}
	if !p.is("{") {
		d.Name = p.name(false)
	}
	if d.Name != nil && p.accept("=") {
		d.Kind, d.Target = NamespaceAlias, p.name(false)
		p.expect(";")
		return d
	}
	if inline {
		d.Name = nil
	}
	d.Members = p.braced()
	return d
}

func (p *parser) using(template []*Decl) *Decl {
	d := &Decl{Pos: p.next().Pos, Template: template}
	switch {
	case p.accept("namespace"):
		d.Kind, d.Target = UsingNamespace, p.name(false)
	case p.peek(1).Is("="):
		d.Kind, d.Name = Alias, p.name(false)
		p.expect("=")
		d.Type = p.typeID()
		p.declare(d, template != nil)
	default:
		p.accept("typename")
		d.Kind, d.Target = UsingName, p.name(false)
	}
	p.expect(";")
	return d
}

// template reads what follows the word template.
func (p *parser) template() []*Decl {
	if !p.is("<") {
		decls := p.simpleDeclaration(nil)
		if len(decls) == 0 || decls[0].Kind != Function {
			return nil
		}
		decls[0].Kind = Instantiation
		return decls[:1]
	}
	p.push()
	params := []*Decl{}
	for more := true; more; more = p.accept("template") { // a member template defined outside has two lists
		p.expect("<")
		p.list(">", func() { params = append(params, p.templateParameter()) })
	}
	var decls []*Decl
	if p.is("using") {
		decls = []*Decl{p.using(params)}
	} else {
		decls = p.simpleDeclaration(params)
	}
	p.pop()
	for _, d := range decls {
		p.declare(d, true)
	}
	return decls
}

func (p *parser) templateParameter() *Decl {
	d := &Decl{Pos: p.tok().Pos, Kind: Alias}
	r := isType
	if p.accept("template") { // a template, passed as if it were a type
		p.at = p.skimAngles(p.at)
		r |= isTemplate
	}
	if (p.is("class") || p.is("typename")) && !p.peek(2).Is("::") && !p.peek(2).Is("<") {
		if p.next(); p.is("...") {
			source.Unsupported(p.tok().Pos, "variadic templates")
		}
		if p.isIdent() {
			d.Name = simpleName(d.Pos, p.ident())
		}
		if p.accept("=") {
			d.Type = p.typeID()
		}
	} else {
		if d, r = p.parameterLike(), isValue; p.accept("=") {
			d.Init = p.conditional()
		}
	}
	if d.Name != nil {
		p.names.set(d.Ident(), r)
	}
	return d
}

// simpleDeclaration reads specifiers and then variables, typedefs or a function.
func (p *parser) simpleDeclaration(template []*Decl) (decls []*Decl) {
	common := Decl{Pos: p.tok().Pos, Template: template}
	p.specifiers(&common)
	if t := common.Type; t != nil && t.Def != nil {
		decls = append(decls, t.Def)
		if t.Def.Name == nil && t.Def.Kind == Record && p.is(";") { // its fields belong to the enclosing struct
			decls = append(decls, &common)
		}
	}
	for more := !p.is(";") || common.Type == nil; more; more = p.accept(",") {
		d := common
		d.Type = p.declarator(&d, common.Type, true)
		decls = append(decls, &d)
		switch {
		case d.Type == nil:
			p.unexpected("a name")
		case d.Specs&Typedef != 0:
			d.Kind = Alias
			p.declare(&d, false)
		case d.Type.Kind == FunctionType:
			if p.function(&d); d.Body != nil {
				return decls
			}
		default:
			p.declare(&d, false)
			d.Init = p.initializer()
		}
	}
	p.expect(";")
	return decls
}

func (p *parser) initializer() *Expr {
	switch pos := p.tok().Pos; {
	case p.accept("="):
		return p.initializerClause()
	case p.is("{"):
		return p.initializerClause()
	case p.is("("):
		return &Expr{Pos: pos, Kind: Parens, Args: p.arguments()}
	case p.is(":") && p.record != "":
		source.Unsupported(pos, "bit-fields")
	}
	return nil
}

// function reads what follows the declarator of function d.
func (p *parser) function(d *Decl) {
	d.Kind = Function
	nameAutoParameters(d)
	p.declare(d, d.Template != nil)
	if p.accept("=") {
		p.next()
		d.Defaulted = true
		return
	}
	p.push()
	for _, param := range d.Type.Params {
		p.declare(param, false)
	}
	for more := p.accept(":"); more; more = p.accept(",") {
		init := &Decl{Pos: p.tok().Pos, Name: p.name(true)}
		init.Init = p.initializer()
		d.Inits = append(d.Inits, init)
	}
	if start := p.at; p.is("{") {
		p.skipBrackets()
		d.Body = &Body{tokens: p.tokens[start : p.at+1], names: p.names}
	}
	p.pop()
}

// recordSpecifier reads "struct S", with its members if they follow.
func (p *parser) recordSpecifier(t *Type, template []*Decl) {
	d := &Decl{Pos: p.tok().Pos, Kind: Record, Union: p.next().Is("union"), Template: template}
	if p.attributes(d); p.atName() {
		d.Name = p.name(true)
		p.declare(d, template != nil)
	}
	p.accept("final")
	if d.Name != nil && !p.is("{") && !p.is(":") && !p.is(";") {
		t.Kind, t.Name = NamedType, d.Name
		return
	}
	t.Kind, t.Def = DefinedType, d
	for more := p.accept(":"); more; more = p.accept(",") {
		if p.is("virtual") {
			source.Unsupported(p.tok().Pos, "virtual base classes")
		}
		_ = p.accept("public") || p.accept("private") || p.accept("protected")
		d.Bases = append(d.Bases, &Type{Pos: p.tok().Pos, Kind: NamedType, Name: p.name(true)})
	}
	if d.Name != nil && p.is(";") {
		return
	}
	record, inBody := p.record, p.inBody
	if p.record, p.inBody = d.Ident(), false; p.record == "" {
		p.record = "(unnamed)"
	}
	p.push()
	d.Members, d.Defined = p.braced(), true
	d.End = p.tokens[p.at-1].Pos
	p.pop()
	p.record, p.inBody = record, inBody
	p.attributes(d)
}

func (p *parser) enumSpecifier(t *Type) {
	d := &Decl{Pos: p.next().Pos, Kind: Enum}
	d.Scoped = p.accept("class") || p.accept("struct")
	if p.atName() {
		d.Name = p.name(false)
		p.declare(d, false)
	}
	if p.accept(":") {
		d.Type = p.typeID()
	}
	if d.Name != nil && !p.is("{") {
		t.Kind, t.Name = NamedType, d.Name
		return
	}
	t.Kind, t.Def, d.Defined = DefinedType, d, true
	p.expect("{")
	p.list("}", func() {
		member := &Decl{Pos: p.tok().Pos}
		if member.Name = simpleName(member.Pos, p.ident()); p.accept("=") {
			member.Init = p.conditional()
		}
		if d.Members = append(d.Members, member); !d.Scoped {
			p.declare(member, false)
		}
	})
	d.End = p.tokens[p.at-1].Pos
}
