package opt

import (
	"math/bits"

	"warpline/isa/cuda/internal/ir"
)

// possibleBits returns a mask of the bits of integer v that may be one. It is also an upper bound on v.
func possibleBits(v *ir.Value) uint64 { return bitsWithin(v, 5) }

func nonNegative(v *ir.Value) bool { return possibleBits(v) <= v.Type.Mask()>>1 }

func onesUpTo(n uint64) uint64 { return 1<<bits.Len64(n) - 1 }

func bitsWithin(v *ir.Value, depth int) uint64 {
	all := v.Type.Mask()
	switch {
	case v.Op == ir.Const:
		return v.Unsigned()
	case v.Op == ir.Special:
		return onesUpTo(uint64(v.Imm))
	case depth == 0 || v.Op <= ir.Copy || v.Op > ir.SExt || v.Op == ir.Cmp || v.Type.IsFloat():
		return all
	case v.Op == ir.Select:
		return bitsWithin(v.Args[1], depth-1) | bitsWithin(v.Args[2], depth-1)
	}
	x := bitsWithin(v.Args[0], depth-1)
	if len(v.Args) == 1 {
		if v.Op == ir.Trunc || v.Op == ir.ZExt || v.Op == ir.SExt && x <= v.Args[0].Type.Mask()>>1 {
			return x & all
		}
		return all
	}
	return combineBits(v, x, bitsWithin(v.Args[1], depth-1)) & all
}

func combineBits(v *ir.Value, x, y uint64) uint64 {
	constant := v.Args[1].IsConst()
	switch v.Op {
	case ir.And:
		return x & y
	case ir.Or, ir.Xor, ir.UMin, ir.UMax, ir.SMin, ir.SMax:
		return x | y
	case ir.Add:
		if sum, carry := bits.Add64(x, y, 0); carry == 0 {
			return onesUpTo(sum) &^ (1<<bits.TrailingZeros64(x|y) - 1)
		}
	case ir.Mul:
		if high, low := bits.Mul64(x, y); constant && y&(y-1) == 0 {
			return low
		} else if high == 0 {
			return onesUpTo(low) &^ (1<<(bits.TrailingZeros64(x)+bits.TrailingZeros64(y)) - 1)
		}
	case ir.LShr:
		if constant {
			return x >> y
		}
		return onesUpTo(x)
	case ir.UDiv, ir.URem: // by zero, either gives all ones
		if constant && y != 0 && v.Op == ir.URem {
			return onesUpTo(y - 1)
		} else if constant && y != 0 {
			return onesUpTo(x / y)
		}
	}
	return ^uint64(0)
}

// cannotWrap reports whether an Add, Sub or Mul gives its true signed result.
func cannotWrap(v *ir.Value) bool {
	if v.Flags&ir.NoWrap != 0 {
		return true
	}
	x, y := possibleBits(v.Args[0]), possibleBits(v.Args[1])
	if v.Op == ir.Mul {
		return bits.Len64(x)+bits.Len64(y) < int(v.Type.Bits())
	}
	return x|y <= v.Type.Mask()>>2
}

// log2 returns k if v is the constant 2 to the power k, or else -1.
func log2(v *ir.Value) int64 {
	if !v.IsConst() || bits.OnesCount64(v.Unsigned()) != 1 {
		return -1
	}
	return int64(bits.TrailingZeros64(v.Unsigned()))
}
