package lower

import (
	"strings"

	"warpline/isa"
	"warpline/isa/hsail/internal/syntax"
)

// integerTimings says what each opcode costs if it has no floating-point type.
// floatTimings does so for an f32, and is where f16 and f64 start from.
var (
	integerTimings = byName(map[isa.Opcode]string{
		isa.Nop: "nop debugtrap",
		isa.Move: `mov cmov combine expand pack unpack shuffle unpacklo unpackhi cvt nullptr
			groupbaseptr kernargbaseptr maxwaveid`,
		isa.IntAdd: `add sub abs neg min max min3 max3 med3 carry borrow lerp sad sadhi
			lda stof ftos alloca`,
		isa.IntLogic: `and or xor not shl shr bitextract bitinsert bitmask bfm bitselect
			bitalign bytealign`,
		isa.IntCompare: "cmp segmentp",
		isa.IntMul:     "mul mul24 mul24hi",
		isa.IntMad:     "mad mad24 mad24hi",
		isa.IntMulWide: "mulhi",
		isa.IntDiv:     "div rem",
		isa.BitCount:   "popcount firstbit lastbit bitrev",
		isa.Shuffle:    "activelanepermute",
		isa.Vote:       "activelanecount activelaneid activelanemask",
		isa.Special: `workitemid workitemabsid workitemflatid workitemflatabsid currentworkitemflatid
			workgroupid workgroupsize currentworkgroupsize gridgroups gridsize dim
			laneid waveid cuid maxcuid packetid`,
		isa.Clock:    "clock",
		isa.Branch:   "br cbr sbr call scall icall ret",
		isa.Converge: "wavebarrier",
		isa.Barrier:  "barrier",
		isa.Fence:    "memfence",
		isa.Load:     "ld",
		isa.Store:    "st",
		isa.Atomic:   "atomic atomicnoret",
	})
	floatTimings = byName(map[isa.Opcode]string{
		isa.FloatAdd:    "add sub fract",
		isa.FloatMul:    "mul fldexp",
		isa.FloatFMA:    "mad fma nfma",
		isa.FloatSelect: "cmp class min max min3 max3 med3 abs neg copysign",
		isa.FloatDiv:    "div",
		isa.Rcp:         "nrcp divrelaxed divrelaxednarrow",
		isa.Rsqrt:       "nrsqrt",
		isa.Sqrt:        "sqrt nsqrt",
		isa.Log:         "nlog2",
		isa.Exp:         "nexp2",
		isa.Sine:        "nsin ncos",
		isa.Convert:     "cvt ceil floor rint trunc packcvt unpackcvt",
	})
)

func byName(lists map[isa.Opcode]string) map[string]isa.Opcode {
	table := map[string]isa.Opcode{}
	for opcode, names := range lists {
		for _, name := range strings.Fields(names) {
			table[name] = opcode
		}
	}
	return table
}

// timingOpcode returns what the timing model takes an instruction for.
func timingOpcode(in *syntax.Instruction) isa.Opcode {
	name := strings.TrimPrefix(in.Opcode, "amd_gcn_")
	t := in.Type
	if in.SourceType != (syntax.Type{}) && (t.Kind != syntax.Float || name == "cmp") {
		t = in.SourceType
	}
	if opcode, ok := floatTimings[name]; ok && t.Kind == syntax.Float {
		return atPrecision(opcode, t.Bits)
	}
	switch opcode := integerTimings[name]; {
	case (name == "ld" || name == "st") && inRegisters(in.Segment):
		return isa.Move
	case opcode == isa.Atomic && in.Operation == "ld":
		return isa.Load
	case opcode == isa.Atomic && in.Operation == "st":
		return isa.Store
	case opcode == isa.Fence && (in.Scope == "wave" || in.Scope == "wi"):
		return isa.Nop
	case (name == "mul" || name == "mad") && t.Bits == 64:
		return isa.IntMulWide
	default:
		return opcode
	}
}

func atPrecision(opcode isa.Opcode, bits int) isa.Opcode {
	simple := opcode >= isa.FloatAdd && opcode <= isa.FloatSelect
	switch {
	case simple && bits == 16:
		return isa.Half
	case simple && bits == 64:
		return isa.Double
	case (opcode == isa.FloatDiv || opcode == isa.Sqrt) && bits == 64:
		return isa.DoubleDiv
	}
	return opcode
}

// flops counts the additions, multiplications and divisions of one lane.
func flops(in *syntax.Instruction) uint16 {
	if in.Type.Kind != syntax.Float {
		return 0
	}
	elements := uint16(in.Type.Count)
	if in.Packing == "ss" {
		elements = 1
	}
	switch in.Opcode {
	case "add", "sub", "mul", "div":
		return elements
	case "mad", "fma", "nfma":
		return 2 * elements
	}
	return 0
}
