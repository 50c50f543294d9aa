package syntax

import (
	"strconv"
	"strings"
)

// Debugging directives. Only line numbers are kept.

// A point is a place in a source file.
type point struct {
	Location
	column int
}

// debugging parses a .file, .loc or .section, and reports whether there was one.
func (p *parser) debugging() bool {
	switch {
	case p.accept(".file"):
		index, name := p.integer(), p.token.text
		if p.token.kind != quoted {
			p.expected("a file's name in quotes")
		}
		unquoted, err := strconv.Unquote(name)
		if err != nil {
			unquoted = strings.Trim(name, `"`)
		}
		p.Sources[index] = unquoted
		p.advance()
		p.skipLine()
	case p.accept(".loc"):
		p.loc()
	case p.accept(".section"):
		for p.token.kind == directive || p.token.kind == word {
			p.advance()
		}
		p.skipBrackets("{", "}")
	default:
		return false
	}
	return true
}

func (p *parser) point() point {
	at := point{Location: Location{p.integer(), p.integer()}}
	if p.token.kind == number {
		at.column = p.integer()
	}
	return at
}

func (p *parser) loc() {
	at := p.point()
	delete(p.inlinedAt, at)
	for p.accept(",") {
		if p.name() == "inlined_at" {
			p.inlinedAt[at] = p.point()
			continue
		}
		p.advance() // function_name's label
		if p.accept("+") {
			p.integer()
		}
	}
	p.location = p.ownLine(at)
}

// ownLine returns the innermost line of an inlined call that is in the kernel's own file, so that
// a reader is shown her code and not a library's header.
func (p *parser) ownLine(at point) Location {
	chain := []point{at}
	for caller, ok := p.inlinedAt[at]; ok && len(chain) < MaxNesting; caller, ok = p.inlinedAt[caller] {
		chain = append(chain, caller)
	}
	for _, link := range chain {
		if link.File == chain[len(chain)-1].File && link.Line > 0 {
			return link.Location
		}
	}
	return Location{}
}
