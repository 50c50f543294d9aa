package lower

import (
	"slices"
	"strconv"
	"strings"

	"warpline/isa/cuda/internal/ir"
	"warpline/isa/cuda/internal/limits"
	"warpline/isa/cuda/internal/source"
	"warpline/isa/cuda/internal/syntax"
	"warpline/isa/cuda/internal/types"
)

// A templateArg is a type, a constant of a type, or a template. The zero one is not yet known.
type templateArg struct {
	typ      *types.Type
	value    *ir.Value
	template *symbol
}

func (a templateArg) known() bool { return a != templateArg{} }

func (a templateArg) spell(typeName func(*types.Type) string) string {
	switch {
	case a.template != nil:
		return a.template.name
	case a.value == nil:
		return typeName(a.typ)
	case a.value.Op == ir.FuncAddr:
		return a.value.Aux.(*ir.Func).Name
	case a.typ.Kind == types.Bool:
		return strconv.FormatBool(a.value.Imm != 0)
	case a.typ.IsSigned():
		return strconv.FormatInt(a.value.Imm, 10)
	}
	return strconv.FormatUint(a.value.Unsigned(), 10)
}

func (a templateArg) equal(b templateArg) bool {
	if a.value != nil && b.value != nil && a.value.IsConst() && b.value.IsConst() {
		return a.value.Imm == b.value.Imm
	}
	return a.spell((*types.Type).Key) == b.spell((*types.Type).Key)
}

func spellArgs(args []templateArg, typeName func(*types.Type) string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = arg.spell(typeName)
	}
	return "<" + strings.Join(words, ", ") + ">"
}

// templateArgs evaluates the arguments written in part.
func (c *compiler) templateArgs(s *scope, part *syntax.Part) []templateArg {
	args := make([]templateArg, len(part.Args))
	for i, arg := range part.Args {
		args[i] = c.templateArg(s, arg)
	}
	return args
}

func (c *compiler) templateArg(s *scope, arg syntax.TemplateArg) templateArg {
	var name *syntax.Name // the parser cannot always tell a type's name from a value's
	if arg.Type != nil && arg.Type.Kind == syntax.NamedType {
		name = arg.Type.Name
	} else if arg.Type == nil && arg.Value.Kind == syntax.Ident {
		name = arg.Value.Name
	}
	if name != nil {
		switch sym := c.lookup(s, name)[0]; {
		case sym.kind != typeSymbol:
			arg = syntax.TemplateArg{Value: &syntax.Expr{Pos: name.Pos, Kind: syntax.Ident, Name: name}}
		case sym.isTemplate() && !name.Last().HasArgs:
			return templateArg{template: sym}
		case arg.Type == nil:
			return templateArg{typ: c.namedType(s, name)}
		}
	}
	if arg.Type != nil {
		return templateArg{typ: c.resolveType(s, arg.Type)}
	}
	g := c.scratch(s, arg.Value.Pos)
	o := g.evaluate(g.expr(arg.Value), arg.Value.Pos)
	return templateArg{typ: o.typ, value: o.val}
}

// applyArgs instantiates the template of a type or a variable with the arguments written in part.
func (c *compiler) applyArgs(s *scope, sym *symbol, part *syntax.Part, pos source.Pos) *symbol {
	if sym.kind == functionSymbol || sym.kind == brokenSymbol || !part.HasArgs && !sym.isTemplate() {
		return sym
	}
	if sym.origin != nil { // within a template, its own name means the instance
		sym = sym.origin
	}
	if !sym.isTemplate() {
		source.Fail(pos, "remove the < >", "%s is not a template", sym.name)
	}
	return c.instantiate(sym, c.templateArgs(s, part), pos)
}

