// Package preprocess turns source text into tokens: it scans, obeys # directives and expands macros.
package preprocess

import (
	_ "embed" // for the predefined macros
	"maps"
	"path"
	"strings"
	"sync"

	"warpline/isa/cuda/internal/limits"
	"warpline/isa/cuda/internal/source"
)

//go:embed predefined.h
var predefined string

// Output is a preprocessed file. In Tokens, which end with EOF, ">>" is two tokens, as it may
// close two template argument lists.
type Output struct {
	Tokens  []Token
	Notices []*source.Error
}

type preprocessor struct {
	limits.Stack
	Output
	include   func(name string) (string, error)
	macros    map[string]*macro
	expanding map[string]bool // macros whose names, met again, stand for themselves
	once      map[string]bool // files that said #pragma once
	bytes     int
	work      int
	includes  int // depth of #include
	nesting   int // depth of macro arguments
}

func newPreprocessor(macros map[string]*macro) *preprocessor {
	return &preprocessor{macros: macros, expanding: map[string]bool{}, once: map[string]bool{}}
}

var predefinedMacros = sync.OnceValue(func() map[string]*macro {
	p := newPreprocessor(map[string]*macro{})
	p.file(&source.File{Name: "predefined.h", Library: true}, predefined)
	return p.macros
})

// A conditional is an open #if.
type conditional struct {
	pos            source.Pos
	active, chosen bool // this group is being read; some group was, or none may be
}

// Run preprocesses a file. include reads the files named by #include "...", and may be nil.
func Run(file *source.File, text string, include func(name string) (string, error)) Output {
	p := newPreprocessor(maps.Clone(predefinedMacros()))
	p.include = include
	p.file(file, text)
	end := source.Pos{File: file, Line: 1, Column: 1}
	if n := len(p.Tokens); n > 0 {
		end = p.Tokens[n-1].Pos
	}
	p.Tokens = append(p.Tokens, Token{Kind: EOF, Pos: end})
	return p.Output
}

func checkTokens(count int, pos source.Pos) {
	if count > limits.Tokens {
		source.Exceed(pos, "look for a macro that multiplies its text", "the program grows past %d tokens", limits.Tokens)
	}
}

func (p *preprocessor) file(file *source.File, text string) {
	if p.bytes += len(text); p.bytes > limits.SourceBytes {
		source.Exceed(source.Pos{File: file}, "keep only the kernels and what they use", "the source is over %d MiB", limits.SourceBytes>>20)
	}
	var open []conditional
	var pending []Token // the text since the last directive that could change its meaning
	for tokens := scan(file, text); len(tokens) > 0; {
		n := 1
		for n < len(tokens) && (!tokens[n].first || !tokens[0].Is("#") && !tokens[n].Is("#")) {
			n++
		}
		run := tokens[:n:n]
		tokens = tokens[n:]
		active := len(open) == 0 || open[len(open)-1].active
		switch {
		case !run[0].Is("#"):
			if active && pending == nil {
				pending = run
			} else if active {
				pending = append(pending, run...)
			}
		case n == 1 || p.conditional(&open, run[1], run[2:]) || !active:
		case run[1].Is("pragma"):
			pending = append(pending, p.pragma(run[0].Pos, run[2:])...)
		default:
			p.emit(pending)
			pending = nil
			p.directive(run[1], run[2:])
		}
	}
	p.emit(pending)
	if len(open) > 0 {
		source.Fail(open[len(open)-1].pos, "add #endif", "this #if never ends")
	}
}

// Alternative spellings of operators.
var alternatives = map[string]string{"and": "&&", "or": "||", "not": "!", "xor": "^", "bitand": "&", "bitor": "|", "compl": "~", "not_eq": "!="}

func (p *preprocessor) emit(text []Token) {
	expanded := p.expand(text)
	if p.Tokens == nil {
		p.Tokens = make([]Token, 0, len(expanded)+16)
	}
	for _, t := range expanded {
		if t.Is(">>") {
			t.Text = ">"
			p.Tokens = append(p.Tokens, t)
			t.Spaced = false
		} else if t.Kind == Ident && alternatives[t.Text] != "" {
			t.Kind, t.Text = Punct, alternatives[t.Text]
		}
		p.Tokens = append(p.Tokens, t)
	}
}

