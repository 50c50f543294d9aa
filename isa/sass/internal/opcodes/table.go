// Package opcodes knows the SASS instruction set: which opcodes each GPU generation has, how each
// is timed, and which registers its operands cover.
package opcodes

import (
	_ "embed" // for the table
	"slices"
	"strconv"
	"strings"
	"sync"

	"warpline/isa"
)

// A Generation is a family of GPUs with one instruction set.
type Generation struct {
	Name string
	// letter marks the generation's opcodes in the table.
	letter   string
	versions []int
}

var generations = []Generation{
	{"Kepler", "K", []int{30, 32, 35, 37}},
	{"Pascal", "P", []int{50, 52, 53, 60, 61, 62}},
	{"Volta", "V", []int{70, 72}},
	{"Turing", "T", []int{75}},
	{"Ampere", "A", []int{80, 86, 87, 88, 89}},
	{"Hopper", "H", []int{90}},
	{"Blackwell", "B", []int{100, 101, 103, 110, 120, 121}},
}

// The first binary versions of the generations that changed what a trace means.
const (
	Volta  = 70 // instructions of 16 bytes; lanes reach a barrier one by one
	Turing = 75 // uniform registers
	Hopper = 90 // the compiler loads parameters with LDC and ULDC, in place of constant operands
)

// GenerationOf returns the generation of a binary version or, if it is not known, the one before.
func GenerationOf(binary int) (g Generation, known bool) {
	g = generations[0]
	for _, later := range generations {
		if later.versions[0] <= binary {
			g = later
		}
	}
	return g, slices.Contains(g.versions, binary)
}

// A Trait is a fact about an opcode that a trace does not state.
type Trait uint32

// The traits, in the order of traitNames.
const (
	Compare  Trait = 1 << iota // writes a predicate and no register
	Select                     // reads a predicate as an operand
	Carry                      // may write a carry, for a later .X form
	Uniform                    // writes a uniform register
	Computes                   // reads uniform registers
	Control                    // may change which lanes run, or where
	Target                     // its immediate is a pc
	Sink                       // has no result
	Pairs                      // every operand is 64 bits wide
	Suffix                     // its last immediate is no operand but a shift count or a truth table
	Literal                    // an operand that is left out is nearly always an immediate
	Bulk                       // a TMA copy, whose addresses do not belong to lanes
	Untimed                    // takes its issue slot, but what it starts or waits for is not modelled
	Global                     // addresses global memory
	Shared                     // addresses shared memory
	Local                      // addresses local memory
	Constant                   // addresses constant memory
	Generic                    // addresses whichever memory the address falls in

	// Memory is any of the traits that say where an address points.
	Memory = Global | Shared | Local | Constant | Generic
)

var traitNames = []string{
	"compare", "select", "carry", "uniform", "computes", "control", "target", "sink", "pairs",
	"suffix", "literal", "bulk", "untimed", "global", "shared", "local", "constant", "generic",
}

// Has reports whether t has any of the traits.
func (t Trait) Has(traits Trait) bool { return t&traits != 0 }

// A row is a line of opcodes.tsv.
type row struct {
	generations    string
	timing         isa.Opcode
	sources, flops int
	traits         Trait
}

//go:embed opcodes.tsv
var tableText string

var table = sync.OnceValue(func() map[string]row {
	timings := map[string]isa.Opcode{}
	for o := range isa.Opcode(isa.Opcodes) {
		timings[o.String()] = o
	}
	rows := map[string]row{}
	for line := range strings.Lines(tableText) {
		if line[0] == '#' {
			continue
		}
		f := strings.Fields(line)
		r := row{generations: f[1], timing: timings[f[2]], sources: number(f[3]), flops: number(f[4])}
		for name := range strings.SplitSeq(f[5], ",") {
			if i := slices.Index(traitNames, name); i >= 0 {
				r.traits |= 1 << i
			}
		}
		rows[f[0]] = r
	}
	return rows
})

// lookup finds the row of an opcode, preferring one that names a modifier.
func lookup(base string, modifiers []string) (row, bool) {
	for _, m := range modifiers {
		if r, ok := table()[base+"."+m]; ok {
			return r, true
		}
	}
	r, ok := table()[base]
	return r, ok
}

// IsBulk reports whether an opcode, modifiers and all, is a TMA copy.
func IsBulk(opcode string) bool {
	base, _, _ := strings.Cut(opcode, ".")
	return table()[base].traits.Has(Bulk)
}

// number returns the value of a small decimal number, or 0.
func number(s string) int {
	n, err := strconv.ParseUint(s, 10, 10)
	if err != nil {
		return 0
	}
	return int(n)
}
