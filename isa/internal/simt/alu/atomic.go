package alu

// An AtomicOp is a way to combine a value in memory with an operand.
type AtomicOp uint8

// The atomic operations.
const (
	AtomicAdd AtomicOp = iota
	AtomicSub
	AtomicMin
	AtomicMax
	AtomicAnd
	AtomicOr
	AtomicXor
	AtomicExchange
	AtomicCompareSwap // c if the old value equals b
	AtomicIncrement   // counts from 0 to b, and round again
	AtomicDecrement   // counts from b to 0, and round again
)

// Atomic returns the function that gives memory's new value from its old one, a, and the operands.
// The type may be packed.
func Atomic(op AtomicOp, t Type, m Mode) Scalar {
	element, count := t.Element()
	mask := ones(t.Bits())
	switch op {
	case AtomicAdd, AtomicSub, AtomicMin, AtomicMax:
		build := [...]func(Type, Mode) Op{Add, Sub, Min, Max}[op]
		return build(element, m).Packed(element.Bits(), count).Lane
	case AtomicAnd, AtomicOr, AtomicXor:
		return [...]func(Type) Op{And, Or, Xor}[op-AtomicAnd](t).Lane
	case AtomicCompareSwap:
		return func(old, b, c, _ uint64) uint64 {
			if (old^b)&mask == 0 {
				return c
			}
			return old
		}
	case AtomicIncrement:
		return func(old, b, _, _ uint64) uint64 { return (old + 1) * bit(old&mask < b&mask) }
	case AtomicDecrement:
		return func(old, b, _, _ uint64) uint64 {
			if old&mask == 0 || old&mask > b&mask {
				return b
			}
			return old - 1
		}
	default:
		return func(_, b, _, _ uint64) uint64 { return b }
	}
}
