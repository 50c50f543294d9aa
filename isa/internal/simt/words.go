package simt

import (
	"errors"
	"strings"

	"warpline/isa"
)

// The executor's messages are written in NVIDIA's words. An HSAIL program gets AMD's.
var (
	amdSpaces = strings.NewReplacer(
		"shared memory", "LDS", "local memory", "private memory", "parameter memory", "kernarg memory")
	amdWords = map[string]string{
		"thread": "work-item", "threads": "work-items", "block": "work-group", "blocks": "work-groups",
	}
)

// inOwnWords returns a message as the module's users would say it.
func (m *Module) inOwnWords(e *isa.Error) *isa.Error {
	if m.ISA != isa.HSAIL {
		return e
	}
	reworded := *e
	reworded.Cause, reworded.Advice = inAMDWords(e.Cause), inAMDWords(e.Advice)
	return &reworded
}

// reword is inOwnWords for any error.
func (m *Module) reword(err error) error {
	if e, ok := errors.AsType[*isa.Error](err); ok {
		return m.inOwnWords(e)
	}
	return err
}

// inAMDWords replaces whole words only, so that the program's own names stay as they are.
func inAMDWords(text string) string {
	words := strings.Split(amdSpaces.Replace(text), " ")
	for i, word := range words {
		bare := strings.TrimRight(word, ",:;")
		if own, ok := amdWords[bare]; ok && (i == 0 || words[i-1] != "arg") {
			words[i] = own + word[len(bare):]
		}
	}
	return strings.Join(words, " ")
}
