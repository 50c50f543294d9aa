package isa

import (
	"fmt"
	"strings"
)

// An Error is a fault in a user's input, or a warning about it: where, why, and what to do.
type Error struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`   // from 1; 0 if the fault has no line
	Column int    `json:"column,omitempty"` // from 1; 0 if unknown
	Cause  string `json:"cause"`            // one sentence, with no capital or full stop
	Advice string `json:"advice,omitempty"` // what to do, likewise

	// Source is the line that File and Line were compiled from, if the program says.
	Source Position `json:"source,omitzero"`
	// Kind marks the warnings that are counted: Race or UnwrittenRead.
	Kind string `json:"kind,omitempty"`
}

// The kinds of warning that a report counts.
const (
	Race          = "race"
	UnwrittenRead = "unwritten-read"
)

// Errorf returns an error at a line of a file.
func Errorf(file string, line int, format string, args ...any) *Error {
	return &Error{File: file, Line: line, Cause: fmt.Sprintf(format, args...)}
}

// Advise adds what the user can do, and returns e.
func (e *Error) Advise(format string, args ...any) *Error {
	e.Advice = fmt.Sprintf(format, args...)
	return e
}

// Error returns "file:line:column (source:line): cause; advice", less the parts that are unknown.
func (e *Error) Error() string {
	var b strings.Builder
	b.WriteString(e.File)
	if e.Line > 0 {
		fmt.Fprintf(&b, ":%d", e.Line)
		if e.Column > 0 {
			fmt.Fprintf(&b, ":%d", e.Column)
		}
	}
	if e.Source.Line > 0 {
		fmt.Fprintf(&b, " (%s:%d)", e.Source.File, e.Source.Line)
	}
	if b.Len() > 0 {
		b.WriteString(": ")
	}
	b.WriteString(e.Cause)
	if e.Advice != "" {
		b.WriteString("; " + e.Advice)
	}
	return b.String()
}
