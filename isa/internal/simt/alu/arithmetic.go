package alu

// The operations here take an integer or a floating-point type, but not a packed one: see Packed.

// Add returns a + b.
func Add(t Type, m Mode) Op {
	switch {
	case t.Float():
		return floatAdd(t, m)
	case m.Sat:
		return saturating(t, false)
	}
	return Op{func(a, b, _, _ uint64) uint64 { return a + b }, addLoop}
}

// Sub returns a - b.
func Sub(t Type, m Mode) Op {
	switch {
	case t.Float():
		return floatSub(t, m)
	case m.Sat:
		return saturating(t, true)
	}
	return Op{func(a, b, _, _ uint64) uint64 { return a - b }, subLoop}
}

// Mul returns a × b; for integers, its low half.
func Mul(t Type, m Mode) Op {
	switch {
	case t.Float():
		return floatMul(t, m)
	case m.Sat:
		return saturatingMul(t)
	}
	return Op{func(a, b, _, _ uint64) uint64 { return a * b }, mulLoop}
}

// Mad returns a × b + c. A floating-point result is rounded once; an integer one wraps.
func Mad(t Type, m Mode) Op {
	if t.Float() {
		return floatMad(t, m)
	}
	return Op{func(a, b, c, _ uint64) uint64 { return a*b + c }, madLoop}
}

// Div returns a / b. An integer quotient is truncated, and is all ones if b is zero.
func Div(t Type, m Mode) Op {
	if t.Float() {
		return floatDiv(t, m)
	}
	return dividing(t, false)
}

// Min returns the lesser of a and b.
func Min(t Type, m Mode) Op { return extreme(t, m, false) }

// Max returns the greater of a and b.
func Max(t Type, m Mode) Op { return extreme(t, m, true) }

func extreme(t Type, m Mode, greatest bool) Op {
	if t.Float() {
		return floatExtreme(t, m, greatest)
	}
	rank := orderOf(t)
	pick := func(a, b uint64) uint64 {
		if (rank.of(b) > rank.of(a)) == greatest {
			return b
		}
		return a
	}
	op := Op{func(a, b, _, _ uint64) uint64 { return pick(a, b) }, func(d, a, b, _, _ *Row) {
		for i := range d {
			d[i] = pick(a[i], b[i])
		}
	}}
	if m.Relu {
		return op.Then(func(x uint64) uint64 { return uint64(max(int64(t.Extend(x)), 0)) })
	}
	return op
}

// Abs returns the magnitude of a.
func Abs(t Type, m Mode) Op {
	if t.Float() {
		return floatSign(t, m, false)
	}
	neg := Neg(t, m).Lane
	return Lift(func(a, _, _, _ uint64) uint64 {
		if int64(a<<t.spare()) < 0 {
			return neg(a, 0, 0, 0)
		}
		return a
	})
}

// Neg returns -a.
func Neg(t Type, m Mode) Op {
	switch {
	case t.Float():
		return floatSign(t, m, true)
	case m.Sat:
		sub := saturating(t, true).Lane
		return unary(func(a uint64) uint64 { return sub(0, a, 0, 0) })
	}
	return Lift(func(a, _, _, _ uint64) uint64 { return -a })
}
