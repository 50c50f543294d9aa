package ptx

import (
	"slices"

	"warpline/isa"
	"warpline/isa/internal/simt"
	"warpline/isa/ptx/internal/lower"
	"warpline/isa/ptx/internal/ptxas"
)

// Link lowers the module afresh, since what it does to the code depends on the setup.
func (m *module) Link(setup isa.Setup) (isa.Program, error) {
	lowered, err := lower.Lower(m.tree)
	if err != nil {
		return nil, err
	}
	for _, body := range lowered.Bodies {
		launched := slices.ContainsFunc(setup.Launches, func(l isa.Launch) bool { return l.Kernel == body.Name })
		if body.Refusal == nil && (launched || !body.Kernel) {
			if !setup.AsWritten {
				ptxas.Run(body)
			}
			body.Finish()
		}
	}
	return simt.Link(lowered.Module, setup)
}