// bind returns a scope where a template's parameters stand for args, and args with the defaults added.
func (c *compiler) bind(template *symbol, given []templateArg, pos source.Pos) (*scope, []templateArg) {
	params := template.decl.Template
	if len(given) > len(params) {
		source.Fail(pos, "", "%s takes %s, but is given %d", template.name, source.Count(len(params), "template argument"), len(given))
	}
	s := template.scope.child()
	args := make([]templateArg, len(params))
	copy(args, given)
	for i, param := range params {
		arg := &args[i]
		switch isType := param.Kind == syntax.Alias; {
		case !arg.known() && isType && param.Type != nil:
			*arg = c.templateArg(s, syntax.TemplateArg{Type: param.Type})
		case !arg.known() && !isType && param.Init != nil:
			*arg = c.templateArg(s, syntax.TemplateArg{Value: param.Init})
		case !arg.known():
			source.Fail(pos, "give it in < > after the name", "the template argument %s of %s is not known", param.Ident(), template.name)
		}
		if (param.Kind == syntax.Alias) != (arg.value == nil) {
			source.Fail(pos, "", "template argument %d of %s mixes up a type and a value", i+1, template.name)
		}
		sym := &symbol{kind: typeSymbol, name: param.Ident(), typ: arg.typ, resolved: true}
		if arg.template != nil {
			*sym = *arg.template
			sym.name = param.Ident()
		} else if arg.value != nil {
			g := c.scratch(s, pos)
			to := c.resolveWith(s, param.Type, arg.typ).Decayed()
			o := g.evaluate(g.convert(operand{pos: pos, typ: arg.typ, val: arg.value}, to), pos)
			arg.typ, arg.value = o.typ, o.val
			sym.kind, sym.value = valueSymbol, o
		}
		s.add(sym)
	}
	return s, args
}

// instantiate returns the instance of a template for args, choosing among its specialisations.
func (c *compiler) instantiate(template *symbol, given []templateArg, pos source.Pos) *symbol {
	if template.instances == nil {
		template.instances = map[string]*symbol{}
	}
	s, args := c.bind(template, given, pos)
	key := spellArgs(args, (*types.Type).Key)
	if instance := template.instances[key]; instance != nil {
		return instance
	}
	instance := &symbol{kind: template.kind, name: template.name + spellArgs(args, (*types.Type).String),
		decl: template.decl, scope: s, origin: template, args: args}
	if len(instance.name) > limits.NameBytes {
		source.Exceed(pos, "check that the template's recursion ends", "the arguments of template %s grow past %d characters", template.name, limits.NameBytes)
	}
	c.countInstance(pos)
	if template.kind != functionSymbol {
		c.specialize(instance, pos)
	}
	template.instances[key] = instance
	return instance
}

func (c *compiler) countInstance(pos source.Pos) {
	if c.instances++; c.instances > limits.Instances {
		source.Exceed(pos, "check that the template's recursion ends", "the program needs more than %d functions and template instances", limits.Instances)
	}
}

// specialize switches the instance of a struct or a variable to the best specialisation that fits it.
func (c *compiler) specialize(instance *symbol, pos source.Pos) {
	best := -1
	for _, special := range c.elsewhere[instance.origin.name] {
		pattern := special.decl.Name.Last()
		if special.kind != instance.kind || special.scope != instance.origin.scope || len(pattern.Args) > len(instance.args) {
			continue
		}
		_ = source.Try(func() { // one that cannot be worked out does not fit
			d := deduction{params: special.decl.Template, args: make([]templateArg, len(special.decl.Template))}
			c.deduceArgs(&d, pattern.Args, instance.args)
			s, _ := c.bind(special, d.args, pos)
			_, got := c.bind(instance.origin, c.templateArgs(s, pattern), pos)
			if score := d.structure + limits.Nesting - len(d.params); score > best && slices.EqualFunc(got, instance.args, templateArg.equal) {
				best, instance.decl, instance.scope = score, special.decl, s
			}
		})
	}
}

