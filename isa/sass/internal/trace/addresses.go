package trace

import (
	"encoding/binary"
	"fmt"
	"math/bits"
)

// The forms that a warp's addresses take in its code. Each is a byte, then as a varint the first
// lane's address less that of the access before, and then:
const (
	strided   = iota // the stride from lane to lane
	listed           // for each further lane, its address less that of the lane before
	patterned        // the number of a pattern
)

// A pattern is each lane's distance from the first lane's address. Most instructions that are not
// evenly strided still use only a few patterns, which need then be parsed and stored only once.
type pattern [32]uint64

type patternKey struct {
	mask uint32
	text string
}

// The most patterns that are kept for one instruction, and for a whole program.
const instructionPatterns, programPatterns = 16, 1 << 15

// addresses reads an address for each lane in mask, in any of the tracer's three modes.
func (p *parser) addresses(s *scanner, static *Static, mask uint32, w *writer) error {
	mode, first, lanes := s.decimal(), s.hex(), bits.OnesCount32(mask)
	p.layout.addressEnd = s.at
	switch {
	case mode == 0:
		p.addFirst(w, listed, first)
		for range lanes - 1 {
			next := s.hex()
			w.addStep(int64(next - first))
			first = next
		}
		if lanes > 1 {
			p.layout.maskEnd = 0 // the rest of the line does not follow the first address, so no memo
		}
	case mode == 1:
		p.addFirst(w, strided, first)
		w.addStep(s.decimal())
	case mode != 2:
		return fmt.Errorf("its address mode is %d, not 0, 1 or 2", mode)
	case !p.addPatterned(s, static, mask, first, w):
		p.addFirst(w, listed, first)
		for range lanes - 1 {
			w.addStep(s.decimal())
		}
	}
	if s.failed {
		return fmt.Errorf("it does not have well-formed addresses for the %d lanes in its mask", lanes)
	}
	return nil
}

func (p *parser) addFirst(w *writer, form byte, address uint64) {
	w.addFirst(form, address)
	p.layout.form, p.layout.stepsAt = form, len(w.code)
}

// addPatterned adds the deltas that end a line as a pattern, if they are one or may become one.
func (p *parser) addPatterned(s *scanner, static *Static, mask uint32, first uint64, w *writer) bool {
	const fewestLanes, longest, hopeless = 4, 512, 64
	t, text := p.trace, s.text[s.at:]
	if static == nil || static.unpatterned > hopeless || bits.OnesCount32(mask) < fewestLanes || len(text) > longest {
		return false
	}
	number, known := t.patternNumbers[patternKey{mask, string(text)}]
	if !known {
		if static.unpatterned++; static.patterns == instructionPatterns || t.store.patterns == programPatterns {
			return false
		}
		var distances pattern
		var distance uint64
		for lanes := mask & (mask - 1); lanes != 0; lanes &= lanes - 1 {
			distance += uint64(s.decimal())
			distances[bits.TrailingZeros32(lanes)] = distance
		}
		if s.failed {
			return false
		}
		if t.patternNumbers == nil {
			t.patternNumbers = map[patternKey]int{}
		}
		number = len(t.patterns)
		t.patterns, t.patternNumbers[patternKey{mask, string(text)}] = append(t.patterns, &distances), number
		static.patterns++
		t.store.patterns++
	}
	static.unpatterned = 0
	p.addFirst(w, patterned, first)
	w.addStep(int64(number))
	return true
}

// addFirst starts the addresses of an access.
func (w *writer) addFirst(form byte, address uint64) {
	w.code = binary.AppendVarint(append(w.code, form), int64(address-w.base))
	w.base = address
}

func (w *writer) addStep(step int64) { w.code = binary.AppendVarint(w.code, step) }

// Addresses reads the address of each lane in the cursor's mask. It may change other lanes too.
// The loops are unrolled because Go's loops are slow in WebAssembly.
func (t *Trace) Addresses(c *Cursor, into *[64]uint64) {
	code := c.code
	form := code[c.at]
	step, at := signedVarint(code, c.at+1)
	c.base += step
	address, first := c.base, bits.TrailingZeros32(c.Mask)
	switch form {
	case strided:
		step, at = signedVarint(code, at)
		address -= uint64(first) * step
		for lane := 0; lane < 32; lane, address = lane+8, address+8*step {
			to := (*[8]uint64)(into[lane:])
			to[0], to[1], to[2], to[3] = address, address+step, address+2*step, address+3*step
			to[4], to[5], to[6], to[7] = address+4*step, address+5*step, address+6*step, address+7*step
		}
	case patterned:
		step, at = signedVarint(code, at)
		distances := t.patterns[step]
		for lane := 0; lane < 32; lane += 8 {
			to, d := (*[8]uint64)(into[lane:]), (*[8]uint64)(distances[lane:])
			to[0], to[1], to[2], to[3] = address+d[0], address+d[1], address+d[2], address+d[3]
			to[4], to[5], to[6], to[7] = address+d[4], address+d[5], address+d[6], address+d[7]
		}
	default:
		into[first] = address
		for lanes := c.Mask & (c.Mask - 1); lanes != 0; lanes &= lanes - 1 {
			step, at = signedVarint(code, at)
			address += step
			into[bits.TrailingZeros32(lanes)] = address
		}
	}
	c.at = at
}