// conditional obeys #if and its relatives, and reports whether the directive was one.
func (p *preprocessor) conditional(open *[]conditional, name Token, rest []Token) bool {
	switch name.Text {
	case "if", "ifdef", "ifndef":
		skipped := len(*open) > 0 && !(*open)[len(*open)-1].active
		*open = append(*open, conditional{pos: name.Pos, chosen: skipped})
	case "elif", "else", "endif":
		if len(*open) == 0 {
			source.Fail(name.Pos, "remove it, or add the #if", "this #%s has no #if before it", name.Text)
		}
	default:
		return false
	}
	top := &(*open)[len(*open)-1]
	switch {
	case name.Text == "endif":
		*open = (*open)[:len(*open)-1]
		return true
	case top.chosen:
		top.active = false
	case name.Text == "else":
		top.active = true
	case len(rest) == 0:
		source.Fail(name.Pos, "", "#%s needs a condition", name.Text)
	case name.Text == "ifdef" || name.Text == "ifndef":
		top.active = (p.macros[rest[0].Text] != nil) == (name.Text == "ifdef")
	default:
		top.active = p.condition(name.Pos, rest)
	}
	top.chosen = top.chosen || top.active
	return true
}

func (p *preprocessor) directive(name Token, rest []Token) {
	switch name.Text {
	case "define":
		p.define(name.Pos, rest)
	case "undef":
		if len(rest) > 0 {
			delete(p.macros, rest[0].Text)
		}
	case "include":
		if len(rest) > 0 && rest[0].Kind == String {
			p.includeFile(rest[0].Pos, strings.Trim(rest[0].Text, `"`))
		}
		if p.macros["NDEBUG"] != nil { // assert.h, whichever header brings it in, obeys NDEBUG
			p.define(name.Pos, scan(name.Pos.File, "assert(...) ((void)0)"))
		}
	case "error":
		source.Fail(name.Pos, "", "#error %s", spell(rest))
	case "warning":
		p.Notices = append(p.Notices, source.Errorf(name.Pos, "", "#warning %s", spell(rest)))
	case "line":
	default:
		if name.Kind != Number {
			source.Fail(name.Pos, "check its spelling", "#%s is not a preprocessor directive", name.Text)
		}
	}
}

// builtIn reports whether a header in quotes is one of CUDA's or C's, which need not be read.
func builtIn(name string) bool {
	for _, prefix := range []string{"cuda.h", "cuda_runtime", "cuda_fp16", "cuda_bf16", "device_", "mma.h", "cooperative_groups", "std", "math", "assert.h"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}

func (p *preprocessor) includeFile(pos source.Pos, name string) {
	if p.includes > 0 {
		name = path.Join(path.Dir(pos.File.Name), name)
	}
	if p.once[name] {
		return
	}
	if p.include != nil {
		if text, err := p.include(name); err == nil {
			if p.includes++; p.includes > limits.IncludeDepth {
				source.Exceed(pos, "put #pragma once at the top of the header", "files include one another more than %d deep", limits.IncludeDepth)
			}
			p.bytes += 64 // so that empty files cannot multiply without end
			p.file(&source.File{Name: name}, text)
			p.includes--
			return
		}
	}
	p.once[name] = true
	if !builtIn(path.Base(name)) {
		p.Notices = append(p.Notices, source.Errorf(pos, "if a kernel needs it, paste its text here", "the header %s was not found and is skipped", name))
	}
}

// pragma returns the tokens that stand for a #pragma in the program.
func (p *preprocessor) pragma(pos source.Pos, words []Token) []Token {
	switch {
	case len(words) == 0:
	case words[0].Is("once"):
		p.once[pos.File.Name] = true
	case words[0].Is("unroll"), words[0].Is("nounroll"):
		out := append([]Token{{Kind: Unroll, Text: "#pragma unroll", Pos: pos}, {Kind: Punct, Text: "(", Pos: pos}}, words[1:]...)
		if words[0].Is("nounroll") {
			out = append(out, Token{Kind: Number, Text: "1", Pos: pos})
		}
		return append(out, Token{Kind: Punct, Text: ")", Pos: pos})
	}
	return nil
}

// spell writes tokens as text again.
func spell(tokens []Token) string {
	var b strings.Builder
	for i, t := range tokens {
		if i > 0 && t.Spaced {
			b.WriteByte(' ')
		}
		b.WriteString(t.Text)
	}
	return b.String()
}
