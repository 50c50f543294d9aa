package opt

import (
	"math"
	"slices"

	"warpline/isa/cuda/internal/ir"
)

func (s *simplifier) make(op ir.Op, t ir.Type, args ...*ir.Value) *ir.Value {
	return s.add(s.NewValue(op, t, s.current.Pos, args...))
}

// with returns x op n.
func (s *simplifier) with(op ir.Op, x *ir.Value, n int64, flags ir.Flags) *ir.Value {
	c := s.Const(x.Type, n)
	if op == ir.LShr {
		c = s.Const(ir.I32, n)
	}
	v := s.NewValue(op, x.Type, s.current.Pos, x, c)
	if c.Imm == n { // else the constant itself wrapped
		v.Flags = flags
	}
	return s.add(v)
}

func (s *simplifier) compare(cond ir.Cond, x, y *ir.Value) *ir.Value {
	v := s.NewValue(ir.Cmp, ir.Pred, s.current.Pos, x, y)
	v.Imm = int64(cond)
	return s.add(v)
}

func (s *simplifier) not(x *ir.Value) *ir.Value { return s.with(ir.Xor, x, -1, 0) }

func (s *simplifier) truth(b bool) *ir.Value {
	if b {
		return s.Const(ir.Pred, 1)
	}
	return s.Const(ir.Pred, 0)
}

// withConst reports whether v is "x op constant".
func withConst(v *ir.Value, op ir.Op) bool { return v.Op == op && v.Args[1].IsConst() }

// algebra returns a simpler value equal to v, or nil. It may put v's arguments in a standard order.
func (s *simplifier) algebra(v *ir.Value) *ir.Value {
	if v.Op.Commutes() || v.Op == ir.Cmp {
		if x, y := v.Args[0], v.Args[1]; x.IsConst() || !y.IsConst() && x.ID > y.ID && v.Op < ir.FAdd {
			if v.Args[0], v.Args[1] = y, x; v.Op == ir.Cmp {
				v.Imm = int64(v.Cond().Swapped())
			}
		}
	}
	switch v.Op {
	case ir.Add, ir.PtrAdd, ir.Sub, ir.Mul:
		return s.sumOrProduct(v, v.Args[0], v.Args[1])
	case ir.SDiv, ir.UDiv, ir.SRem, ir.URem:
		return s.division(v, v.Args[0], v.Args[1])
	case ir.And, ir.Or, ir.Xor:
		return s.logic(v, v.Args[0], v.Args[1])
	case ir.Shl, ir.LShr, ir.AShr:
		return s.shift(v, v.Args[0], v.Args[1])
	case ir.Cmp:
		return s.comparison(v, v.Args[0], v.Args[1])
	case ir.Select:
		return s.choice(v, s.decided(v.Args[0]), v.Args[1], v.Args[2])
	case ir.Trunc, ir.ZExt, ir.SExt, ir.Bitcast:
		return s.conversion(v, v.Args[0])
	case ir.FMul, ir.FDiv, ir.FNeg, ir.FConv:
		return s.floating(v, v.Args[0])
	case ir.Load:
		return s.load(v, v.Args[0])
	}
	return nil
}

func (s *simplifier) sumOrProduct(v, x, y *ir.Value) *ir.Value {
	switch {
	case v.Op == ir.Mul && y.Is(0):
		return y
	case v.Op == ir.Mul && y.Is(1), v.Op != ir.Mul && y.Is(0):
		return x
	case v.Op == ir.Sub && y.IsConst():
		return s.with(ir.Add, x, -y.Imm, v.Flags)
	case v.Op == ir.Sub && x == y:
		return s.Const(v.Type, 0)
	case v.Op == ir.Sub && x.Op == ir.Add && x.Args[0] == y:
		return x.Args[1]
	case v.Op == ir.Sub && x.Op == ir.Add && x.Args[1] == y:
		return x.Args[0]
	case v.Op == ir.Sub:
	case y.IsConst() && withConst(x, v.Op) && v.Op == ir.Mul:
		return s.with(ir.Mul, x.Args[0], x.Args[1].Imm*y.Imm, v.Flags&x.Flags)
	case y.IsConst() && withConst(x, v.Op):
		return s.with(v.Op, x.Args[0], x.Args[1].Imm+y.Imm, v.Flags&x.Flags)
	case v.Op == ir.PtrAdd && withConst(x, ir.PtrAdd): // the constant goes last, where an instruction can hold it
		return s.make(ir.PtrAdd, v.Type, s.make(ir.PtrAdd, v.Type, x.Args[0], y), x.Args[1])
	case v.Op == ir.Mul && log2(y) > 0 && withConst(x, ir.And):
		return s.scaledMask(x.Args[0], x.Args[1].Imm, y.Imm)
	case v.Op == ir.Add && !y.IsConst():
		return s.reassociate(v)
	}
	return nil
}

