package simt

import (
	"slices"
	"unsafe"

	"warpline/isa"
	"warpline/isa/internal/simt/alu"
)

// A shadow remembers who last wrote and read each word of a block's shared memory, to find races
// and reads of bytes never written.
//
// Time here counts the block's synchronisations. Two accesses are taken as ordered if a barrier of
// the whole block came between them, or if both threads have synchronised with anyone since the
// first. That misses some races, but never blames a correct program.
type shadow struct {
	words    []word
	now      uint32
	barrier  uint32   // when the whole block last met
	lanes    []uint32 // when each thread last met others of its warp
	warps    []uint32 // when each warp last fenced, or passed a barrier or a lock
	warpSize int
}

type word struct {
	write   touch
	reads   [2]touch // the last, and an earlier one by another thread
	written uint8    // a bit for each byte
}

// A touch is one thread's access to some bytes of a word.
type touch struct {
	time   uint32
	pc     int32
	thread uint16
	bytes  uint8
	order  Order
}

func shadowCost(sharedBytes int) int { return (sharedBytes + 3) / 4 * int(unsafe.Sizeof(word{})) }

// reset returns an empty shadow, which is s if there is one.
func (s *shadow) reset(sharedBytes, warps, warpSize int) *shadow {
	if s == nil {
		return &shadow{
			words: make([]word, (sharedBytes+3)/4), lanes: make([]uint32, warps*warpSize),
			warps: make([]uint32, warps), warpSize: warpSize,
		}
	}
	clear(s.words)
	clear(s.lanes)
	clear(s.warps)
	s.now, s.barrier = 0, 0
	return s
}

func (s *shadow) clone() *shadow {
	if s == nil {
		return nil
	}
	clone := *s
	clone.words, clone.lanes, clone.warps = slices.Clone(s.words), slices.Clone(s.lanes), slices.Clone(s.warps)
	return &clone
}

func (s *shadow) syncLanes(warp int, mask uint64) {
	if s == nil {
		return
	}
	s.now++
	for ; mask != 0; mask &= mask - 1 {
		s.lanes[warp*s.warpSize+firstLane(mask)] = s.now
	}
}

func (s *shadow) passBarrier(warps, alive uint64) {
	if s == nil {
		return
	}
	s.now++
	if warps == alive {
		s.barrier = s.now
	}
	for ; warps != 0; warps &= warps - 1 {
		s.warps[firstLane(warps)] = s.now
	}
}

// synchronize notes a fence, an acquire or a release by lanes of the issuing warp.
func (x *execution) synchronize(mask uint64) {
	if s := x.block.shadow; s != nil {
		s.syncLanes(x.warp.index, mask)
		s.warps[x.warp.index] = s.now
	}
}

// acquire orders a thread that reads a volatile or atomic flag, if the thread that set it has fenced.
func (s *shadow) acquire(write, read *touch) {
	if write.order != Weak && write.thread != read.thread && s.warps[int(write.thread)/s.warpSize] > s.barrier {
		s.lanes[read.thread], s.warps[int(read.thread)/s.warpSize] = s.now, s.now
	}
}

// conflicts reports whether nothing orders an earlier access before this one.
func (x *execution) conflicts(earlier, now *touch) bool {
	s := x.block.shadow
	if earlier.bytes&now.bytes == 0 || earlier.time < s.barrier || earlier.thread == now.thread || min(earlier.order, now.order) != Weak {
		return false
	}
	if warp := int(earlier.thread) / s.warpSize; warp != x.warp.index {
		return min(s.warps[warp], s.warps[x.warp.index]) <= earlier.time
	}
	return !x.module.Lockstep && min(s.lanes[earlier.thread], s.lanes[now.thread]) <= earlier.time
}

// bytesOf returns a bit for each byte of the word at an address that lies in [start, end).
func bytesOf(word, start, end int) uint8 {
	return uint8(1<<min(end-word, 4) - 1<<max(start-word, 0))
}

// checkReads is checkRead for the lanes from one on.
func (x *execution) checkReads(first int, addresses []uint64, size int, order Order) {
	s := x.block.shadow
	now := touch{time: s.now, pc: x.pc, thread: uint16(x.thread(first)), bytes: wholeWord}
	for lane, address := range addresses {
		words := s.words[address/4:][:size/4]
		// The usual read, of words written before the last barrier, has nothing to report.
		usual := order == Weak && (address|uint64(size))%4 == 0
		for i := range words {
			usual = usual && words[i].written != 0 && words[i].write.time < s.barrier
		}
		if usual {
			for i := range words {
				s.noteRead(&words[i], now)
			}
		} else {
			x.checkRead(first+lane, int(address), size, order)
		}
		now.thread++
	}
}

const wholeWord = 0b1111

