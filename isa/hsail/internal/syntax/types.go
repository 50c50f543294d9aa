package syntax

import (
	"strconv"
	"strings"
)

// A Kind is what the bits of a value mean.
type Kind string

// The kinds of number. The others are handles, and are their type's whole name, such as "roimg".
const (
	Unsigned Kind = "u"
	Signed   Kind = "s"
	Float    Kind = "f"
	Bits     Kind = "b"
)

// A Type is Count elements of Bits bits each. The zero Type is no type.
type Type struct {
	Kind  Kind
	Bits  int
	Count int // more than 1 for a packed type
}

// Some types that opcodes fix.
var (
	B1  = Type{Bits, 1, 1}
	U32 = Type{Unsigned, 32, 1}
	U64 = Type{Unsigned, 64, 1}
)

// Width returns the bits in a whole value.
func (t Type) Width() int { return t.Bits * t.Count }

// Bytes returns the size of a value in memory.
func (t Type) Bytes() int { return (t.Width() + 7) / 8 }

// Packed reports whether a value has several elements.
func (t Type) Packed() bool { return t.Count > 1 }

// Element returns the type of one element.
func (t Type) Element() Type { return Type{t.Kind, t.Bits, 1} }

// Handle reports whether the type is an image, a sampler or a signal.
func (t Type) Handle() bool { return len(t.Kind) > 1 }

// Class returns the registers that hold the type.
func (t Type) Class() Class {
	switch w := t.Width(); {
	case w == 1:
		return Condition
	case w <= 32:
		return Single
	case w == 64:
		return Double
	}
	return Quad
}

func (t Type) String() string {
	switch {
	case t.Handle():
		return string(t.Kind)
	case t.Packed():
		return t.Element().String() + "x" + strconv.Itoa(t.Count)
	}
	return string(t.Kind) + strconv.Itoa(t.Bits)
}

var typesByName = func() map[string]Type {
	types := map[string]Type{}
	add := func(t Type) { types[t.String()] = t }
	for _, handle := range []Kind{"samp", "roimg", "woimg", "rwimg", "sig32", "sig64"} {
		add(Type{handle, 64, 1})
	}
	for _, bits := range []int{1, 8, 16, 32, 64, 128} {
		add(Type{Bits, bits, 1})
	}
	for _, kind := range []Kind{Unsigned, Signed, Float} {
		for bits := 8; bits <= 64; bits *= 2 {
			for _, width := range []int{bits, 32, 64, 128} {
				if width >= bits && (kind != Float || bits > 8) {
					add(Type{kind, bits, width / bits})
				}
			}
		}
	}
	return types
}()

// A typeSet is the types that an opcode takes, by family.
type typeSet uint16

const (
	int32s typeSet = 1 << iota // u32 s32
	int64s
	shortInts // 8 and 16 bits
	floats
	bit1
	bit32
	bit64
	bit128
	shortBits
	packedInts
	packedFloats
	handles

	ints    = int32s | int64s
	words   = bit32 | bit64
	packeds = packedInts | packedFloats
	numbers = ints | floats | packeds
)

func (s typeSet) has(t Type) bool {
	var family typeSet
	switch {
	case t == Type{}:
	case t.Handle():
		family = handles
	case t.Packed() && t.Kind == Float:
		family = packedFloats
	case t.Packed():
		family = packedInts
	case t.Kind == Float:
		family = floats
	case t.Kind == Bits:
		family = map[int]typeSet{1: bit1, 8: shortBits, 16: shortBits, 32: bit32, 64: bit64, 128: bit128}[t.Bits]
	default:
		family = map[int]typeSet{8: shortInts, 16: shortInts, 32: int32s, 64: int64s}[t.Bits]
	}
	return s&family != 0
}

// String lists the set for an error message.
func (s typeSet) String() string {
	var list []string
	for i, family := range []string{
		"u32, s32", "u64, s64", "u8, s8, u16, s16", "f16, f32, f64", "b1", "b32", "b64", "b128", "b8, b16",
		"packed integers", "packed floats",
	} {
		if s>>i&1 != 0 {
			list = append(list, family)
		}
	}
	return strings.Join(list, ", ")
}
