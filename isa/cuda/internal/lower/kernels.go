package lower

import (
	"slices"
	"strings"

	"warpline/isa/cuda/internal/source"
	"warpline/isa/cuda/internal/syntax"
)

// A template kernel has no code until something says which instance is wanted: an explicit
// instantiation, a launch in the host code, a request, or its own default arguments.

func isKernel(sym *symbol) bool {
	return sym.decl != nil && sym.decl.Kind == syntax.Function && sym.decl.Specs&syntax.Global != 0
}

func isTemplateKernel(sym *symbol) bool { return isKernel(sym) && sym.isTemplate() }

// instantiateDeclared compiles the kernel that "template void k<1>(...)" or "template <>" names.
func (c *compiler) instantiateDeclared(sym *symbol) {
	d := sym.decl
	var found []*symbol
	if source.Try(func() { found = c.lookup(sym.scope, d.Name) }) != nil || !slices.ContainsFunc(found, isKernel) {
		return
	}
	var args []operand
	for _, t := range c.parameterTypes(sym.scope, d.Type) {
		args = append(args, operand{pos: d.Pos, typ: t, place: true})
	}
	set := &overloads{name: sym.name, symbols: found, args: c.templateArgs(sym.scope, d.Name.Last())}
	c.addKernel(c.scratch(sym.scope, d.Pos).resolve(set, args, d.Pos))
}

// instantiateLaunched compiles the instances that the host code launches.
func (c *compiler) instantiateLaunched(declared []*symbol) {
	templates := map[string]bool{}
	for _, sym := range declared {
		if isTemplateKernel(sym) {
			templates[sym.name] = true
		}
	}
	for _, host := range declared {
		if len(templates) == 0 || host.decl.Body == nil || host.decl.Specs&(syntax.Global|syntax.Device) != 0 {
			continue
		}
		for _, launch := range host.decl.Body.Launches(func(name string) bool { return templates[name] }) {
			var fn *function
			_ = source.Try(func() { fn = c.launched(host, launch) }) // its arguments may be known only to the host
			if fn == nil || !isKernel(fn.sym) {
				continue
			}
			if err := source.Try(func() { c.addKernel(fn) }); err != nil {
				c.faults = append(c.faults, c.located(err))
			}
		}
	}
}

func (c *compiler) launched(host *symbol, launch syntax.Launch) *function {
	s := host.scope.child()
	for _, param := range host.decl.Template { // unknown here, and they must hide any outer name
		s.add(&symbol{kind: namespaceSymbol, name: param.Ident(), members: &scope{}})
	}
	for _, d := range slices.Concat(host.decl.Type.Params, launch.Locals) {
		if d.Kind != syntax.StaticAssert {
			c.declare(s, d)
		}
	}
	name := launch.Kernel
	set := &overloads{symbols: c.lookup(s, name), args: c.templateArgs(s, name.Last())}
	if first := set.symbols[0]; len(set.symbols) == 1 && first.isTemplate() && len(set.args) == len(first.decl.Template) {
		return c.functionOf(c.instantiate(first, set.args, name.Pos))
	}
	args := make([]operand, len(launch.Args))
	for i, arg := range launch.Args {
		args[i] = c.hostArgument(s, arg)
	}
	if fn := c.scratch(s, name.Pos).choose(set, args, name.Pos, true).fn; fn != nil {
		return fn
	}
	return c.functionOf(c.instantiate(set.symbols[0], set.args, name.Pos))
}

// hostArgument returns an operand of the type of a launch's argument, or if that is not known, one that fits anything.
func (c *compiler) hostArgument(s *scope, e *syntax.Expr) operand {
	o := operand{pos: e.Pos, list: &list{}}
	_ = source.Try(func() {
		if e.Kind == syntax.Ident {
			if d := c.lookup(s, e.Name)[0].decl; d != nil && d.Kind == syntax.Variable && d.Type != nil && !hasAuto(d.Type) {
				o = operand{pos: e.Pos, typ: c.resolveType(s, d.Type).Referent(), place: true}
				return
			}
		}
		o = c.scratch(s, e.Pos).expr(e)
	})
	return o
}

// request finds or makes the kernel that a launch file names, and reports whether it could.
func (c *compiler) request(r Request, declared []*symbol) bool {
	last := r.Name.Last()
	var matches []*Kernel
	for _, k := range c.Kernels {
		qualified, _, _ := strings.Cut(k.Code.Name, "<")
		if !last.HasArgs && strings.HasSuffix("::"+qualified, "::"+r.Name.String()) {
			matches = append(matches, k)
		}
	}
	for _, sym := range declared {
		if len(matches) == 0 && isTemplateKernel(sym) && sym.name == last.Text {
			matches = c.instantiateRequested(sym, r)
		}
	}
	if len(matches) > 1 && matches[0].Code.Name != matches[1].Code.Name {
		source.Fail(matches[0].Code.Pos, "name one in the launch, such as "+matches[0].Code.Name+" or "+matches[1].Code.Name,
			"there are %d kernels called %s", len(matches), r.Text)
	}
	if len(matches) > 0 {
		matches[0].Aliases = append(matches[0].Aliases, r.Text)
	}
	return len(matches) > 0
}

func (c *compiler) instantiateRequested(template *symbol, r Request) (made []*Kernel) {
	c.where = template.decl.Pos
	err := source.Try(func() {
		args := c.templateArgs(template.scope, r.Name.Last())
		if d := (deduction{params: template.decl.Template, args: slices.Grow(args, len(template.decl.Template))[:len(template.decl.Template)]}); lacksArgument(&d) {
			panic(needsArguments(template))
		}
		made = append(made, c.addKernel(c.functionOf(c.instantiate(template, args, template.decl.Pos))))
	})
	if err != nil {
		c.faults = append(c.faults, c.located(err))
	}
	return made
}

func needsArguments(template *symbol) *source.Error {
	example := make([]string, len(template.decl.Template))
	for i, param := range template.decl.Template {
		if example[i] = "256"; param.Kind == syntax.Alias {
			example[i] = "float"
		}
	}
	return source.Errorf(template.decl.Pos, "give them in the launch's kernel name, such as "+template.name+"<"+strings.Join(example, ", ")+">",
		"the kernel %s is a template, and its arguments are not known", template.name)
}

// instantiateByDefault compiles each template kernel that has no instance yet, if its defaults allow.
func (c *compiler) instantiateByDefault(declared []*symbol) {
	for _, sym := range declared {
		if !isTemplateKernel(sym) || sym.decl.Body == nil || slices.ContainsFunc(c.Kernels, func(k *Kernel) bool { return k.Plain == sym.name }) {
			continue
		}
		if lacksArgument(&deduction{params: sym.decl.Template, args: make([]templateArg, len(sym.decl.Template))}) {
			c.Notices = append(c.Notices, needsArguments(sym))
		} else {
			c.instantiateRequested(sym, Request{Name: sym.decl.Name})
		}
	}
}
