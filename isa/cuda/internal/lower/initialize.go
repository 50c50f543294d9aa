package lower

import (
	"slices"

	"warpline/isa/cuda/internal/ir"
	"warpline/isa/cuda/internal/source"
	"warpline/isa/cuda/internal/types"
)

// longestStraight is the most elements that are copied or cleared without a loop.
const longestStraight = 512

// initialize gives the new object dest its first value.
func (g *generator) initialize(dest operand, init operand) {
	t := dest.typ
	switch {
	case t.Kind == types.Reference:
		if init.list != nil && len(init.list.items) == 1 {
			init = init.list.items[0]
		}
		g.store(dest, g.convert(init, t).val)
	case init.list != nil:
		g.initializeFromList(dest, init)
	case t.Kind == types.Array:
		g.initializeFromArray(dest, init)
	case t.Kind == types.Struct:
		from := g.convert(init, t)
		if fn := g.copyConstructor(from); fn != nil {
			g.invoke(fn, &dest, []operand{from}, init.pos)
		} else {
			g.copy(dest, from)
		}
	default:
		g.store(dest, g.convert(init, t).val)
	}
}

func (g *generator) copyConstructor(from operand) *function {
	if from.temporary {
		return nil
	}
	best := g.choose(&overloads{symbols: g.constructors(g.records[from.typ.Named])}, []operand{from}, from.pos, false)
	if best.fn == nil || best.fn.sym.origin != nil || best.fn.params[0].Kind != types.Reference {
		return nil
	}
	return best.fn
}

// fitsArray reports whether o, such as a string, can be copied into an array of type t.
func fitsArray(o operand, t *types.Type) bool {
	return o.is(types.Array) && t.Kind == types.Array && o.typ.Len <= t.Len && o.typ.Len > 0 &&
		(types.Similar(o.typ.Elem, t.Elem) || o.typ.Elem.Kind == types.Char && t.Elem.IsInteger() && t.Elem.Size() == 1)
}

func (g *generator) initializeFromArray(dest, init operand) {
	if !fitsArray(init, dest.typ) {
		source.Fail(init.pos, "list its elements in { }", "%s cannot be set from %s", dest.typ, init.describe())
	}
	g.zero(dest)
	g.copy(g.part(dest, init.typ, 0), init)
}

func (g *generator) initializeFromList(dest, init operand) {
	t, items := dest.typ, init.list.items
	g.complete(t, init.pos)
	single := len(items) == 1 && items[0].designator == ""
	switch {
	case len(items) == 0:
		g.zero(dest)
		g.defaultInitialize(dest)
	case single && (!t.IsAggregate() || items[0].typ != nil && types.Similar(items[0].typ, t) || fitsArray(items[0], t)):
		g.initialize(dest, items[0])
	case t.Kind == types.Struct && len(g.constructors(g.records[t.Named])) > 0:
		g.invoke(g.resolve(&overloads{name: t.Named.Name, symbols: g.constructors(g.records[t.Named])}, items, init.pos), &dest, items, init.pos)
	case single && init.list.parens:
		g.initialize(dest, items[0])
	default:
		if t.IsAggregate() {
			g.zero(dest)
			items = g.initializeParts(dest, items)
		}
		if len(items) > 0 {
			source.Fail(items[0].pos, "", "there are too many values for %s", t)
		}
	}
}

// initializeParts sets the elements or fields of dest, which is zero, from items, and returns those left over.
func (g *generator) initializeParts(dest operand, items []operand) []operand {
	if t := dest.typ; t.Kind == types.Array {
		i := int64(0)
		for ; i < t.Len && len(items) > 0; i++ {
			items = g.initializePart(g.element(dest, g.b.Const(ir.I64, i)), items)
		}
		if g.needsInit(t) {
			g.forEach(i, t.Len, func(index *ir.Value) { g.defaultInitialize(g.element(dest, index)) })
		}
		return items
	}
	r, set := g.records[dest.typ.Named], false
	for i, field := range r.typ.Named.Fields {
		switch part := g.part(dest, field.Type, field.Offset); {
		case r.typ.Named.Union && set:
		case len(items) > 0 && (items[0].designator == "" || items[0].designator == field.Name):
			items = slices.Concat([]operand{items[0]}, items[1:])
			items[0].designator = ""
			items, set = g.initializePart(part, items), true
		default:
			g.defaultField(dest, r, i)
		}
	}
	return items
}

// initializePart sets dest from the first item, or from several if its own braces were left out.
func (g *generator) initializePart(dest operand, items []operand) []operand {
	first, t := items[0], dest.typ
	whole := first.list != nil || !t.IsAggregate() || fitsArray(first, t) ||
		t.Kind == types.Struct && (len(g.constructors(g.records[t.Named])) > 0 || g.cost(first, t, true) < impossible)
	if !whole {
		return g.initializeParts(dest, items)
	}
	g.initialize(dest, first)
	return items[1:]
}

// defaultInitialize runs the constructors and initial values that an object has without being told.
func (g *generator) defaultInitialize(dest operand) {
	t := dest.typ
	if g.complete(t, dest.pos); !g.needsInit(t) {
		return
	}
	if t.Kind == types.Array {
		g.forEach(0, t.Len, func(index *ir.Value) { g.defaultInitialize(g.element(dest, index)) })
		return
	}
	r := g.records[t.Named]
	if fn := g.choose(&overloads{symbols: g.constructors(r)}, nil, dest.pos, false).fn; fn != nil && !fn.isHost() {
		g.invoke(fn, &dest, nil, g.b.Pos)
		return
	}
	for i := range r.fields {
		g.defaultField(dest, r, i)
	}
}

