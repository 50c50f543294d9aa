package opt

import "warpline/isa/cuda/internal/ir"

// contract fuses a floating multiplication into the addition that uses it, where nvcc does: within
// one block, even if the product has other uses. The result is rounded once, so it matters which
// product of a*b + c*d is fused: the one with fewer uses, or else the first.
func contract(f *ir.Func) {
	f.CountUses()
	rewriteAll(f, func(b *ir.Builder, v *ir.Value) *ir.Value {
		if v.Op != ir.FAdd && v.Op != ir.FSub {
			return nil
		}
		var products [2]*ir.Value
		negated := [2]bool{false, v.Op == ir.FSub}
		for i, arg := range v.Args {
			if arg.Op == ir.FNeg && arg.Args[0].Op == ir.FMul {
				arg, negated[i] = arg.Args[0], !negated[i]
			}
			if arg.Op == ir.FMul && arg.Block == v.Block {
				products[i] = arg
			}
		}
		i := 0
		if products[0] == nil || products[1] != nil && products[1].Uses < products[0].Uses && v.Op == ir.FAdd {
			i = 1
		}
		if products[i] == nil {
			return nil
		}
		x, y, z := products[i].Args[0], products[i].Args[1], v.Args[1-i]
		if negated[i] && y.IsConst() {
			y = b.Op(ir.FNeg, v.Type, y)
		} else if negated[i] {
			x = b.Op(ir.FNeg, v.Type, x)
		}
		if i == 0 && v.Op == ir.FSub {
			z = b.Op(ir.FNeg, v.Type, z)
		}
		products[i].Uses--
		v.Become(ir.FMA, x, y, z)
		return nil
	})
}
