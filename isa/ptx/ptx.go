// Package ptx runs PTX, NVIDIA's virtual instruction set, as compilers emit it for compute kernels.
// docs/ptx.md lists what it supports.
package ptx

import (
	"warpline/isa"
	"warpline/isa/internal/simt"
	"warpline/isa/ptx/internal/lower"
	"warpline/isa/ptx/internal/syntax"
)

type module struct {
	tree    *syntax.Module
	entries []isa.Entry
}

// Parse reads a PTX file, whose name is for messages. Its error is an *isa.Error.
func Parse(file string, text string) (isa.Module, error) {
	tree, err := syntax.Parse(file, text)
	if err != nil {
		return nil, err
	}
	lowered, err := lower.Lower(tree)
	if err != nil {
		return nil, err
	}
	for _, body := range lowered.Bodies {
		body.Finish()
	}
	m := &module{tree: tree}
	for _, body := range lowered.Bodies {
		if body.Kernel {
			m.entries = append(m.entries, simt.Entry(body.Function))
		}
	}
	return m, nil
}

func (m *module) Entries() []isa.Entry { return m.entries }