func (g *generator) defaultField(object operand, r *record, i int) {
	field, d := r.typ.Named.Fields[i], r.fields[i]
	dest := g.part(object, field.Type, field.Offset)
	if d == nil || d.Init == nil {
		if !r.typ.Named.Union {
			g.defaultInitialize(dest)
		}
		return
	}
	g.within(r.scope.child(), func() {
		g.define("this", g.result(types.PointerTo(r.typ), object.val))
		g.nested(d.Pos, func() { g.initialize(dest, g.expr(d.Init)) })
	})
}

// forEach makes the code of body for each index from first up to end.
func (g *generator) forEach(first, end int64, body func(index *ir.Value)) {
	if end-first <= longestStraight {
		for i := first; i < end; i++ {
			body(g.b.Const(ir.I64, i))
		}
		return
	}
	loop, after := g.f.NewBlock(), g.f.NewBlock()
	g.continueIn(loop)
	index := loop.NewPhi(ir.I64, g.b.Const(ir.I64, first))
	body(index)
	next := g.b.With(ir.Add, index, 1)
	index.Args = append(index.Args, next)
	g.b.Block.Branch(g.b.Compare(ir.Less, next, g.b.Const(ir.I64, end)), loop, after)
	g.b.Block = after
}

// A leaf is a scalar within an object.
type leaf struct {
	typ    *types.Type
	offset int64
}

func wordType(size int64) *types.Type {
	return types.Basic([...]types.Kind{1: types.UChar, 2: types.UShort, 4: types.UInt, 8: types.ULong}[size])
}

// leaves splits a t into the scalars by which it is moved. Small fields that share an aligned
// word, like the halves of a half2, go together.
func leaves(t *types.Type, offset int64, found []leaf) []leaf {
	switch {
	case t.Size() == 0:
	case t.Kind == types.Array:
		for i := range t.Len {
			found = leaves(t.Elem, offset+i*t.Elem.Size(), found)
		}
	case t.Kind != types.Struct:
		found = append(found, leaf{t.Plain(), offset})
	case t.Named.Union || t.Align() >= 4 && widestField(t) < 4:
		word := wordType(min(t.Align(), max(widestField(t), 4)))
		for i := int64(0); i < t.Size(); i += word.Size() {
			found = append(found, leaf{word, offset + i})
		}
	default:
		for _, field := range t.Named.Fields {
			found = leaves(field.Type, offset+field.Offset, found)
		}
	}
	return found
}

func widestField(t *types.Type) (size int64) {
	if t = t.Innermost(); t.Kind != types.Struct {
		return t.Size()
	}
	for _, field := range t.Named.Fields {
		size = max(size, widestField(field.Type))
	}
	return size
}

// asWords returns a large object as an array of words, to be moved by a loop.
func (g *generator) asWords(o operand) (operand, bool) {
	word := wordType(min(o.typ.Align(), 8))
	count := o.typ.Size() / word.Size()
	if count <= longestStraight {
		return o, false
	}
	return g.part(o, g.arrayOf(word, count, o.pos), 0), true
}

// copy moves an object's bytes. All the loads come first, so that they can become vector loads.
func (g *generator) copy(dest, from operand) {
	g.complete(dest.typ, dest.pos)
	if to, large := g.asWords(dest); large {
		from = g.part(from, to.typ, 0)
		g.forEach(0, to.typ.Len, func(i *ir.Value) { g.store(g.element(to, i), g.load(g.element(from, i))) })
		return
	}
	parts := leaves(dest.typ, 0, nil)
	values := make([]*ir.Value, len(parts))
	for i, part := range parts {
		values[i] = g.load(g.part(from, part.typ, part.offset))
	}
	for i, part := range parts {
		g.store(g.part(dest, part.typ, part.offset), values[i])
	}
}

func (g *generator) zero(dest operand) {
	if g.zeroed != nil && dest.val == g.zeroed {
		return
	}
	if to, large := g.asWords(dest); large {
		g.forEach(0, to.typ.Len, func(i *ir.Value) { g.store(g.element(to, i), g.b.Const(to.typ.Elem.Register(), 0)) })
		return
	}
	for _, part := range leaves(dest.typ, 0, nil) {
		g.store(g.part(dest, part.typ, part.offset), g.b.Const(part.typ.Register(), 0))
	}
}

// sized completes the type of "int a[] = ..." from its initial value.
func (g *generator) sized(t *types.Type, init operand) *types.Type {
	if t.Kind != types.Array || t.Len != types.Unsized {
		return t
	}
	if init.list == nil {
		if init.is(types.Array) {
			return g.arrayOf(t.Elem, init.typ.Len, init.pos)
		}
		return t
	}
	trial := g.scratch(g.scope, init.pos) // inner braces may be left out, so count by trying
	count := int64(0)
	for items := init.list.items; len(items) > 0; count++ {
		if !t.Elem.IsAggregate() || items[0].list != nil {
			items = items[1:]
		} else if rest := trial.initializePart(trial.temporary(t.Elem), items); len(rest) < len(items) {
			items = rest
		} else {
			break
		}
	}
	return g.arrayOf(t.Elem, count, init.pos)
}
