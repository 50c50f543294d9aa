package alu

// A Type says how to read the bits of a lane.
type Type uint8

// The types. B is untyped bits, U unsigned and S signed; x2 is two elements, the first lowest.
const (
	NoType Type = iota
	Pred
	B8
	B16
	B32
	B64
	U8
	U16
	U32
	U64
	S8
	S16
	S32
	S64
	F16
	BF16
	F32
	F64
	TF32 // an f32 whose low 13 bits are zero
	E4M3
	E5M2
	U16x2
	S16x2
	F16x2
	BF16x2
	F32x2
	E4M3x2
	E5M2x2
)

var types = [...]struct {
	name    string
	bits    int
	element Type // of a packed type
}{
	NoType: {}, Pred: {"pred", 1, 0},
	B8: {"b8", 8, 0}, B16: {"b16", 16, 0}, B32: {"b32", 32, 0}, B64: {"b64", 64, 0},
	U8: {"u8", 8, 0}, U16: {"u16", 16, 0}, U32: {"u32", 32, 0}, U64: {"u64", 64, 0},
	S8: {"s8", 8, 0}, S16: {"s16", 16, 0}, S32: {"s32", 32, 0}, S64: {"s64", 64, 0},
	F16: {"f16", 16, 0}, BF16: {"bf16", 16, 0}, F32: {"f32", 32, 0}, F64: {"f64", 64, 0},
	TF32: {"tf32", 32, 0}, E4M3: {"e4m3", 8, 0}, E5M2: {"e5m2", 8, 0},
	U16x2: {"u16x2", 32, U16}, S16x2: {"s16x2", 32, S16},
	F16x2: {"f16x2", 32, F16}, BF16x2: {"bf16x2", 32, BF16}, F32x2: {"f32x2", 64, F32},
	E4M3x2: {"e4m3x2", 16, E4M3}, E5M2x2: {"e5m2x2", 16, E5M2},
}

// ParseType returns the type with a name such as "f32".
func ParseType(name string) (Type, bool) {
	for t := Pred; int(t) < len(types); t++ {
		if types[t].name == name {
			return t, true
		}
	}
	return NoType, false
}

func (t Type) String() string { return types[t].name }

// Bits returns the width of the type, all its elements together.
func (t Type) Bits() int { return types[t].bits }

// Element returns the type and number of a packed type's elements, and otherwise t and 1.
func (t Type) Element() (element Type, count int) {
	if e := types[t].element; e != NoType {
		return e, 2
	}
	return t, 1
}

// Signed reports whether the type's elements are signed integers.
func (t Type) Signed() bool { return S8 <= t && t <= S64 || t == S16x2 }

// Float reports whether the type's elements are floating-point numbers.
func (t Type) Float() bool { return F16 <= t && t <= E5M2 || t >= F16x2 }

// Extend returns the value in x's low bits at 64 bits, with its sign if the type is signed.
func (t Type) Extend(x uint64) uint64 {
	spare := t.spare()
	if S8 <= t && t <= S64 {
		return uint64(int64(x<<spare) >> spare)
	}
	return x << spare >> spare
}

// spare returns the number of bits of a lane that lie above the value.
func (t Type) spare() uint { return uint(64-t.Bits()) & 63 }

// limits returns the least and greatest values of an integer type.
func (t Type) limits() (least int64, greatest uint64) {
	if t.Signed() {
		return -1 << (t.Bits() - 1), ones(t.Bits() - 1)
	}
	return 0, ones(t.Bits())
}

// A Rounding says which neighbour stands for a result that a format cannot hold.
type Rounding uint8

// The roundings.
const (
	Nearest Rounding = iota // ties to even
	Zero
	Down
	Up
	Away // nearest, with ties away from zero
)

// A Mode holds an operation's modifiers. The zero Mode is plain IEEE 754, or wrapping, arithmetic.
type Mode struct {
	Round Rounding
	// FTZ flushes subnormal sources and results to zero, keeping the sign.
	FTZ bool
	// Sat clamps a floating-point result to [0, 1], and an integer to its type's range.
	Sat bool
	// Relu turns a negative result into zero.
	Relu bool
	// Finite turns an infinite result into the largest finite one.
	Finite bool
	// KeepNaN makes Min and Max return NaN if either source is NaN.
	KeepNaN bool
	// XorSign makes Min and Max compare magnitudes, and give the result the product's sign.
	XorSign bool
}
