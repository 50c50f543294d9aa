package lower

import (
	"warpline/isa/cuda/internal/ir"
	"warpline/isa/cuda/internal/source"
	"warpline/isa/cuda/internal/syntax"
	"warpline/isa/cuda/internal/types"
)

// An operand is the result of an expression: a value, or a place in memory that holds one.
// A list in braces and the name of a function have no type until they are put to use.
type operand struct {
	pos source.Pos
	typ *types.Type
	val *ir.Value

	place        bool  // val is an address; always so for arrays and structs
	temporary    bool  // a place that the program cannot name
	align, phase int64 // the address is phase modulo align
	cache        string

	list       *list
	overloads  *overloads
	designator string // the field that it is for, in a list
}

// A list is the initialiser {a, b} or (a, b).
type list struct {
	items  []operand
	parens bool
}

// overloads are the functions that a name may mean.
type overloads struct {
	name    string
	symbols []*symbol
	args    []templateArg
	object  *operand // of a method
}

// widestAccess is the most bytes that one instruction moves for a thread.
const widestAccess = 16

func (o operand) describe() string {
	switch {
	case o.list != nil:
		return "a list in braces"
	case o.overloads != nil:
		return "the function " + o.overloads.name
	}
	return o.typ.String()
}

func (o operand) is(kind types.Kind) bool { return o.typ != nil && o.typ.Kind == kind }

func (g *generator) result(t *types.Type, v *ir.Value) operand {
	return operand{pos: g.b.Pos, typ: t, val: v}
}

func (g *generator) integer(t *types.Type, n int64) operand {
	return g.result(t, g.b.Const(t.Register(), n))
}

// at returns the object of type t at an address.
func (g *generator) at(t *types.Type, address *ir.Value) operand {
	if t.Kind == types.Function {
		return g.result(types.PointerTo(t), address)
	}
	o := operand{pos: g.b.Pos, typ: t, val: address, place: true}
	if inner := t.Innermost(); inner.Kind == types.Struct {
		if r := g.records[inner.Named]; !r.laidOut && r.sym.decl.Defined {
			g.complete(t, o.pos)
		}
	}
	o.align = min(t.Align(), widestAccess)
	return o
}

func variableOperand(t *types.Type, v *ir.Var) operand {
	return operand{pos: v.Pos, typ: t, val: v.Addr, place: true, align: min(v.Align, widestAccess)}
}

// local makes room for a t in the thread's own memory. The optimiser moves it to registers if it can.
func (g *generator) local(name string, t *types.Type, align int64) operand {
	size := g.sizeOf(t, g.b.Pos)
	if align = max(align, t.Align()); t.Kind == types.Array && size >= widestAccess {
		align = max(align, widestAccess)
	}
	return variableOperand(t, g.module.NewVar(ir.Var{Name: name, Pos: g.b.Pos, Space: ir.Local, Size: size, Align: align}))
}

func (g *generator) temporary(t *types.Type) operand {
	o := g.local("temporary", t.Plain(), 1)
	o.temporary = true
	return o
}

// part returns the t that lies offset bytes into place o.
func (g *generator) part(o operand, t *types.Type, offset int64) operand {
	o.typ = t.Qualified(o.typ.Const, o.typ.Volatile)
	o.val = g.b.With(ir.PtrAdd, o.val, offset)
	o.phase = (o.phase + offset) & (o.align - 1)
	return o
}

// element returns element index, an I64, of array o.
func (g *generator) element(o operand, index *ir.Value) operand {
	size := g.sizeOf(o.typ.Elem, o.pos)
	if index.IsConst() {
		return g.part(o, o.typ.Elem, index.Imm*size)
	}
	o.typ, o.val = o.typ.Elem, g.b.Binary(ir.PtrAdd, o.val, g.b.With(ir.Mul, index, size))
	o.align = max(min(o.align, size&-size), 1)
	o.phase &= o.align - 1
	return o
}

// annotate marks a load or a store with what is known of its place.
func annotate(access *ir.Value, o operand) *ir.Value {
	access.Align, access.Phase = uint8(o.align), uint8(o.phase)
	if o.typ.Volatile {
		access.Flags |= ir.Volatile
	}
	if o.cache != "" {
		access.Aux = o.cache
	}
	return access
}

func (g *generator) load(o operand) *ir.Value {
	v := annotate(g.b.Load(o.typ.Register(), o.val), o)
	if o.pos.File != nil {
		v.Pos = o.pos
	}
	return v
}

func (g *generator) store(o operand, v *ir.Value) { annotate(g.b.Store(o.val, v), o) }

// typed gives a function's name its type, and refuses a list.
func (g *generator) typed(o operand) operand {
	if o.overloads != nil {
		return g.functionValue(o, nil)
	}
	if o.list != nil {
		source.Fail(o.pos, "write a type before it", "a list in braces cannot be used here")
	}
	return o
}

// value reads a scalar from its place, and turns an array into a pointer. A struct stays where it is.
func (g *generator) value(o operand) operand {
	o = g.typed(o)
	if o.typ.Kind == types.Struct || !o.place && !o.typ.Const {
		return o
	}
	v := o.val
	if o.place && o.typ.Kind == types.Void {
		source.Fail(o.pos, "cast the pointer to the type that it points at", "a void pointer cannot be followed")
	} else if o.place && o.typ.Kind != types.Array {
		v = g.load(o)
	}
	return operand{pos: o.pos, typ: o.typ.Decayed(), val: v}
}

// materialize returns o as a place, putting it in one if need be.
func (g *generator) materialize(o operand) operand {
	if o.place {
		return o
	}
	place := g.temporary(o.typ)
	g.store(place, o.val)
	return place
}

// field returns a field of struct o. A field that is a reference gives what it refers to.
func (g *generator) field(o operand, field types.Field) operand {
	o = g.part(o, field.Type, field.Offset)
	if field.Type.Kind == types.Reference {
		return g.at(field.Type.Elem, g.load(o))
	}
	return o
}

// namedField returns the field of struct o that has that name.
func (g *generator) namedField(o operand, sym *symbol) operand {
	g.complete(o.typ, o.pos)
	field, ok := findField(o.typ, func(f types.Field) bool { return f.Name == sym.name })
	if !ok {
		source.Fail(o.pos, "", "%s has no field %s", o.typ, sym.name)
	}
	if sym.decl.Specs&syntax.Mutable != 0 {
		o.typ = o.typ.Plain()
	}
	return g.field(o, field)
}
