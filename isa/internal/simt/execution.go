package simt

import (
	"fmt"
	"slices"
	"unsafe"

	"warpline/isa"
	"warpline/isa/internal/simt/alu"
)

// An execution is the changing state of a program. A clone shares its pages of memory and its
// blocks, and each side copies one when it first changes it.
type execution struct {
	*program
	owner *owner

	pages    []page
	heap     heap
	stdout   []byte
	printed  int // bytes, with those that were dropped
	warnings []warning

	launch    *launch
	nextBlock int64
	blocks    []*block // by slot
	cursors   []cursor // by slot, then warp

	residentBytes, shadowBytes int

	workspace
}

// An owner tells one execution's pages and blocks from those that it shares. It has a size so that
// each has an address of its own.
type owner struct{ _ byte }

// A cursor is all that issuing a deferred step needs to know of a warp.
type cursor struct {
	mask uint64 // the running lanes; none if the warp waits or has ended
	pc   int32  // a step, or nowhere if the warp has ended
}

// A workspace is what an execution needs while it runs and a checkpoint does not.
type workspace struct {
	halves, warpSize int
	banks            [2][]alu.Row // the running call's registers, and the common ones
	threadIDs        [3][]alu.Row // of a whole block
	spare            []*block
	lastRegion       *region
	skips            map[[2]int32]bool // answers of skipped

	// The instruction being issued.
	block  *block
	warp   *warp
	cursor *cursor
	pc     int32
	cycle  int64
	effect *isa.Effect

	*temporaries
}

type temporaries struct {
	result            alu.Row
	addresses, copied [64]uint64
	bytes             [64]byte
	lanes             Lanes
	laneRows          []alu.Row
}

// A block is a resident block of threads.
type block struct {
	owner  *owner
	warps  []warp
	shared []byte
	shadow *shadow // nil if races are not looked for

	id, size isa.Dim // size is less than the launch's in a partial block
	serial   int64
	slot, sm int

	alive, waiting uint64 // warps
	barriers       [maxBarriers]barrier
	departure      departure
	mismatch       mismatch
}

// The banks of registers, in the order of a place's sign bit.
const ownRows, commonRows = 0, 1

const rowBytes = int(unsafe.Sizeof(alu.Row{}))

func (x *execution) configure() {
	x.workspace = workspace{warpSize: x.module.WarpSize, halves: x.module.WarpSize / 32}
}

func (x *execution) BeginKernel(kernel int) error {
	if kernel < 0 || kernel >= len(x.launches) {
		return fmt.Errorf("there is no launch %d", kernel+1)
	}
	x.launch, x.nextBlock = x.launches[kernel], 0
	x.blocks, x.cursors = nil, nil
	x.residentBytes, x.shadowBytes = 0, 0
	x.configure()
	return nil
}

// prepare fills the workspace, when a kernel or a clone first runs.
func (x *execution) prepare() {
	l := x.launch
	x.temporaries = new(temporaries)
	x.banks[commonRows] = make([]alu.Row, len(l.common)*x.halves)
	for i, k := range l.common {
		value := k.value
		if k.kind == argumentValue {
			value = extend(element(l.arguments[k.value:], int(k.bytes)), int(k.bytes), k.signed)
		}
		for lane := range x.warpSize {
			if k.kind == launchValue {
				value = x.special(k.special, int(k.value), lane, 0)
			}
			x.banks[commonRows][i*x.halves+lane/32][lane%32] = value
		}
	}
	for half := range x.halves {
		for _, o := range l.prologue {
			o.f(x.row(o.d, half), x.row(o.a, half), x.row(o.b, half), x.row(o.c, half), x.row(o.e, half))
		}
	}
	for d := range x.threadIDs {
		x.threadIDs[d] = make([]alu.Row, l.warps*x.halves)
	}
	for thread := range l.Block.Count() {
		for d, id := range l.Block.At(thread) {
			x.threadIDs[d][thread/32][thread%32] = uint64(id)
		}
	}
}

func (x *execution) NextBlock(slot, sm int) (isa.Dim, bool, error) {
	l := x.launch
	if x.nextBlock >= l.Grid.Count() {
		return isa.Dim{}, false, nil
	}
	for len(x.blocks) <= slot {
		x.blocks = append(x.blocks, nil)
		x.cursors = append(x.cursors, make([]cursor, l.warps)...)
	}
	kernel := l.functions[0]
	if !x.reserve(l.sharedBytes + l.warps*kernel.rows*rowBytes) {
		return isa.Dim{}, false, x.errorf(kernel.source.Line, tooMuchResident, x.allowed(MaxResidentBytes)>>20).Advise("%s", launchLess)
	}
	b := x.emptyBlock()
	b.id, b.size, b.serial, b.slot, b.sm = l.Grid.At(x.nextBlock), l.Block, x.nextBlock, slot, sm
	x.nextBlock++
	for d, items := range l.WorkItems {
		if items > 0 {
			b.size[d] = min(b.size[d], items-b.id[d]*l.Block[d])
		}
	}
	threads := int(b.size.Count())
	for i := range b.warps {
		lanes := uint64(1)<<min(max(threads-i*x.warpSize, 0), x.warpSize) - 1
		b.warps[i].start(i, lanes, kernel)
		x.cursors[slot*l.warps+i] = cursor{pc: nowhere}
		if lanes != 0 {
			x.cursors[slot*l.warps+i] = cursor{mask: lanes}
			b.alive |= 1 << i
		}
	}
	x.blocks[slot] = b
	return b.id, true, nil
}

