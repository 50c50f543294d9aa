package syntax

import pp "warpline/isa/cuda/internal/preprocess"

// C++ cannot be parsed without knowing which names are types and which are templates:
// a * b may declare b, and a < b may begin a list of arguments. Names keeps just that much.

type role uint8

const (
	isValue role = 1 << iota
	isType
	isTemplate
)

// Names is a scope, as far as the parser cares.
type Names struct {
	parent   *Names
	roles    map[string]role
	anywhere map[string]role // the types and templates of every struct and namespace of the file
	known    []*File
}

func newFileNames(known []*File) *Names {
	return &Names{anywhere: map[string]role{}, known: known}
}

func (n *Names) child() *Names { return &Names{parent: n, anywhere: n.anywhere, known: n.known} }

func (n *Names) set(name string, r role) {
	if n.roles == nil {
		n.roles = map[string]role{}
	}
	n.roles[name] = r | n.roles[name]&isTemplate
}

func (n *Names) role(name string, qualified bool) role {
	for scope := n; scope != nil && !qualified; scope = scope.parent {
		if r := scope.roles[name]; r != 0 {
			return r
		}
	}
	r := n.anywhere[name]
	for _, file := range n.known {
		r |= file.Names.anywhere[name]
	}
	return r
}

// declare notes what d's name now means.
func (p *parser) declare(d *Decl, template bool) {
	for _, name := range d.Bindings {
		p.names.set(name, isValue)
	}
	if d.Name == nil || len(d.Name.Parts) > 1 {
		return
	}
	name, r := d.Ident(), isValue
	if d.Kind == Record || d.Kind == Enum || d.Kind == Alias {
		r = isType
	}
	if template {
		r |= isTemplate
	}
	if d.Kind == Function { // it may overload a template of another scope
		r |= p.names.role(name, false) & isTemplate
	}
	p.names.set(name, r)
	if r != isValue && !p.inBody {
		p.names.anywhere[name] |= r
	}
}

func (p *parser) push() { p.names = p.names.child() }

func (p *parser) pop() { p.names = p.names.parent }

func (p *parser) roleOf(n *Name) role {
	return p.names.role(n.Last().Text, len(n.Parts) > 1 || n.Global)
}

func (p *parser) atName() bool { return p.isIdent() || p.is("::") || p.is("operator") }

// name reads a name. Where only a type can stand, sure says that < begins template arguments.
func (p *parser) name(sure bool) *Name {
	n := &Name{Pos: p.tok().Pos, Global: p.accept("::")}
	for {
		marked := len(n.Parts) > 0 && p.accept("template")
		var part Part
		switch {
		case p.is("operator"):
			part.Text = p.operatorName()
		case p.accept("~"):
			p.ident()
			part.Text = Destructor
		default:
			part.Text = p.ident()
		}
		n.Parts = append(n.Parts, part)
		if p.is("<") {
			if r := p.roleOf(n); sure || marked || r == isType|isTemplate {
				p.templateArgs(n.Last())
			} else if r&isTemplate != 0 || r == 0 && p.unknownTemplate(n) {
				p.maybeTemplateArgs(n.Last())
			}
		}
		if !p.is("::") || p.peek(1).Kind != pp.Ident && !p.peek(1).Is("~") {
			return n
		}
		p.next()
	}
}

// unknownTemplate guesses whether n, which was never declared, is a template that nvcc would know.
// It will be refused either way, but as a template it is refused by name.
func (p *parser) unknownTemplate(n *Name) bool {
	after := &p.tokens[p.skimAngles(p.at)]
	if len(n.Parts) > 1 {
		return after.Is("(") || after.Is("::")
	}
	first := p.peek(1).Text
	return after.Is("(") && (basic[first] || p.names.role(first, false)&isType != 0)
}

// maybeTemplateArgs reads template arguments, unless the < turns out to be a comparison.
func (p *parser) maybeTemplateArgs(part *Part) {
	err := p.attempt(func() {
		p.templateArgs(part)
		if t := p.tok(); t.Kind == pp.Number || p.isIdent() || p.is(">") && !p.inAngle {
			p.unexpected("(")
		}
	})
	if err != nil {
		part.Args, part.HasArgs = nil, false
	}
}

func (p *parser) templateArgs(part *Part) {
	p.enter()
	p.expect("<")
	part.HasArgs = true
	p.list(">", func() {
		var arg TemplateArg
		if p.atType() {
			_ = p.attempt(func() { // if it fails, the argument is a value such as int(3)
				t := p.typeID()
				if !p.is(",") && !p.is(">") || t.Kind == FunctionType && len(t.Params) == 0 {
					p.unexpected(">")
				}
				arg.Type = t
			})
		}
		if arg.Type == nil {
			arg.Value = p.conditional()
		}
		part.Args = append(part.Args, arg)
	})
	p.leave()
}

// operatorName reads "operator+". Of a conversion, it leaves the type unread.
func (p *parser) operatorName() string {
	p.expect("operator")
	if p.tok().Kind != pp.Punct {
		return Conversion
	}
	op := p.next().Text
	if op == "(" || op == "[" || op == ">" && p.is(">") {
		op += p.next().Text
	}
	return "operator" + op
}

// atType reports whether a type begins here.
func (p *parser) atType() bool {
	t := p.tok()
	if t.Kind != pp.Ident && !t.Is("::") {
		return false
	}
	if basic[t.Text] || typeWords[t.Text] {
		return true
	}
	if reserved[t.Text] {
		return false
	}
	last, _ := p.skimName()
	return p.names.role(p.tokens[last].Text, last > p.at)&isType != 0
}

// skimName finds, without parsing it, the last part of the name that begins here, and its end.
func (p *parser) skimName() (last, end int) {
	limit := len(p.tokens) - 1
	for end = p.at; ; {
		if p.tokens[end].Is("::") {
			end = min(end+1, limit)
		}
		last, end = end, min(end+1, limit)
		r := p.names.role(p.tokens[last].Text, last > p.at)
		if p.tokens[end].Is("<") && (r == isType|isTemplate || r == 0 && last > p.at) {
			end = p.skimAngles(end)
		}
		if !p.tokens[end].Is("::") || end == limit {
			return last, end
		}
	}
}

// skimAngles returns the index after the > that closes the < at open, or open if none does.
func (p *parser) skimAngles(open int) int {
	const longest = 512
	angles, parens := 0, 0
	for i := open; i < min(open+longest, len(p.tokens)-1); i++ {
		switch t := &p.tokens[i]; {
		case t.Is(";") || t.Is("{") || t.Is(")") && parens == 0:
			return open
		case t.Is("("):
			parens++
		case t.Is(")"):
			parens--
		case t.Is("<") && parens == 0:
			angles++
		case t.Is(">") && parens == 0:
			if angles--; angles == 0 {
				return i + 1
			}
		}
	}
	return open
}

var typeWords = wordSet("const volatile struct class union enum typename auto decltype __typeof__")
