// Package types describes C++ types: their sizes, their names and C's rules for mixing them.
package types

import (
	"slices"
	"strconv"
	"strings"

	"warpline/isa/cuda/internal/ir"
)

// A Kind is a type without its qualifiers or its parts.
type Kind uint8

// The kinds. The arithmetic ones are in order of rank, each signed one before its unsigned twin.
const (
	Void Kind = iota
	Bool
	Char
	SChar
	UChar
	Short
	UShort
	Int
	UInt
	Long
	ULong
	LongLong
	ULongLong
	Float
	Double
	Enum
	NullPointer
	Pointer
	Reference
	Array
	Struct
	Function
)

var basicNames = []string{"void", "bool", "char", "signed char", "unsigned char", "short", "unsigned short", "int",
	"unsigned int", "long", "unsigned long", "long long", "unsigned long long", "float", "double"}

// A Type is never changed once it is made.
type Type struct {
	Kind                      Kind
	Const, Volatile, Restrict bool
	Rvalue                    bool  // a && reference
	Elem                      *Type // pointed at, held or returned; of an Enum, the underlying type
	Len                       int64 // of an Array; Unsized if not known
	Params                    []*Type
	Named                     *Named // of a Struct or an Enum
}

// Unsized is the Len of an array declared with [].
const Unsized = -1

// Named is a struct, a union or an enum.
type Named struct {
	Name        string
	ID          int
	Fields      []Field // bases first
	Size, Align int64
	Union       bool
	Scoped      bool // an enum class
}

// A Field is a part of a struct. A base class and an unnamed struct within it have no Name.
type Field struct {
	Name   string
	Type   *Type
	Offset int64
	Base   bool
}

var basics = func() (all [NullPointer + 1]Type) {
	for k := range all {
		all[k].Kind = Kind(k)
	}
	return all
}()

// Basic returns the type of a kind that has no parts.
func Basic(k Kind) *Type { return &basics[k] }

// ByName returns the basic type spelt name, or nil.
func ByName(name string) *Type {
	if name == "long double" {
		name = "double"
	}
	if k := slices.Index(basicNames, name); k >= 0 {
		return Basic(Kind(k))
	}
	return nil
}

// PointerTo returns the type t *.
func PointerTo(t *Type) *Type { return &Type{Kind: Pointer, Elem: t} }

// ReferenceTo returns the type t &.
func ReferenceTo(t *Type) *Type { return &Type{Kind: Reference, Elem: t.Referent()} }

// Referent returns what t refers to, or t if it is no reference.
func (t *Type) Referent() *Type {
	if t.Kind == Reference {
		return t.Elem
	}
	return t
}

// Qualified returns t with qualifiers added. Those of an array go to its elements too.
func (t *Type) Qualified(isConst, isVolatile bool) *Type {
	if (t.Const || !isConst) && (t.Volatile || !isVolatile) || t.Kind == Reference {
		return t
	}
	q := *t
	q.Const, q.Volatile = t.Const || isConst, t.Volatile || isVolatile
	if t.Kind == Array {
		q.Elem = t.Elem.Qualified(isConst, isVolatile)
	}
	return &q
}

// Plain returns t without its own qualifiers.
func (t *Type) Plain() *Type {
	if !t.Const && !t.Volatile && !t.Restrict {
		return t
	}
	q := *t
	q.Const, q.Volatile, q.Restrict = false, false, false
	if t.Kind == Array {
		q.Elem = t.Elem.Plain()
	}
	return &q
}

// Decayed returns the type of t's value: arrays and functions become pointers.
func (t *Type) Decayed() *Type {
	switch t.Kind {
	case Array:
		return PointerTo(t.Elem)
	case Function:
		return PointerTo(t)
	}
	return t.Plain()
}

// Innermost returns the type of an array's elements, through every dimension.
func (t *Type) Innermost() *Type {
	for t.Kind == Array {
		t = t.Elem
	}
	return t
}

// Same reports whether a and b are one type.
func Same(a, b *Type) bool { return a.Const == b.Const && a.Volatile == b.Volatile && Similar(a, b) }

