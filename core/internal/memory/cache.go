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
// Sets are kept in pages that are made when first touched and copied when first changed after a
// checkpoint, so a large cache costs only what a kernel uses of it.
type cache struct {
	sets, ways uint32
	pages      []page
	none       line // stands in for every line of a cache with no room
}

type page struct {
	tags  []uint64 // a line's number plus one; 0 for an empty way
	lines []line
	owned bool // no checkpoint shares it
}

type line struct {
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

const setsInPage = 8

func newCache(bytes, ways int) cache {
	lines := bytes / LineBytes
	ways = max(min(ways, lines), 1)
	sets := lines / ways
	return cache{sets: uint32(sets), ways: uint32(ways), pages: make([]page, (sets+setsInPage-1)/setsInPage)}
}

// spread folds an address's high bits into its low ones, as hardware does, so that a stride of a
// power of two does not keep to one set, slice or channel.
func spread(n uint64) uint32 { return uint32(n ^ n>>4 ^ n>>9 ^ n>>15 ^ n>>22 ^ n>>31 ^ n>>41) }

// find returns a line, making room for it if it is not there, and the dirty sectors that it evicted.
func (c *cache) find(number uint64, now int64) (found *line, evicted sectors) {
	if c.sets == 0 {
		c.none = line{}
		return &c.none, 0
	}
	set := spread(number) % c.sets
	p := &c.pages[set/setsInPage]
	if !p.owned {
		p.own(int(setsInPage * c.ways))
	}
	first := set % setsInPage * c.ways
	tags, lines := p.tags[first:first+c.ways], p.lines[first:first+c.ways]
	way := 0
	for way < len(tags) && tags[way] != number+1 && tags[way] != 0 {
		way++
	}
	if way == len(tags) {
		way = leastRecent(lines)
		evicted, lines[way] = lines[way].dirty, line{}
	}
	tags[way], lines[way].used = number+1, uint32(now)
	return &lines[way], evicted
}

func leastRecent(lines []line) int {
	oldest := 0
	for way := range lines {
		if lines[way].used < lines[oldest].used {
			oldest = way
		}
	}
	return oldest
}

func (p *page) own(size int) {
	tags, lines := make([]uint64, size), make([]line, size)
	copy(tags, p.tags)
	copy(lines, p.lines)
	*p = page{tags, lines, true}
}

func (c *cache) clone() cache {
	for i := range c.pages {
		c.pages[i].owned = false
	}
	return cache{sets: c.sets, ways: c.ways, pages: slices.Clone(c.pages)}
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
