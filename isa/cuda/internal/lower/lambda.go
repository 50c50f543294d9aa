package lower

import (
	"slices"

	"warpline/isa/cuda/internal/syntax"
	"warpline/isa/cuda/internal/types"
)

// lambda makes a struct that holds the captures, with the body as its operator().
func (g *generator) lambda(e *syntax.Expr) operand {
	r := g.newNamed(types.Struct, "lambda", g.scope.child())
	r.scope.record, r.laidOut, r.typ.Named.Align = r, true, 1
	r.scope.add(&symbol{kind: functionSymbol, name: "operator()", decl: e.Func, scope: r.scope})
	var values []operand
	for _, c := range g.captures(e) {
		from := c.Init
		if from == nil {
			from = &syntax.Expr{Pos: e.Pos, Kind: syntax.Ident, Name: &syntax.Name{Pos: e.Pos, Parts: []syntax.Part{{Text: c.Name}}}}
		}
		o := g.typed(g.expr(from))
		if c.Init == nil && !o.place && o.val.IsConst() {
			continue // the body sees a constant without help
		}
		t := o.typ.Plain()
		if c.Reference && o.place {
			t = types.ReferenceTo(o.typ)
		}
		g.sizeOf(t, e.Pos)
		g.addField(r, types.Field{Name: c.Name, Type: t}, nil, t.Align())
		values = append(values, o)
	}
	named := r.typ.Named
	named.Size, r.needsInit = roundUp(max(named.Size, 1), named.Align), false
	g.b.Pos = e.Pos
	closure := g.temporary(r.typ)
	for i, field := range named.Fields {
		g.initialize(g.part(closure, field.Type, field.Offset), values[i])
	}
	return closure
}

// captures lists what a lambda captures: what it names, and under [=] or [&], any local
// variable whose name appears in its body.
func (g *generator) captures(e *syntax.Expr) []syntax.Capture {
	all := slices.Clone(e.Captures)
	seen := map[string]bool{}
	for _, c := range all {
		seen[c.Name] = true
	}
	words := []string{"this"}
	if e.Text != "" {
		words = append(words, e.Func.Body.Words()...)
	}
	for _, word := range words {
		if seen[word] {
			continue
		}
		seen[word] = true
		if found := g.visible(g.scope, word); len(found) > 0 && found[0].owner == g.f {
			all = append(all, syntax.Capture{Name: word, Reference: e.Text == "&"})
		}
	}
	return all
}

func (g *generator) receiveCaptures(closure operand, r *record) {
	for _, field := range r.typ.Named.Fields {
		g.define(field.Name, g.field(closure, field))
	}
}
