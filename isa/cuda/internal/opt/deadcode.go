package opt

import "warpline/isa/cuda/internal/ir"

// removeDeadCode drops the instructions that no effect and no branch depends on.
func removeDeadCode(f *ir.Func) {
	f.Each(func(v *ir.Value) { v.Uses = 0 })
	var work []*ir.Value
	need := func(v *ir.Value) {
		if v.Uses++; v.Uses == 1 && v.Block != nil {
			work = append(work, v)
		}
	}
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.HasEffect() {
				need(v)
			}
		}
		if b.Control != nil {
			need(b.Control)
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		for _, arg := range v.Args {
			need(arg)
		}
	}
	f.Each(func(v *ir.Value) {
		if v.Uses == 0 {
			v.Remove()
		}
	})
	f.Sweep()
}
