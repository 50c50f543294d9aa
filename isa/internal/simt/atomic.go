package simt

// An AtomicOp is an integer operation that memory can do in one indivisible step.
type AtomicOp uint8

// The integer atomics. CompareSwap stores c if it finds b. Increment and Decrement wrap at b.
const (
	AtomicAdd AtomicOp = iota
	AtomicSub
	AtomicMin
	AtomicMax
	AtomicAnd
	AtomicOr
	AtomicXor
	AtomicExchange
	AtomicCompareSwap
	AtomicIncrement
	AtomicDecrement
)

// Combiner returns the operation on integers of the given width.
func (op AtomicOp) Combiner(bits int, signed bool) Combiner {
	mask := ^uint64(0) >> (64 - bits)
	var flip uint64 // flipping the sign bit makes signed numbers compare as unsigned ones
	if signed {
		flip = 1 << (bits - 1)
	}
	return [...]Combiner{
		AtomicAdd:      func(old, b, _ uint64, _ Space) uint64 { return old + b },
		AtomicSub:      func(old, b, _ uint64, _ Space) uint64 { return old - b },
		AtomicMin:      func(old, b, _ uint64, _ Space) uint64 { return min(old^flip, b&mask^flip) ^ flip },
		AtomicMax:      func(old, b, _ uint64, _ Space) uint64 { return max(old^flip, b&mask^flip) ^ flip },
		AtomicAnd:      func(old, b, _ uint64, _ Space) uint64 { return old & b },
		AtomicOr:       func(old, b, _ uint64, _ Space) uint64 { return old | b },
		AtomicXor:      func(old, b, _ uint64, _ Space) uint64 { return old ^ b },
		AtomicExchange: func(_, b, _ uint64, _ Space) uint64 { return b },
		AtomicCompareSwap: func(old, b, c uint64, _ Space) uint64 {
			if old == b&mask {
				return c
			}
			return old
		},
		AtomicIncrement: func(old, b, _ uint64, _ Space) uint64 {
			if old >= b&mask {
				return 0
			}
			return old + 1
		},
		AtomicDecrement: func(old, b, _ uint64, _ Space) uint64 {
			if old == 0 || old > b&mask {
				return b
			}
			return old - 1
		},
	}[op]
}
