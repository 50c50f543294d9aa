package record

import (
	"math/bits"
	"slices"

	"warpline/isa"
)

// An Access is one request of an event to memory.
type Access struct {
	isa.Request
	// Sectors are those that a global or local access touched. Local memory interleaves its threads,
	// so there they are not the lanes' addresses rounded down.
	Sectors []Sector
	// Wavefronts is the passes that a shared or constant access took.
	Wavefronts int
}

// A Sector is 32 bytes of memory, and where an access found or left them.
type Sector struct {
	Address uint64
	Level   Level
}

// Details are packed into words. An access is a header, its mask, its lanes' addresses and its
// sectors; a shuffle is a header and 64 bytes of lanes.
const shuffleHeader = 1 << 63

// AddAccess notes a request of the instruction that is about to be passed to Issue.
func (t *Timeline) AddAccess(r *isa.Request, sectors []Sector, wavefronts int) {
	if t.Full {
		return
	}
	header := uint64(r.Space) | uint64(r.Bytes)<<8 | uint64(len(sectors))<<16 | uint64(wavefronts)<<32
	t.details = append(t.details, header, r.Mask)
	for mask := r.Mask; mask != 0; mask &= mask - 1 {
		t.details = append(t.details, r.Addresses[bits.TrailingZeros64(mask)])
	}
	for _, sector := range sectors {
		t.details = append(t.details, sector.Address|uint64(sector.Level))
	}
}

// AddShuffle notes the source lanes of the instruction that is about to be passed to Issue.
func (t *Timeline) AddShuffle(from *[64]uint8) {
	if t.Full {
		return
	}
	var words [8]uint64
	for lane, source := range from {
		words[lane/8] |= uint64(source) << (lane % 8 * 8)
	}
	t.details = append(append(t.details, shuffleHeader), words[:]...)
}

// Accesses returns an event's requests to memory.
func (t *Timeline) Accesses(event int32) []Access {
	var accesses []Access
	for words := t.detailsOf(event); len(words) > 0 && words[0] != shuffleHeader; {
		header := words[0]
		access := Access{Wavefronts: int(header >> 32)}
		access.Space, access.Bytes, access.Mask = isa.Space(header), uint8(header>>8), words[1]
		words = words[2:]
		for mask := access.Mask; mask != 0; mask &= mask - 1 {
			access.Addresses[bits.TrailingZeros64(mask)], words = words[0], words[1:]
		}
		for range uint16(header >> 16) {
			access.Sectors = append(access.Sectors, Sector{words[0] &^ 31, Level(words[0] & 31)})
			words = words[1:]
		}
		accesses = append(accesses, access)
	}
	return accesses
}

// Shuffle returns the lane that each lane of a shuffle read, or nil if that is not known.
func (t *Timeline) Shuffle(event int32) []uint8 {
	words := t.detailsOf(event)
	if len(words) == 0 || words[0] != shuffleHeader {
		return nil
	}
	from := make([]uint8, 64)
	for lane := range from {
		from[lane] = uint8(words[1+lane/8] >> (lane % 8 * 8))
	}
	return from
}

func (t *Timeline) detailsOf(event int32) []uint64 {
	e := &t.Events[event]
	return slices.Clip(t.details[e.detail : e.detail+e.details])
}