const (
	tooMuchResident = "the resident threads need more than %d MiB for their registers, stacks and shared memory"
	launchLess      = "launch fewer threads, or give each less local memory"
)

func (x *execution) reserve(bytes int) bool {
	if x.residentBytes > x.allowed(MaxResidentBytes)-bytes {
		return false
	}
	x.residentBytes += bytes
	return true
}

// emptyBlock returns a block whose memory is all zero, so that every run is the same.
func (x *execution) emptyBlock() *block {
	l := x.launch
	var b *block
	if n := len(x.spare); n > 0 {
		b, x.spare = x.spare[n-1], x.spare[:n-1]
		clear(b.shared)
		*b = block{warps: b.warps, shared: b.shared, shadow: b.shadow}
	} else {
		b = &block{warps: make([]warp, l.warps), shared: make([]byte, l.sharedBytes)}
		perWarp := l.functions[0].rows
		rows := make([]alu.Row, l.warps*perWarp)
		for i := range b.warps {
			b.warps[i].rows = rows[i*perWarp : i*perWarp : (i+1)*perWarp]
			if l.keep {
				b.warps[i].seen = make([]uint64, len(l.steps)/64+1)
			}
		}
	}
	b.owner = x.owner
	if cost := shadowCost(l.sharedBytes); x.setup.CheckShared && cost > 0 && x.shadowBytes+cost <= maxShadowBytes {
		x.shadowBytes += cost
		b.shadow = b.shadow.reset(l.sharedBytes, l.warps, x.warpSize)
	} else {
		b.shadow = nil
	}
	return b
}

func (x *execution) EndBlock(slot int) {
	b := x.blocks[slot]
	x.blocks[slot] = nil
	x.residentBytes -= len(b.shared)
	for i := range b.warps {
		x.residentBytes -= len(b.warps[i].rows)*rowBytes + len(b.warps[i].local)
	}
	if b.shadow != nil {
		x.shadowBytes -= shadowCost(len(b.shared))
	}
	if b.owner == x.owner {
		x.spare = append(x.spare, b)
	}
}

func (x *execution) Peek(slot, warp int) *isa.Instruction {
	pc := x.cursors[slot*x.launch.warps+warp].pc
	if pc < 0 {
		return nil
	}
	return x.launch.instructions[pc]
}

func (x *execution) Clone() isa.Execution {
	x.owner = new(owner) // so that neither owns what both now have
	clone := *x
	clone.owner = new(owner)
	clone.pages, clone.blocks, clone.cursors = slices.Clone(x.pages), slices.Clone(x.blocks), slices.Clone(x.cursors)
	clone.stdout, clone.warnings, clone.heap = slices.Clip(x.stdout), slices.Clip(x.warnings), x.heap.clone()
	clone.configure()
	return &clone
}

// own replaces a shared block by a copy that may be changed.
func (x *execution) own(slot int) *block {
	b := *x.blocks[slot]
	b.owner, b.shared, b.warps, b.shadow = x.owner, slices.Clone(b.shared), slices.Clone(b.warps), b.shadow.clone()
	for i := range b.warps {
		w := &b.warps[i]
		w.rows, w.local, w.paths, w.seen = slices.Clone(w.rows), slices.Clone(w.local), slices.Clone(w.paths), slices.Clone(w.seen)
	}
	x.blocks[slot] = &b
	return &b
}

func (x *execution) print(text string) {
	x.printed += len(text)
	if room := MaxStdoutBytes - len(x.stdout); len(text) > room {
		text = text[:room]
		if key := (warningKey{kind: "stdout"}); x.isNew(key) {
			x.warn(key, x.errorAt(x.pc, "the program printed more than %d MiB, and the rest was dropped", MaxStdoutBytes>>20).
				Advise("print from fewer threads"))
		}
	}
	x.stdout = append(x.stdout, text...)
}

// checkPrinted stops a program that prints without end, which would take far longer to reach the
// limit on instructions than one that computes.
func (x *execution) checkPrinted() error {
	if x.printed <= maxPrintedBytes {
		return nil
	}
	return x.errorAt(x.pc, "the program has printed more than the limit of %d MiB", maxPrintedBytes>>20).
		Advise("look for a loop that never ends, or print from fewer threads")
}
