package alu

// A Scalar is an operation on one lane. It ignores the sources that it does not use.
type Scalar func(a, b, c, e uint64) uint64

// An Op is an operation that can still be built upon. Lane defines it. The commonest operations
// also have a loop of their own, because a call for each lane is dear under WebAssembly.
//
// Go inlines nothing into the closures of a function that is itself inlined, so some of the
// functions that make an Op are marked noinline.
type Op struct {
	Lane Scalar
	loop Func
}

// Lift makes an operation of a function on one lane.
func Lift(lane Scalar) Op { return Op{Lane: lane} }

// zeros stands in for a source that an operation does not use. Nothing writes it.
var zeros Row

func orZeros(r *Row) *Row {
	if r == nil {
		return &zeros
	}
	return r
}

// Func returns the operation on whole rows.
func (o Op) Func() Func {
	if o.loop != nil {
		return o.loop
	}
	lane := o.Lane
	return func(d, a, b, c, e *Row) {
		a, b, c, e = orZeros(a), orZeros(b), orZeros(c), orZeros(e)
		for i := range d {
			d[i] = lane(a[i], b[i], c[i], e[i])
		}
	}
}

// Then passes the operation's result through f.
func (o Op) Then(f func(uint64) uint64) Op {
	return Lift(func(a, b, c, e uint64) uint64 { return f(o.Lane(a, b, c, e)) })
}

// Packed applies the operation to each of count elements that lie side by side in a lane.
func (o Op) Packed(bits, count int) Op {
	if count == 1 {
		return o
	}
	mask := ones(bits)
	return Lift(func(a, b, c, e uint64) (d uint64) {
		for at := 0; at < bits*count; at += bits {
			d |= o.Lane(a>>at, b>>at, c>>at, e>>at) & mask << at
		}
		return d
	})
}

func unary(f func(a uint64) uint64) Op {
	return Lift(func(a, _, _, _ uint64) uint64 { return f(a) })
}

// ones returns a mask of the n lowest bits.
func ones(n int) uint64 { return 1<<n - 1 }

// bit returns 1 for true and 0 for false.
func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
