package memory

import (
	"math"
	"math/bits"
	"slices"
)

// LastCycle is the latest cycle that a cache can note.
const LastCycle = math.MaxUint32

// A cache is the tags of a set-associative cache that replaces the least recently used line. Each
// line has four sectors, which are filled one by one.
//
// Lines are kept in pages that are made when first touched and copied when first changed after a
// checkpoint, so a large cache costs little more than what a kernel uses of it.
type cache struct {
	sets, ways uint32
	// hints has a hash of each way's tag, or 0 if it is empty. A lookup scans these and not the
	// lines, which are too many to stay in the host's own caches.
	hints []uint16
	pages []page
	none  line // stands in for every line of a cache with no room
}

type page struct {
	lines *[linesInPage]line
	owned bool // no checkpoint shares it
}

type line struct {
	tag uint64 // its address over LineBytes
	// filled is the cycle in which each sector's data arrives, or 0 if it was never asked for.
	// A hit on a sector still in flight has to wait for it.
	filled [4]uint32
	used   uint32
	dirty  sectors
}

// sectors has a bit for each sector of a line.
type sectors uint8

const allSectors sectors = 0b1111

func (s sectors) count() int64 { return int64(bits.OnesCount8(uint8(s))) }

const linesInPage = 128

func newCache(bytes, ways int) cache {
	lines := bytes / LineBytes
	ways = max(min(ways, lines), 1)
	return cache{
		sets: uint32(lines / ways), ways: uint32(ways),
		hints: make([]uint16, lines), pages: make([]page, (lines+linesInPage-1)/linesInPage),
	}
}

// golden is 2^64 over the golden ratio. Multiples of it are spread evenly, whatever their stride.
const golden = 0x9e3779b97f4a7c15

// spread folds an address's high bits into its low ones, as hardware does, so that a stride of a
// power of two does not keep to one set, slice or channel.
func spread(n uint64) uint32 { return uint32(n ^ n>>4 ^ n>>9 ^ n>>15 ^ n>>22 ^ n>>31 ^ n>>41) }

// find returns a line, making room for it if it is not there, and the dirty sectors that it evicted.
func (c *cache) find(number uint64, now int64) (found *line, evicted sectors) {
	if c.sets == 0 {
		c.none = line{}
		return &c.none, 0
	}
	first, hint := spread(number)%c.sets*c.ways, uint16(number*golden>>48)|1
	way := first
	for ; way < first+c.ways && c.hints[way] != 0; way++ {
		if c.hints[way] != hint {
			continue
		}
		if found = c.line(way); found.tag == number {
			found.used = uint32(now)
			return found, 0
		}
	}
	if way == first+c.ways {
		way = c.leastRecent(first)
		evicted = c.line(way).dirty
	}
	c.hints[way], found = hint, c.line(way)
	*found = line{tag: number, used: uint32(now)}
	return found, evicted
}

// leastRecent returns the way to evict from the full set that starts at first.
func (c *cache) leastRecent(first uint32) uint32 {
	oldest, used := first, uint32(LastCycle)
	for way := first; way < first+c.ways; way++ {
		if l := &c.pages[way/linesInPage].lines[way%linesInPage]; l.used < used {
			oldest, used = way, l.used
		}
	}
	return oldest
}

// line returns a line that may be changed.
func (c *cache) line(way uint32) *line {
	p := &c.pages[way/linesInPage]
	if !p.owned {
		p.own()
	}
	return &p.lines[way%linesInPage]
}

func (p *page) own() {
	lines := new([linesInPage]line)
	if p.lines != nil {
		*lines = *p.lines
	}
	*p = page{lines, true}
}

func (c *cache) clone() cache {
	for i := range c.pages {
		c.pages[i].owned = false
	}
	return cache{sets: c.sets, ways: c.ways, hints: slices.Clone(c.hints), pages: slices.Clone(c.pages)}
}

// check returns which of the wanted sectors the line lacks, and when the last of the others arrives.
func (l *line) check(wanted sectors) (missing sectors, arrives int64) {
	for i, filled := range &l.filled {
		if wanted>>i&1 == 0 {
			continue
		}
		if filled == 0 {
			missing |= 1 << i
		}
		arrives = max(arrives, int64(filled))
	}
	return missing, arrives
}

// fill notes the cycle in which some sectors arrive, unless they were there already.
func (l *line) fill(which sectors, cycle int64) {
	for i := range l.filled {
		if which>>i&1 != 0 && l.filled[i] == 0 {
			l.filled[i] = uint32(min(max(cycle, 1), LastCycle))
		}
	}
}
