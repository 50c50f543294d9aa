package syntax

import (
	"cmp"
	"errors"
	"math"
	"strconv"
	"strings"

	"warpline/isa/internal/operator"
	"warpline/isa/internal/simt/alu"
)

// A Number is the value of a constant expression, which follows C's rules at 64 bits.
type Number struct {
	Bits uint64
	kind numberKind
}

type numberKind uint8

const (
	signed numberKind = iota
	unsigned
	double
	single // written 0f and eight digits, which must be kept exactly
)

func fromFloat(f float64) Number { return Number{math.Float64bits(f), double} }

func fromBool(b bool) Number {
	if b {
		return Number{Bits: 1}
	}
	return Number{}
}

// IsFloat reports whether the number was written as a floating-point one.
func (n Number) IsFloat() bool { return n.kind >= double }

func (n Number) float() float64 {
	switch n.kind {
	case signed:
		return float64(int64(n.Bits))
	case unsigned:
		return float64(n.Bits)
	case single:
		return alu.ToFloat64(alu.F32, n.Bits)
	default:
		return math.Float64frombits(n.Bits)
	}
}

// As returns the bits of the number as an operand of a type.
func (n Number) As(t alu.Type) uint64 {
	switch {
	case t == alu.Pred:
		return fromBool(n.Bits != 0).Bits
	case !n.IsFloat() && t != alu.F32 && t != alu.F64:
		return n.Bits
	case t.Bits() == 64 && n.kind == double, t.Bits() == 32 && n.kind == single:
		return n.Bits
	case t.Bits() == 64:
		return math.Float64bits(n.float())
	case t == alu.BF16:
		return alu.FromFloat64(t, alu.Mode{}, n.float())
	case t.Bits() == 16:
		return alu.FromFloat64(alu.F16, alu.Mode{}, n.float())
	}
	return alu.FromFloat64(alu.F32, alu.Mode{}, n.float())
}

func (p *parser) literal() Number {
	t := p.advance()
	text := strings.ToLower(t.text)
	var n Number
	var err error
	switch {
	case strings.HasPrefix(text, "0f") && len(text) == 10:
		n.kind = single
		n.Bits, err = strconv.ParseUint(text[2:], 16, 32)
	case strings.HasPrefix(text, "0d") && len(text) == 18:
		n.kind = double
		n.Bits, err = strconv.ParseUint(text[2:], 16, 64)
	case !strings.HasPrefix(text, "0x") && strings.ContainsAny(text, ".e"):
		var f float64
		if f, err = strconv.ParseFloat(text, 64); errors.Is(err, strconv.ErrRange) {
			err = nil
		}
		n = fromFloat(f)
	default:
		digits, marked := strings.CutSuffix(text, "u")
		if n.Bits, err = strconv.ParseUint(digits, 0, 64); marked || n.Bits > math.MaxInt64 {
			n.kind = unsigned
		}
	}
	if err != nil {
		p.fail(t.Place, "%s is not a number of at most 64 bits", quote(t.text)).Advise("write one as 42, 0x2A, 1.5 or 0f3FC00000")
	}
	return n
}

func (p *parser) expression() Number {
	defer p.nest()()
	n := p.binary(1)
	if !p.accept("?") {
		return n
	}
	yes := p.expression()
	p.expect(":")
	no := p.expression()
	if n.Bits != 0 {
		return yes
	}
	return no
}

func (p *parser) binary(least int) Number {
	n := p.unary()
	for operator.Precedence(p.token.text) >= least {
		op := p.advance()
		level := operator.Precedence(op.text)
		right := p.binary(level + 1)
		if level == operator.Precedence("==") || level == operator.Precedence("<") {
			n = compare(op.text, n, right)
		} else if n.IsFloat() || right.IsFloat() {
			n = p.floatOperation(op, n.float(), right.float())
		} else {
			n = p.integerOperation(op, n, right)
		}
	}
	return n
}

func (p *parser) unary() Number {
	if p.token.kind == number {
		return p.literal()
	}
	defer p.nest()()
	switch {
	case p.accept("WARP_SZ"):
		return Number{Bits: 32}
	case p.accept("+"):
		return p.unary()
	case p.accept("-"):
		n := p.unary()
		n.Bits = [...]uint64{signed: -n.Bits, unsigned: -n.Bits, double: n.Bits ^ 1<<63, single: n.Bits ^ 1<<31}[n.kind]
		return n
	case p.accept("!"):
		return fromBool(p.unary().Bits == 0)
	case p.accept("~"):
		return Number{^p.unary().Bits, unsigned}
	case !p.accept("("):
		p.expected("an operand")
		return Number{}
	case p.accept(".s64"), p.accept(".u64"):
		kind := signed
		if p.previous.text == ".u64" {
			kind = unsigned
		}
		p.expect(")")
		return Number{p.unary().Bits, kind}
	}
	n := p.expression()
	p.expect(")")
	return n
}

func compare(op string, a, b Number) Number {
	var order int
	switch max(a.kind, b.kind) {
	case signed:
		order = cmp.Compare(int64(a.Bits), int64(b.Bits))
	case unsigned:
		order = cmp.Compare(a.Bits, b.Bits)
	default:
		order = cmp.Compare(a.float(), b.float())
	}
	if op == "!=" {
		return fromBool(order != 0)
	}
	return fromBool(strings.Contains(op, "<=>"[order+1:order+2]))
}

func (p *parser) floatOperation(op token, a, b float64) Number {
	switch op.text {
	case "+":
		return fromFloat(a + b)
	case "-":
		return fromFloat(a - b)
	case "*":
		return fromFloat(a * b)
	case "/":
		return fromFloat(a / b)
	}
	p.fail(op.Place, "%s needs whole numbers", quote(op.text))
	return Number{}
}

func (p *parser) integerOperation(op token, a, b Number) Number {
	x, y, kind := a.Bits, b.Bits, max(a.kind, b.kind)
	switch op.text {
	case "||":
		return fromBool(x != 0 || y != 0)
	case "&&":
		return fromBool(x != 0 && y != 0)
	case "|":
		return Number{x | y, unsigned}
	case "^":
		return Number{x ^ y, unsigned}
	case "&":
		return Number{x & y, unsigned}
	case "<<":
		return Number{x << y, a.kind}
	case ">>":
		if a.kind == signed {
			return Number{uint64(int64(x) >> y), signed}
		}
		return Number{x >> y, unsigned}
	case "+":
		return Number{x + y, kind}
	case "-":
		return Number{x - y, kind}
	case "*":
		return Number{x * y, kind}
	}
	switch {
	case y == 0:
		p.fail(op.Place, "a constant is divided by zero")
		return Number{}
	case op.text == "%":
		return Number{x % y, signed}
	case kind == signed:
		return Number{uint64(int64(x) / int64(y)), signed}
	}
	return Number{x / y, unsigned}
}
