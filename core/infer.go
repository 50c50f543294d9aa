package core

import (
	"context"
	"path"
	"strings"

	"warpline/core/internal/functional"
	"warpline/core/internal/gpu"
	"warpline/core/internal/launch"
	"warpline/isa"
)

// trialInstructions is how far an inferred launch is run to see whether it faults.
const trialInstructions = 50_000

// infer returns the text of a launch file for a kernel. Nothing says how large a kernel's buffers
// must be, so it tries some sizes and takes the first that the kernel stays inside.
func (p *Program) infer(ctx context.Context, e *Entry) (string, error) {
	config, err := gpu.Preset(gpu.ForKernel(&isa.Kernel{ISA: p.isa()}))
	if err != nil {
		return "", err
	}
	guesses := launch.Guesses(launch.Kernel{
		Program: path.Base(p.Name), Name: e.Name, Parameters: e.Parameters,
		Block: e.entry.Block, DynamicShared: e.entry.DynamicShared, Planar: p.planar(e),
	})
	for _, text := range guesses {
		if err := tell(ctx, Progress{Phase: "reading"}); err != nil {
			return "", err
		}
		if p.try(ctx, config, text) == nil {
			return text, nil
		}
	}
	return guesses[0], nil // running it shows the user the fault
}

func (p *Program) try(ctx context.Context, config *gpu.Config, text string) error {
	file, err := launch.Parse("", text)
	if err != nil {
		return err
	}
	program, _, err := p.link(ctx, nil, file, config, false)
	if err != nil {
		return err
	}
	return functional.New(config, program, []int{0}, 0).Run(trialInstructions)
}

// planar reports whether the text from a kernel up to the next reads a second coordinate.
func (p *Program) planar(e *Entry) bool {
	text := p.Text
	if p.PTX != "" {
		text = p.PTX
	}
	number, end := 0, len(text)
	for _, other := range p.Entries {
		if other.entry.Line > e.entry.Line {
			end = min(end, other.entry.Line)
		}
	}
	for line := range strings.Lines(text) {
		if number++; number < e.entry.Line || number >= end {
			continue
		}
		if strings.Contains(line, "%tid.y") || strings.Contains(line, "%ctaid.y") ||
			strings.Contains(line, "id_u") && strings.Contains(line, "work") && strings.Contains(line, ", 1;") {
			return true
		}
	}
	return false
}
