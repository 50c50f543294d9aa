package ptxas

import (
	"slices"
	"strings"

	"warpline/isa/internal/simt"
)

// expand selects a node that takes several machine instructions.
func (s *selector) expand(n *node) bool {
	in := s.sources(n)
	recipe := expansion(n, func(source int) bool { return len(in[source].regs) == 0 })
	if recipe == "" {
		return false
	}
	letters := map[string]value{}
	for i, v := range in[:min(len(in), 4)] {
		letters["abce"[i:i+1]] = v
	}
	if len(n.Reads) > len(in) || n.access() != nil { // a carry or an address
		letters["a"] = s.listed(n)
	}
	if n.is("shr") && n.Src[1].Kind == simt.Immediate && n.Src[1].Value >= 32 || n.is("shr", "mov", "selp") && s.onlyLow(n) {
		recipe = steps(recipe)[1]
	}
	if strings.Contains(recipe, reciprocal) && len(in[1].regs) == 1 {
		if earlier := s.reciprocals[in[1].regs[0]]; s.stillHolds(earlier, n, in[1].regs[0]) {
			recipe, letters["i"] = strings.Replace(recipe, reciprocal, "", 1), earlier.inputs
		} else {
			s.reciprocals[in[1].regs[0]] = n
			defer func() { n.inputs = letters["i"] }()
		}
	}
	s.follow(n, recipe, letters)
	return true
}

// onlyLow reports whether a node's result is a 64-bit one whose upper half nothing needs.
func (s *selector) onlyLow(n *node) bool { return n.typ().Bits() == 64 && !s.isWide(n) }

// stillHolds reports whether n can use what an earlier node worked out from a register.
func (s *selector) stillHolds(earlier, n *node, r reg) bool {
	if earlier == nil || earlier.block != n.block || earlier.guarded() {
		return false
	}
	return s.maker(r) == nil || s.maker(r).at < earlier.at
}

// follow makes a node's code from a recipe. Letters has the values that it starts from.
func (s *selector) follow(n *node, recipe string, letters map[string]value) {
	var last *instruction // to write the result
	for _, step := range steps(recipe) {
		words := strings.Fields(step)
		name, result := words[0], words[1]
		i := &instruction{name: name, opcode: n.opcode(), node: n, skips: name == "BRA"}
		if opcode, ok := opcodes[name]; ok {
			i.opcode = opcode
		}
		for _, letter := range words[2:] {
			letter, guards := strings.CutPrefix(letter, "@")
			if guards {
				i.guard = letters[letter].regs[0]
			}
			i.reads, i.immediate = append(i.reads, letters[letter].regs...), i.immediate || letters[letter].immediate
		}
		switch result {
		case "-":
		case "p", "z":
			i.writes = []reg{s.temporary(1)}
		default:
			i.writes = []reg{s.temporary(32)}
		}
		if letters[result] = (value{regs: i.writes}); result == "d" {
			last = i
		}
		i.flexible = name == "MOV" || name == "IADD3" && len(words) <= 5 && result != "p"
		n.code = append(n.code, i)
	}
	last.performs, last.writes = true, append(slices.Clone(n.Writes), last.writes...)
}