// noteRead remembers a read. Of earlier readers, one in another warp is the likeliest to race with
// a later write.
func (s *shadow) noteRead(w *word, now touch) {
	apart := int(w.reads[0].thread ^ now.thread)
	if apart >= s.warpSize || apart != 0 && (w.reads[1].bytes == 0 || w.reads[1].time < s.barrier) {
		w.reads[1] = w.reads[0]
	}
	w.reads[0] = now
}

func (x *execution) checkRead(lane, address, size int, order Order) {
	s := x.block.shadow
	now := touch{time: s.now, pc: x.pc, thread: uint16(x.thread(lane)), order: order}
	var written uint8
	for at := address &^ 3; at < address+size; at += 4 {
		w := &s.words[at/4]
		now.bytes = bytesOf(at, address, address+size)
		written |= w.written & now.bytes
		if order != Weak {
			s.acquire(&w.write, &now)
		}
		if w.write.time >= s.barrier && w.write.order != Synchronizing && x.conflicts(&w.write, &now) {
			x.race(&w.write, &now, "wrote", "reads", max(at, address))
		}
		s.noteRead(w, now)
	}
	// A vector may take in padding, so only a read of nothing but unwritten bytes counts.
	if key := (warningKey{isa.UnwrittenRead, x.pc, nowhere}); written == 0 && size > 0 && x.isNew(key) {
		warning := x.fault(lane, "reads %s, which no thread has written", x.describe(Shared, uint64(address))).
			Advise("shared memory starts with whatever was there, so write it, and wait at a barrier, before reading it")
		warning.Kind = isa.UnwrittenRead
		x.warn(key, warning)
	}
}

// checkWrite is told if the write leaves memory as it is. Then its order cannot matter, as when
// many threads set one flag.
func (x *execution) checkWrite(lane, address, size int, order Order, same bool) {
	s := x.block.shadow
	now := touch{time: s.now, pc: x.pc, thread: uint16(x.thread(lane)), order: order}
	for at := address &^ 3; at < address+size; at += 4 {
		w := &s.words[at/4]
		now.bytes = bytesOf(at, address, address+size)
		if same && now.bytes&^w.written == 0 {
			if order == Weak && x.conflicts(&w.write, &now) {
				w.write.bytes &^= now.bytes // either thread may now read its own write
			}
			continue
		}
		if x.conflicts(&w.write, &now) {
			x.race(&w.write, &now, "wrote", "writes", max(at, address))
		}
		for i := range w.reads {
			// A loop of compare-and-swap starts from a plain read, which may be stale.
			if order != Synchronizing && x.conflicts(&w.reads[i], &now) {
				x.race(&w.reads[i], &now, "read", "writes", max(at, address))
			}
		}
		w.write, w.written = now, w.written|now.bytes
	}
}

func (x *execution) race(earlier, now *touch, did, does string, address int) {
	key := warningKey{isa.Race, min(earlier.pc, now.pc), max(earlier.pc, now.pc)}
	if !x.isNew(key) {
		return
	}
	advice := "put a barrier such as __syncthreads() between the two"
	switch {
	case earlier.pc == now.pc && did == "wrote" && does == "writes":
		advice = "give each thread its own element, or use an atomic"
	case x.module.ISA == isa.HSAIL:
		advice = "put a barrier between the two"
	case (did != "wrote" || does != "writes") && x.sameAddress(earlier.pc, now.pc):
		advice += "; if several threads update this one element, use an atomic"
	case int(earlier.thread)/x.warpSize == x.warp.index:
		advice += "; within one warp, __syncwarp() is enough"
	}
	warning := x.errorAt(x.pc, "a race: %s %s %s, which %s %s on %s with no barrier between", x.threadName(int(now.thread)), does,
		x.describe(Shared, uint64(address)), x.threadInBlock(int(earlier.thread)), did, x.lineName(earlier.pc)).Advise("%s", advice)
	warning.Kind = isa.Race
	x.warn(key, warning)
}

// sameAddress reports whether two steps write their addresses in the same way, as those of `a[i]++` do.
func (x *execution) sameAddress(first, second int32) bool {
	a, b := x.accessAt(first), x.accessAt(second)
	return a != nil && b != nil && a.Address == b.Address
}

// checkWithin warns of an index that has run out of its shared array and into another.
func (x *execution) checkWithin(v *Variable, addresses *[64]uint64, mask uint64, writing bool) {
	base, placed := x.launch.addresses[v]
	if row := (*alu.Row)(addresses[:]); mask>>32 == 0 && v.Bytes > 0 && fits(row, base, base+uint64(v.Bytes)-1, 1) {
		return
	}
	for ; placed && mask != 0; mask &= mask - 1 {
		lane := firstLane(mask)
		if key := (warningKey{"outside", x.pc, nowhere}); addresses[lane]-base >= uint64(v.Bytes) && x.isNew(key) {
			a := x.inElements(placeIn(v, addresses[lane]-base))
			x.warn(key, x.fault(lane, "%s %s, which has %d, and so reaches other shared memory", accessVerb(writing), a.element(), a.count()).
				Advise("%s", checkIndex))
		}
	}
}
