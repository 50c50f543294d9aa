package lower

import (
	"slices"

	"warpline/isa/cuda/internal/limits"
	"warpline/isa/cuda/internal/source"
	"warpline/isa/cuda/internal/syntax"
	"warpline/isa/cuda/internal/types"
)

// A record is what the compiler knows of a struct, beyond its layout.
type record struct {
	typ    *types.Type
	sym    *symbol // nil for a lambda
	scope  *scope
	bases  []*record
	fields []*syntax.Decl // for each of the type's fields; nil for a base

	basesKnown, layingOut, laidOut bool
	needsInit                      bool // making one runs code: it has a constructor or initial values
}

func (c *compiler) newRecord(sym *symbol) {
	r := c.newNamed(types.Struct, sym.name, sym.scope.child())
	r.sym, r.scope.record, r.scope.prefix = sym, r, sym.scope.prefix+sym.name+"::"
	r.typ.Named.Union = sym.decl.Union
	sym.typ = r.typ
	if name := sym.decl.Ident(); name != "" {
		r.scope.add(&symbol{kind: typeSymbol, name: name, typ: r.typ, origin: sym.origin})
	}
	c.declareAll(r.scope, sym.decl.Members)
}

func (c *compiler) bases(r *record) []*record {
	if r.basesKnown || r.sym == nil {
		return r.bases
	}
	r.basesKnown = true
	for _, written := range r.sym.decl.Bases {
		t := c.resolveType(r.sym.scope, written)
		if t.Kind != types.Struct {
			source.Fail(written.Pos, "", "a base class must be a struct, but this is %s", t)
		}
		base := c.records[t.Named]
		c.nested(written.Pos, func() { c.bases(base) })
		if ancestry := c.ancestors(base, nil); len(ancestry) > limits.Nesting || slices.Contains(ancestry, r) {
			source.Fail(written.Pos, "", "%s inherits from itself, or from too many classes", r.typ)
		}
		r.bases = append(r.bases, base)
	}
	return r.bases
}

func (c *compiler) ancestors(r *record, found []*record) []*record {
	found = append(found, r)
	for _, base := range r.bases {
		found = c.ancestors(base, found)
	}
	return found
}

// complete lays out the struct that t is or holds.
func (c *compiler) complete(t *types.Type, pos source.Pos) {
	if t = t.Innermost(); t.Kind != types.Struct {
		return
	}
	r := c.records[t.Named]
	switch {
	case r.laidOut:
		return
	case r.layingOut:
		source.Fail(pos, "hold a pointer to it instead", "%s contains itself", t)
	case !r.sym.decl.Defined:
		source.Fail(pos, "", "%s is declared but not defined", t)
	case r.sym.decl.Specs&syntax.Packed != 0:
		source.Unsupported(r.sym.decl.Pos, "packed structs")
	}
	r.layingOut, r.fields = true, nil
	defer func() { r.layingOut = false }()
	c.nested(pos, func() { c.layOut(r) })
	r.laidOut = true
}

func (c *compiler) layOut(r *record) {
	named, d := r.typ.Named, r.sym.decl
	named.Fields, named.Size, named.Align = nil, 0, c.alignment(r.sym.scope, d, 1)
	for _, base := range c.bases(r) {
		c.complete(base.typ, d.Pos)
		c.addField(r, types.Field{Type: base.typ, Base: true}, nil, base.typ.Align())
	}
	for _, member := range d.Members {
		switch {
		case member.Specs&syntax.Virtual != 0:
			source.Unsupported(member.Pos, "virtual functions")
		case member.Kind == syntax.Broken && member.Type == nil: // a lost field would shift the others
			panic(member.Err)
		case member.Kind == syntax.StaticAssert:
			c.staticAssert(r.scope, member)
		case member.Kind == syntax.Function && member.Ident() == syntax.Destructor:
			if member.Specs&syntax.Device != 0 && !member.Defaulted && (member.Body == nil || len(member.Body.Words()) > 0) {
				source.Unsupported(member.Pos, "destructors")
			}
		case member.Kind == syntax.Variable && member.Specs&syntax.Static == 0:
			t := c.resolveType(r.scope, member.Type)
			c.sizeOf(t, member.Pos)
			c.addField(r, types.Field{Name: member.Ident(), Type: t}, member, c.alignment(r.scope, member, t.Align()))
		}
	}
	r.needsInit = r.needsInit || len(c.constructors(r)) > 0
	named.Size = roundUp(max(named.Size, 1), named.Align)
	if named.Size > limits.ObjectBytes {
		source.Fail(d.Pos, "", "this struct is larger than %d MiB", limits.ObjectBytes>>20)
	}
}

func (c *compiler) addField(r *record, field types.Field, d *syntax.Decl, align int64) {
	named := r.typ.Named
	if !named.Union {
		field.Offset = roundUp(named.Size, align)
	}
	if !field.Base || len(field.Type.Named.Fields) > 0 { // an empty base takes no room
		named.Size = max(named.Size, field.Offset+field.Type.Size())
	}
	named.Align = max(named.Align, align)
	named.Fields, r.fields = append(named.Fields, field), append(r.fields, d)
	r.needsInit = r.needsInit || d != nil && d.Init != nil || !named.Union && c.needsInit(field.Type)
}

// needsInit reports whether making a t, which must be complete, runs code.
func (c *compiler) needsInit(t *types.Type) bool {
	t = t.Innermost()
	return t.Kind == types.Struct && c.records[t.Named].needsInit
}

func (c *compiler) constructors(r *record) []*symbol { return r.scope.symbols[syntax.Constructor] }

func roundUp(n, align int64) int64 { return (n + align - 1) / align * align }

// alignment returns the alignment that d asks for, or least if that is more.
func (c *compiler) alignment(s *scope, d *syntax.Decl, least int64) int64 {
	if d.Align == nil {
		return least
	}
	align := c.constantInt(s, d.Align)
	if align <= 0 || align&(align-1) != 0 || align > 1<<16 {
		source.Fail(d.Align.Pos, "use a power of two, such as 16", "%d is not a valid alignment", align)
	}
	return max(align, least)
}

// findField returns the field of struct t that match accepts, searching bases and unnamed parts.
func findField(t *types.Type, match func(types.Field) bool) (types.Field, bool) {
	for _, field := range t.Named.Fields {
		if match(field) {
			return field, true
		}
	}
	for _, part := range t.Named.Fields {
		if part.Name == "" && part.Type.Kind == types.Struct {
			if field, ok := findField(part.Type, match); ok {
				field.Offset += part.Offset
				return field, true
			}
		}
	}
	return types.Field{}, false
}

// baseOffset returns where base lies within t, if t is base or inherits from it.
func (c *compiler) baseOffset(t, base *types.Type, pos source.Pos) (int64, bool) {
	if t.Kind != types.Struct || base.Kind != types.Struct {
		return 0, false
	}
	if t.Named == base.Named || len(c.bases(c.records[t.Named])) == 0 {
		return 0, t.Named == base.Named
	}
	c.complete(t, pos)
	field, ok := findField(t, func(f types.Field) bool { return f.Base && f.Type.Named == base.Named })
	return field.Offset, ok
}
