package opt

import "warpline/isa/cuda/internal/ir"

// spillResults makes the planned loops hand their results on through local variables. Their bodies
// can then be copied with no thought for what follows, and promote restores SSA form afterwards.
func spillResults(f *ir.Func, plans []plan) {
	planned := map[*ir.Loop]bool{}
	for _, p := range plans {
		planned[p.Loop] = true
		for _, b := range exitingBlocks(p.Loop) {
			for _, succ := range b.Succs {
				if !p.Contains(succ) {
					spillPhis(succ)
				}
			}
		}
	}
	f.Sweep()
	slots := map[*ir.Value]*ir.Value{}
	var results []*ir.Value
	reload := func(build *ir.Builder, v *ir.Value) *ir.Value {
		l := loopOf(v)
		for l != nil && !planned[l] {
			l = l.Parent
		}
		if l == nil || l.Contains(build.Block) {
			return v
		}
		if slots[v] == nil {
			slots[v], results = newSlot(f, v.Type), append(results, v)
		}
		return build.Load(v.Type, slots[v])
	}
	for _, b := range f.Blocks {
		rewrite(b, func(build *ir.Builder, v *ir.Value) *ir.Value {
			for i, arg := range v.Args {
				v.Args[i] = reload(build, arg)
			}
			return nil
		})
		end := ir.At(b, b.Pos)
		if b.Control != nil {
			b.Control = reload(&end, b.Control)
		}
		for _, succ := range b.Succs {
			for _, phi := range succ.Phis {
				arg := &phi.Args[succ.PredIndex(b)]
				*arg = reload(&end, *arg)
			}
		}
	}
	for _, v := range results {
		end := ir.At(v.Block, v.Pos)
		end.Store(slots[v], v)
	}
}

func newSlot(f *ir.Func, t ir.Type) *ir.Value {
	return f.Module.NewVar(ir.Var{Space: ir.Local, Size: t.Size(), Align: t.Size()}).Addr
}

func spillPhis(b *ir.Block) {
	if len(b.Phis) == 0 {
		return
	}
	slots := make([]*ir.Value, len(b.Phis))
	for i, phi := range b.Phis {
		slots[i] = newSlot(b.Func, phi.Type)
		for j, pred := range b.Preds {
			end := ir.At(pred, pred.Pos)
			end.Store(slots[i], phi.Args[j])
		}
	}
	prepend(b, b.Pos, func(build *ir.Builder) {
		for i, phi := range b.Phis {
			phi.ReplaceWith(build.Load(phi.Type, slots[i]))
		}
	})
	b.Phis = nil
}
