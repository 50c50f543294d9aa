package lower

import (
	"warpline/isa/cuda/internal/ir"
	"warpline/isa/cuda/internal/source"
	"warpline/isa/cuda/internal/syntax"
	"warpline/isa/cuda/internal/types"
)

// A cost ranks an implicit conversion, for choosing among overloads.
type cost int

const (
	exact       cost = 0
	qualifying  cost = 1
	promoting   cost = 1 << 4
	converting  cost = 1 << 8
	userDefined cost = 1 << 14
	impossible  cost = 1 << 24
)

// cost returns what it takes to pass o as a to. Only if user is set may constructors and
// conversion operators help.
func (g *generator) cost(o operand, to *types.Type, user bool) cost {
	switch {
	case to.Kind == types.Reference:
		return g.referenceCost(o, to, user)
	case o.overloads != nil:
		if to.Kind == types.Pointer && to.Elem.Kind == types.Function && g.pickFunction(o, to.Elem) != nil {
			return exact
		}
		return impossible
	case o.list != nil:
		if to.IsAggregate() || len(o.list.items) <= 1 {
			return converting
		}
		return impossible
	case o.typ.Kind != types.Struct && to.Kind != types.Struct:
		return g.scalarCost(o, to)
	case types.Similar(o.typ, to):
		return exact
	}
	if _, ok := g.baseOffset(o.typ, to, o.pos); ok {
		return converting
	}
	if user && (g.convertingConstructor(o, to) != nil || g.conversionOperator(o, to, false) != nil) {
		return userDefined
	}
	return impossible
}

func keepsQualifiers(from, to *types.Type) bool {
	return (to.Const || !from.Const) && (to.Volatile || !from.Volatile)
}

// bindsDirectly reports whether a reference to t can refer to o itself, and at what offset.
func (g *generator) bindsDirectly(o operand, t *types.Type) (int64, bool) {
	if !o.place || !keepsQualifiers(o.typ, t) {
		return 0, false
	}
	if types.Similar(o.typ, t) {
		return 0, true
	}
	return g.baseOffset(o.typ, t, o.pos)
}

func (g *generator) referenceCost(o operand, to *types.Type, user bool) cost {
	t := to.Elem
	if _, ok := g.bindsDirectly(o, t); ok {
		switch {
		case !types.Similar(o.typ, t):
			return converting
		case to.Rvalue && !o.temporary:
			return 2 * qualifying
		case !types.Same(o.typ, t):
			return qualifying
		}
		return exact
	}
	if !t.Const && !to.Rvalue {
		return impossible
	}
	return g.cost(o, t, user)
}

func isNull(o operand) bool {
	return o.typ.Kind == types.NullPointer || !o.place && o.typ.IsInteger() && o.val.Is(0)
}

func (g *generator) scalarCost(o operand, to *types.Type) cost {
	from := o.typ.Decayed()
	switch {
	case from.Kind == types.Void:
		return impossible
	case types.Similar(from, to):
		return exact
	case to.Kind == types.Enum:
		return impossible
	case from.IsArithmetic() && to.IsArithmetic():
		if from.Promoted().Kind == to.Kind || from.Kind == types.Float && to.Kind == types.Double {
			return promoting
		}
		return converting
	case to.Kind == types.Bool, to.Kind == types.Pointer && isNull(o):
		return converting
	case from.Kind != types.Pointer || to.Kind != types.Pointer || !keepsQualifiers(from.Elem, to.Elem):
		return impossible
	case types.Similar(from.Elem, to.Elem):
		return qualifying
	case from.Elem.Kind == types.Pointer && to.Elem.Kind == types.Pointer && to.Elem.Const && types.Similar(from.Elem.Elem, to.Elem.Elem):
		return qualifying
	}
	if _, ok := g.baseOffset(from.Elem, to.Elem, o.pos); ok || to.Elem.Kind == types.Void {
		return converting
	}
	return impossible
}

func (g *generator) convertingConstructor(o operand, to *types.Type) *function {
	if to.Kind != types.Struct {
		return nil
	}
	var implicit []*symbol
	for _, sym := range g.constructors(g.records[to.Named]) {
		if sym.decl.Specs&syntax.Explicit == 0 {
			implicit = append(implicit, sym)
		}
	}
	return g.choose(&overloads{symbols: implicit}, []operand{o}, o.pos, false).fn
}

// conversionOperator returns the "operator T()" of struct o that best gives a to, or any scalar if to is nil.
func (g *generator) conversionOperator(o operand, to *types.Type, explicit bool) (best *function) {
	if !o.is(types.Struct) {
		return nil
	}
	least := impossible
	for _, sym := range g.find(g.records[o.typ.Named].scope, syntax.Conversion) {
		if sym.kind != functionSymbol || sym.isTemplate() || sym.decl.Specs&syntax.Explicit != 0 && !explicit {
			continue
		}
		fn := g.functionOf(sym)
		if fn.result == nil {
			continue
		}
		c, result := impossible, fn.result.Referent()
		if to != nil {
			c = g.cost(operand{pos: o.pos, typ: result, place: true}, to, false)
		} else if result.IsScalar() {
			c = exact
		}
		if c < impossible && fn.decl.Type.Const != o.typ.Const {
			c++
		}
		if c < least {
			best, least = fn, c
		}
	}
	return best
}

// scalar returns o's value, converting a struct that has an operator for it.
func (g *generator) scalar(o operand) operand {
	if fn := g.conversionOperator(o, nil, false); fn != nil {
		o = g.invoke(fn, &o, nil, o.pos)
	}
	return g.value(o)
}

