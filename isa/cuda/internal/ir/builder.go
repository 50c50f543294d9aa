package ir

import "warpline/isa/cuda/internal/source"

// A Builder appends instructions to a block. Operations on constants become constants.
type Builder struct {
	*Module
	Block *Block
	Pos   source.Pos
}

// At returns a builder for the end of b.
func At(b *Block, pos source.Pos) Builder { return Builder{b.Func.Module, b, pos} }

// Emit appends an instruction with no folding.
func (b *Builder) Emit(op Op, t Type, args ...*Value) *Value {
	return b.Block.Append(b.NewValue(op, t, b.Pos, args...))
}

// Fold returns the constant that an operation gives, or nil if it is not one.
func (m *Module) Fold(op Op, t Type, imm int64, args []*Value) *Value {
	if op <= Copy || op > Bitcast {
		return nil
	}
	var x [3]int64
	for i, arg := range args {
		if arg.Op != Const {
			return nil
		}
		x[i] = arg.Imm
	}
	if n, ok := Evaluate(op, t, args[0].Type, imm, x); ok {
		return m.Const(t, n)
	}
	return nil
}

// Op returns an operation's result, of type t.
func (b *Builder) Op(op Op, t Type, args ...*Value) *Value {
	if c := b.Fold(op, t, 0, args); c != nil {
		return c
	}
	return b.Emit(op, t, args...)
}

// Binary returns x op y, of x's type.
func (b *Builder) Binary(op Op, x, y *Value) *Value { return b.Op(op, x.Type, x, y) }

// With returns x op n.
func (b *Builder) With(op Op, x *Value, n int64) *Value {
	switch {
	case n == 0 && (op == Add || op == PtrAdd || op >= Shl && op <= AShr), n == 1 && op == Mul:
		return x
	case op >= Shl && op <= AShr:
		return b.Binary(op, x, b.Const(I32, n))
	}
	return b.Binary(op, x, b.Const(x.Type, n))
}

// Not returns the complement of x.
func (b *Builder) Not(x *Value) *Value { return b.With(Xor, x, -1) }

// Compare returns whether x and y meet cond.
func (b *Builder) Compare(cond Cond, x, y *Value) *Value {
	if c := b.Fold(Cmp, Pred, int64(cond), []*Value{x, y}); c != nil {
		return c
	}
	v := b.Emit(Cmp, Pred, x, y)
	v.Imm = int64(cond)
	return v
}

// Resize converts an integer or a predicate to another width.
func (b *Builder) Resize(x *Value, t Type, signed bool) *Value {
	switch {
	case x.Type == t:
		return x
	case x.Type > t:
		return b.Op(Trunc, t, x)
	case signed && x.Type != Pred:
		return b.Op(SExt, t, x)
	}
	return b.Op(ZExt, t, x)
}

// Reinterpret returns x's bits as a type of the same size.
func (b *Builder) Reinterpret(x *Value, t Type) *Value {
	if x.Type == t {
		return x
	}
	return b.Op(Bitcast, t, x)
}

// Load reads a value of type t, which is aligned to its size.
func (b *Builder) Load(t Type, address *Value) *Value {
	v := b.Emit(Load, t, address)
	v.Mem, v.Lanes, v.Align = t, 1, uint8(t.Size())
	return v
}

// Store writes x, which is aligned to its size.
func (b *Builder) Store(address, x *Value) *Value {
	v := b.Emit(Store, Void, address, x)
	v.Mem, v.Lanes, v.Align = x.Type, 1, uint8(x.Type.Size())
	return v
}

// Extract returns result i, of type t, of a tuple.
func (b *Builder) Extract(tuple *Value, t Type, i int) *Value {
	v := b.Emit(Extract, t, tuple)
	v.Imm = int64(i)
	return v
}