// scaledMask rewrites ((x + c) & mask) * scale, an index into a ring, so that the copies of an
// unrolled loop share x * scale. It returns nil for anything else.
func (s *simplifier) scaledMask(x *ir.Value, mask, scale int64) *ir.Value {
	if !withConst(x, ir.Add) {
		return nil
	}
	return s.with(ir.And, s.with(ir.Add, s.with(ir.Mul, x.Args[0], scale, 0), x.Args[1].Imm*scale, 0), mask*scale, 0)
}

// reassociate turns a + (b + c) into (a + b) + c if a + b is already at hand.
func (s *simplifier) reassociate(v *ir.Value) *ir.Value {
	for i, inner := range v.Args {
		if !withConst(inner, ir.Add) {
			continue
		}
		probe := ir.Value{Op: ir.Add, Type: v.Type, Args: []*ir.Value{v.Args[1-i], inner.Args[0]}}
		if probe.Args[0].ID > probe.Args[1].ID {
			slices.Reverse(probe.Args)
		}
		if sum := *s.table.find(&probe); sum != nil && sum.Block.Dominates(s.block) {
			return s.with(ir.Add, sum, inner.Args[1].Imm, v.Flags&inner.Flags&sum.Flags)
		}
	}
	return nil
}

func (s *simplifier) division(v, x, y *ir.Value) *ir.Value {
	quotient := v.Op == ir.SDiv || v.Op == ir.UDiv
	switch {
	case y.Is(1) && quotient:
		return x
	case y.Is(1):
		return s.Const(v.Type, 0)
	case v.Op == ir.SDiv || v.Op == ir.SRem:
		if nonNegative(x) && nonNegative(y) {
			return s.make(v.Op+1, v.Type, x, y)
		}
	case log2(y) >= 0 && quotient:
		return s.with(ir.LShr, x, log2(y), 0)
	case log2(y) >= 0:
		return s.with(ir.And, x, y.Imm-1, 0)
	}
	return nil
}

func (s *simplifier) logic(v, x, y *ir.Value) *ir.Value {
	ones := y.IsConst() && y.Unsigned() == v.Type.Mask()
	switch {
	case x == y && v.Op == ir.Xor:
		return s.Const(v.Type, 0)
	case x == y, y.Is(0) && v.Op != ir.And:
		return x
	case !y.IsConst():
		return nil
	case ones && v.Op == ir.Or:
		return y
	case ones && v.Op == ir.Xor && x.Op == ir.Cmp:
		return s.compare(x.Cond().Inverse(x.Args[0].Type), x.Args[0], x.Args[1])
	case withConst(x, v.Op):
		return s.make(v.Op, v.Type, x.Args[0], s.make(v.Op, v.Type, x.Args[1], y))
	case v.Op != ir.And:
		return nil
	}
	switch possible := possibleBits(x); {
	case possible&y.Unsigned() == 0:
		return s.Const(v.Type, 0)
	case possible&^y.Unsigned() == 0:
		return x
	}
	if rest := relevantPart(x, y.Unsigned()); rest != x {
		return s.make(ir.And, v.Type, rest, y)
	}
	return nil
}

// relevantPart returns a part of x that agrees with it in the bits of mask.
func relevantPart(x *ir.Value, mask uint64) *ir.Value {
	if x.Block != nil {
		x.Block.Func.Module.Descend()
	}
	switch {
	case x.Op == ir.Or && possibleBits(x.Args[0])&mask == 0:
		return relevantPart(x.Args[1], mask)
	case x.Op == ir.Or && possibleBits(x.Args[1])&mask == 0, withConst(x, ir.And) && x.Args[1].Unsigned()&mask == mask:
		return relevantPart(x.Args[0], mask)
	}
	return x
}

