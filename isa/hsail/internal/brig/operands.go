package brig

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"
)

// operandList prints operands with commas between them and, if there are any, open and end around.
func (d *disassembler) operandList(open string, list []uint64, end string, depth int) {
	for _, at := range list {
		d.print(open)
		d.operand(at, depth)
		open = ", "
	}
	if len(list) > 0 {
		d.print(end)
	}
}

func (d *disassembler) operand(at uint64, depth int) {
	if depth > maxNesting {
		damaged("an operand contains itself")
	}
	switch e := d.operands.entry(at); e.kind() {
	case address:
		d.address(e)
	case align:
		d.print(alignment(e.u8(4)))
	case codeList:
		d.names("(", e, ")")
	case codeReference:
		d.print(d.name(e.u32(4)))
	case constant:
		d.constant(typeCode(e.u16(4)), d.blob(e.u32(8)))
	case imageConstant, samplerConstant:
		d.print(typeCode(e.u16(4)).String(), "(/* properties left out */)")
	case constantList:
		d.aggregate(e, depth)
	case vector:
		d.operandList("(", d.offsets(e.u32(4)), ")", depth+1)
	case register:
		d.register(e)
	case stringOperand:
		d.quoted(e.u32(4))
	case waveSize:
		d.print("WAVESIZE")
	default:
		damaged("%#x is no kind of operand", e.kind())
	}
}

func (d *disassembler) register(e bytesOf) {
	if e.kind() != register {
		damaged("an address has an operand of kind %#x for its register", e.kind())
	}
	d.print(registers.word(e.u16(4)), strconv.Itoa(e.u16(6)))
}

// names prints the names in a code list.
func (d *disassembler) names(open string, e bytesOf, end string) {
	d.print(open)
	for i, at := range d.offsets(e.u32(4)) {
		if i > 0 {
			d.print(", ")
		}
		d.print(d.name(at))
	}
	d.print(end)
}

func (d *disassembler) address(e bytesOf) {
	symbol, base, offset := e.u32(4), e.u32(8), int64(e.u64(12))
	if symbol != 0 {
		d.print("[", d.name(symbol), "]")
	}
	switch {
	case base != 0:
		r := d.operands.entry(base)
		d.print("[")
		d.register(r)
		if registers.word(r.u16(4)) == "$s" {
			offset = int64(int32(offset))
		}
		if offset != 0 {
			d.printf("%+d", offset)
		}
		d.print("]")
	case offset != 0 || symbol == 0:
		d.printf("[%d]", offset)
	}
}

// aggregate prints an array of images, samplers or signals, or a list of unlike constants.
func (d *disassembler) aggregate(e bytesOf, depth int) {
	open, end := "{", "}"
	if t := typeCode(e.u16(4)); t.array() {
		open, end = t.String()+"[](", ")"
	}
	d.print(open)
	for i, at := range d.offsets(e.u32(8)) {
		if i > 0 {
			d.print(", ")
		}
		d.member(at, depth+1)
	}
	d.print(end)
}

// member prints a part of an aggregate, where even a plain number needs its type.
func (d *disassembler) member(at uint64, depth int) {
	e := d.operands.entry(at)
	if e.kind() == constant {
		if t := typeCode(e.u16(4)); !t.array() && !t.packed() && !isSignal(t) {
			d.print(t.String(), "(")
			d.operand(at, depth)
			d.print(")")
			return
		}
	}
	d.operand(at, depth)
}

func isSignal(t typeCode) bool { return strings.HasPrefix(t.element(), "sig") }

func (d *disassembler) constant(t typeCode, value bytesOf) {
	size := t.bytes()
	if len(value)%size != 0 || len(value) == 0 && !t.array() {
		damaged("a constant of type %s has %d bytes", t.String(), len(value))
	}
	if !t.array() && len(value) == size {
		d.value(t, value)
		return
	}
	d.print(t.String(), "[](")
	for at := 0; at < len(value); at += size {
		switch {
		case at > 0 && at/size%16 == 0:
			d.print(",\n\t")
		case at > 0:
			d.print(", ")
		}
		d.value(t, value[at:at+size])
	}
	d.print(")")
}

// value prints one number, or a packed value with its highest element first.
func (d *disassembler) value(t typeCode, value []byte) {
	element, size := t.element(), t.elementBytes()
	switch {
	case isSignal(t):
		d.print(element, "(0)")
	case element == "b128":
		d.print("u64x2(", number("u64", value[8:]), ", ", number("u64", value[:8]), ")")
	case t.packed():
		open := t.String() + "("
		for end := len(value); end > 0; end -= size {
			d.print(open, number(element, value[end-size:end]))
			open = ", "
		}
		d.print(")")
	default:
		d.print(number(element, value))
	}
}

// number spells a value so that reading it back gives the same bits.
func number(element string, value []byte) string {
	var wide [8]byte
	copy(wide[:], value)
	x, unused := binary.LittleEndian.Uint64(wide[:]), 64-8*len(value)
	switch {
	case element == "f16":
		return "0H" + hex(x, 4)
	case element == "f32":
		return float(float64(math.Float32frombits(uint32(x))), 32, "f", "0F"+hex(x, 8))
	case element == "f64":
		return float(math.Float64frombits(x), 64, "", "0D"+hex(x, 16))
	case element[0] == 's':
		return strconv.FormatInt(int64(x<<unused)>>unused, 10)
	case x >= 1<<20:
		return "0x" + hex(x, 1)
	}
	return strconv.FormatUint(x, 10)
}

func hex(x uint64, digits int) string {
	s := strconv.FormatUint(x, 16)
	return strings.Repeat("0", max(0, digits-len(s))) + s
}

// float spells a finite value in decimal, and any other by its bits.
func float(v float64, size int, suffix, bits string) string {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return bits
	}
	s := strconv.FormatFloat(v, 'g', -1, size)
	if !strings.ContainsAny(s, ".e") {
		s += ".0"
	}
	return s + suffix
}
