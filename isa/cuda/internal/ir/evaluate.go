package ir

import (
	"cmp"
	"math"
)

// Evaluate does an operation on constants, as a GPU would. Its result has type t and its first
// argument type from. It declines where GPUs and hosts differ: on division by zero, and NaNs.
func Evaluate(op Op, t, from Type, imm int64, x [3]int64) (result int64, ok bool) {
	switch {
	case op == Bitcast:
		return x[0], true
	case op == Select:
		return x[2-x[0]], true
	case op == Cmp:
		if compare(from, Cond(imm), x[0], x[1])&Cond(imm) != 0 {
			return 1, true
		}
		return 0, true
	case op == SToF || op == UToF:
		return intToFloat(t, op == SToF, from, x[0]), true
	case op == FToS || op == FToU:
		return floatToInt(t, op == FToS, toFloat(from, x[0]))
	case t.IsFloat():
		return evaluateFloat(op, t, toFloat(from, x[0]), toFloat(from, x[1]), toFloat(from, x[2]))
	}
	result, ok = evaluateInt(op, x[0], x[1], uint64(x[0])&from.Mask(), uint64(x[1])&from.Mask())
	return t.Normalize(result), ok
}

func compare(t Type, c Cond, x, y int64) Cond {
	order := cmp.Compare(x, y)
	if t.IsFloat() {
		a, b := toFloat(t, x), toFloat(t, y)
		if math.IsNaN(a) || math.IsNaN(b) {
			return Unordered
		}
		order = cmp.Compare(a, b)
	} else if c&Unsigned != 0 {
		order = cmp.Compare(uint64(x), uint64(y))
	}
	return Less << (order + 1)
}

func evaluateInt(op Op, x, y int64, ux, uy uint64) (int64, bool) {
	if y == 0 && op >= SDiv && op <= URem {
		return 0, false
	}
	switch op {
	case Add, PtrAdd:
		return x + y, true
	case Sub:
		return x - y, true
	case Mul:
		return x * y, true
	case SDiv:
		return x / y, true
	case SRem:
		return x % y, true
	case UDiv:
		return int64(ux / uy), true
	case URem:
		return int64(ux % uy), true
	case And:
		return x & y, true
	case Or:
		return x | y, true
	case Xor:
		return x ^ y, true
	case Shl:
		return x << uint32(y), true
	case LShr:
		return int64(ux >> uint32(y)), true
	case AShr:
		return x >> uint32(y), true
	case SMin:
		return min(x, y), true
	case SMax:
		return max(x, y), true
	case UMin:
		return int64(min(ux, uy)), true
	case UMax:
		return int64(max(ux, uy)), true
	case Abs:
		return max(x, -x), true
	case Trunc, SExt:
		return x, true
	case ZExt:
		return int64(ux), true
	}
	return 0, false
}

// evaluateFloat works in float64, whose sums, products, quotients and roots round again to the
// right float32. Fused multiply-adds do not, so they are folded only when exact.
func evaluateFloat(op Op, t Type, x, y, z float64) (int64, bool) {
	var r float64
	switch op {
	case FAdd:
		r = x + y
	case FSub:
		r = x - y
	case FMul:
		r = x * y
	case FDiv:
		r = x / y
	case FNeg:
		r = -x
	case FAbs:
		r = math.Abs(x)
	case FMin:
		r = math.Min(x, y)
	case FMax:
		r = math.Max(x, y)
	case Sqrt:
		r = math.Sqrt(x)
	case FConv:
		r = x
	case FMA:
		r = math.FMA(x, y, z)
		if bits := math.Float64bits(r); t == F32 && (bits&(1<<29-1) == 1<<28 || r != 0 && math.Abs(r) < 0x1p-126) {
			return 0, false
		}
	default:
		return 0, false
	}
	if math.IsNaN(x) && op == FConv { // the NAN macro, as a double
		return fromFloat(t, math.Float64frombits(0x7ff8<<48)), true
	}
	return fromFloat(t, r), !math.IsNaN(r) && !math.IsNaN(x) && !math.IsNaN(y)
}

func intToFloat(t Type, signed bool, from Type, x int64) int64 {
	u := uint64(x) & from.Mask()
	switch {
	case t == F32 && signed:
		return fromFloat(t, float64(float32(x)))
	case t == F32:
		return fromFloat(t, float64(float32(u)))
	case signed:
		return fromFloat(t, float64(x))
	}
	return fromFloat(t, float64(u))
}

// floatToInt rounds towards zero and saturates.
func floatToInt(t Type, signed bool, x float64) (int64, bool) {
	top := math.Ldexp(1, int(t.Bits()))
	switch {
	case math.IsNaN(x):
		return 0, false
	case signed && x >= top/2:
		return int64(t.Mask() >> 1), true
	case signed:
		return int64(max(x, -top/2)), true
	case x >= top:
		return -1, true
	}
	return t.Normalize(int64(uint64(max(x, 0)))), true
}