func (s *simplifier) shift(v, x, y *ir.Value) *ir.Value {
	switch {
	case y.Is(0) || x.Is(0):
		return x
	case v.Op == ir.AShr && nonNegative(x):
		return s.make(ir.LShr, v.Type, x, y)
	case !y.IsConst() || y.Unsigned() >= uint64(v.Type.Bits()) || v.Op == ir.AShr:
		return nil
	case v.Op == ir.Shl: // it is a shift again in the end; until then, one set of rules serves
		return s.with(ir.Mul, x, 1<<y.Imm, 0)
	case possibleBits(x)>>y.Imm == 0:
		return s.Const(v.Type, 0)
	case x.Op == ir.Mul && log2(x.Args[1]) == y.Imm:
		return s.with(ir.And, x.Args[0], int64(v.Type.Mask()>>y.Imm), 0)
	}
	if rest := relevantPart(x, v.Type.Mask()>>y.Imm<<y.Imm); rest != x {
		return s.make(ir.LShr, v.Type, rest, y)
	}
	return nil
}

func (s *simplifier) conversion(v, x *ir.Value) *ir.Value {
	extended := x.Op == ir.ZExt || x.Op == ir.SExt
	switch {
	case v.Op == ir.Bitcast:
		if x.Op == ir.Bitcast {
			return x.Args[0]
		}
	case v.Op == ir.Trunc && extended && x.Args[0].Type == v.Type:
		return x.Args[0]
	case extended && x.Args[0].Type < v.Type && (v.Op != ir.ZExt || x.Op == ir.ZExt):
		return s.make(x.Op, v.Type, x.Args[0])
	case v.Op == ir.Trunc && (extended || x.Op == ir.Trunc):
		return s.make(ir.Trunc, v.Type, x.Args[0])
	case v.Op == ir.Trunc:
		if rest := relevantPart(x, v.Type.Mask()); rest != x {
			return s.make(ir.Trunc, v.Type, rest)
		}
	case v.Op == ir.ZExt && x.Op == ir.Trunc && x.Args[0].Type == v.Type:
		return s.with(ir.And, x.Args[0], int64(x.Type.Mask()), 0)
	}
	return nil
}

// asFloat returns the float that double x holds exactly, or nil.
func (s *simplifier) asFloat(x *ir.Value) *ir.Value {
	switch {
	case x.Type != ir.F64:
	case x.Op == ir.FConv:
		return x.Args[0]
	case x.IsConst() && float64(float32(x.Float())) == x.Float():
		return s.Float(ir.F32, x.Float())
	}
	return nil
}

// floating applies only the rules that change no result.
func (s *simplifier) floating(v, x *ir.Value) *ir.Value {
	switch {
	case v.Op == ir.FNeg && x.Op == ir.FNeg, v.Op == ir.FConv && v.Type == ir.F32 && x.Op == ir.FConv:
		return x.Args[0]
	case v.Op == ir.FConv && (x.Op == ir.FAdd || x.Op == ir.FSub || x.Op == ir.FMul || x.Op == ir.FDiv):
		if a, b := s.asFloat(x.Args[0]), s.asFloat(x.Args[1]); a != nil && b != nil { // as in x * 0.5
			return s.make(x.Op, ir.F32, a, b)
		}
	case len(v.Args) == 2 && v.Args[1].IsConst():
		c := v.Args[1].Float()
		if fraction, exponent := math.Frexp(math.Abs(c)); c == 1 {
			return x
		} else if v.Op == ir.FDiv && fraction == 0.5 && exponent > -120 && exponent < 120 {
			return s.make(ir.FMul, v.Type, x, s.Float(v.Type, 1/c))
		}
	}
	return nil
}

func isLocalPlace(address *ir.Value) bool {
	base, _ := peel(address)
	return base.Op == ir.Addr && base.Var().Space == ir.Local
}

// load reads constant data while compiling, and looks through a choice between two local variables.
func (s *simplifier) load(v, address *ir.Value) *ir.Value {
	if v.Flags&ir.Volatile != 0 {
		return nil
	}
	base, offset := peel(address)
	if base.Op == ir.Select && isLocalPlace(base.Args[1]) && isLocalPlace(base.Args[2]) {
		var sides [2]*ir.Value
		for i := range sides {
			side := s.Clone(v)
			side.Args[0] = s.with(ir.PtrAdd, base.Args[i+1], offset, 0)
			sides[i] = s.add(side)
		}
		return s.make(ir.Select, v.Type, base.Args[0], sides[0], sides[1])
	}
	if base.Op == ir.Addr {
		if in := base.Var(); in.ReadOnly && in.Pointers == nil && offset >= 0 && offset+v.Mem.Size() <= int64(len(in.Data)) {
			return s.Const(v.Type, ir.ReadConstant(v.Type, in.Data[offset:]))
		}
	}
	return nil
}
