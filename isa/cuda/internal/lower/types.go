package lower

import (
	"math"

	"warpline/isa/cuda/internal/limits"
	"warpline/isa/cuda/internal/source"
	"warpline/isa/cuda/internal/syntax"
	"warpline/isa/cuda/internal/types"
)

var (
	voidType   = types.Basic(types.Void)
	boolType   = types.Basic(types.Bool)
	charType   = types.Basic(types.Char)
	intType    = types.Basic(types.Int)
	uintType   = types.Basic(types.UInt)
	longType   = types.Basic(types.Long)
	sizeType   = types.Basic(types.ULong)
	doubleType = types.Basic(types.Double)
)

// resolveType returns the type that t names in scope s.
func (c *compiler) resolveType(s *scope, t *syntax.Type) *types.Type {
	return c.resolveWith(s, t, nil)
}

// resolveWith is like resolveType, with auto standing for the given type.
func (c *compiler) resolveWith(s *scope, t *syntax.Type, auto *types.Type) *types.Type {
	var r *types.Type
	switch t.Kind {
	case syntax.BasicType:
		if r = types.ByName(t.Basic); r == nil {
			source.Fail(t.Pos, "", "%s is not a type", t.Basic)
		}
	case syntax.NamedType:
		r = c.namedType(s, t.Name)
	case syntax.AutoType:
		if r = auto; r == nil {
			source.Fail(t.Pos, "write the type, or give an initial value", "auto has nothing to take its type from")
		}
	case syntax.DeclType:
		g := c.scratch(s, t.Pos)
		r = g.typed(g.expr(t.Expr)).typ
	case syntax.DefinedType:
		r = c.definedType(s, t.Def)
	case syntax.PointerType:
		r = types.PointerTo(c.resolveWith(s, t.Elem, auto).Referent())
		r.Restrict = t.Restrict
	case syntax.ReferenceType:
		r = types.ReferenceTo(c.resolveWith(s, t.Elem, auto))
		r.Rvalue = t.Rvalue
	case syntax.ArrayType:
		r = c.arrayType(s, t, c.resolveWith(s, t.Elem, auto))
	case syntax.FunctionType:
		r = &types.Type{Kind: types.Function, Elem: c.resolveType(s, t.Elem), Params: c.parameterTypes(s, t)}
		return c.shallow(r, t.Pos)
	}
	return c.shallow(r.Qualified(t.Const, t.Volatile), t.Pos)
}

// shallow refuses a type that typedefs have built of too many parts.
func (c *compiler) shallow(t *types.Type, pos source.Pos) *types.Type {
	if countParts(t, 0) > limits.Nesting {
		source.Exceed(pos, "", "this type has more than %d parts", limits.Nesting)
	}
	return t
}

func countParts(t *types.Type, count int) int {
	for ; t != nil && count <= limits.Nesting; t = t.Elem {
		count++
		for _, param := range t.Params {
			count = countParts(param, count)
		}
	}
	return count
}

func (c *compiler) parameterTypes(s *scope, function *syntax.Type) []*types.Type {
	params := make([]*types.Type, len(function.Params))
	for i, param := range function.Params {
		t := c.resolveType(s, param.Type)
		if t.Kind == types.Array || t.Kind == types.Function {
			t = t.Decayed()
		}
		if params[i] = t; t.Kind == types.Void {
			source.Fail(param.Pos, "", "a parameter cannot be void")
		}
	}
	return params
}

func (c *compiler) namedType(s *scope, name *syntax.Name) *types.Type {
	sym := c.applyArgs(s, c.lookup(s, name)[0], name.Last(), name.Pos)
	if sym.kind == brokenSymbol {
		panic(sym.decl.Err)
	}
	if sym.kind != typeSymbol {
		source.Fail(name.Pos, "look for a missing operator or semicolon", "%s is not a type", name)
	}
	return c.typeOf(sym)
}

func (c *compiler) definedType(s *scope, def *syntax.Decl) *types.Type {
	for in := s; in != nil; in = in.parent {
		if sym := in.defs[def]; sym != nil {
			return c.typeOf(sym)
		}
	}
	c.declare(s, def)
	return c.typeOf(s.defs[def])
}

