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
// checkpoint, so a large cache costs little more than what a kernel uses of it. The first ways of
// all sets come first, which keeps the lines of a stream side by side in the host's memory too.
type cache struct {
	sets, ways uint32
	// recent lists the ways in use of each set, from the most recently used on. A lookup scans
	// these and not the lines, which are too many to stay in the host's own caches.
	recent []entry
	pages  []page
	none   line // stands in for every line of a cache with no room
}

// An entry is a way's number, below a hash of its tag that is never 0.
type entry uint16

const wayBits entry = 63

type page struct {
	lines []line
	owned bool // no checkpoint shares it
}

type line struct {
	tag uint64 // its address over LineBytes
	// filled is the cycle in which the data arrives of each sector that was asked for. A hit on a
	// sector still in flight has to wait for it.
	filled       [4]uint32
	asked, dirty sectors
}

// sectors has a bit for each sector of a line.
type sectors uint8

const allSectors sectors = 0b1111

func (s sectors) count() int64 { return int64(bits.OnesCount8(uint8(s))) }

func (s sectors) first() int { return bits.TrailingZeros32(uint32(s)) & 3 }

const linesInPage = 128

func newCache(bytes, ways int) cache {
	lines := bytes / LineBytes
	ways = max(min(ways, lines), 1)
	return cache{
		sets: uint32(lines / ways), ways: uint32(ways),
		recent: make([]entry, lines), pages: make([]page, (lines+linesInPage-1)/linesInPage),
	}
}

// golden is 2^64 over the golden ratio. Multiples of it are spread evenly, whatever their stride.
const golden = 0x9e3779b97f4a7c15

// spread folds an address's high bits into its low ones, as hardware does, so that a stride of a
// power of two does not keep to one set, slice or channel.
func spread(n uint64) uint32 { return uint32(n ^ n>>4 ^ n>>9 ^ n>>15 ^ n>>22 ^ n>>31 ^ n>>41) }

// find returns a line, making room for it if it is not there, and the dirty sectors that it evicted.
func (c *cache) find(number uint64) (found *line, evicted sectors) {
	if c.sets == 0 {
		c.none = line{}
		return &c.none, 0
	}
	set, hash := spread(number)%c.sets, entry(number*golden>>48)&^wayBits|(wayBits+1)
	recent := c.recent[set*c.ways:][:c.ways]
	// The entries that the search passes move back a place, to leave the first for the one found.
	var passed entry
	for i, e := range recent {
		recent[i], passed = passed, e
		if e == 0 {
			recent[0], found = hash|entry(i), c.line(set, entry(i))
			*found = line{tag: number}
			return found, 0
		}
		if e&^wayBits == hash {
			if found = c.line(set, e); found.tag == number {
				recent[0] = e
				return found, 0
			}
		}
	}
	recent[0], found = hash|passed&wayBits, c.line(set, passed)
	evicted, *found = found.dirty, line{tag: number}
	return found, evicted
}

// line returns a line that may be changed.
func (c *cache) line(set uint32, e entry) *line {
	place := uint32(e&wayBits)*c.sets + set
	p := &c.pages[place/linesInPage]
	if !p.owned {
		p.own()
	}
	return &p.lines[place%linesInPage]
}

func (p *page) own() {
	lines := make([]line, linesInPage)
	copy(lines, p.lines)
	p.lines, p.owned = lines, true
}

func (c *cache) clone() cache {
	for i := range c.pages {
		c.pages[i].owned = false
	}
	return cache{sets: c.sets, ways: c.ways, recent: slices.Clone(c.recent), pages: slices.Clone(c.pages)}
}

// check returns which of the wanted sectors the line lacks, and when the last of the others arrives.
func (l *line) check(wanted sectors) (missing sectors, arrives int64) {
	for there := wanted & l.asked; there != 0; there &= there - 1 {
		arrives = max(arrives, int64(l.filled[there.first()]))
	}
	return wanted &^ l.asked, arrives
}

// fill notes the cycle in which some sectors arrive, unless they were there already.
func (l *line) fill(which sectors, cycle int64) {
	for fresh := which &^ l.asked; fresh != 0; fresh &= fresh - 1 {
		l.filled[fresh.first()] = uint32(min(max(cycle, 1), LastCycle))
	}
	l.asked |= which
}
