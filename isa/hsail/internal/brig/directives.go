package brig

import (
	"strings"
)

// The values of flag, linkage and allocation fields that text shows.
const (
	isDefinition    = 1
	isConstant      = 2
	programLinkage  = 1
	agentAllocation = 2
)

// module prints the whole code section.
func (d *disassembler) module() {
	for at := d.code.first; at < uint64(len(d.code.bytes)); {
		switch e := d.code.entry(at); e.kind() {
		case function, indirectFunction, kernel, signature:
			at = d.function(at, e)
		default:
			d.statement(at, e)
			at += uint64(len(e))
		}
	}
}

// function prints a kernel, function or signature, and returns the offset of what follows it.
func (d *disassembler) function(at uint64, e bytesOf) uint64 {
	d.beginFunction()
	defer func() { d.scope = scope{} }()
	d.print("\n")
	if e.kind() != signature {
		d.qualifiers(e.u8(24), e.u8(25))
	}
	d.print(map[int]string{
		function: "function ", indirectFunction: "indirect function ",
		kernel: "kernel ", signature: "signature ",
	}[e.kind()], d.name(at))
	name, end := d.name(at), e.u32(20)
	at += uint64(len(e))
	if e.kind() != kernel {
		at = d.parameters(at, e.u16(8))
	}
	at = d.parameters(at, e.u16(10))
	if e.kind() == signature || e.u8(24)&isDefinition == 0 {
		d.print(";\n")
		return at
	}
	if end < at || end > uint64(len(d.code.bytes)) {
		damaged("the body of %s ends at offset %d, which is out of range", name, end)
	}
	d.declareLabels(at, end)
	d.print("\n{\n")
	d.indent = "\t"
	for at < end {
		e := d.code.entry(at)
		d.statement(at, e)
		at += uint64(len(e))
	}
	d.indent = ""
	d.print("};\n")
	return at
}

// declareLabels names a body's labels before any branch to them is printed.
func (d *disassembler) declareLabels(at, end uint64) {
	for at < end {
		e := d.code.entry(at)
		if e.kind() == label {
			d.declare(at)
		}
		at += uint64(len(e))
	}
}

// parameters prints a list of count variables, and returns the offset of what follows them.
func (d *disassembler) parameters(at uint64, count int) uint64 {
	d.print("(")
	for i := 0; i < count; {
		e := d.code.entry(at)
		switch e.kind() {
		case 0, comment:
		case variable:
			if i > 0 {
				d.print(",")
			}
			if count > 1 {
				d.print("\n\t")
			}
			d.variable(at, e)
			i++
		default:
			damaged("a function has %d parameters where it says %d", i, count)
		}
		at += uint64(len(e))
	}
	d.print(")")
	return at
}

func (d *disassembler) qualifiers(flags, linkage int) {
	if flags&isDefinition == 0 {
		d.print("decl ")
	}
	if linkage == programLinkage {
		d.print("prog ")
	}
}

// statement prints a line for anything but a function.
func (d *disassembler) statement(at uint64, e bytesOf) {
	switch e.kind() {
	case 0:
	case label:
		d.print(d.name(at), ":\n")
	case comment:
		text := strings.TrimPrefix(string(d.blob(e.u32(4))), "//")
		d.print(d.indent, "//", printable(text), "\n")
	case argBlockStart:
		d.beginBlock()
		d.print("\t{\n")
		d.indent = "\t\t"
	case argBlockEnd:
		d.endBlock()
		d.print("\t}\n")
		d.indent = "\t"
	default:
		d.print(d.indent)
		if e.kind() >= formatAddress {
			d.instruction(e)
		} else {
			d.directive(at, e)
		}
		d.print(";\n")
	}
}

func (d *disassembler) directive(at uint64, e bytesOf) {
	switch e.kind() {
	case module:
		d.printf("module %s:%d:%d:%s:%s:%s", d.name(at), e.u32(8), e.u32(12),
			profiles.word(e.u8(16)), models.word(e.u8(17)), moduleRounding.word(e.u8(18)))
	case extension:
		d.print("extension ")
		d.quoted(e.u32(4))
	case control:
		d.print(controls.word(e.u16(4)))
		d.operandList(" ", d.offsets(e.u32(8)), "", 0)
	case pragma:
		d.print("pragma")
		d.operandList(" ", d.offsets(e.u32(4)), "", 0)
	case loc:
		d.printf("loc %d %d", e.u32(8), e.u32(12))
		if file := e.u32(4); file != d.source {
			d.source = file
			d.print(" ")
			d.quoted(file)
		}
	case fbarrier:
		d.qualifiers(e.u8(8), e.u8(9))
		d.print("fbarrier ", d.declare(at))
	case variable:
		d.qualifiers(e.u8(24), e.u8(25))
		if e.u8(26) == agentAllocation && segmentName(e.u8(14)) == "global" {
			d.print("alloc(agent) ")
		}
		d.variable(at, e)
	default:
		damaged("an entry of kind %#x cannot be at offset %d of hsa_code", e.kind(), at)
	}
}

func (d *disassembler) variable(at uint64, e bytesOf) {
	t := typeCode(e.u16(12))
	if k := e.u8(15); k > 0 && (k > 9 || 1<<(k-1) != t.bytes()) {
		d.print(alignment(k), " ")
	}
	if e.u8(24)&isConstant != 0 {
		d.print("const ")
	}
	d.print(segmentName(e.u8(14)), "_", t.String())
	if name := d.declare(at); name != "" {
		d.print(" ", name)
	}
	switch count := e.u64(16); {
	case count > 0:
		d.printf("[%d]", count)
	case t.array():
		d.print("[]")
	}
	if initial := e.u32(8); initial != 0 {
		d.print(" = ")
		d.operand(initial, 0)
	}
}

// quoted prints a string of the data section, with C's escapes.
func (d *disassembler) quoted(at uint64) {
	d.print(`"`)
	for _, c := range d.blob(at) {
		switch {
		case c == '"' || c == '\\':
			d.print(`\`, string(rune(c)))
		case c < ' ' || c > '~':
			d.printf(`\%03o`, c)
		default:
			d.print(string(rune(c)))
		}
	}
	d.print(`"`)
}

// printable keeps a comment on its one line.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' {
			return ' '
		}
		return r
	}, text)
}
