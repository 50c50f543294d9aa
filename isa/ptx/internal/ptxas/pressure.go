package ptxas

import (
	"cmp"
	"slices"

	"warpline/isa"
)

const (
	// reservedRegisters are those of a thread that hold no value of the program's.
	reservedRegisters = 4
	// With no more than freeRegisters, an SM can hold all its warps. Past that, they come in eights.
	freeRegisters, registerStep, mostRegisters = 32, 8, 255
)

// A pressure counts the 32-bit registers that are in use as instructions issue, in the order of the
// text. A value takes its registers from its first mention to its last; or, if a loop carries it,
// to the end of the loop.
type pressure struct {
	f          *function
	words      []int // by register
	mentions   []int // that are still to come
	held       []bool
	carried    [][]reg // by the last block of each loop
	live, peak int
}

func newPressure(f *function) *pressure {
	count := len(f.Registers) + 1
	p := &pressure{
		f: f, words: make([]int, count), mentions: make([]int, count), held: make([]bool, count),
		carried: make([][]reg, len(f.blocks)),
	}
	loops, looping := f.outerLoops()
	writtenIn := slices.Repeat([]int{-1}, count) // the first block of the loop that last wrote it
	for _, b := range f.blocks {
		l := loops[b.index]
		for _, i := range b.code {
			for _, r := range i.reads {
				if p.mentions[r]++; looping[b.index] && (writtenIn[r] != l.first || f.isVariable(r)) {
					p.carried[l.last] = append(p.carried[l.last], r)
					p.mentions[r]++
				}
			}
			for _, r := range i.writes {
				p.mentions[r]++
				if writtenIn[r] = l.first; i.opcode != isa.Uniform {
					p.words[r] = (f.bits(r) + 24) / 32 // predicates have registers of their own
				}
			}
		}
	}
	return p
}

// isVariable reports whether a register carries different values between blocks.
func (f *function) isVariable(r reg) bool {
	return int(r) < len(f.usage) && f.usage[r].exposed && !f.usage[r].single()
}

// enter frees what the loop before a block carried.
func (p *pressure) enter(b *block) {
	if b.index > 0 {
		for _, r := range p.carried[b.index-1] {
			p.mention(r)
		}
	}
}

func (p *pressure) mention(r reg) {
	if !p.held[r] {
		p.held[r], p.live = true, p.live+p.words[r]
	}
	if p.mentions[r]--; p.mentions[r] == 0 {
		p.held[r], p.live = false, p.live-p.words[r]
	}
}

func (p *pressure) issue(i *instruction) {
	for _, r := range i.reads {
		p.mention(r)
	}
	for _, r := range i.writes {
		p.mention(r)
	}
	p.peak = max(p.peak, p.live)
}

// growth returns about how many more registers will be in use after an instruction.
func (p *pressure) growth(i *instruction) (words int) {
	for _, r := range i.writes {
		if !p.held[r] && p.mentions[r] > 1 {
			words += p.words[r]
		}
	}
	for _, r := range i.reads {
		if p.mentions[r] == 1 {
			words -= p.words[r]
		}
	}
	return words
}

// limitFor returns how many registers may be in use in some code: as many as it needs in the order
// of the text, and any more that come free with those.
func (p *pressure) limitFor(code []*instruction) int {
	type state struct {
		mentions int
		held     bool
	}
	before, live, peak := map[reg]state{}, p.live, p.peak
	for _, i := range code {
		for _, r := range slices.Concat(i.reads, i.writes) {
			before[r] = state{p.mentions[r], p.held[r]}
		}
	}
	for _, i := range code {
		p.issue(i)
	}
	needed := p.peak + reservedRegisters
	for r, s := range before {
		p.mentions[r], p.held[r] = s.mentions, s.held
	}
	p.live, p.peak = live, peak
	return min(max((needed+registerStep-1)/registerStep*registerStep, freeRegisters), p.most()) - reservedRegisters
}

func (p *pressure) most() int { return cmp.Or(p.f.MaxRegisters, mostRegisters) }

// registerCount returns the registers that a thread needs. Past the most, a real assembler would
// spill values to local memory, which we leave out.
func (p *pressure) registerCount() int { return min(p.peak+reservedRegisters, p.most()) }
