package brig

import "strconv"

// The widths that are not a power of two.
const (
	widthWave = 33
	widthAll  = 34
)

func (d *disassembler) instruction(e bytesOf) {
	opcode, operands := opcodeName(e.u16(4)), d.offsets(e.u32(8))
	before, after := modifiers(opcode, e)
	d.print(opcode)
	for _, words := range [][]string{{d.vectorSize(operands)}, before, {typeCode(e.u16(6)).String()}, after} {
		for _, word := range words {
			if word != "" {
				d.print("_", word)
			}
		}
	}
	switch opcode {
	case "call", "scall", "icall":
		d.call(operands)
	case "sbr":
		counted(operands, 2, 2)
		d.operandList(" ", operands[:1], " ", 0)
		d.target(operands[1])
	default:
		d.operandList(" ", operands, "", 0)
	}
}

func counted(operands []uint64, least, most int) {
	if len(operands) < least || len(operands) > most {
		damaged("a branch or call has %d operands", len(operands))
	}
}

// call prints "callee (outputs) (inputs)", and then any list of functions or signature.
func (d *disassembler) call(operands []uint64) {
	counted(operands, 3, 4)
	d.operandList(" ", operands[1:2], " ", 0)
	d.operand(operands[0], 0)
	d.operandList(" ", operands[2:3], "", 0)
	for _, at := range operands[3:] {
		d.print(" ")
		d.target(at)
	}
}

// target prints a signature, or a list of labels or functions, which goes in square brackets.
func (d *disassembler) target(at uint64) {
	if e := d.operands.entry(at); e.kind() == codeList {
		d.names("[", e, "]")
	} else {
		d.operand(at, 0)
	}
}

// vectorSize returns v2, v3 or v4 if an operand is a vector.
func (d *disassembler) vectorSize(operands []uint64) string {
	for _, at := range operands {
		if e := d.operands.entry(at); e.kind() == vector {
			return "v" + strconv.Itoa(len(d.blob(e.u32(4)))/4)
		}
	}
	return ""
}

// modifiers returns the words of a mnemonic that come before its type, and those that come after.
func modifiers(opcode string, e bytesOf) (before, after []string) {
	typeAt := func(at uint64) string { return typeCode(e.u16(at)).String() }
	flag := func(at uint64, word string) string {
		if e.u8(at)&1 == 0 {
			return ""
		}
		return word
	}
	words := func(list ...string) []string { return list }
	switch e.kind() {
	case formatBasic:
		return nil, nil
	case formatAddress, formatSegment:
		return words(segmentName(e.u8(12))), nil
	case formatAtomic:
		return words(atomics.word(e.u8(15)), segmentName(e.u8(12)), orders.word(e.u8(13)),
			scopes.word(e.u8(14)), equivalence(e.u8(16))), nil
	case formatBranch:
		return words(width(opcode, e.u8(12))), nil
	case formatCompare:
		return words(comparisons.word(e.u8(15)), flag(14, "ftz"), packings.word(e.u8(16))), words(typeAt(12))
	case formatConvert:
		return words(flag(14, "ftz"), roundings.word(e.u8(15))), words(typeAt(12))
	case formatLane:
		return words(width(opcode, e.u8(14))), words(typeAt(12))
	case formatMemory:
		segment, aligned := segmentName(e.u8(12)), ""
		if opcode == "alloca" {
			segment = ""
		}
		if k := e.u8(13); k > 1 {
			aligned = alignment(k)
		}
		return words(segment, aligned, flag(16, "const"), equivalence(e.u8(14)), width(opcode, e.u8(15))), nil
	case formatFence:
		return words(orders.word(e.u8(12)), scopes.word(max(e.u8(13), e.u8(14)))), nil
	case formatModified:
		return words(flag(12, "ftz"), roundings.word(e.u8(13)), packings.word(e.u8(14))), nil
	case formatSegmentConvert:
		return words(segmentName(e.u8(14)), flag(15, "nonull")), words(typeAt(12))
	case formatSourceType:
		return nil, words(typeAt(12))
	case formatImage:
		return words(geometries.word(e.u8(16)), equivalence(e.u8(17))), words(typeAt(12), typeAt(14))
	case formatQueryImage:
		query := "vendor"
		if n := e.u8(15); n < len(imageQueries.words) {
			query = imageQueries.word(n)
		}
		return words(geometries.word(e.u8(14)), query), words(typeAt(12))
	case formatQuerySampler:
		return words(samplerQueries.word(e.u8(12))), nil
	case formatQueue:
		return words(segmentName(e.u8(12)), orders.word(e.u8(13))), nil
	case formatSignal:
		return words(atomics.word(e.u8(15)), orders.word(e.u8(14))), words(typeAt(12))
	}
	damaged("%#x is no kind of instruction", e.kind())
	return nil, nil
}

func equivalence(class int) string {
	if class == 0 {
		return ""
	}
	return "equiv(" + strconv.Itoa(class) + ")"
}

// width returns a width modifier, unless it is the opcode's default.
func width(opcode string, k int) string {
	usual := 1
	switch opcode {
	case "br", "call", "barrier", "initfbar", "releasefbar":
		usual = widthAll
	case "wavebarrier", "arrivefbar", "joinfbar", "leavefbar", "waitfbar":
		usual = widthWave
	}
	switch k {
	case 0, usual:
		return ""
	case widthWave:
		return "width(WAVESIZE)"
	case widthAll:
		return "width(all)"
	}
	return "width(" + powerOfTwo(k, 32, "width") + ")"
}
