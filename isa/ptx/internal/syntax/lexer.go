package syntax

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endOfFile tokenKind = iota
	word                // a name or a mnemonic, dots included
	directive           // a dot and a name
	number
	quoted
	mark    // punctuation or an operator
	invalid // its text says what is wrong
)

type token struct {
	Place
	kind       tokenKind
	text       string
	start, end int
}

// A lexer cuts text into tokens. It is a value, so a parser looks ahead by copying it.
type lexer struct {
	text                string
	at, line, lineStart int
	// demangled lists names, such as "square(int*, int)", that count as the start of a word.
	demangled []string
}

const byteOrderMark = "\ufeff"

func newLexer(text string) lexer {
	l := lexer{text: text, line: 1, demangled: demangledNames(text)}
	if strings.HasPrefix(text, byteOrderMark) {
		l.at, l.lineStart = len(byteOrderMark), len(byteOrderMark)
	}
	return l
}

// demangledNames finds the functions whose names Compiler Explorer has turned back into C++, as in
// ".visible .entry square(int*, int)(". The longest come first.
func demangledNames(text string) []string {
	var names []string
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "//")
		_, name, found := strings.Cut(line, ".entry ")
		if !found {
			if _, name, found = strings.Cut(line, ".func "); !found {
				continue
			}
		}
		if name = strings.TrimSpace(name); strings.HasPrefix(name, "(.") {
			_, name, _ = strings.Cut(name, ")")
		}
		name = strings.TrimSpace(strings.TrimSuffix(name, "("))
		if strings.HasSuffix(name, ")()") {
			name = strings.TrimSuffix(name, "()")
		} else if strings.HasSuffix(name, "()") && !strings.HasSuffix(strings.TrimSpace(line), "(") {
			continue
		}
		if strings.Contains(name, "(") && strings.Contains(name, ")") && !strings.ContainsAny(name, ".;{") &&
			len(names) < maxDemangledNames && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return len(b) - len(a) })
	return names
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c == '$' }
func isName(c byte) bool   { return isLetter(c) || isDigit(c) }

func (l *lexer) byteAt(i int) byte {
	if i < len(l.text) {
		return l.text[i]
	}
	return 0
}

// skipTo moves to an offset, counting the lines on the way.
func (l *lexer) skipTo(end int) {
	for ; l.at < end; l.at++ {
		if c := l.text[l.at]; c == '\n' || c == '\r' && l.byteAt(l.at+1) != '\n' {
			l.line, l.lineStart = l.line+1, l.at+1
		}
	}
}

// skipSpace stops at a token, or at a comment that is never closed.
func (l *lexer) skipSpace() {
	for l.at < len(l.text) {
		rest := l.text[l.at:]
		r, size := utf8.DecodeRuneInString(rest)
		switch {
		case unicode.IsSpace(r): // the no-break spaces of text copied from a web page too
		case strings.HasPrefix(rest, "//"), strings.HasPrefix(rest, "@@DWARF"): // debug data, in old PTX
			if size = strings.IndexAny(rest, "\r\n"); size < 0 {
				size = len(rest)
			}
		case strings.HasPrefix(rest, "/*"):
			if size = strings.Index(rest[2:], "*/") + 4; size < 4 {
				return
			}
		default:
			return
		}
		l.skipTo(l.at + size)
	}
}

func (l *lexer) next() token {
	l.skipSpace()
	t := token{Place: Place{l.line, l.at - l.lineStart + 1}, start: l.at}
	t.kind, t.end = l.scan()
	t.text, l.at = l.text[t.start:t.end], t.end
	if t.kind == invalid {
		switch t.text {
		case "/*":
			t.text = "a comment that is never closed"
		case `"`:
			t.text = "a string that is never closed"
		default:
			t.text = "the character " + quote(t.text)
		}
	}
	return t
}

var twoCharacterMarks = []string{"<<", ">>", "<=", ">=", "==", "!=", "&&", "||"}

// scan returns the kind of the next token, and where it ends.
func (l *lexer) scan() (tokenKind, int) {
	rest := l.text[l.at:]
	for _, name := range l.demangled {
		if strings.HasPrefix(rest, name) {
			return word, l.wordEnd(l.at+len(name), true)
		}
	}
	c, after := l.byteAt(l.at), l.byteAt(l.at+1)
	switch {
	case rest == "":
		return endOfFile, l.at
	case isLetter(c) || c == '%' && isName(after):
		return word, l.wordEnd(l.at+1, true)
	case isDigit(c) || c == '.' && isDigit(after):
		return number, l.numberEnd()
	case c == '.' && isLetter(after):
		return directive, l.wordEnd(l.at+1, false)
	case c == '"':
		for i := 1; i < len(rest) && rest[i] != '\n'; i++ {
			switch rest[i] {
			case '"':
				return quoted, l.at + i + 1
			case '\\':
				i++
			}
		}
		return invalid, l.at + 1
	case c == '/' && after == '*':
		return invalid, l.at + 2
	case len(rest) > 1 && slices.Contains(twoCharacterMarks, rest[:2]):
		return mark, l.at + 2
	case strings.IndexByte(",;:(){}[]<>+-*/%!~&|^?=@", c) >= 0:
		return mark, l.at + 1
	}
	_, size := utf8.DecodeRuneInString(rest)
	return invalid, l.at + size
}

func (l *lexer) wordEnd(i int, dots bool) int {
	for {
		switch c := l.byteAt(i); {
		case isName(c), dots && c == '.' && isName(l.byteAt(i+1)):
			i++
		case c == ':' && l.byteAt(i+1) == ':':
			i += 2
		default:
			return i
		}
	}
}

func (l *lexer) numberEnd() int {
	decimal := l.text[l.at] != '0' || !isLetter(l.byteAt(l.at+1)) || l.byteAt(l.at+1)|0x20 == 'e'
	for i := l.at + 1; ; i++ {
		c := l.byteAt(i)
		if exponentSign := decimal && (c == '+' || c == '-') && l.text[i-1]|0x20 == 'e'; !isName(c) && c != '.' && !exponentSign {
			return i
		}
	}
}
