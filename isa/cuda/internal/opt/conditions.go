package opt

import "warpline/isa/cuda/internal/ir"

// The rules of algebra for comparisons and selects.

func (s *simplifier) comparison(v, x, y *ir.Value) *ir.Value {
	cond := v.Cond()
	equality := cond == ir.Equal || cond == ir.NotEqual
	switch {
	case x.Type.IsFloat():
		if a, b := s.asFloat(x), s.asFloat(y); a != nil && b != nil {
			return s.compare(cond, a, b)
		}
		return nil
	case x == y:
		return s.truth(cond&ir.Equal != 0)
	case equality && x.Op == ir.ZExt && x.Args[0].Type == ir.Pred && (y.Is(0) || y.Is(1)):
		if (cond == ir.Equal) == y.Is(1) {
			return x.Args[0]
		}
		return s.not(x.Args[0])
	case equality && y.Is(0) && x.Op == ir.SRem && log2(x.Args[1]) > 0:
		return s.compare(cond, s.with(ir.And, x.Args[0], x.Args[1].Imm-1, 0), y)
	case equality && x.Op == ir.ZExt && y.Op == ir.ZExt && x.Args[0].Type == ir.Pred && y.Args[0].Type == ir.Pred:
		differ := s.make(ir.Xor, ir.Pred, x.Args[0], y.Args[0])
		if cond == ir.Equal {
			return s.not(differ)
		}
		return differ
	case !y.IsConst() || y.Imm < 0 || cond&ir.Unsigned == 0 && !nonNegative(x):
		return nil
	}
	outcomes := ir.Less | ir.Equal | ir.Greater
	if largest := possibleBits(x); y.Imm == 0 {
		outcomes &^= ir.Less
	} else if largest < y.Unsigned() {
		outcomes = ir.Less
	}
	if cond&outcomes == 0 || cond&outcomes == outcomes {
		return s.truth(cond&outcomes != 0)
	}
	return nil
}

func (s *simplifier) choice(v, cond, x, y *ir.Value) *ir.Value {
	switch {
	case cond.Is(1) || x == y:
		return x
	case cond.Is(0):
		return y
	case withConst(cond, ir.Xor):
		return s.make(ir.Select, v.Type, cond.Args[0], y, x)
	case x.Op == ir.Select && x.Args[2] == y:
		return s.make(ir.Select, v.Type, s.make(ir.And, ir.Pred, cond, x.Args[0]), x.Args[1], y)
	case y.Op == ir.Select && y.Args[1] == x:
		return s.make(ir.Select, v.Type, s.make(ir.Or, ir.Pred, cond, y.Args[0]), x, y.Args[2])
	case v.Type == ir.Pred && x.Is(1):
		return s.make(ir.Or, ir.Pred, cond, y)
	case v.Type == ir.Pred && y.Is(0):
		return s.make(ir.And, ir.Pred, cond, x)
	case v.Type == ir.Pred: // PTX cannot select predicates
		return s.make(ir.Or, ir.Pred, s.make(ir.And, ir.Pred, cond, x), s.make(ir.And, ir.Pred, s.not(cond), y))
	case cond.Op != ir.Cmp || v.Type.IsFloat() || cond.Cond()&ir.NotEqual == 0 || cond.Cond()&ir.NotEqual == ir.NotEqual:
		return nil
	}
	order := cond.Cond()
	if cond.Args[0] == y && cond.Args[1] == x {
		order = order.Swapped()
	} else if cond.Args[0] != x || cond.Args[1] != y {
		return nil
	}
	op := ir.SMin
	if order&ir.Greater != 0 {
		op = ir.SMax
	}
	if order&ir.Unsigned != 0 {
		op += ir.UMin - ir.SMin
	}
	return s.make(op, v.Type, x, y)
}
