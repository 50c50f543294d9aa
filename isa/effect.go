package isa

import "slices"

// An Effect is what one warp did when it issued one instruction. The caller of Issue owns it and
// uses it again, so that issuing allocates nothing.
type Effect struct {
	// Mask has a bit for each lane that was active and whose guard was true.
	Mask uint64
	// Jumped is true if the warp's next instruction is not the one that follows this one.
	Jumped bool

	// Waits is true if no lane of the warp can go on until a barrier completes.
	Waits bool
	// Wakes has a bit for each warp of the block that a completed barrier released. It includes
	// this warp, if it Waits and was the last to arrive. A warp that ends can complete a barrier.
	Wakes uint64

	// Breaks is true if the program asks for the run to pause here.
	Breaks bool

	// Requests are the memory accesses: none if no lane took part or no address is known, several
	// for a matrix fragment or for generic addresses that fall in different spaces.
	Requests []Request

	// Shuffled is true if From holds, for each lane in Mask, the lane that its value came from.
	Shuffled bool
	From     [64]uint8
}

// A Request is one access of a warp to one memory space.
type Request struct {
	Space Space
	Bytes uint8  // per lane: 1 to 16, or 32 on GPUs that have such loads
	Mask  uint64 // the lanes that have an address; never 0
	// Addresses is by lane. A global address is virtual; a shared one is an offset in the block's
	// memory, a local one in the thread's, and a constant one in the bank.
	Addresses [64]uint64
}

// A Space is a kind of memory.
type Space uint8

// The memory spaces. HSAIL's group is Shared; its private and spill are Local.
const (
	Global Space = iota
	Shared
	Local
	Constant
)

func (s Space) String() string { return [...]string{"global", "shared", "local", "constant"}[s] }

// Reset prepares the effect for the next instruction.
func (e *Effect) Reset() {
	e.Mask, e.Wakes = 0, 0
	e.Jumped, e.Waits, e.Breaks, e.Shuffled = false, false, false, false
	e.Requests = e.Requests[:0]
}

// Access adds a request and returns its addresses, for the caller to fill in for the lanes in mask.
func (e *Effect) Access(space Space, bytes int, mask uint64) *[64]uint64 {
	n := len(e.Requests)
	e.Requests = slices.Grow(e.Requests, 1)[:n+1]
	r := &e.Requests[n]
	r.Space, r.Bytes, r.Mask = space, uint8(bytes), mask
	return &r.Addresses
}