// A deduction works out template arguments by matching types against the patterns written for them.
type deduction struct {
	params    []*syntax.Decl
	args      []templateArg
	explicit  int // how many were given in < >
	conflict  bool
	structure int // how much the patterns said: more is more specialised
}

// set binds the parameter called name, if there is one.
func (d *deduction) set(name *syntax.Name, arg templateArg) bool {
	i := slices.IndexFunc(d.params, func(p *syntax.Decl) bool { return p.Ident() == name.Last().Text })
	switch {
	case i < 0 || len(name.Parts) > 1:
		return false
	case !d.args[i].known():
		d.args[i] = arg
	case i >= d.explicit && !d.args[i].equal(arg):
		d.conflict = true
	}
	return true
}

func (c *compiler) deduce(d *deduction, pattern *syntax.Type, t *types.Type) {
	if pattern.Kind == syntax.NamedType && !pattern.Name.Last().HasArgs || pattern.Kind == syntax.AutoType {
		rest := t.Plain().Qualified(t.Const && !pattern.Const, t.Volatile && !pattern.Volatile)
		if pattern.Kind == syntax.AutoType {
			d.args[0] = templateArg{typ: rest}
			return
		} else if d.set(pattern.Name, templateArg{typ: rest}) {
			return
		}
	}
	d.structure++
	switch {
	case pattern.Kind == syntax.NamedType && t.Kind == types.Struct:
		for _, r := range c.ancestors(c.records[t.Named], nil) {
			if r.sym != nil && r.sym.origin != nil && r.sym.origin.name == pattern.Name.Last().Text {
				c.deduceArgs(d, pattern.Name.Last().Args, r.sym.args)
				break
			}
		}
	case pattern.Kind == syntax.ReferenceType:
		d.structure--
		c.deduce(d, pattern.Elem, t.Referent())
	case (pattern.Kind == syntax.PointerType || pattern.Kind == syntax.ArrayType) && t.Kind == types.Pointer:
		c.deduce(d, pattern.Elem, t.Elem)
	case pattern.Kind == syntax.ArrayType && t.Kind == types.Array:
		if pattern.Expr != nil && pattern.Expr.Kind == syntax.Ident {
			d.set(pattern.Expr.Name, templateArg{typ: longType, value: c.module.Const(ir.I64, t.Len)})
		}
		c.deduce(d, pattern.Elem, t.Elem)
	case pattern.Kind == syntax.FunctionType && t.Kind == types.Function && len(pattern.Params) == len(t.Params):
		c.deduce(d, pattern.Elem, t.Elem)
		for i, param := range pattern.Params {
			c.deduce(d, param.Type, t.Params[i])
		}
	}
}

func (c *compiler) deduceArgs(d *deduction, patterns []syntax.TemplateArg, args []templateArg) {
	for i, pattern := range patterns[:min(len(patterns), len(args))] {
		switch {
		case pattern.Type != nil && args[i].value == nil && args[i].typ != nil:
			c.deduce(d, pattern.Type, args[i].typ)
		case pattern.Value == nil || pattern.Value.Kind != syntax.Ident || !d.set(pattern.Value.Name, args[i]):
			d.structure++
		}
	}
}

// deduceFrom matches a parameter against the type of the argument passed to it.
func (c *compiler) deduceFrom(d *deduction, param *syntax.Type, arg *types.Type) {
	if param.Kind != syntax.ReferenceType {
		arg = arg.Decayed()
	}
	c.deduce(d, param, arg)
}

func hasAuto(t *syntax.Type) bool {
	for t.Elem != nil {
		t = t.Elem
	}
	return t.Kind == syntax.AutoType
}

// deduceAuto returns the type of a declaration such as "const auto &x" whose value is o.
func (g *generator) deduceAuto(s *scope, t *syntax.Type, o operand) *types.Type {
	d := deduction{args: make([]templateArg, 1)}
	g.deduceFrom(&d, t, g.typed(o).typ)
	return g.resolveWith(s, t, d.args[0].typ)
}
