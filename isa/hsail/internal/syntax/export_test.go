package syntax

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Spellings returns, for each opcode that computes a value, its instruction with every type, source
// type and packing that its form lists. Many are ill-formed all the same.
func Spellings() map[string][]string {
	typesIn := func(set typeSet) (list []Type) {
		for _, name := range slices.Sorted(maps.Keys(typesByName)) {
			if set.has(typesByName[name]) {
				list = append(list, typesByName[name])
			}
		}
		return list
	}
	spellings := map[string][]string{}
	for opcode, f := range forms {
		if f.operands == "" || strings.Trim(f.operands, "dtsukcn") != "" || f.operands[0] != 'd' {
			continue
		}
		mnemonic := map[string]string{"cmp": "cmp_lt", "stof": "stof_group", "ftos": "ftos_group", "segmentp": "segmentp_group"}[opcode]
		if mnemonic == "" {
			mnemonic = opcode
		}
		for _, t := range typesIn(f.types) {
			for _, s := range append(typesIn(f.sources), Type{}) {
				in, suffix := Instruction{Type: t, SourceType: s}, "_"+t.String()
				if s != (Type{}) {
					suffix += "_" + s.String()
				}
				var operands []string
				for _, letter := range []byte(f.operands) {
					operand := Register{in.operandType(letter).Class(), 0}.String()
					if letter == 'n' {
						operand = "2"
					}
					operands = append(operands, operand)
				}
				packings := []string{""}
				if f.modifiers&packing != 0 && t.Packed() {
					packings = []string{"_p", "_s", "_pp", "_ps", "_sp", "_ss"}
				}
				for _, p := range packings {
					spellings[opcode] = append(spellings[opcode], fmt.Sprintf("%s%s%s %s;", mnemonic, p, suffix, strings.Join(operands, ", ")))
				}
			}
		}
	}
	return spellings
}
