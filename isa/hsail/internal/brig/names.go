package brig

import (
	"strconv"
	"strings"
)

// A scope keeps the names of one function distinct. BRIG refers to a variable or a label by its
// offset, so a compiler can give two the same name, which text cannot.
type scope struct {
	renamed map[uint64]string // by offset in the code section
	taken   map[string]bool
	inBlock []string // the names that the open arg block has taken
}

// name returns what text calls the directive at an offset of the code section.
func (d *disassembler) name(at uint64) string {
	if name, ok := d.renamed[at]; ok {
		return name
	}
	e := d.code.entry(at)
	switch e.kind() {
	case fbarrier, function, indirectFunction, kernel, label, module, signature, variable:
	default:
		damaged("an operand refers to offset %d of hsa_code, where nothing has a name", at)
	}
	raw := d.blob(e.u32(4))
	if len(raw) > maxName {
		damaged("a name has %d bytes", len(raw))
	}
	if len(raw) == 0 {
		return ""
	}
	if !strings.ContainsRune("&%@", rune(raw[0])) {
		damaged("the name %.40q does not start with &, %% or @", raw)
	}
	var name strings.Builder
	name.WriteByte(raw[0])
	for _, c := range raw[1:] {
		if c == '_' || c == '.' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' {
			name.WriteByte(c)
		} else {
			name.WriteString("_" + strconv.FormatUint(uint64(c), 16))
		}
	}
	return name.String()
}

// declare gives a function's variable or label a name that nothing else in scope has.
func (d *disassembler) declare(at uint64) string {
	name := d.name(at)
	if d.taken == nil || name == "" || name[0] == '&' {
		return name
	}
	if d.taken[name] {
		name += "." + strconv.FormatUint(at, 10)
		d.renamed[at] = name
	}
	d.limit -= len(name) // a name that is kept counts as text
	d.print()
	d.taken[name] = true
	d.inBlock = append(d.inBlock, name)
	return name
}

func (s *scope) beginFunction() {
	*s = scope{renamed: map[uint64]string{}, taken: map[string]bool{}}
}

func (s *scope) beginBlock() { s.inBlock = nil }

func (s *scope) endBlock() {
	for _, name := range s.inBlock {
		delete(s.taken, name)
	}
	s.inBlock = nil
}
