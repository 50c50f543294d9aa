package trace

import (
	"encoding/binary"

	"warpline/isa"
)

// A warp's instructions are kept as compact code, a few bytes for each:
//
//	varint   its Static's number, doubled; plus one if the mask differs from the one before
//	4 bytes  the mask, if it differs
//
// and then its addresses (see addresses.go), if the Static is Addressed and the mask is not zero.

// A Block is the instructions of one thread block. It never changes, so checkpoints share it.
type Block struct {
	Place isa.Dim
	// Line is where the block starts in a grouped text file; otherwise 0.
	Line int
	// Warps has an entry for every warp of the block, recorded or not.
	Warps []Warp
}

// A Warp is the instructions of one warp, with a summary that shows whether they are whole.
type Warp struct {
	code []byte
	// Last is its last instruction, or nil if it has none.
	Last *Static
	// Instructions counts them all, and Barriers those that wait for the whole block.
	Instructions, Barriers uint32
	// Gap is true if an instruction seems to be missing from a straight run.
	Gap bool
}

// Bytes returns about how much memory the block takes.
func (b *Block) Bytes() int64 {
	n := int64(blockOverhead + warpOverhead*len(b.Warps))
	for i := range b.Warps {
		n += int64(len(b.Warps[i].code))
	}
	return n
}

const blockOverhead, warpOverhead = 160, 48

// A Cursor is a place in a warp's instructions. A copy goes on independently.
type Cursor struct {
	// Static is the instruction at the cursor, or nil at the end.
	Static *Static
	Mask   uint32

	code []byte
	at   int
	base uint64
}

// Start returns a cursor at the warp's first instruction.
func (t *Trace) Start(w *Warp) Cursor {
	c := Cursor{code: w.code}
	t.Advance(&c)
	return c
}

// Accesses reports whether the instruction at the cursor has addresses, which must be read
// before the cursor advances.
func (c *Cursor) Accesses() bool { return c.Static.Addressed && c.Mask != 0 }

// Advance moves the cursor to the next instruction.
func (t *Trace) Advance(c *Cursor) {
	if c.at == len(c.code) {
		c.Static = nil
		return
	}
	head, at := varint(c.code, c.at)
	if head&1 != 0 {
		c.Mask = binary.LittleEndian.Uint32(c.code[at:])
		at += 4
	}
	c.Static, c.at = t.statics[head>>1], at
}

// Skip is Advance for a caller that has not read the addresses.
func (t *Trace) Skip(c *Cursor) {
	if c.Accesses() {
		var unused [64]uint64
		t.Addresses(c, &unused)
	}
	t.Advance(c)
}

// varint is binary.Uvarint for code that we wrote ourselves: small enough to be inlined.
func varint(code []byte, at int) (value uint64, next int) {
	for shift := uint(0); ; shift += 7 {
		b := code[at]
		at++
		value |= uint64(b&0x7f) << (shift & 63)
		if b < 0x80 {
			return value, at
		}
	}
}

func signedVarint(code []byte, at int) (value uint64, next int) {
	value, next = varint(code, at)
	return value>>1 ^ -(value & 1), next
}

// A writer makes the code of one warp.
type writer struct {
	Warp
	writerState
	// beforeCopy is the state before the last instruction, if that is the first of LDGSTS's two
	// records; and copyAt is the length of the code then.
	beforeCopy writerState
	copyAt     int
	copyOpen   bool
	// atBarrier are the lanes that have reached the latest barrier.
	atBarrier uint32
}

type writerState struct {
	mask uint32
	base uint64
}

// add writes an instruction, but not its addresses.
func (w *writer) add(s *Static, mask uint32) {
	if s.Opcode == isa.CopyAsync || s.Opcode == isa.Barrier {
		w.noteSpecial(s, mask)
	}
	if last := w.Last; last != nil && last.NextPC != s.PC && last.skipsTo(s) {
		w.Gap = true
	}
	w.Last = s
	w.Instructions++
	if mask == w.mask {
		w.code = binary.AppendUvarint(w.code, uint64(s.number)<<1)
		return
	}
	w.mask = mask
	w.code = binary.LittleEndian.AppendUint32(binary.AppendUvarint(w.code, uint64(s.number)<<1|1), mask)
}

func (w *writer) noteSpecial(s *Static, mask uint32) {
	switch {
	case s.Opcode == isa.Barrier:
		if mask == 0 || s.Barrier.Warps > 0 {
			return
		}
		// The parts of a divergent warp reach one barrier one after another.
		if w.atBarrier == 0 || w.atBarrier&mask != 0 {
			w.Barriers, w.atBarrier = w.Barriers+1, 0
		}
		w.atBarrier |= mask
	case w.copyOpen && w.Last.Opcode == isa.CopyAsync && w.Last.PC == s.PC:
		// LDGSTS is recorded with its shared address and again with its global one. Keep the
		// second, as Accel-Sim's grouping does.
		w.code, w.writerState, w.copyOpen = w.code[:w.copyAt], w.beforeCopy, false
		w.Instructions--
	default:
		w.beforeCopy, w.copyAt, w.copyOpen = w.writerState, len(w.code), true
	}
}