// Similar reports whether a and b differ at most in their own qualifiers.
func Similar(a, b *Type) bool {
	switch {
	case a.Kind != b.Kind || a.Named != b.Named || a.Len != b.Len:
		return false
	case a.Kind == Array:
		return Similar(a.Elem, b.Elem)
	}
	return a.Elem == b.Elem && a.Params == nil && b.Params == nil || Same(a.Elem, b.Elem) && slices.EqualFunc(a.Params, b.Params, Similar)
}

// IsInteger reports whether t is bool, an integer or an enum.
func (t *Type) IsInteger() bool { return t.Kind >= Bool && t.Kind <= ULongLong || t.Kind == Enum }

// IsFloat reports whether t is float or double.
func (t *Type) IsFloat() bool { return t.Kind == Float || t.Kind == Double }

// IsArithmetic reports whether t is a number.
func (t *Type) IsArithmetic() bool { return t.Kind >= Bool && t.Kind <= Enum }

// IsScalar reports whether t is a number or a pointer.
func (t *Type) IsScalar() bool { return t.Kind >= Bool && t.Kind <= Pointer }

// IsAggregate reports whether t is an array or a struct, which lives in memory.
func (t *Type) IsAggregate() bool { return t.Kind == Array || t.Kind == Struct }

// IsSigned reports whether t is a signed integer.
func (t *Type) IsSigned() bool {
	switch t.Kind {
	case Char, SChar, Short, Int, Long, LongLong:
		return true
	}
	return t.Kind == Enum && t.Elem.IsSigned()
}

// Register returns the type of register that holds a t, or the address of an aggregate.
func (t *Type) Register() ir.Type {
	switch {
	case t.Kind == Enum:
		return t.Elem.Register()
	case t.Kind > Enum:
		return ir.I64
	}
	return [...]ir.Type{ir.Void, ir.Pred, ir.I8, ir.I8, ir.I8, ir.I16, ir.I16, ir.I32, ir.I32, ir.I64, ir.I64, ir.I64, ir.I64, ir.F32, ir.F64}[t.Kind]
}

// Size returns t's size in bytes. A struct must have been laid out.
func (t *Type) Size() int64 {
	switch t.Kind {
	case Array:
		return max(t.Len, 0) * t.Elem.Size()
	case Struct:
		return t.Named.Size
	}
	return t.Register().Size()
}

// Align returns t's alignment in bytes.
func (t *Type) Align() int64 {
	if t = t.Innermost(); t.Kind == Struct {
		return max(t.Named.Align, 1)
	}
	return max(t.Size(), 1)
}

// Promoted returns the type that arithmetic on a t is done in.
func (t *Type) Promoted() *Type {
	if t.Kind == Enum {
		t = t.Elem
	}
	return Basic(max(t.Kind, Int))
}

// Common returns the type that C's usual arithmetic conversions give to a and b.
func Common(a, b *Type) *Type {
	x, y := a.Promoted().Kind, b.Promoted().Kind
	if min(x, y) == ULong && max(x, y) == LongLong {
		return Basic(ULongLong)
	}
	return Basic(max(x, y))
}

// String spells t as C does.
func (t *Type) String() string { return t.spell("", false) }

// Key is like String, but tells apart two types of one name.
func (t *Type) Key() string { return t.spell("", true) }

func (t *Type) spell(inner string, unique bool) string {
	qualifiers := ""
	if t.Const {
		qualifiers += "const "
	}
	if t.Volatile {
		qualifiers += "volatile "
	}
	name := "nullptr_t"
	switch t.Kind {
	case Pointer, Reference:
		mark := "*"
		if t.Kind == Reference {
			mark = "&"
		}
		if inner = strings.TrimSpace(mark + qualifiers + inner); t.Elem.Kind == Array || t.Elem.Kind == Function {
			inner = "(" + inner + ")"
		}
		return t.Elem.spell(inner, unique)
	case Array:
		return t.Elem.spell(inner+"["+strings.TrimPrefix(strconv.FormatInt(t.Len, 10), "-1")+"]", unique)
	case Function:
		params := make([]string, len(t.Params))
		for i, param := range t.Params {
			params[i] = param.spell("", unique)
		}
		return t.Elem.spell(inner+"("+strings.Join(params, ", ")+")", unique)
	case Struct, Enum:
		if name = t.Named.Name; unique {
			name = "#" + strconv.Itoa(t.Named.ID)
		}
	case NullPointer:
	default:
		name = basicNames[t.Kind]
	}
	return strings.TrimSpace(qualifiers + name + " " + inner)
}
