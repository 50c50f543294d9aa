//go:build ignore

// The loops of the commonest operations. A branch is dear under WebAssembly, so what is compiled is
// loops_unrolled.go, in which each is written out lane by lane. After a change, run
//
//	go test ./isa/internal/simt/alu -run Unrolled -update

package alu

func addLoop(d, a, b, _, _ *Row) {
	for i := range d {
		d[i] = a[i] + b[i]
	}
}

func subLoop(d, a, b, _, _ *Row) {
	for i := range d {
		d[i] = a[i] - b[i]
	}
}

func mulLoop(d, a, b, _, _ *Row) {
	for i := range d {
		d[i] = a[i] * b[i]
	}
}

func madLoop(d, a, b, c, _ *Row) {
	for i := range d {
		d[i] = a[i]*b[i] + c[i]
	}
}

func madWideSignedLoop(d, a, b, c, _ *Row) {
	for i := range d {
		d[i] = uint64(int64(int32(a[i]))*int64(int32(b[i]))) + c[i]
	}
}

func madWideUnsignedLoop(d, a, b, c, _ *Row) {
	for i := range d {
		d[i] = uint64(uint32(a[i]))*uint64(uint32(b[i])) + c[i]
	}
}

func selectLoop(d, a, b, c, _ *Row) {
	for i := range d {
		d[i] = b[i] ^ (a[i]^b[i])&-(c[i]&1)
	}
}

func andLoop(d, a, b *Row, mask uint64) {
	for i := range d {
		d[i] = a[i] & b[i] & mask
	}
}

func orLoop(d, a, b *Row, mask uint64) {
	for i := range d {
		d[i] = (a[i] | b[i]) & mask
	}
}

func xorLoop(d, a, b *Row, mask uint64) {
	for i := range d {
		d[i] = (a[i] ^ b[i]) & mask
	}
}

func shlLoop(d, a, b, _, _ *Row) {
	for i := range d {
		d[i] = a[i] << uint32(b[i])
	}
}

func shrLoop(d, a, b *Row, mask uint64) {
	for i := range d {
		d[i] = a[i] & mask >> uint32(b[i])
	}
}

// extendLoop copies a bit over the spare ones above it.
func extendLoop(d, a *Row, spare uint, mask uint64) {
	spare &= 63
	for i := range d {
		d[i] = uint64(int64(a[i]<<spare)>>spare) & mask
	}
}

// lessLoop compares the bits in mask as unsigned numbers, after inverting those in sign.
func lessLoop(d, a, b *Row, mask, sign, negate uint64) {
	for i := range d {
		d[i] = bit(a[i]&mask^sign < b[i]&mask^sign) ^ negate
	}
}

func equalLoop(d, a, b *Row, mask, negate uint64) {
	for i := range d {
		d[i] = bit((a[i]^b[i])&mask == 0) ^ negate
	}
}

func addSingles(d, a, b *singles) {
	for i := range d {
		d[i].value = a[i].value + b[i].value
	}
}

func subSingles(d, a, b *singles) {
	for i := range d {
		d[i].value = a[i].value - b[i].value
	}
}

func mulSingles(d, a, b *singles) {
	for i := range d {
		d[i].value = a[i].value * b[i].value
	}
}

// mayHoldNaN can say true of a row that has none.
func mayHoldNaN(d *singles) bool {
	var sum float32
	for i := range d {
		sum += d[i].value
	}
	return sum != sum
}
