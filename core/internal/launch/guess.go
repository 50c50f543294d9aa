package launch

import (
	"fmt"
	"slices"
	"strings"

	"warpline/isa"
)

// A Kernel is what is known of a kernel that has no launch file.
type Kernel struct {
	Program, Name string
	Parameters    []Parameter
	// Block and DynamicShared are as in isa.Entry.
	Block         isa.Dim
	DynamicShared bool
	// Planar is true if the kernel reads a second coordinate of its thread or block.
	Planar bool
}

// A Parameter is a parameter of a kernel, or a field of a struct.
type Parameter struct {
	Name string `json:"name"`
	// Type is that of the value or, for a Pointer, of what it points at. A struct has Fields instead.
	Type    string      `json:"type,omitempty"`
	Pointer bool        `json:"pointer,omitempty"`
	Fields  []Parameter `json:"fields,omitempty"`
	// ReadOnly marks a pointer to const.
	ReadOnly bool `json:"readOnly,omitempty"`
}

// ParameterOf returns what PTX or HSAIL tells of a parameter. Of a struct that is only its size.
func ParameterOf(name string, p isa.Parameter) Parameter {
	switch {
	case p.Pointee != "":
		return Parameter{Name: name, Type: p.Pointee, Pointer: true}
	case p.Type != "":
		return Parameter{Name: name, Type: p.Type}
	}
	word := element{"u32", 4}
	if p.Bytes%word.bytes != 0 {
		word = element{"u8", 1}
	}
	fields := make([]Parameter, p.Bytes/word.bytes)
	for i := range fields {
		fields[i] = Parameter{Name: fmt.Sprintf("%s_%d", name, i), Type: word.name}
	}
	return Parameter{Name: name, Fields: fields}
}

// A guessed is an argument as a launch file spells it.
type guessed struct {
	Name   string    `json:"name"`
	Type   string    `json:"type,omitempty"`
	Value  any       `json:"value,omitempty"`
	Count  any       `json:"count,omitempty"`
	Fill   string    `json:"fill,omitempty"`
	Modulo int       `json:"modulo,omitempty"`
	Fields []guessed `json:"fields,omitempty"`
}

// A guess is one set of sizes to try.
type guess struct {
	count  any // of each buffer
	length any // for an integer that seems to be a number of elements
}

// side is the width of a guessed matrix, which a grid of 2x2 blocks of 16x16 threads covers.
const side = 32

// Guesses returns launch files that might run a kernel, the most natural first. The later ones have
// larger buffers and smaller integers, for a kernel that reaches past one element a thread.
func Guesses(k Kernel) []string {
	guesses := []guess{{"threads", "threads"}, {1 << 12, "threads"}, {1 << 16, "threads"}, {1 << 16, side}, {1 << 20, side}}
	if k.Planar {
		guesses = []guess{{"threads", side}, {1 << 16, side}, {1 << 20, side}}
	}
	texts := make([]string, len(guesses))
	for i, g := range guesses {
		texts[i] = g.text(k)
	}
	return texts
}

func (g guess) text(k Kernel) string {
	grid, block := []int{2}, []int{128}
	if k.Planar {
		grid, block = []int{2, 2}, []int{side / 2, side / 2}
	}
	if k.Block.Count() > 0 {
		block = k.Block[:]
		for len(block) > len(grid) && block[len(block)-1] == 1 {
			block = block[:len(block)-1]
		}
	}
	var b strings.Builder
	fmt.Fprintf(&b, "{\n  \"version\": %d,\n  \"program\": %s,\n  \"kernel\": %s,\n  \"grid\": %s,\n  \"block\": %s,\n",
		Version, oneLine(k.Program), oneLine(k.Name), oneLine(grid), oneLine(block))
	if k.DynamicShared {
		b.WriteString("  \"sharedBytes\": 8192,\n")
	}
	var lines []string
	for _, argument := range g.arguments(k.Parameters, map[string]bool{}) {
		lines = append(lines, "\n    "+oneLine(argument))
	}
	fmt.Fprintf(&b, "  \"args\": [%s\n  ]\n}\n", strings.Join(lines, ","))
	return b.String()
}

func (g guess) arguments(parameters []Parameter, taken map[string]bool) []guessed {
	arguments := make([]guessed, len(parameters))
	for i, p := range parameters {
		a := guessed{Name: p.Name, Type: p.Type}
		for a.Name == "" || taken[a.Name] {
			a.Name += fmt.Sprintf("_%d", i)
		}
		taken[a.Name] = true
		switch {
		case p.Fields != nil:
			a.Type, a.Fields = "", g.arguments(p.Fields, taken)
		case p.Pointer:
			a.Count = g.count
			if p.ReadOnly || !mentions(p.Name, "out", "dst", "dest", "result", "hist", "bins") {
				a.Fill, a.Modulo = "iota", 100 // small enough to serve as indices, and for any type
			}
		default:
			a.Value = g.scalar(p)
		}
		arguments[i] = a
	}
	return arguments
}

func (g guess) scalar(p Parameter) any {
	switch {
	case strings.Contains(p.Type, "f"):
		return 2
	case mentions(p.Name, "offset", "shift", "start", "first", "begin"):
		return 0
	case strings.HasSuffix(p.Type, "8") || mentions(p.Name, "stride", "seed", "flag", "mode"):
		return 1
	case mentions(p.Name, "iter", "step", "repeat", "round", "loop", "radius"):
		return 4
	case mentions(p.Name, "width", "height", "rows", "cols", "pitch"):
		return side
	}
	return g.length
}

func mentions(name string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(strings.ToLower(name), word) })
}
