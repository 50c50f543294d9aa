package lower

import (
	"strconv"
	"strings"

	"warpline/isa/internal/simt"
	"warpline/isa/internal/simt/alu"
	"warpline/isa/ptx/internal/syntax"
)

// A symbol is what a name stands for: a register, a variable, a function or a label.
type symbol struct {
	declared *syntax.Variable
	// registers has one for each element of a vector, and two for a b128.
	registers []simt.Reg

	variable *simt.Variable
	opaque   bool // a texture, sampler or surface
	// standIn is what the scoreboard sees of a call's .param variable, which hardware keeps in registers.
	standIn  simt.Reg
	inferred bool // its size grows with its uses

	function *simt.Function
	defined  bool

	label *label
}

// A label is a place among a function's records, or a list of other labels.
type label struct {
	*syntax.Label
	record int
}

type scope struct {
	outer  *scope
	names  map[string]*symbol
	ranges map[string]*syntax.Variable // %r<8> under "%r"; its registers are made as they are used
}

func newScope(outer *scope) *scope {
	return &scope{outer: outer, names: map[string]*symbol{}, ranges: map[string]*syntax.Variable{}}
}

func (s *scope) find(name string) *symbol {
	for ; s != nil; s = s.outer {
		if found := s.names[name]; found != nil {
			return found
		}
		if v := s.rangeOf(name); v != nil {
			s.names[name] = &symbol{declared: v}
			return s.names[name]
		}
	}
	return nil
}

// maxIndexDigits is how long the number of a register in a range can be.
const maxIndexDigits = 10

func (s *scope) rangeOf(name string) *syntax.Variable {
	for i := len(name) - 1; i > 0 && i >= len(name)-maxIndexDigits && '0' <= name[i] && name[i] <= '9'; i-- {
		if v := s.ranges[name[:i]]; v != nil && (name[i] != '0' || i == len(name)-1) {
			if index, _ := strconv.Atoi(name[i:]); index < v.Range {
				return v
			}
		}
	}
	return nil
}

func (l *lowerer) declare(at syntax.Place, name string, s *symbol) {
	if l.scope.names[name] != nil && name != "_" {
		l.fail(at, "`%s` is declared twice", name).Advise("rename one, or put it inside braces")
	}
	l.scope.names[name] = s
}

func (s *symbol) isRegister() bool { return s != nil && s.declared != nil && s.declared.Space == "reg" }

const turnOffDirectives = "if this came from Compiler Explorer, turn off Directives under Filter, which hides declarations"

func (l *lowerer) undeclared(at syntax.Place, name string) {
	e := l.fail(at, "`%s` is not declared", name)
	prefix := strings.TrimRight(name, "0123456789")
	for s := l.scope; s != nil; s = s.outer {
		if v := s.ranges[prefix]; v != nil {
			e.Advise("line %d declares only %s0 to %s%d, so raise its count", v.Line, prefix, prefix, v.Range-1)
			return
		}
	}
	switch {
	case l.tree.Filtered:
		e.Advise("declare it; %s", turnOffDirectives)
	case strings.HasPrefix(name, "%"):
		e.Advise("check its spelling, or declare it with a line such as `.reg .b32 %s;`", name)
	default:
		e.Advise("check its spelling")
	}
}

// customaryTypes are the types that compilers give registers with these names.
var customaryTypes = map[string]alu.Type{
	"%p": alu.Pred, "%rc": alu.B8, "%rs": alu.B16, "%h": alu.B16, "%hh": alu.B32, "%r": alu.B32, "%f": alu.F32,
	"%rd": alu.B64, "%rl": alu.B64, "%fd": alu.F64, "%SP": alu.B64, "%SPL": alu.B64, "%rq": alu.B64,
}

// inferRegister declares a register whose .reg line was filtered out, by its name or else its first use.
func (b *builder) inferRegister(name string, use alu.Type) *symbol {
	prefix := strings.TrimRight(name, "0123456789")
	v := &syntax.Variable{Name: name, Space: "reg", Type: use, Vector: 1, Wide: prefix == "%rq"}
	if t, ok := customaryTypes[prefix]; ok && (use == alu.Pred) == (t == alu.Pred) {
		v.Type = t
	}
	s := &symbol{declared: v}
	b.outermost.names[name] = s
	return s
}

// registersOf returns a register symbol's registers, which are made at its first use.
func (b *builder) registersOf(name string, s *symbol) []simt.Reg {
	if s.registers != nil {
		return s.registers
	}
	v, suffixes := s.declared, []string{""}
	if v.Wide {
		suffixes = []string{".lo", ".hi"}
	} else if v.Vector > 1 {
		suffixes = []string{".x", ".y", ".z", ".w", ".4", ".5", ".6", ".7"}[:v.Vector]
	}
	for _, suffix := range suffixes {
		s.registers = append(s.registers, b.f.NewRegister(simt.Register{Name: name + suffix, Type: v.Type.String(), Bits: v.Type.Bits()}))
	}
	return s.registers
}
