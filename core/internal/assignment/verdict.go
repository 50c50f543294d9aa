package assignment

import (
	"path"
	"strings"

	"warpline/core/internal/report"
	"warpline/isa"
)

// A Verdict says how a program did.
type Verdict struct {
	// Passed is true if every check did.
	Passed bool `json:"passed"`
	// Error is why the program did not run to its end.
	Error *isa.Error `json:"error,omitempty"`
	// Checks are the buffers and then the goals, always in the same order.
	Checks []Check `json:"checks"`
}

// A Check is one thing that an assignment asks for.
type Check struct {
	// Kind is "buffer" or "goal", and Name the buffer's or the figure's.
	Kind  string `json:"kind"`
	Name  string `json:"name"`
	Title string `json:"title"`
	// Passed is never true of a goal while a buffer is wrong: doing nothing is quick, and has no conflicts.
	Passed bool `json:"passed"`
	// Withheld is true of a goal that was met with wrong results.
	Withheld bool `json:"withheld,omitempty"`
	// Value is a goal's figure, or the number of a buffer's wrong elements. It is nil if nothing was measured.
	Value  *float64 `json:"value,omitempty"`
	Detail string   `json:"detail,omitempty"`
	// Hint is the teacher's, for a goal that was missed.
	Hint string `json:"hint,omitempty"`
}

const (
	bufferCheck = "buffer"
	goalCheck   = "goal"
)

// Checks returns what the assignment asks for, with nothing measured.
func (a *Assignment) Checks() []Check {
	var checks []Check
	for _, b := range a.Buffers {
		checks = append(checks, b.check())
	}
	for _, g := range a.file.Goals {
		checks = append(checks, g.check())
	}
	return checks
}

// Judge gives the verdict on a run that ended with a report, and with some contents in the Buffers.
func (a *Assignment) Judge(r *report.Report, contents [][]byte) *Verdict {
	v, right := &Verdict{}, true
	for i, b := range a.Buffers {
		c := b.judge(contents[i])
		v.Checks, right = append(v.Checks, c), right && c.Passed
	}
	v.Passed = right
	figures := figuresOf(r)
	for _, g := range a.file.Goals {
		c := g.judge(figures)
		if c.Passed && !right {
			c.Passed, c.Withheld = false, true
		}
		if g.Figure == "races" && !c.Passed && !c.Withheld {
			c.Detail += firstRace(r)
		}
		v.Checks, v.Passed = append(v.Checks, c), v.Passed && c.Passed
	}
	return v
}

func firstRace(r *report.Report) string {
	for _, warning := range r.WarningDetails {
		if warning.Kind == isa.Race {
			e := isa.Error{File: path.Base(warning.File), Line: warning.Line, Cause: warning.Cause}
			return " (" + e.Error() + ")"
		}
	}
	return ""
}

// Refuse gives the verdict on a program that could not be found, compiled or run to its end. The
// fault is put in terms of the program, since a student can change nothing else.
func (a *Assignment) Refuse(fault *isa.Error) *Verdict {
	e := *fault
	switch {
	case e.File == a.Launch:
		e = isa.Error{Cause: e.Cause, Advice: "the launch is fixed, so the kernel must fit it as the starter code does"}
	case strings.Contains(e.Advice, "--max-instructions"):
		e.Advice = "look for a loop that never ends"
	}
	if e.File != "" {
		e.File = path.Base(e.File)
	}
	return &Verdict{Error: &e, Checks: a.Checks()}
}
