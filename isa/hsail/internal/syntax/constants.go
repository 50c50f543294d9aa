package syntax

import (
	"encoding/binary"
	"errors"
	"math"
	"strconv"
	"strings"

	"warpline/isa/internal/simt/alu"
)

// WaveSize is the number of lanes in a wavefront.
const WaveSize = 64

// integer reads a whole number. A negative one wraps.
func (p *parser) integer() uint64 {
	t, c := p.token, p.number()
	if c.Type != (Type{}) {
		p.fail(t, "expected an integer, found %s", t)
	}
	return c.Low
}

// number reads an integer or a floating-point number, with its sign.
func (p *parser) number() Constant {
	if p.accept("WAVESIZE") {
		return Constant{Low: WaveSize}
	}
	negative := !p.accept("+") && p.accept("-")
	t := p.expectKind(number, "a number")
	c, err := parseNumber(strings.ToLower(t.text))
	switch {
	case errors.Is(err, strconv.ErrRange):
		p.fail(t, "the number %s is too large for its type", t)
	case err != nil:
		p.fail(t, "%s is not a number", t)
	case negative && c.Type.Kind == Float:
		c.Low ^= 1 << (c.Type.Bits - 1)
		if c.decimal != "" {
			c.decimal = "-" + c.decimal
		}
	case negative:
		c.Low = -c.Low
	}
	return c
}

var floatBits = map[byte]int{'h': 16, 'f': 32, 'd': 64}

func parseNumber(text string) (Constant, error) {
	if len(text) > 2 && text[0] == '0' && floatBits[text[1]] == 4*(len(text)-2) {
		bits, err := strconv.ParseUint(text[2:], 16, 64)
		return Constant{Low: bits, Type: Type{Float, floatBits[text[1]], 1}}, err
	}
	marks := ".e"
	if strings.HasPrefix(text, "0x") {
		marks = ".p"
	}
	if !strings.ContainsAny(text, marks) {
		n, err := strconv.ParseUint(text, 0, 64)
		return Constant{Low: n}, err
	}
	if bits, ok := floatBits[text[len(text)-1]]; ok {
		return parseFloat(text[:len(text)-1], bits)
	}
	c, err := parseFloat(text, 64)
	c.decimal = text
	return c, err
}

func parseFloat(text string, bits int) (Constant, error) {
	c := Constant{Type: Type{Float, bits, 1}}
	size := 64
	if bits == 32 {
		size = 32
	}
	v, err := strconv.ParseFloat(text, size)
	switch bits {
	case 16:
		c.Low = alu.FromFloat64(alu.F16, alu.Mode{}, v) & math.MaxUint16
	case 32:
		c.Low = uint64(math.Float32bits(float32(v)))
	default:
		c.Low = math.Float64bits(v)
	}
	return c, err
}

// as returns the constant as a value of type t. An integer is cut to size; any other constant
// must have the size already.
func (c Constant) as(t Type) (Constant, bool) {
	switch {
	case c.Type == Type{} && t.Kind == Float && c.Low != 0:
		return c, false
	case c.Type == Type{} && t == B1:
		c.Low = min(c.Low, 1)
	case c.Type == Type{} && t.Width() < 64:
		c.Low &= 1<<t.Width() - 1
	case c.decimal != "" && t.Kind == Float && !t.Packed():
		narrowed, err := parseFloat(c.decimal, t.Bits)
		return narrowed, err == nil
	case c.Type != Type{} && c.Type.Width() != t.Width():
		return c, false
	}
	return Constant{Low: c.Low, High: c.High, Type: t}, true
}

// constant reads a number, or a value with its type, such as s16(-1) or u8x4(1, 2, 3, 4).
func (p *parser) constant(depth int) Constant {
	t, ok := typesByName[p.token.text]
	if !ok {
		return p.number()
	}
	p.next()
	return p.typed(t, depth)
}

// typed reads the bracketed elements of a value, highest first.
func (p *parser) typed(t Type, depth int) Constant {
	c, open := Constant{Type: t}, p.expect("(")
	if t.Handle() {
		for p.token.kind != endOfText && !p.is(")") {
			p.next()
		}
		p.expect(")")
		return c
	}
	count := 0
	p.list(")", func() {
		element := p.value(t.Element(), depth+1)
		c.High = c.High<<t.Bits | c.Low>>max(64-t.Bits, 0) | element.High
		c.Low = c.Low<<t.Bits | element.Low
		count++
	})
	if count != t.Count {
		p.fail(open, "%s has %d elements, not %d", t, t.Count, count)
	}
	return c
}

// value reads a constant that must be of type t.
func (p *parser) value(t Type, depth int) Constant {
	start := p.token
	if depth > maxNesting {
		p.fail(start, "constants are nested too deeply")
	}
	c, ok := p.constant(depth).as(t)
	if !ok {
		p.fail(start, "expected a constant of type %s, found %s", t, start)
	}
	return c
}

// data reads an initial value, and appends its bytes. A bare number in it has type t.
func (p *parser) data(bytes []byte, t Type, depth int) []byte {
	if depth > maxNesting {
		p.fail(p.token, "constants are nested too deeply")
	}
	own, typed := typesByName[p.token.text]
	switch {
	case p.accept("{"):
		p.list("}", func() { bytes = p.data(bytes, t, depth+1) })
	case depth > 0 && p.accept("align"):
		n := p.alignment()
		bytes = append(bytes, make([]byte, -len(bytes)&(n-1))...)
	case !typed:
		bytes = p.value(t, depth).appendTo(bytes)
	case p.next().kind == word && p.accept("["):
		p.expect("]")
		p.expect("(")
		p.list(")", func() { bytes = p.value(own, depth).appendTo(bytes) })
	default:
		bytes = p.typed(own, depth).appendTo(bytes)
	}
	return bytes
}

func (c Constant) appendTo(bytes []byte) []byte {
	var all [16]byte
	binary.LittleEndian.PutUint64(all[:], c.Low)
	binary.LittleEndian.PutUint64(all[8:], c.High)
	return append(bytes, all[:c.Type.Bytes()]...)
}
