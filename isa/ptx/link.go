package ptx

import (
	"slices"

	"warpline/isa"
	"warpline/isa/internal/simt"
	"warpline/isa/ptx/internal/ptxas"
)

// Link needs a lowering of its own, since what it does to the code depends on the setup.
func (m *module) Link(setup isa.Setup) (isa.Program, error) {
	lowered := m.unlinked.Swap(nil)
	if lowered == nil {
		var err error
		if lowered, err = m.lower(); err != nil {
			return nil, err
		}
	}
	for _, body := range lowered.Bodies {
		launched := slices.ContainsFunc(setup.Launches, func(l isa.Launch) bool { return l.Kernel == body.Name })
		if !setup.AsWritten && body.Refusal == nil && (launched || !body.Kernel) {
			ptxas.Run(body)
			body.Finish()
		}
	}
	return simt.Link(lowered.Module, setup)
}