// convert returns o as a to, by an implicit conversion. For a reference, the result is the place to refer to.
func (g *generator) convert(o operand, to *types.Type) operand {
	if g.cost(o, to, true) >= impossible {
		g.cannotConvert(o, to)
	}
	switch {
	case to.Kind == types.Reference:
		if offset, ok := g.bindsDirectly(o, to.Elem); ok {
			return g.part(o, to.Elem, offset)
		}
		return g.materialize(g.convert(o, to.Elem))
	case o.overloads != nil:
		return g.functionValue(o, to.Elem)
	case o.list != nil:
		place := g.temporary(to)
		g.initialize(place, o)
		return g.valueUnlessArray(place)
	}
	if offset, ok := g.baseOffset(o.typ, to, o.pos); ok {
		return g.part(o, to.Plain(), offset)
	}
	if fn := g.convertingConstructor(o, to); fn != nil {
		place := g.temporary(to)
		g.invoke(fn, &place, []operand{o}, o.pos)
		return place
	}
	if fn := g.conversionOperator(o, to, false); fn != nil {
		return g.convert(g.invoke(fn, &o, nil, o.pos), to)
	}
	return g.convertScalar(g.value(o), to)
}

func (g *generator) valueUnlessArray(o operand) operand {
	if o.is(types.Array) {
		return o
	}
	return g.value(o)
}

func (g *generator) cannotConvert(o operand, to *types.Type) {
	advice := ""
	switch target := to.Referent(); {
	case o.overloads != nil:
		advice = "to call it, add ( )"
	case o.list != nil:
	case o.is(types.Void):
		advice = "the function returns nothing"
	case to.Kind == types.Reference && !target.Const:
		advice = "a reference that is not const needs a variable of exactly that type"
	case target.Kind == types.Pointer && types.Similar(o.typ, target.Elem):
		advice = "take its address with &"
	case o.typ.Decayed().Kind == types.Pointer && target.IsArithmetic():
		advice = "pick an element with [ ]"
	case o.typ.Decayed().Kind == types.Pointer && target.Kind == types.Pointer && o.typ.Elem.Const && !target.Elem.Const:
		advice = "that would drop a const"
	case o.typ.Decayed().IsScalar() && target.IsScalar():
		advice = "if you mean it, add a cast"
	}
	source.Fail(o.pos, advice, "%s cannot be used as %s", o.describe(), to)
}

// convertScalar converts a value between any two scalar types.
func (g *generator) convertScalar(o operand, to *types.Type) operand {
	from, v, reg := o.typ, o.val, to.Register()
	switch {
	case from.Kind == types.Pointer && to.Kind == types.Pointer:
		if offset, ok := g.baseOffset(from.Elem, to.Elem, o.pos); ok {
			v = g.b.With(ir.PtrAdd, v, offset)
		} else if offset, ok := g.baseOffset(to.Elem, from.Elem, o.pos); ok {
			v = g.b.With(ir.PtrAdd, v, -offset)
		}
	case v.Type == reg:
	case reg == ir.Pred && from.IsFloat():
		v = g.b.Compare(ir.NotEqual|ir.Unordered, v, g.b.Const(v.Type, 0))
	case reg == ir.Pred:
		v = g.b.Resize(v, max(v.Type, ir.I32), false)
		v = g.b.Compare(ir.NotEqual, v, g.b.Const(v.Type, 0))
	case from.IsFloat() && to.IsFloat():
		v = g.b.Op(ir.FConv, reg, v)
	case from.IsFloat():
		v = g.b.Resize(g.b.Op(signedOr(to, ir.FToS, ir.FToU), max(reg, ir.I32), v), reg, false)
	case to.IsFloat() && v.Type == ir.Pred:
		v = g.b.Op(ir.Select, reg, v, g.b.Float(reg, 1), g.b.Float(reg, 0))
	case to.IsFloat():
		v = g.b.Op(signedOr(from, ir.SToF, ir.UToF), reg, g.b.Resize(v, max(v.Type, ir.I32), from.IsSigned()))
	default:
		v = g.b.Resize(v, reg, from.IsSigned())
	}
	return operand{pos: o.pos, typ: to.Plain(), val: v}
}

func signedOr(t *types.Type, signed, unsigned ir.Op) ir.Op {
	if t.IsSigned() {
		return signed
	}
	return unsigned
}

// cast returns o as a to, by any conversion that a C cast allows.
func (g *generator) cast(o operand, to *types.Type, reinterpret bool) operand {
	switch {
	case to.Kind == types.Void:
		return g.result(voidType, nil)
	case to.Kind == types.Reference && o.place && (reinterpret || g.cost(o, to, true) >= impossible):
		pointer := g.convertScalar(g.result(types.PointerTo(o.typ), o.val), types.PointerTo(to.Elem))
		return g.at(to.Elem, pointer.val)
	case to.Kind == types.Struct && g.conversionOperator(o, to, true) == nil:
		place := g.temporary(to)
		g.initialize(place, operand{pos: o.pos, list: &list{items: []operand{o}, parens: true}})
		return place
	}
	if fn := g.conversionOperator(o, to, true); fn != nil {
		o = g.invoke(fn, &o, nil, o.pos)
	}
	if o.typ == nil || !o.typ.Decayed().IsScalar() || !to.IsScalar() {
		return g.convert(o, to)
	}
	if o = g.value(o); o.typ.IsFloat() && !to.IsArithmetic() || to.IsFloat() && !o.typ.IsArithmetic() {
		g.cannotConvert(o, to)
	}
	return g.convertScalar(o, to)
}

// truth returns o as a condition.
func (g *generator) truth(o operand) *ir.Value { return g.cast(o, boolType, false).val }
