package opt

import (
	"slices"

	"warpline/isa/cuda/internal/ir"
)

// A fused multiply-add rounds once, so results depend on exactly which products are fused.
// These rules were found by reading what nvcc 13.0 and its assembler make of small kernels.

// orderProducts decides which product of a*b + c*d comes first, and so is fused. As in LLVM, it is
// the one of lower rank: roughly, the one whose inputs were loaded earlier.
func orderProducts(f *ir.Func) {
	isSumOfProducts := func(v *ir.Value) bool {
		return (v.Op == ir.FAdd || v.Op == ir.FSub) && v.Args[0].Op == ir.FMul && v.Args[1].Op == ir.FMul
	}
	if !slices.ContainsFunc(f.Blocks, func(b *ir.Block) bool { return slices.ContainsFunc(b.Values, isSumOfProducts) }) {
		return
	}
	reuseLoads(f)
	simplify(f, true)
	ranks := map[*ir.Value]int64{}
	for i, param := range f.Params {
		ranks[param] = int64(i) + 1
	}
	for i, b := range f.Blocks {
		next := int64(i+1) << 24
		b.Each(func(v *ir.Value) {
			if ranksByPosition(v) {
				next++
				ranks[v] = next
				return
			}
			for _, arg := range v.Args {
				ranks[v] = max(ranks[v], ranks[arg])
			}
			if v.Op != ir.FNeg {
				ranks[v]++
			}
			if v.Op == ir.FAdd && isSumOfProducts(v) {
				if x, y := v.Args[0], v.Args[1]; isNegative(x) || !isNegative(y) && ranks[y] < ranks[x] {
					slices.Reverse(v.Args)
				}
			}
		})
	}
}

// ranksByPosition reports whether v is, to LLVM, a phi, a memory access or a call.
func ranksByPosition(v *ir.Value) bool {
	switch v.Op {
	case ir.Phi, ir.Special, ir.Sqrt, ir.FMA, ir.FAbs, ir.FMin, ir.FMax:
		return true
	}
	return v.Op >= ir.Load
}

// isNegative reports whether a product has a minus sign, which turns its addition into a subtraction.
func isNegative(product *ir.Value) bool {
	return slices.ContainsFunc(product.Args, func(x *ir.Value) bool { return x.Op == ir.FNeg || x.IsConst() && x.Float() < 0 })
}

// mostSums is the most additions into which nvcc itself fuses one product.
const mostSums = 4

// contract fuses products into the sums that use them. nvcc does the additions, last first, and
// leaves the subtractions to the assembler. Neither fuses a product that is also needed by itself.
func contract(f *ir.Func) {
	f.Loops()
	f.CountUses()
	c := contractor{sums: map[*ir.Value][]*ir.Value{}, chosen: map[*ir.Value]int{}}
	var sums []*ir.Value
	f.Each(func(v *ir.Value) {
		if v.Op != ir.FAdd && v.Op != ir.FSub {
			return
		}
		sums = append(sums, v)
		for i := range v.Args {
			if product := productIn(v, i); product != nil {
				c.sums[product] = append(c.sums[product], v)
			}
		}
	})
	for _, sum := range slices.Backward(sums) {
		c.choose(sum, false)
	}
	for _, sum := range sums {
		c.choose(sum, true)
	}
	rewriteAll(f, func(b *ir.Builder, v *ir.Value) *ir.Value {
		if i, ok := c.chosen[v]; ok {
			fuse(b, v, i)
		}
		return nil
	})
}

type contractor struct {
	sums   map[*ir.Value][]*ir.Value // that use each product
	chosen map[*ir.Value]int         // the argument that each sum will fuse
}

// productIn returns the product that argument i of sum is, or is the negation of.
func productIn(sum *ir.Value, i int) *ir.Value {
	arg := sum.Args[i]
	if arg.Op == ir.FNeg && arg.Uses == 1 {
		arg = arg.Args[0]
	}
	if arg.Op != ir.FMul {
		return nil
	}
	return arg
}

// isAddition reports whether nvcc writes sum as an add. It adds the negation of a constant or of its multiple.
func isAddition(sum *ir.Value) bool {
	y := sum.Args[1]
	if sum.Op == ir.FSub {
		return y.IsConst() || y.Op == ir.FMul && y.Uses == 1 && y.Args[1].IsConst()
	}
	return sum.Args[0].Op != ir.FNeg && y.Op != ir.FNeg
}

func (c *contractor) choose(sum *ir.Value, assembler bool) {
	for i := range sum.Args {
		if _, done := c.chosen[sum]; done {
			return
		}
		if product := productIn(sum, i); product != nil && c.canFuse(product, assembler) {
			c.chosen[sum] = i
		}
	}
}

func (c *contractor) canFuse(product *ir.Value, assembler bool) bool {
	sums := c.sums[product]
	if len(sums) != int(product.Uses) || !assembler && len(sums) > mostSums || len(sums) > mostAccesses {
		return false
	}
	for _, sum := range sums {
		if i, done := c.chosen[sum]; done && productIn(sum, i) != product || !assembler && !isAddition(sum) {
			return false
		}
		// A product with one use sinks to it, but into a loop only if that takes no more registers.
		sinks := sum.Block.Loop == product.Block.Loop || assembler && (product.Args[0].Block == nil || product.Args[1].Block == nil)
		if sum.Block != product.Block && (len(sums) > 1 || !sinks) {
			return false
		}
	}
	return true
}

// fuse turns sum into a multiply-add of the product in its argument i.
func fuse(b *ir.Builder, sum *ir.Value, i int) {
	product, z := sum.Args[i], sum.Args[1-i]
	negated := i == 1 && sum.Op == ir.FSub
	if product.Op == ir.FNeg {
		product, negated = product.Args[0], !negated
	}
	x, y := product.Args[0], product.Args[1]
	if negated && y.IsConst() {
		y = b.Op(ir.FNeg, sum.Type, y)
	} else if negated {
		x = b.Op(ir.FNeg, sum.Type, x)
	}
	if i == 0 && sum.Op == ir.FSub {
		z = b.Op(ir.FNeg, sum.Type, z)
	}
	sum.Become(ir.FMA, x, y, z)
}
