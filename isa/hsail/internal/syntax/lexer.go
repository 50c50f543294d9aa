package syntax

import (
	"strconv"
	"strings"

	"warpline/isa"
)

type tokenKind uint8

const (
	endOfText   tokenKind = iota
	word                  // a keyword, a type or a mnemonic with all its modifiers
	name                  // &module, %local or @label
	dollar                // a register, or a setting of the module header
	number                // with no sign
	quoted                // with its quotes
	punctuation           // one character
)

type token struct {
	kind         tokenKind
	text         string
	offset       int
	line, column int
}

func (t token) String() string {
	if t.kind == endOfText {
		return "the end of the file"
	}
	return strconv.Quote(shorten(t.text))
}

func shorten(s string) string {
	const most = 60
	if len(s) > most {
		return strings.ToValidUTF8(s[:most], "") + "..."
	}
	return s
}

// A lexer looks one token ahead. It ends the parse at the first error, by a panic that Parse recovers.
type lexer struct {
	file, text      string
	at              int
	line, lineStart int
	token           token
}

func (l *lexer) errorAt(t token, format string, args ...any) *isa.Error {
	err := isa.Errorf(l.file, t.line, format, args...)
	err.Column = t.column
	return err
}

func (l *lexer) fail(t token, format string, args ...any) { panic(l.errorAt(t, format, args...)) }

// next returns the current token and moves to the one after it.
func (l *lexer) next() token {
	current := l.token
	l.skipSpace()
	t := l.here()
	switch c := l.peek(0); {
	case l.at == len(l.text):
	case isDigit(c) || c == '.' && isDigit(l.peek(1)):
		t.kind = number
		l.number()
	case isLetter(c):
		t.kind = word
		l.word()
	case c == '&' || c == '%' || c == '@' || c == '$':
		t.kind = name
		if c == '$' {
			t.kind = dollar
		}
		l.at++
		if l.identifier() == 0 {
			l.fail(t, "%c has no name after it", c)
		}
	case c == '"':
		t.kind = quoted
		l.quoted(t)
	case strings.IndexByte("(){}[],;:=+-", c) >= 0:
		t.kind = punctuation
		l.at++
	default:
		l.fail(t, "the character %.1q has no meaning in HSAIL", l.text[l.at:])
	}
	t.text = l.text[t.offset:l.at]
	l.token = t
	return current
}

func (l *lexer) here() token {
	return token{offset: l.at, line: l.line, column: l.at - l.lineStart + 1}
}

func (l *lexer) peek(ahead int) byte {
	if l.at+ahead < len(l.text) {
		return l.text[l.at+ahead]
	}
	return 0
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }

// atLineEnd is true at a line feed, or at a carriage return that ends a line by itself.
func (l *lexer) atLineEnd() bool {
	return l.peek(0) == '\n' || l.peek(0) == '\r' && l.peek(1) != '\n'
}

func (l *lexer) advance() {
	if l.atLineEnd() {
		l.line++
		l.lineStart = l.at + 1
	}
	l.at++
}

func (l *lexer) skipSpace() {
	for l.at < len(l.text) {
		switch rest := l.text[l.at:]; {
		case strings.HasPrefix(rest, "//"):
			for l.at < len(l.text) && !l.atLineEnd() {
				l.at++
			}
		case strings.HasPrefix(rest, "/*"):
			length := strings.Index(rest[2:], "*/")
			if length < 0 {
				l.fail(l.here(), "this comment has no */ to end it")
			}
			for range length + 4 {
				l.advance()
			}
		case strings.HasPrefix(rest, "\u00a0"): // text copied from a web page has no-break spaces
			l.at += len("\u00a0")
		case strings.IndexByte(" \t\r\n\f\v", rest[0]) >= 0:
			l.advance()
		default:
			return
		}
	}
}

func (l *lexer) identifier() (length int) {
	for c := l.peek(0); isLetter(c) || isDigit(c) || c == '.'; c = l.peek(0) {
		l.at++
		length++
	}
	return length
}

// word reads on through the brackets of a modifier, as in ld_align(4)_u32.
func (l *lexer) word() {
	for {
		start := l.at
		l.identifier()
		part := l.text[start:l.at]
		if l.peek(0) != '(' || !strings.Contains(part, "_") {
			return
		}
		for l.at++; isLetter(l.peek(0)) || isDigit(l.peek(0)) || l.peek(0) == ' '; {
			l.at++
		}
		if l.peek(0) != ')' {
			l.fail(l.here(), "the bracket after %s is not closed", shorten(part))
		}
		l.at++
	}
}

// number reads digits and letters, and the sign of an exponent.
func (l *lexer) number() {
	exponent := byte('e')
	if l.peek(0) == '0' && strings.IndexByte("xhfd", l.peek(1)|0x20) >= 0 {
		exponent = 'p'
	}
	l.identifier()
	if c := l.peek(0); l.text[l.at-1]|0x20 == exponent && (c == '+' || c == '-') {
		l.at++
		l.identifier()
	}
}

func (l *lexer) quoted(start token) {
	for l.at++; l.peek(0) != '"'; l.at++ {
		if l.peek(0) == '\\' {
			l.at++
		}
		if l.at >= len(l.text) || l.atLineEnd() {
			l.fail(start, "this string has no closing quote")
		}
	}
	l.at++
}

// is reports whether the current token is the given punctuation or keyword.
func (l *lexer) is(text string) bool { return l.token.text == text }

func (l *lexer) accept(text string) bool {
	found := l.is(text)
	if found {
		l.next()
	}
	return found
}

func (l *lexer) expect(text string) token {
	if !l.is(text) {
		l.fail(l.token, "expected %q, found %s", text, l.token)
	}
	return l.next()
}

func (l *lexer) expectKind(kind tokenKind, what string) token {
	if l.token.kind != kind {
		l.fail(l.token, "expected %s, found %s", what, l.token)
	}
	return l.next()
}

// list reads items with commas between them, up to and including end.
func (l *lexer) list(end string, item func()) {
	if l.accept(end) {
		return
	}
	for item(); l.accept(","); {
		item()
	}
	l.expect(end)
}
