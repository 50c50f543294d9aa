package preprocess

import (
	"strconv"
	"strings"

	"warpline/isa/cuda/internal/limits"
	"warpline/isa/cuda/internal/source"
	"warpline/isa/internal/operator"
)

// condition evaluates the expression of an #if.
func (p *preprocessor) condition(pos source.Pos, line []Token) bool {
	var known []Token
	for i := 0; i < len(line); i++ {
		t := line[i]
		if t.Is("defined") && i+1 < len(line) {
			name := line[i+1]
			if i++; name.Is("(") && i+2 < len(line) {
				name, i = line[i+1], i+2
			}
			t.Kind, t.Text = Number, strconv.FormatInt(truth(p.macros[name.Text] != nil), 10)
		}
		known = append(known, t)
	}
	e := evaluator{pos: pos, tokens: p.expand(known)}
	value := e.ternary()
	if len(e.tokens) > 0 {
		e.fail()
	}
	return value != 0
}

type evaluator struct {
	pos    source.Pos
	tokens []Token
	depth  int
}

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

func (e *evaluator) fail() {
	source.Fail(e.pos, "use only whole numbers, macros and defined(NAME)", "the condition of this #if cannot be read")
}

func (e *evaluator) accept(text string) bool {
	ok := len(e.tokens) > 0 && e.tokens[0].Is(text)
	if ok {
		e.tokens = e.tokens[1:]
	}
	return ok
}

func (e *evaluator) ternary() int64 {
	value := e.binary(1)
	if !e.accept("?") {
		return value
	}
	e.depth++
	yes := e.ternary()
	if !e.accept(":") {
		e.fail()
	}
	no := e.ternary()
	e.depth--
	if value != 0 {
		return yes
	}
	return no
}

func (e *evaluator) binary(least int) int64 {
	x := e.unary()
	for len(e.tokens) > 0 && operator.Precedence(e.tokens[0].Text) >= least {
		op := e.tokens[0].Text
		e.tokens = e.tokens[1:]
		x = apply(op, x, e.binary(operator.Precedence(op)+1))
	}
	return x
}

func apply(op string, x, y int64) int64 {
	switch op {
	case "||", "&&":
		return truth(x != 0 && y != 0 || op == "||" && x|y != 0)
	case "==", "!=", "<", ">", "<=", ">=":
		if op == "!=" {
			return truth(x != y)
		}
		return truth(x < y && op[0] == '<' || x > y && op[0] == '>' || x == y && len(op) == 2)
	case "|":
		return x | y
	case "^":
		return x ^ y
	case "&":
		return x & y
	case "<<":
		return x << uint64(y)
	case ">>":
		return x >> uint64(y)
	case "+":
		return x + y
	case "-":
		return x - y
	case "*":
		return x * y
	}
	if y == 0 { // as in "N != 0 && 8 / N", where the quotient is not used
		return 0
	} else if op == "/" {
		return x / y
	}
	return x % y
}

func (e *evaluator) unary() int64 {
	if e.depth++; e.depth > limits.Nesting || len(e.tokens) == 0 {
		e.fail()
	}
	defer func() { e.depth-- }()
	t := e.tokens[0]
	e.tokens = e.tokens[1:]
	switch {
	case t.Is("("):
		if value := e.ternary(); e.accept(")") {
			return value
		}
	case t.Is("!"):
		return truth(e.unary() == 0)
	case t.Is("-"):
		return -e.unary()
	case t.Is("+"):
		return e.unary()
	case t.Is("~"):
		return ^e.unary()
	case t.Kind == Char && len(t.Text) == 3:
		return int64(t.Text[1])
	case t.Kind == Number:
		if value, err := strconv.ParseUint(strings.TrimRight(t.Text, "uUlL"), 0, 64); err == nil {
			return int64(value)
		}
	case t.Kind == Ident: // a name that is no macro is 0, and so is a query such as __has_include(...)
		if e.accept("(") {
			for len(e.tokens) > 0 && !e.accept(")") {
				e.tokens = e.tokens[1:]
			}
		}
		return truth(t.Is("true"))
	}
	e.fail()
	return 0
}