func (c *compiler) arrayType(s *scope, t *syntax.Type, elem *types.Type) *types.Type {
	length := int64(types.Unsized)
	if elem.Kind == types.Reference {
		source.Fail(t.Pos, "use pointers", "an array cannot hold references")
	}
	if t.Expr != nil {
		if err := source.Try(func() { length = c.constantInt(s, t.Expr) }); err != nil {
			if err.Pos == t.Expr.Pos && err.Advice == notConstantAdvice {
				err.Cause = "the size of an array must be known when compiling"
				err.Advice = "use a #define or a constexpr value, or for shared memory, extern __shared__ and sharedBytes in the launch"
			}
			panic(err)
		}
		if length < 0 {
			source.Fail(t.Expr.Pos, "", "an array cannot have %d elements", length)
		}
	}
	return c.arrayOf(elem, length, t.Pos)
}

func (c *compiler) arrayOf(elem *types.Type, length int64, pos source.Pos) *types.Type {
	if length > limits.ObjectBytes/max(c.sizeOf(elem, pos), 1) {
		source.Fail(pos, "pass a buffer as an argument instead", "this array is larger than %d MiB", limits.ObjectBytes>>20)
	}
	return &types.Type{Kind: types.Array, Elem: elem, Len: length, Const: elem.Const, Volatile: elem.Volatile}
}

// sizeOf returns the size of t, which must have one.
func (c *compiler) sizeOf(t *types.Type, pos source.Pos) int64 {
	if t.Kind == types.Void || t.Kind == types.Function || t.Kind == types.Array && t.Len == types.Unsized {
		source.Fail(pos, "", "the size of %s is not known", t)
	}
	c.complete(t, pos)
	return t.Size()
}

// once runs work the first time that sym's meaning is needed.
func (c *compiler) once(sym *symbol, work func()) {
	if sym.resolved {
		return
	}
	if sym.resolving {
		source.Fail(sym.decl.Pos, "", "%s is defined in terms of itself", sym.name)
	}
	sym.resolving = true
	defer func() { sym.resolving = false }()
	c.nested(sym.decl.Pos, work)
	sym.resolved = true
}

// nested runs work, which one definition needs of another.
func (c *compiler) nested(pos source.Pos, work func()) {
	if c.depth++; c.depth > limits.CallDepth {
		source.Exceed(pos, "check that the template's recursion ends", "definitions depend on one another more than %d deep", limits.CallDepth)
	}
	defer func() { c.depth-- }()
	c.module.Descend()
	work()
}

// typeOf returns the type that a type's symbol stands for.
func (c *compiler) typeOf(sym *symbol) *types.Type {
	if sym.typ != nil {
		return sym.typ
	}
	if sym.isTemplate() {
		source.Fail(sym.decl.Pos, "add them in < >", "the template %s needs arguments", sym.name)
	}
	c.once(sym, func() {
		switch sym.decl.Kind {
		case syntax.Record:
			c.newRecord(sym)
		case syntax.Enum:
			c.newEnum(sym)
		default:
			sym.typ = c.resolveType(sym.scope, sym.decl.Type)
			if named := sym.typ.Named; named != nil && named.Name == unnamed {
				named.Name = sym.name
			}
		}
	})
	return sym.typ
}

const unnamed = "(unnamed)"

func (c *compiler) newNamed(kind types.Kind, name string, members *scope) *record {
	if name == "" {
		name = unnamed
	}
	r := &record{typ: &types.Type{Kind: kind, Named: &types.Named{Name: name, ID: len(c.records)}}, scope: members}
	c.records[r.typ.Named] = r
	return r
}

func (c *compiler) newEnum(sym *symbol) {
	d := sym.decl
	t := c.newNamed(types.Enum, sym.name, sym.members).typ
	if t.Elem = intType; d.Type != nil {
		if t.Elem = c.resolveType(sym.scope, d.Type).Plain(); !t.Elem.IsInteger() {
			source.Fail(d.Type.Pos, "", "an enum must be based on an integer type")
		}
	}
	values := make([]int64, len(d.Members))
	set := func(i int, as *types.Type) {
		enumerator := sym.members.symbols[d.Members[i].Ident()][0]
		enumerator.value, enumerator.resolved = operand{typ: as, val: c.module.Const(as.Register(), values[i])}, true
	}
	for i, member := range d.Members {
		if member.Init != nil {
			values[i] = c.constantInt(sym.members, member.Init)
		} else if i > 0 {
			values[i] = values[i-1] + 1
		}
		if n := values[i]; d.Type == nil && (n > math.MaxUint32 || n < math.MinInt32) {
			t.Elem = longType
		} else if d.Type == nil && n > math.MaxInt32 && t.Elem == intType {
			t.Elem = uintType
		}
		set(i, t.Elem)
	}
	for i := range d.Members {
		set(i, t)
	}
	sym.typ = t
}
