package alu

// Move returns a.
func Move() Op {
	return Op{func(a, _, _, _ uint64) uint64 { return a }, func(d, a, _, _, _ *Row) { *d = *a }}
}

// Select returns a where the predicate c is true, and b elsewhere.
func Select() Op {
	return Op{func(a, b, c, _ uint64) uint64 { return b ^ (a^b)&-(c&1) }, selectLoop}
}

// And returns a & b.
func And(t Type) Op {
	mask := ones(t.Bits())
	return Op{func(a, b, _, _ uint64) uint64 { return a & b & mask }, func(d, a, b, _, _ *Row) { andLoop(d, a, b, mask) }}
}

// Or returns a | b.
func Or(t Type) Op {
	mask := ones(t.Bits())
	return Op{func(a, b, _, _ uint64) uint64 { return (a | b) & mask }, func(d, a, b, _, _ *Row) { orLoop(d, a, b, mask) }}
}

// Xor returns a ^ b.
func Xor(t Type) Op {
	mask := ones(t.Bits())
	return Op{func(a, b, _, _ uint64) uint64 { return (a ^ b) & mask }, func(d, a, b, _, _ *Row) { xorLoop(d, a, b, mask) }}
}

// Not returns a with every bit inverted.
func Not(t Type) Op {
	mask := ones(t.Bits())
	return Op{func(a, _, _, _ uint64) uint64 { return ^a & mask }, func(d, a, _, _, _ *Row) {
		for i := range d {
			d[i] = ^a[i] & mask
		}
	}}
}

// Lookup returns any function of three bits, bit by bit: a, b and c, highest first, index the
// truth table in e.
func Lookup() Op {
	return Lift(func(a, b, c, table uint64) uint64 {
		pick := func(by, one, zero uint64) uint64 { return zero ^ (one^zero)&by }
		byC := func(row uint) uint64 { return pick(c, -(table >> (row + 1) & 1), -(table >> row & 1)) }
		return pick(a, pick(b, byC(6), byC(4)), pick(b, byC(2), byC(0)))
	})
}

// Shl shifts a left by the 32-bit count b. A count past the width leaves zero.
func Shl(Type) Op {
	return Op{func(a, b, _, _ uint64) uint64 { return a << uint32(b) }, shlLoop}
}

// Shr shifts a right by the 32-bit count b, filling with the sign if the type has one.
//
//go:noinline
func Shr(t Type) Op {
	if t.Signed() {
		spare := t.spare()
		shift := func(a, b uint64) uint64 { return uint64(int64(a<<(spare&63)) >> (spare & 63) >> uint32(b)) }
		return Op{func(a, b, _, _ uint64) uint64 { return shift(a, b) }, func(d, a, b, _, _ *Row) {
			for i := range d {
				d[i] = shift(a[i], b[i])
			}
		}}
	}
	mask := ones(t.Bits())
	return Op{func(a, b, _, _ uint64) uint64 { return a & mask >> uint32(b) }, func(d, a, b, _, _ *Row) { shrLoop(d, a, b, mask) }}
}

// count32 reads a bit count that either stops at 32 or wraps round.
func count32(x uint64, clamp bool) int {
	if clamp {
		return int(min(uint32(x), 32))
	}
	return int(x & 31)
}

// Funnel shifts the 64 bits b:a by c, and returns the 32 at the end that they move toward.
func Funnel(left, clamp bool) Op {
	return Lift(func(a, b, c, _ uint64) uint64 {
		both := b<<32 | a&ones(32)
		if left {
			return both << count32(c, clamp) >> 32
		}
		return both >> count32(c, clamp)
	})
}
